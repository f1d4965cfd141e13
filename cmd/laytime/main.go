// Command laytime sets the retries, timeouts and waits in rendered manifests.
package main

import (
	"os"

	"github.com/laytime/laytime/internal/cli"
)

func main() { os.Exit(cli.Main()) }
