# Your image: Plesio's, with your game's jar added. Required.
image: ""
imagePullSecrets: []

nodes: 3

# The name of an existing Secret. Required. Each of its keys becomes an environment variable:
#   PLESIO_STORE           the database, as a jdbc:postgresql: or postgres: URL
#   PLESIO_STORE_PASSWORD  unless the URL has it
#   PLESIO_ADMIN_TOKEN
#   PLESIO_LOGIN_KEY       unless `settings` has login.public-keys or login.guests
secret: ""

# Any of Plesio's settings, as the inside of `plesio { }` in a settings file. A change restarts the nodes one by one.
settings: ""

# The names of existing Secrets. Files in them are read again when they change.
tls:
  # tls.crt and tls.key for the game port. Leave it out if a load balancer or an ingress terminates TLS.
  gateway: ""
  # tls.crt, tls.key and ca.crt for mutual TLS between nodes. The certificate must name *.RELEASE-nodes.NAMESPACE.svc.
  # Without it, only the NetworkPolicy guards the cluster port, and the install needs trustNetworkPolicy.
  cluster: ""
  # ca.crt for the database, which the URL can name as sslrootcert=/etc/plesio/store/ca.crt.
  store: ""

# Confirms that your network plugin enforces NetworkPolicies. Whoever reaches the cluster port controls the world.
trustNetworkPolicy: false

# The Service for clients. The admin port has its own, which is never exposed.
service:
  type: ClusterIP
  port: 7777
  annotations: {}

# No CPU limit: a node that is throttled pauses all its players, and may be taken for dead.
resources:
  requests: { cpu: "2", memory: 2Gi }
  limits: { memory: 2Gi }

# Each node's volume, for the saves that it cannot write when it stops during an outage of the database.
storage:
  size: 1Gi
  className: ""

javaOptions: ""
nodeSelector: {}
tolerations: []
podAnnotations: {}
