package timeline

import (
	"slices"

	"github.com/laytime/laytime/internal/diag"
	"github.com/laytime/laytime/internal/field"
	"github.com/laytime/laytime/internal/manifest"
	"github.com/laytime/laytime/internal/value"
)

// invalid returns an error for each timer that the API server would reject, and
// that the model would otherwise take for absent.
func invalid(o *manifest.Object) (errs diag.List) {
	fail := func(path value.Path, format string, args ...any) {
		errs = append(errs, o.Errorf(path, format, args...))
	}
	for site, setting := range field.Written(o) {
		if setting.Err != nil {
			fail(site.Path, "%v", setting.Err)
		}
	}
	if len(errs) > 0 || o.Patch {
		return errs
	}
	switch field.KindOf(o) {
	case field.Deployment:
		deadline, ready := field.InputsOf(o).Get("progressDeadlineSeconds"), field.InputsOf(o).Get("minReadySeconds")
		if deadline.Known() && deadline.N <= ready.N {
			fail(value.Keys("spec", "minReadySeconds"), "progressDeadlineSeconds is %d and minReadySeconds %d, but the API server needs the deadline to be greater; raise it", deadline.N, ready.N)
		}
	case field.HelmRelease:
		invalidRelease(o, fail)
	}
	return errs.Sorted()
}

func invalidRelease(o *manifest.Object, fail func(value.Path, string, ...any)) {
	for _, f := range field.HelmRelease.Fields() {
		path := f.Site().Path
		for n := 1; n < len(path); n++ {
			if v := o.Root.At(path[:n]); v.IsSet() && !v.Is(value.Map) && !field.IsVariable(v) {
				fail(path[:n], "%s holds %s, but must be a mapping", path[:n], field.Excerpt(v))
			}
		}
	}
	for _, action := range field.Actions[:2] {
		strategy := o.Spec(action, "strategy")
		if name := strategy.Get("name"); strategy.Get("retryInterval").IsSet() && name.Str() != field.Retry && !field.IsVariable(name) {
			fail(value.Keys("spec", action, "strategy"), "%s.strategy has a retryInterval, which the API server accepts only beside name: %s", action, field.Retry)
		}
	}
	if list := o.Spec("dependsOn"); list.IsSet() && !field.IsVariable(list) &&
		(!list.Is(value.List) || slices.ContainsFunc(list.Items, func(ref *value.Value) bool { return ref.Get("name").Str() == "" })) {
		fail(value.Keys("spec", "dependsOn"), "dependsOn must be a list such as [{name: other}]")
	}
}
