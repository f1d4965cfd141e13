package check

import (
	"github.com/laytime/laytime/internal/timeline"
	"github.com/laytime/laytime/internal/value"
)

func dependencyCycle(in *Input) (findings []Finding) {
	for _, cycle := range in.Cycles {
		f := found(Error, cycle.Releases[0].Object, value.Keys("spec", "dependsOn"), "dependsOn forms a loop, so none of these ever starts: %s", cycle)
		for _, r := range cycle.Releases[1:] {
			f.about = append(f.about, r.Object)
		}
		findings = append(findings, f.fix("remove one of the dependencies"))
	}
	return findings
}

func overBudget(in *Input) []Finding {
	if in.Budget == 0 {
		return nil
	}
	budget, path := timeline.Of(in.Budget), in.CriticalPath("install")
	if upgrade := in.CriticalPath("upgrade"); upgrade.Length > path.Length {
		path = upgrade
	}
	if path.Length <= budget {
		return nil
	}
	length := "can take " + path.Length.String()
	if path.Length.IsNever() {
		length = "has no limit"
	}
	return []Finding{found(Error, path.Releases[len(path.Releases)-1].Object, value.Keys("spec", "dependsOn"),
		"the critical path of an %s %s, over the budget of %s: %s", path.Action, length, budget, path).
		fix("lower the timeouts or retries along it, drop a dependency, or raise --budget")}
}
