apiVersion: laytime/v1
kind: Rules
rules:
  - name: dns-hook
    reason: The cache's pods can wait minutes to be scheduled.
    match: {kind: Job, hook: post-upgrade}
    atLeast: {activeDeadlineSeconds: 15m, backoffLimit: 10}

  - name: dns-release
    reason: Helm must wait longer than the hook does.
    allow: [no-match]  # the HelmRelease comes from another chart
    match: {kind: HelmRelease, chart: dns}
    atLeast: {timeout: 20m}
