---
# Source: dns/templates/daemonset.yaml
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: demo-cache
spec:
  selector:
    matchLabels: {app: demo-cache}
  template:
    metadata:
      labels: {app: demo-cache}
    spec:
      containers:
        - name: cache
          image: example.com/dns-cache:1.26
          readinessProbe:
            httpGet: {path: /ready, port: 8181}
---
# Source: dns/templates/wait.yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: demo-wait
  annotations:
    helm.sh/hook: post-install,post-upgrade
spec:
  activeDeadlineSeconds: 900
  backoffLimit: 10
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: wait
          image: example.com/kubectl:1.34
          args: [rollout, status, daemonset/demo-cache, --timeout=60s]
