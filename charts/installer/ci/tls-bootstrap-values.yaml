tlsBootstrap: true
