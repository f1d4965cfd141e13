{{- range $name, $addon := .Values.addons }}
{{- if $addon }}
---
apiVersion: helm.toolkit.fluxcd.io/{{ $.Values.fluxAPI }}
kind: HelmRelease
metadata:
  name: {{ $.Release.Name }}-{{ $name }}
  namespace: {{ $.Release.Namespace }}
spec:
  chart:
    spec:
      chart: {{ $name }}
      version: {{ quote $addon.version }}
      sourceRef: {kind: HelmRepository, name: {{ $.Release.Name }}-addons}
  interval: 10m
  {{- with $addon.dependsOn }}
  dependsOn:
    {{- range . }}
    - name: {{ $.Release.Name }}-{{ . }}
    {{- end }}
  {{- end }}
  {{- with $addon.timeout }}
  timeout: {{ . }}
  {{- end }}
  {{- with $addon.installRetries }}
  install:
    remediation:
      retries: {{ . }}  # the first nodes take a while to join
  {{- end }}
  {{- if $addon.oneWay }}
  upgrade:
    remediation:
      retries: 0  # a rollback would lose data
  {{- end }}
  {{- with $addon.values }}
  values:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- end }}
