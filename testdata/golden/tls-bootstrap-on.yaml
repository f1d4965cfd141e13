---
# Source: installer/templates/node-values.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: node-values
  namespace: platform
data:
  values.yaml: |
    kubelet:
      tlsBootstrap: true
---
# Source: installer/templates/releases.yaml
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: api
  namespace: platform
spec:
  chartRef: {kind: OCIRepository, name: api}
  interval: 10m
  timeout: 30m
---
# Source: installer/templates/releases.yaml
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: bootstrap
  namespace: platform
spec:
  chartRef: {kind: OCIRepository, name: bootstrap}
  interval: 10m
  dependsOn: [{name: api}]
  timeout: 30m
  install:
    remediation:
      retries: 3
---
# Source: installer/templates/releases.yaml
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: nodes
  namespace: platform
spec:
  chartRef: {kind: OCIRepository, name: nodes}
  interval: 10m
  dependsOn: [{name: bootstrap}]
  timeout: 15m
  install:
    remediation:
      retries: 3
  valuesFrom:
    - {kind: ConfigMap, name: node-values}
