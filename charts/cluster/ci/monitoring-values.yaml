# An add-on with a timeout and values of its own.
addons:
  monitoring:
    version: 77.0.0
    dependsOn: [dns]
    timeout: 20m
    values:
      retention: 30d
