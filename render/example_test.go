package render_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/laytime/laytime/render"
	"github.com/laytime/laytime/rules"
)

const ruleFile = `
apiVersion: laytime/v1
kind: Rules
rules:
  - name: slow-hooks
    match: {kind: Job}
    atLeast: {activeDeadlineSeconds: 15m}
`

const job = `apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  activeDeadlineSeconds: 120  # two minutes should do
`

// With the Helm SDK, assign the Renderer to the PostRenderer of an install or
// upgrade action, and Helm calls Run.
func ExampleRenderer_Run() {
	set, err := rules.Parse("laytime.yaml", []byte(ruleFile), nil)
	if err != nil {
		log.Fatal(err)
	}
	out, err := render.Renderer{Rules: set}.Run(bytes.NewBufferString(job))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(out)
	// Output:
	// apiVersion: batch/v1
	// kind: Job
	// metadata: {name: migrate}
	// spec:
	//   activeDeadlineSeconds: 900  # two minutes should do
}

func ExampleRenderer_Render() {
	set, err := rules.Parse("laytime.yaml", []byte(ruleFile), nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, manifests := range []string{job, ""} {
		result, err := render.Renderer{Rules: set}.Render([]byte(manifests))
		if err != nil {
			log.Fatal(err)
		}
		for _, c := range result.Changes {
			fmt.Printf("%s %s: %s to %s, by %s\n", c.Object, c.Path, c.Old, c.New, c.Rule)
		}
		for _, w := range result.Warnings {
			fmt.Println("warning:", w.ID)
		}
	}
	// Output:
	// Job/migrate spec.activeDeadlineSeconds: 120 to 900, by slow-hooks
	// warning: no-match
}
