# The HelmRelease API that the cluster's Flux serves.
fluxAPI: v2

# Each add-on becomes a HelmRelease named RELEASE-KEY.
addons:
  cilium:
    version: 1.18.2
    installRetries: 30
  dns:
    version: 0.1.0
    installRetries: 30
    dependsOn: [cilium]
  volume-migration:
    version: 2.0.0
    dependsOn: [dns]
    # Its upgrade cannot be undone, so a failure must wait for a person.
    oneWay: true
