apiVersion: laytime/v1
kind: Rules
params: {pause: 60s}
rules:
  - name: pause-between-members
    reason: etcd has no quorum while it grows from one member to two.
    match: {kind: StatefulSet, name: etcd}
    atLeast: {minReadySeconds: $(pause)}

  - name: pause-before-joining
    reason: Health checks pass before etcd has settled.
    required: true
    match: {kind: Job, name: "join-*", hook: true}
    delay: {for: $(pause), image: busybox:1.37}
