{{- range $i, $node := rest .Values.nodes }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: join-{{ $node }}
  annotations:
    helm.sh/hook: post-install
    helm.sh/hook-weight: {{ quote $i }}
spec:
  activeDeadlineSeconds: 240
  template:
    spec:
      containers:
        - name: join
          image: {{ $.Values.joinImage }}
          args: [{{ $node }}]
      restartPolicy: Never
{{- end }}
