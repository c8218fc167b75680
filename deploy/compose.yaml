# Two instances of an app on a local hub:
#   APP_IMAGE=my-app MILLRACE_IMAGE=millrace docker compose up
#   docker compose run --rm -T millrace send readings < readings.jsonl
# The hub listens on loopback only, so the other services share its network.
x-beside-the-hub: &beside-the-hub
  network_mode: service:hub
  depends_on: [hub]
  volumes: [data:/data]
  environment:
    MILLRACE_CONNECTION: Endpoint=sb://localhost;SharedAccessKeyName=RootManageSharedAccessKey;SharedAccessKey=SAS_KEY_VALUE;UseDevelopmentEmulator=true
    MILLRACE_STORAGE: file:/data/storage
    QUARKUS_HTTP_PORT: "0"

services:
  hub:
    image: ${MILLRACE_IMAGE:?the command line's image}
    command: [hub, --dir, /data/hub, --hub, "readings:4", --hub, "alerts:4"]
    volumes: [data:/data]
  app:
    <<: *beside-the-hub
    image: ${APP_IMAGE:?the app's image}
    stop_grace_period: 35s
    deploy: {replicas: 2}
  millrace:
    <<: *beside-the-hub
    image: ${MILLRACE_IMAGE:?the command line's image}
    profiles: [tools]

volumes:
  data:
