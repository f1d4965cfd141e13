---
# Source: cluster/templates/releases.yaml
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: demo-cilium
  namespace: platform
spec:
  chart:
    spec:
      chart: cilium
      version: "1.18.2"
      sourceRef: {kind: HelmRepository, name: demo-addons}
  interval: 10m
  install:
    remediation:
      retries: -1  # the first nodes take a while to join
  upgrade:
    remediation:
      retries: -1
---
# Source: cluster/templates/releases.yaml
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: demo-dns
  namespace: platform
spec:
  chart:
    spec:
      chart: dns
      version: "0.1.0"
      sourceRef: {kind: HelmRepository, name: demo-addons}
  interval: 10m
  dependsOn:
    - name: demo-cilium
  install:
    remediation:
      retries: 30  # the first nodes take a while to join
  upgrade:
    remediation:
      retries: 30
---
# Source: cluster/templates/releases.yaml
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: demo-monitoring
  namespace: platform
spec:
  chart:
    spec:
      chart: monitoring
      version: "77.0.0"
      sourceRef: {kind: HelmRepository, name: demo-addons}
  interval: 10m
  dependsOn:
    - name: demo-dns
  timeout: 20m
  upgrade:
    remediation:
      retries: 30
  values:
    retention: 30d
---
# Source: cluster/templates/releases.yaml
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: demo-volume-migration
  namespace: platform
spec:
  chart:
    spec:
      chart: volume-migration
      version: "2.0.0"
      sourceRef: {kind: HelmRepository, name: demo-addons}
  interval: 10m
  dependsOn:
    - name: demo-dns
  upgrade:
    remediation:
      retries: 0  # a rollback would lose data
---
# Source: cluster/templates/repository.yaml
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: demo-addons
  namespace: platform
spec:
  interval: 1h
  url: https://charts.example.com
