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

	for _, parent := range in.Objects {
		if field.KindOf(parent) == field.Kustomization && !parent.Patch {
			findings = append(findings, inEachVariant(parent, in.Variants[parent.Key()], func(parent *manifest.Object) []Finding {
				return outlasting(parent, awaited(in, parent, named, labelled))
			})...)
		}
	}
	return findings
}

// outlasting returns a finding for each release that a Kustomization does not wait out.
func outlasting(parent *manifest.Object, releases []*manifest.Object) (findings []Finding) {
	const shortest = 30 // whatever is written
	f := field.Kustomization.Field("timeout")
	timeout := max(shortest, timeline.SecondsOf(f, field.InputsOf(parent).Get(f.Name)))
	for _, release := range releases {
		action, longest := "install", timeline.LongestWait(release, "install")
		if upgrade := timeline.LongestWait(release, "upgrade"); upgrade > longest {
			action, longest = "upgrade", upgrade
		}
		if timeout < longest {
			finding := found(Warning, parent, f.Site().Path, "its timeout is %s, so it reports a failure while %s is still in its first %s, which may take %s", timeout, release, action, longest)
			finding.about = append(finding.about, release)
			findings = append(findings, finding.fix("raise the Kustomization's timeout above %s", longest))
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
		applied = labelled[reference{parent.Namespace, parent.Name}]
	}
	if len(applied) == 0 {
		applied = labelled[reference{name: parent.Name}]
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
