package rules_test

import (
	"fmt"

	"github.com/laytime/laytime/rules"
)

func ExampleLoad() {
	_, err := rules.Load(map[string]string{"pause": "soon"}, "../charts/control-plane/laytime.yaml")
	fmt.Println(err)
	// Output:
	// ../charts/control-plane/laytime.yaml:8: rule "pause-between-members": minReadySeconds: "soon" is not a duration; write a number and a unit (ms, s, m or h), such as 90s or 1h30m (the value comes from $(pause))
	// ../charts/control-plane/laytime.yaml:14: rule "pause-before-joining": delay.for: "soon" is not a duration; write a number and a unit (ms, s, m or h), such as 90s or 1h30m (the value comes from $(pause))
}

func ExampleParse() {
	_, err := rules.Parse("laytime.yaml", []byte(`apiVersion: laytime/v1
kind: Rules
rules:
  - name: patience
    match: {kind: HelmRelease}
    set:
      timeout: 10 minutes
      upgrade.retries: 3
`), nil)
	fmt.Println(err)
	// Output:
	// laytime.yaml:7: rule "patience": timeout: "10 minutes" is not a duration; write 10m
	// laytime.yaml:8: rule "patience": unknown field "upgrade.retries"; did you mean "upgrade.remediation.retries"?
}
