# The operator's image, as built by `make images`. An empty tag means the chart's appVersion.
image:
  repository: localhost/queue-worker-operator
  tag: ""
  pullPolicy: IfNotPresent

# The container added to every worker pod. Changing it rolls the workers, so it has a version of its own:
# set the tag to upgrade the operator and the workers at different times.
runtimeImage:
  repository: localhost/queue-worker-runtime
  tag: 0.1.0

# One replica leads, and the others stand by to take over.
replicas: 2

aws:
  # Where the queues are. Required, unless envFrom gives AWS_REGION.
  region: ""
  # An SQS endpoint other than AWS's own, as pods reach it. Workers use it too.
  endpoint: ""

# Names this cluster in each queue's owner tag. Empty means the UID of the kube-system namespace;
# set it if a rebuilt cluster should take up the same queues.
clusterId: ""

# The namespaces to watch, with Roles only. Empty means all, with a ClusterRole.
watchNamespaces: []

# What each namespace's sets may do. Once there is any rule, a namespace without one may use no queue.
#   staging:
#     queues: ["*-staging", "*-staging.fifo"]
#     roleArn: arn:aws:iam::111122223333:role/staging-queues
#     maxConcurrency: 50
tenants: {}

crds:
  # Install and upgrade the CRD with the chart. Uninstalling keeps it, and so every set.
  enabled: true

serviceAccount:
  create: true
  # Defaults to the release's name.
  name: ""
  # For IRSA: eks.amazonaws.com/role-arn
  annotations: {}

userRoles:
  # Let the built-in view role read sets, and edit and admin write them. Ignored with watchNamespaces.
  enabled: true

podDisruptionBudget:
  # Only made for two replicas or more.
  enabled: true

networkPolicy:
  enabled: false
  # Where to let the operator read workers' reports; defaults to watchNamespaces. Worker pods there accept
  # no other traffic unless another policy allows it.
  workerNamespaces: []
  # What else the operator may reach: DNS, the API server, AWS, and the EKS Pod Identity agent.
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53}, {port: 443}, {port: 6443}]
    - to: [{ipBlock: {cidr: 169.254.170.23/32}}]
      ports: [{port: 80}]

# The operator's log: text or json.
logFormat: text

monitoring:
  # These two need the Prometheus operator's CRDs.
  serviceMonitor: false
  alerts: false
  # A ConfigMap that Grafana's sidecar picks up.
  grafanaDashboard: false
  # Put on all three, for a Prometheus that selects by label.
  labels: {}

# The request fits 300 idle sets. The heap may grow to 60% of the memory limit; raise that beyond about 1,000 sets.
resources:
  requests: {cpu: 50m, memory: 192Mi}
  limits: {memory: 512Mi}

# As in a container or a pod.
env: []
envFrom: []
volumes: []
volumeMounts: []
imagePullSecrets: []
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
# Empty spreads the replicas over nodes where that is possible.
topologySpreadConstraints: []
podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
