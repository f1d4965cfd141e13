apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Release.Name }}-cache
spec:
  selector:
    matchLabels: {app: {{ .Release.Name }}-cache}
  template:
    metadata:
      labels: {app: {{ .Release.Name }}-cache}
    spec:
      containers:
        - name: cache
          image: {{ .Values.image }}
          readinessProbe:
            httpGet: {path: /ready, port: 8181}
