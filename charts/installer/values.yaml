# Whether kubelets ask the API for their certificates.
tlsBootstrap: false
