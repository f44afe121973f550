# docs/deploy.md walks through an installation.

# Build deploy/Dockerfile with --target slim, and push it to a registry of yours.
image:
  repository: faultline
  tag: latest
  pullSecrets: []

# The Secret that you made, in the release's namespace. Each role is given only the keys that it uses.
#   Required: FAULTLINE_NATS_URL, FAULTLINE_CLICKHOUSE_URL, FAULTLINE_INGEST_TOKENS, FAULTLINE_READ_TOKEN
#   Optional: FAULTLINE_WRITE_TOKEN, FAULTLINE_PSEUDONYM_KEY, FAULTLINE_REVIEWER_API_KEY
secret: faultline

# A Secret of the type kubernetes.io/tls. With it, every listener serves TLS.
tlsSecret: ""

# A Secret whose keys become files in /etc/faultline/files, such as a NATS credentials file or an
# authority's certificate. Name them under env.
filesSecret: ""

# The configuration file: rules, sources, attribute names and alerts.
config: {}

# Variables for every role. Each flag of "faultline serve" is one.
env: {}
#  FAULTLINE_NATS_REPLICAS: 3
#  FAULTLINE_NATS_CREDS: /etc/faultline/files/nats.creds
#  FAULTLINE_RETENTION: 7d

# The model that reviews unsure verdicts. Without a URL, none does.
reviewer:
  url: ""
  model: ""

# A role also takes podAnnotations, nodeSelector, tolerations, affinity and topologySpreadConstraints,
# and envFrom for further secrets, such as the URLs that the ui role sends alerts to.
roles:
  ingest:
    replicas: 2
    resources:
      requests: {cpu: 250m, memory: 1Gi}
      limits: {memory: 1Gi}
  worker:
    replicas: 2
    resources:
      requests: {cpu: 250m, memory: 1Gi}
      limits: {memory: 1Gi}
  ui:
    replicas: 1
    resources:
      requests: {cpu: 100m, memory: 256Mi}
      limits: {memory: 1Gi}
