package suggest

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/laytime/laytime/internal/diag"
	"github.com/laytime/laytime/internal/field"
	"github.com/laytime/laytime/internal/rule"
	"github.com/laytime/laytime/internal/syntax"
	"github.com/laytime/laytime/internal/value"
)

// Policy decides what is proposed.
type Policy struct {
	// Margin multiplies the slowest sample.
	Margin     float64
	MinSamples int
}

// floorField returns the field that a measurement speaks for, or nil.
func floorField(m Measurement) *field.Field {
	kind := field.KindNamed(m.subject.kind)
	switch {
	case m.Metric == TimeToReady && kind == field.Deployment:
		return kind.Field("progressDeadlineSeconds")
	case m.Metric == JobRun:
		return kind.Field("activeDeadlineSeconds")
	case m.Metric == ReleaseAction:
		return kind.Field("timeout")
	default:
		return nil
	}
}

// RuleFile returns a rule file of the floors that are not met, with the other
// figures as comments.
func (r Report) RuleFile(p Policy) string {
	pair, text := value.Pair, value.NewString
	literal := strings.NewReplacer("$(", "$$(", "[", `\[`, `\`, `\\`).Replace
	rules, remarks := value.NewList(), r.remarks()
	tooFew := 0
	for _, m := range r.Measurements {
		floors := r.floors(m, p.Margin)
		if floors.Len() == 0 {
			continue
		}
		if m.Count < p.MinSamples {
			tooFew++
			continue
		}
		match := value.NewMap(pair("kind", text(m.subject.kind)), pair("name", text(literal(m.subject.name))))
		if m.subject.namespace != "" {
			match.Entries = append(match.Entries, pair("namespace", text(literal(m.subject.namespace))))
		}
		rules.Items = append(rules.Items, value.NewMap(
			pair("name", text(strings.NewReplacer(",", "-", "$", "").Replace(strings.TrimSpace(strings.ToLower(m.Subject))))),
			pair("reason", text(fmt.Sprintf("%s of %s had a median of %s, and the slowest (%s) took %s; the margin is %g.",
				diag.Count(m.Count, "sample"), m.Metric, m.Median, m.Slowest, m.Max, p.Margin))),
			pair("match", match), pair("atLeast", floors),
		))
	}
	if tooFew > 0 {
		remarks = append(remarks, fmt.Sprintf("Left out %s with fewer than %d samples; add snapshots, or lower --min-samples.", diag.Count(tooFew, "floor"), p.MinSamples))
	}

	var b strings.Builder
	for _, line := range remarks {
		b.WriteString("# " + strings.Join(strings.FieldsFunc(line, func(r rune) bool { return !value.Printable(r) }), " ") + "\n")
	}
	style := syntax.Style{Step: 2, DashStep: 2}
	file := value.NewMap(pair("apiVersion", text(rule.APIVersion)), pair("kind", text(rule.FileKind)), pair("rules", rules))
	return b.String() + strings.Join(style.Block(file, 0), "\n") + "\n"
}

// floors returns the fields that fall short of a measurement, with their floor.
func (r Report) floors(m Measurement, margin float64) *value.Value {
	f := floorField(m)
	if f == nil {
		return nil
	}
	// Rounding to milliseconds first keeps 100s times 1.1 from becoming 111s.
	floor := time.Duration(min(math.Ceil(math.Round(float64(m.Max)*margin*1000)/1000), math.MaxInt32)) * time.Second
	l, known := r.limits[m.subject]
	if !known { // a Deployment that only its pods showed
		l.length = time.Duration(field.Inputs{Kind: f.Kind}.Get(f.Name).N) * time.Second
	}
	floors := value.NewMap()
	raise := func(name string, now time.Duration) {
		if now < floor && !l.unlimited {
			floors.Entries = append(floors.Entries, value.Pair(name, value.NewString(field.FormatDuration(floor))))
		}
	}
	if len(l.shadows) < 2 {
		raise(f.Name, l.length)
	}
	for _, action := range slices.Sorted(maps.Keys(l.shadows)) {
		raise(action+".timeout", l.shadows[action])
	}
	return floors
}
