apiVersion: laytime/v1
kind: Rules
rules:
  - name: retry-upgrades
    reason: Nodes are not ready while the cluster is upgraded.
    match: {kind: HelmRelease}
    default: {upgrade.remediation.retries: 30}

  - name: network-never-gives-up
    reason: Nothing else can start without it.
    required: true
    match: {kind: HelmRelease, chart: cilium}
    set:
      install.remediation.retries: unlimited
      upgrade.remediation.retries: unlimited
