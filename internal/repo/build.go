package repo

import (
	"cmp"
	"slices"

	"github.com/laytime/laytime/internal/diag"
	"github.com/laytime/laytime/internal/field"
	"github.com/laytime/laytime/internal/manifest"
	"github.com/laytime/laytime/internal/patch"
	"github.com/laytime/laytime/internal/value"
)

// Current gives an object as the rules have left it.
type Current = func(*manifest.Object) *manifest.Object

// instance is an object on one way up through the layers. A base that two
// overlays include has two.
type instance struct {
	source *manifest.Object
	root   *value.Value
	// names are those that it has had. A patch may use any.
	names []name
}

type name struct{ namespace, name string }

func (in instance) selectedBy(p patch.Patch) bool {
	o := *in.source
	o.Root = in.root
	for _, n := range in.names {
		if o.Namespace, o.Name = n.namespace, n.name; p.Selects(&o) {
			return true
		}
	}
	return false
}

// maxInstances stops layers that each include the one below twice.
const maxInstances = 1 << 20

// builder follows Kustomize as far as it matters to timers.
type builder struct {
	*Repo
	current Current
	built   map[*layer][]instance
	// selected, if set, is told of each object that a patch applies to.
	selected func(*overlay, *manifest.Object)
	size     int
}

func (r *Repo) newBuilder(current Current) *builder {
	return &builder{Repo: r, current: current, built: map[*layer][]instance{}}
}

func (b *builder) build(l *layer) []instance {
	all, done := b.built[l]
	if done {
		return all
	}
	b.built[l] = nil // a loop adds nothing
	for _, path := range l.files {
		for _, o := range b.objects[path] {
			if !o.Patch && field.KindOf(o) != nil {
				all = append(all, instance{o, b.current(o).Root, []name{{o.Namespace, o.Name}}})
			}
		}
	}
	for _, child := range l.children {
		if below := b.build(child); b.size <= maxInstances {
			all, b.size = append(all, below...), b.size+len(below)
		}
	}
	for _, p := range l.overlays {
		now := p.current(b.current)
		for i, in := range all {
			if in.root != nil && in.selectedBy(now) {
				if all[i].root = now.Apply(in.root); b.selected != nil {
					b.selected(p, in.source)
				}
			}
		}
	}
	all = slices.DeleteFunc(all, func(in instance) bool { return in.root == nil })
	l.transform(all)
	b.built[l] = all
	return all
}

// transform gives objects the layer's names, labels and annotations.
func (l *layer) transform(all []instance) {
	labels := l.root.Get("commonLabels")
	for _, entry := range l.root.Get("labels").List() {
		labels = value.Merge(labels, entry.Get("pairs"))
	}
	metadata := value.NewMap(value.Pair("labels", labels), value.Pair("annotations", l.root.Get("commonAnnotations")))
	prefix, suffix := l.root.Get("namePrefix").Str(), l.root.Get("nameSuffix").Str()
	for i, in := range all {
		last := in.names[len(in.names)-1]
		if next := (name{cmp.Or(l.namespace, last.namespace), prefix + last.name + suffix}); next != last {
			all[i].names = append(slices.Clip(in.names), next)
		}
		if metadata.Len() > 0 {
			all[i].root = value.Merge(in.root, value.NewMap(value.Pair("metadata", metadata)))
			all[i].root.Origin, all[i].root.Line = in.root.Origin, in.root.Line // it stays the same object
		}
	}
}

// aim finds the targets of each patch, which are the bases of one that is an object.
func (r *Repo) aim() {
	type pair struct {
		*overlay
		target *manifest.Object
	}
	known := map[pair]bool{}
	b := r.newBuilder(func(o *manifest.Object) *manifest.Object { return o })
	b.selected = func(p *overlay, o *manifest.Object) {
		if known[pair{p, o}] {
			return
		}
		known[pair{p, o}], p.targets = true, append(p.targets, o)
		if p.object != nil && o.Kind == p.object.Kind && !slices.Contains(p.object.Bases, o) {
			p.object.Bases = append(p.object.Bases, o)
		}
	}
	for _, l := range r.layers {
		for _, p := range l.overlays {
			p.targets = nil
		}
	}
	for _, l := range r.layers {
		if len(l.overlays) == 0 {
			continue
		}
		if b.build(l); b.size > maxInstances {
			r.errs = append(r.errs, diag.At(l.file, 1, "the kustomizations build more than the limit of a million objects; give a part of them"))
			return
		}
	}
}

// Built returns the objects that a Flux Kustomization applies, with the patches
// on the way there.
func (r *Repo) Built(kustomization *manifest.Object, current Current) []*manifest.Object {
	var all []*manifest.Object
	if top := r.byFlux[kustomization.Key()]; top != nil {
		for _, in := range r.newBuilder(current).build(top) {
			all = append(all, in.source.With(in.root))
		}
	}
	return all
}

// Variants returns each object that an overlay patches, as every outermost
// kustomization builds it.
func (r *Repo) Variants(current Current) map[manifest.Key][]*manifest.Object {
	all, patched := map[manifest.Key][]*manifest.Object{}, map[*manifest.Object]bool{}
	for _, l := range r.layers {
		for _, p := range l.overlays {
			for _, o := range p.targets {
				patched[o] = true
			}
		}
	}
	b := r.newBuilder(current)
	for _, l := range r.layers {
		if len(patched) == 0 || len(l.parents) > 0 {
			continue
		}
		for _, in := range b.build(l) {
			if key := in.source.Key(); patched[in.source] {
				all[key] = append(all[key], in.source.With(in.root))
			}
		}
	}
	return all
}

// current returns the patch as the rules have left it.
func (p *overlay) current(current Current) patch.Patch {
	now := p.Patch
	if p.object != nil {
		now.Body = current(p.object).Root
	}
	return now
}
