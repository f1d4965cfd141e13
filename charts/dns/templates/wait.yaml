apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-wait
  annotations:
    helm.sh/hook: post-install,post-upgrade
spec:
  activeDeadlineSeconds: 120
  backoffLimit: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: wait
          image: {{ .Values.kubectlImage }}
          args: [rollout, status, daemonset/{{ .Release.Name }}-cache, --timeout=60s]
