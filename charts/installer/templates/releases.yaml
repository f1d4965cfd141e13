{{ include "installer.release" (dict "name" "api" "namespace" .Release.Namespace) }}
  timeout: 30m
---
{{ include "installer.release" (dict "name" "bootstrap" "namespace" .Release.Namespace) }}
  dependsOn: [{name: api}]
  timeout: 30m
---
{{ include "installer.release" (dict "name" "nodes" "namespace" .Release.Namespace) }}
  dependsOn: [{name: bootstrap}]
  valuesFrom:
    - {kind: ConfigMap, name: node-values}
