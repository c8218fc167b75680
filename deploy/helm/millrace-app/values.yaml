# The app's image, from its Containerfile.
image: ""

# The app's quarkus.application.name. Needed only if several apps share the storage container.
app: ""

# The name of a Secret whose keys become the app's variables. The scaler gets only those that scaler.secretKeys names.
existingSecret: ""

# Further variables for both. Keep secrets out of these.
env: {}

service:
  # A Service for the app, named as the release is. Its port 80 leads to targetPort.
  enabled: false
  # 7071 has the HTTP functions of an Azure Functions app. 8080 has a Quarkus app's own routes, and also health and metrics.
  targetPort: 7071

ingress:
  # An Ingress to that Service, for this host. Empty means none.
  host: ""
  className: ""
  path: /
  annotations: {}
  # The name of a Secret with the host's certificate.
  tlsSecret: ""

# Where the pods of both may run.
nodeSelector: {}
tolerations: []

# For the app's pods, as in a pod's spec.
affinity: {}
topologySpreadConstraints: []

disruptionBudget:
  # How many of the app's pods a drain of nodes may take at once. Empty means no budget.
  maxUnavailable: 1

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
  # By default 0, or 1 for an app with scheduled methods, HTTP routes or HTTP functions.
  min:
  # The partition count limits it too.
  max: 32
  catchUpTime: 30s
  idleTime: 15s

scaler:
  # The command line's image, from the archive's Containerfile.
  image: ""
  # The keys of existingSecret that the scaler gets, if they are there.
  secretKeys:
    - MILLRACE_CONNECTION
    - MILLRACE_STORAGE
    - MILLRACE_STORAGE_CONTAINER
    - MILLRACE_TRANSPORT
    - MILLRACE_PROXY
    - MILLRACE_TRUST_STORE
    - MILLRACE_TRUST_STORE_PASSWORD
    - AzureWebJobsStorage
    - AZURE_TENANT_ID
    - AZURE_CLIENT_ID
    - AZURE_CLIENT_SECRET
  # Add each further connection that a trigger names, such as EventHubConnection.
  moreSecretKeys: []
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
