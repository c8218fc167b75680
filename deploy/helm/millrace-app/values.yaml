# The app's image, from its Containerfile.
image: ""

# The app's quarkus.application.name. Needed only if several apps share the storage container.
app: ""

# The name of a Secret whose keys become the variables of app and scaler, such as MILLRACE_CONNECTION and MILLRACE_STORAGE.
existingSecret: ""

# Further variables for both. Keep secrets out of these.
env: {}

# How long running calls have to end. A pod gets 15 s more than this to stop.
drainSeconds: 20

resources:
  requests: {cpu: 250m, memory: 512Mi}
  limits: {memory: 512Mi}

imagePullSecrets: []

# For both, such as the ConfigMap with a trust store.
volumes: []
volumeMounts: []

workloadIdentity:
  # The client ids of the managed identities that app and scaler run as. Empty means that keys are used.
  appClientId: ""
  scalerClientId: ""

scale:
  # By default 0, or 1 for an app with scheduled methods or HTTP routes.
  min:
  # The partition count limits it too.
  max: 32
  catchUpTime: 30s
  idleTime: 60s

scaler:
  # The command line's image, from the archive's Containerfile.
  image: ""
  # One acts, and any others stand by.
  replicas: 1
  resources:
    requests: {cpu: 50m, memory: 256Mi}
    limits: {memory: 256Mi}

keda:
  # KEDA sets the replicas to the scaler's count, and the scaler gets no right to.
  enabled: false

metrics:
  # Annotates the pods for Prometheus. The app needs quarkus-micrometer-registry-prometheus.
  scrape: false
