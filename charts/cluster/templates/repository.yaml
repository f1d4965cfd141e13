apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: {{ .Release.Name }}-addons
  namespace: {{ .Release.Namespace }}
spec:
  interval: 1h
  url: https://charts.example.com
