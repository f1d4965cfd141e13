package check

import (
	"cmp"
	"slices"

	"github.com/laytime/laytime/internal/field"
	"github.com/laytime/laytime/internal/manifest"
	"github.com/laytime/laytime/internal/timeline"
)

// The labels that Flux puts on what a Kustomization applied.
const (
	parentName      = "kustomize.toolkit.fluxcd.io/name"
	parentNamespace = "kustomize.toolkit.fluxcd.io/namespace"
)

type reference struct{ namespace, name string }

func parentTimesOutFirst(in *Input) (findings []Finding) {
	named, labelled := map[reference][]*manifest.Object{}, map[reference][]*manifest.Object{}
	for _, r := range in.Releases {
		o, labels := r.Object, r.Object.Root.Get("metadata", "labels")
		own, parent := reference{o.Namespace, o.Name}, reference{labels.Get(parentNamespace).Str(), labels.Get(parentName).Str()}
		named[own], labelled[parent] = append(named[own], o), append(labelled[parent], o)
	}

	const shortest = 30 // whatever is written
	timeoutField := field.Kustomization.Field("timeout")
	for _, parent := range in.Objects {
		if field.KindOf(parent) != field.Kustomization || parent.Patch {
			continue
		}
		timeout := max(shortest, timeline.SecondsOf(timeoutField, field.InputsOf(parent).Get("timeout")))
		for _, release := range awaited(in, parent, named, labelled) {
			var longest timeline.Seconds
			var action string
			for _, name := range [...]string{"install", "upgrade"} {
				if length := timeline.LongestWait(release, name); length > longest {
					longest, action = length, name
				}
			}
			if timeout < longest {
				f := found(Warning, parent, timeoutField.Site().Path, "its timeout is %s, so it reports a failure while %s is still in its first %s, which may take %s", timeout, release, action, longest)
				f.about = append(f.about, release)
				findings = append(findings, f.fix("raise the Kustomization's timeout above %s", longest))
			}
		}
	}
	return findings
}

// awaited returns the releases that a Kustomization waits for: with wait all
// that it applies, and otherwise its healthChecks.
func awaited(in *Input, parent *manifest.Object, named, labelled map[reference][]*manifest.Object) []*manifest.Object {
	if !parent.Spec("wait").IsTrue() && parent.Spec("healthChecks").Len() == 0 {
		return nil
	}
	applied := slices.DeleteFunc(in.Built(parent), func(o *manifest.Object) bool { return field.KindOf(o) != field.HelmRelease })
	if len(applied) == 0 {
		applied = slices.Concat(labelled[reference{parent.Namespace, parent.Name}], labelled[reference{name: parent.Name}])
	}
	if parent.Spec("wait").IsTrue() && len(applied) > 0 {
		return applied
	}

	// Where what it applies is out of sight, its healthChecks still show some of it.
	var checked []*manifest.Object
	for _, check := range parent.Spec("healthChecks").List() {
		ref := reference{cmp.Or(check.Get("namespace").Str(), parent.Namespace), check.Get("name").Str()}
		if check.Get("kind").Str() != field.HelmRelease.Name {
			continue
		}
		if i := slices.IndexFunc(applied, func(o *manifest.Object) bool {
			return o.Name == ref.name && cmp.Or(o.Namespace, ref.namespace) == ref.namespace
		}); i >= 0 {
			checked = append(checked, applied[i])
		} else if near := parent.Nearest(named[ref]); len(near) == 1 {
			checked = append(checked, near[0])
		}
	}
	return checked
}
