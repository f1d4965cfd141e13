apiVersion: v1
kind: ConfigMap
metadata:
  name: node-values
  namespace: {{ .Release.Namespace }}
data:
  values.yaml: |
    kubelet:
      tlsBootstrap: {{ .Values.tlsBootstrap }}
