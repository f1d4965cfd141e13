package repo

import (
	"slices"
	"strings"

	"github.com/laytime/laytime/internal/change"
	"github.com/laytime/laytime/internal/diag"
	"github.com/laytime/laytime/internal/field"
	"github.com/laytime/laytime/internal/inside"
	"github.com/laytime/laytime/internal/manifest"
	"github.com/laytime/laytime/internal/patch"
	"github.com/laytime/laytime/internal/plan"
	"github.com/laytime/laytime/internal/value"
	"github.com/laytime/laytime/internal/values"
)

// Needs is part of tune.Stage. The Repo has read what it needs.
func (r *Repo) Needs(string) bool { return false }

// Amend holds the planned changes against the patches that will be laid over
// them. It changes nothing.
func (r *Repo) Amend(p *plan.Planner, objects []*manifest.Object, result *plan.Result) {
	overlays := slices.Clone(r.loose)
	for _, l := range r.layers {
		overlays = append(overlays, l.overlays...)
	}
	if len(overlays) == 0 {
		return
	}
	rv := review{planner: p, result: result}
	if p.ReadsValues() {
		rv.index = values.NewIndex(objects)
	}
	changes := map[*manifest.Object][]change.Change{}
	for _, e := range result.Edits {
		changes[e.Object] = e.Changes
	}
	current := plan.Current(result.Edits)
	for _, o := range overlays {
		for _, target := range o.targets {
			if p.Needs(target.Kind) && field.KindOf(target) != nil {
				rv.patch, rv.editable, rv.base = o.current(current), o.object != nil && o.object.Protected == "", current(target)
				rv.run(changes[target])
			}
		}
	}
}

// review looks at one patch and one of its targets at a time.
type review struct {
	planner *plan.Planner
	index   values.Index
	result  *plan.Result

	patch patch.Patch
	// editable is set if the rules have had their say on the patch itself.
	editable bool
	base     *manifest.Object
}

func (rv *review) run(changes []change.Change) {
	patched := rv.patch.Apply(rv.base.Root)
	if patched == nil {
		return
	}
	for _, c := range changes {
		f := field.KindOf(rv.base).FieldAt(c.Path)
		got := patch.Find(patched, c.Path)
		switch {
		case inside.Touches(c):
			rv.reviewPostRenderers(c, patched)
		case !rv.editable && rv.patch.Writes(rv.base.Root, c.Path) && !value.Equal(got, c.New) && (f == nil || !f.Same(got, c.New)):
			rv.overrides(c)
		case f != nil && c.New != nil && value.Equal(got, c.New) && !rv.patch.Writes(rv.base.Root, c.Path):
			rv.refuseShadow(c, f, patched)
		}
	}
	if rv.editable {
		return
	}
	// The base may have had its value since an earlier run.
	for _, e := range rv.planner.Plan([]*manifest.Object{rv.base.With(patched)}, rv.index).Edits {
		for _, c := range e.Changes {
			if rv.patch.Writes(rv.base.Root, c.Path) {
				rv.overrides(c)
			}
		}
	}
}

func (rv *review) warn(c change.Change, format string, args ...any) {
	m := diag.At(rv.patch.File, rv.patch.Line, format, args...)
	m.Object = rv.base.String()
	rv.result.Warnings = append(rv.result.Warnings, rv.planner.Warn(c.Rule, diag.PatchOverrides, m)...)
}

func (rv *review) overrides(c change.Change) {
	rv.warn(c, "this patch overrides %s, so the cluster will not get the rule's value; remove it from the patch, or exclude the object", c.Path)
}

func (rv *review) reviewPostRenderers(c change.Change, patched *value.Value) {
	switch {
	case c.New == nil:
	case rv.patch.Writes(rv.base.Root, c.Path):
		rv.warn(c, "this patch replaces spec.postRenderers, and with it the patches from --inside; move its entries to the base")
	case !value.Equal(patched.Get("spec", "chart"), rv.base.Spec("chart")) || !value.Equal(patched.Get("spec", "values"), rv.base.Spec("values")):
		rv.warn(c, "this patch changes the chart or its values, but the patches from --inside were made for the base's; check that they suit, or run laytime on kustomize build's output")
	}
}

// refuseShadow refuses a value in the base that would void what the patch
// writes, or that the API server would reject beside it.
func (rv *review) refuseShadow(c change.Change, f *field.Field, patched *value.Value) {
	action, _, _ := strings.Cut(f.Name, ".")
	var other, effect string
	switch {
	case f.Inherits != "" && !c.Old.IsSet():
		other, effect = f.Inherits, "would shadow"
	case f.Name == action+".strategy.name" && c.New.Str() == field.Retry:
		other, effect = action+".remediation.retries", "would shadow"
	case f.Name == action+".strategy.retryInterval" && patched.Get("spec", action, "strategy", "name").Str() != field.Retry:
		other, effect = action+".strategy.name", "is invalid beside"
	default:
		return
	}
	path := f.Kind.Field(other).Site().Path
	if got := patched.At(path); got.IsSet() && rv.patch.Writes(rv.base.Root, path) && (other != f.Inherits || !f.Same(got, c.New)) {
		line := rv.patch.Line
		if rv.editable {
			line = rv.patch.Body.LineOf(path)
		}
		m := rv.base.Errorf(c.Path, "writing %s here %s the %s of %s that the overlay at %s:%d writes; write %[1]s in that overlay too, or have the rule name %[3]s or exclude the object",
			f.Name, effect, other, field.Excerpt(got), rv.patch.File, line)
		m.Rule = c.Rule
		rv.result.Errors = append(rv.result.Errors, m)
	}
}
