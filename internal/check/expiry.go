package check

import (
	"strings"
	"time"
)

func ruleExpired(in *Input) (findings []Finding) {
	date := func(t time.Time) string { return strings.TrimSuffix(t.UTC().Format(time.RFC3339), "T00:00:00Z") }
	for _, r := range in.Rules.Rules {
		if !r.Expires.IsZero() && in.Now.After(r.Expires) {
			m := r.Errorf("it expired on %s, and now is %s; it is still applied", date(r.Expires), date(in.Now))
			m.Object = "Rule/" + r.Name
			findings = append(findings, newFinding(Error, m).fix("remove the rule if its reason has gone, or move expires"))
		}
	}
	return findings
}
