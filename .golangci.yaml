version: "2"
run:
  build-tags: [e2e]
  timeout: 15m
linters:
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  exclusions:
    presets: [comments, std-error-handling]
formatters:
  enable: [gofmt]
