{{- define "installer.release" -}}
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: {{ .name }}
  namespace: {{ .namespace }}
spec:
  chartRef: {kind: OCIRepository, name: {{ .name }}}
  interval: 10m
{{- end }}
