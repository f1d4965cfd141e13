apiVersion: laytime/v1
kind: Rules
rules:
  - name: lend-time-to-bootstrap
    reason: The API comes up early, and bootstrap sometimes overruns.
    expires: 2027-03-01
    match: {kind: HelmRelease, name: api}
    shift: {field: timeout, downTo: 20m, to: {name: bootstrap}}
