apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: etcd
spec:
  replicas: {{ len .Values.nodes }}
  selector:
    matchLabels: {app: etcd}
  template:
    metadata:
      labels: {app: etcd}
    spec:
      containers:
        - name: etcd
          image: {{ .Values.etcdImage }}
          readinessProbe:
            httpGet: {path: /readyz, port: 2381}
  serviceName: etcd
