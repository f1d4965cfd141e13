package plan

import (
	"slices"
	"sync/atomic"

	"github.com/laytime/laytime/internal/diag"
	"github.com/laytime/laytime/internal/field"
	"github.com/laytime/laytime/internal/rule"
)

// tracked is a rule and what has come of it so far.
type tracked struct {
	*rule.Rule
	order int
	seen  atomic.Uint32
}

// event is something that can come of a rule.
type event uint32

const (
	matched   event = 1 << iota
	targeted        // a matched object had room for one of the rule's fields
	explained       // an object was left alone, with a warning of its own
	exempted        // an object opted out with the skip annotation
)

func (t *tracked) has(e event) bool { return event(t.seen.Load())&e != 0 }

func (p *pass) note(r *tracked, e event) {
	if !p.rehearsal && !r.has(e) {
		r.seen.Or(uint32(e))
	}
}

// Unused reports the rules that had no effect. Call it after the last Plan.
func (p *Planner) Unused() (warnings, errs diag.List) {
	for _, r := range p.rules {
		switch {
		case r.has(targeted):
		case r.has(matched):
			warnings = append(warnings, r.Warn(diag.NoTarget, r.Errorf("matches, but no matched object has a place for its fields; "+
				"probe timers need the probe, hook fields need a hook, and an overlay patch gains no field"))...)
		case r.Required:
			errs = append(errs, r.Errorf("is required but matches nothing; %s", noMatchRemedy(r)))
		case !r.has(explained):
			warnings = append(warnings, r.Warn(diag.NoMatch, r.Errorf("matches nothing; %s, or list this warning under allow", noMatchRemedy(r)))...)
		}
	}
	return warnings, errs
}

func noMatchRemedy(r *tracked) string {
	wantsHook := slices.ContainsFunc(r.Match.Hook, func(event string) bool { return event != "false" })
	mayBeHook := r.Match.Hook == nil && slices.Contains(r.Match.Kinds, field.Job)
	switch {
	case r.has(exempted):
		return "every object that it selects is exempt through " + SkipAnnotation + ", so remove one or the other"
	case r.has(explained):
		return "the warnings say which objects were left alone, so settle those"
	case wantsHook || mayBeHook:
		return "Helm 3 never passes hooks to a post-renderer, so there pipe helm template through laytime; otherwise correct its match"
	default:
		return "correct its match"
	}
}
