---
# Source: control-plane/templates/etcd.yaml
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: etcd
spec:
  replicas: 3
  selector:
    matchLabels: {app: etcd}
  template:
    metadata:
      labels: {app: etcd}
    spec:
      containers:
        - name: etcd
          image: example.com/etcd:3.6
          readinessProbe:
            httpGet: {path: /readyz, port: 2381}
  serviceName: etcd
  minReadySeconds: 90
---
# Source: control-plane/templates/join.yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: join-cp-1
  annotations:
    helm.sh/hook: post-install
    helm.sh/hook-weight: "0"
spec:
  activeDeadlineSeconds: 240
  template:
    spec:
      initContainers:
        - name: laytime-delay
          image: busybox:1.37
          command:
            - sleep
            - "90"
          resources:
            limits:
              cpu: 50m
              memory: 32Mi
            requests:
              cpu: 50m
              memory: 32Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            runAsUser: 65534
            seccompProfile:
              type: RuntimeDefault
      containers:
        - name: join
          image: example.com/join:1.34
          args: [cp-1]
      restartPolicy: Never
---
# Source: control-plane/templates/join.yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: join-cp-2
  annotations:
    helm.sh/hook: post-install
    helm.sh/hook-weight: "1"
spec:
  activeDeadlineSeconds: 240
  template:
    spec:
      initContainers:
        - name: laytime-delay
          image: busybox:1.37
          command:
            - sleep
            - "90"
          resources:
            limits:
              cpu: 50m
              memory: 32Mi
            requests:
              cpu: 50m
              memory: 32Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            runAsUser: 65534
            seccompProfile:
              type: RuntimeDefault
      containers:
        - name: join
          image: example.com/join:1.34
          args: [cp-2]
      restartPolicy: Never
