#!/bin/sh
# Helm 4 runs this when it installs or updates the plugin from source.
set -eu
cd "$(dirname "$0")/.."

if [ "$1" = install ] && [ -x bin/laytime ]; then
	exit 0
fi
if ! command -v go >/dev/null; then
	echo "laytime: building the plugin needs Go; install Go, or install a packaged plugin tarball" >&2
	exit 1
fi
CGO_ENABLED=0 go build -trimpath -o bin/ ./cmd/laytime
