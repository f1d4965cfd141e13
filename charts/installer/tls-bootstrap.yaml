apiVersion: laytime/v1
kind: Rules
params: {tlsBootstrap: false}
rules:
  - name: nodes-wait-for-certificates
    reason: One node took 4m50s to become ready, where another took 30s.
    allow: [no-match]
    match: {kind: HelmRelease, values: {kubelet.tlsBootstrap: true}}
    atLeast: {timeout: 15m, install.remediation.retries: 3}

  - name: bootstrap-approves-certificates
    reason: Its own values do not show the feature, so the caller says.
    when: $(tlsBootstrap)
    match: {kind: HelmRelease, name: bootstrap}
    atLeast: {install.remediation.retries: 3}
