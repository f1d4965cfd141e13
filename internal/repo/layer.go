package repo

import (
	"cmp"
	"maps"
	"slices"

	"github.com/laytime/laytime/internal/manifest"
	"github.com/laytime/laytime/internal/patch"
	"github.com/laytime/laytime/internal/value"
)

// reach returns l and the layers that next leads to, nearest first.
func reach(next func(*layer) []*layer, from ...*layer) []*layer {
	all, seen := slices.Clone(from), map[*layer]bool{}
	for _, l := range from {
		seen[l] = true
	}
	for i := 0; i < len(all); i++ {
		for _, l := range next(all[i]) {
			if !seen[l] {
				all, seen[l] = append(all, l), true
			}
		}
	}
	return all
}

func above(l *layer) []*layer { return l.parents }
func below(l *layer) []*layer { return l.children }

// place gives each object its scopes and its namespace.
func (r *Repo) place() {
	owners := map[*manifest.Object][]*layer{}
	for _, l := range r.layers {
		for _, file := range l.files {
			for _, o := range r.objects[file] {
				owners[o] = append(owners[o], l)
			}
		}
		for _, p := range l.overlays {
			if p.object != nil {
				owners[p.object] = append(owners[p.object], l)
			}
		}
	}
	for o, layers := range owners {
		placeUnder(o, layers)
	}
}

// placeUnder takes the namespace from the outermost layers that give one, as
// Kustomize does. If they disagree, the object lands in several, and has that
// of the nearest layers or else its own.
func placeUnder(o *manifest.Object, owners []*layer) {
	for _, l := range reach(above, owners...) {
		o.Scopes = append(o.Scopes, l.id)
	}
	for _, outermost := range [...]bool{false, true} {
		namespaces := map[string]bool{}
		type visit struct {
			layer     *layer
			namespace string
		}
		seen := map[visit]bool{}
		var climb func(l *layer, namespace string)
		climb = func(l *layer, namespace string) {
			if l.namespace != "" && (outermost || namespace == "") {
				namespace = l.namespace
			}
			if seen[visit{l, namespace}] {
				return
			}
			if seen[visit{l, namespace}] = true; len(l.parents) == 0 {
				namespaces[cmp.Or(namespace, o.Root.Get("metadata", "namespace").Str())] = true
			}
			for _, parent := range l.parents {
				climb(parent, namespace)
			}
		}
		for _, l := range owners {
			climb(l, "")
		}
		if delete(namespaces, ""); len(namespaces) == 1 {
			o.Namespace = slices.Collect(maps.Keys(namespaces))[0]
		}
	}
}

// members returns the objects that a layer builds. It reads the files outside
// the given paths only if asked to.
func (r *Repo) members(top *layer, outside bool) []*manifest.Object {
	var all []*manifest.Object
	for _, l := range reach(below, top) {
		for _, path := range l.files {
			if _, read := r.objects[path]; !read && outside {
				r.objects[path] = r.readOutside(path, l)
			}
			all = append(all, r.objects[path]...)
		}
	}
	return slices.DeleteFunc(all, func(o *manifest.Object) bool { return o.Patch })
}

func (r *Repo) readOutside(path string, owner *layer) []*manifest.Object {
	file, err := manifest.Open(path)
	if err != nil {
		return nil // a directory without a kustomization, or Kustomize's to report
	}
	c := r.read(&source{name: path, actual: path, file: file})
	r.errs = append(r.errs, c.errs...)
	for _, o := range c.objects {
		placeUnder(o, []*layer{owner})
	}
	return c.objects
}

// renamed returns the objects below a layer as each namePrefix, nameSuffix and
// namespace on the way up leaves them. A patch may use any of these names.
func (r *Repo) renamed(top *layer, seen map[*layer]bool) map[*manifest.Object][]*manifest.Object {
	all := map[*manifest.Object][]*manifest.Object{}
	for _, l := range top.children {
		if seen[l] {
			continue
		}
		seen[l] = true
		maps.Copy(all, r.renamed(l, seen))
		prefix, suffix := l.root.Get("namePrefix").Str(), l.root.Get("nameSuffix").Str()
		if prefix+suffix+l.namespace == "" {
			continue
		}
		for _, o := range r.members(l, false) {
			alias := *o
			if earlier := all[o]; len(earlier) > 0 {
				alias = *earlier[len(earlier)-1]
			}
			alias.Name, alias.Namespace = prefix+alias.Name+suffix, cmp.Or(l.namespace, alias.Namespace)
			all[o] = append(all[o], &alias)
		}
	}
	return all
}

// aim finds the targets of a layer's patches, which are the bases of those that
// are objects.
func (r *Repo) aim(l *layer) {
	if len(l.overlays) == 0 {
		return
	}
	members := r.members(l, slices.ContainsFunc(l.overlays, func(p *overlay) bool { return p.object != nil }))
	renamed := r.renamed(l, map[*layer]bool{})
	for _, p := range l.overlays {
		p.targets = slices.DeleteFunc(slices.Clone(members), func(o *manifest.Object) bool {
			return !p.Selects(o) && !slices.ContainsFunc(renamed[o], p.Selects)
		})
		for _, base := range p.targets {
			if p.object != nil && base.Kind == p.object.Kind && !slices.Contains(p.object.Bases, base) {
				p.object.Bases = append(p.object.Bases, base)
			}
		}
	}
}

// Built returns the objects that a Flux Kustomization applies, with the patches
// on the way there. current gives an object as the rules have left it.
func (r *Repo) Built(kustomization *manifest.Object, current func(*manifest.Object) *manifest.Object) []*manifest.Object {
	if top := r.byFlux[kustomization.Key()]; top != nil {
		return r.build(top, current)
	}
	return nil
}

// Variants returns each object that an overlay patches, as every outermost
// kustomization builds it.
func (r *Repo) Variants(current func(*manifest.Object) *manifest.Object) map[manifest.Key][]*manifest.Object {
	all, patched := map[manifest.Key][]*manifest.Object{}, map[manifest.Key]bool{}
	for _, l := range r.layers {
		for _, p := range l.overlays {
			for _, o := range p.targets {
				patched[o.Key()] = true
			}
		}
	}
	for _, l := range r.layers {
		if len(patched) == 0 || len(l.parents) > 0 {
			continue
		}
		for _, o := range r.build(l, current) {
			if patched[o.Key()] {
				all[o.Key()] = append(all[o.Key()], o)
			}
		}
	}
	return all
}

func (r *Repo) build(top *layer, current func(*manifest.Object) *manifest.Object) []*manifest.Object {
	members := r.members(top, false)
	roots := make(map[*manifest.Object]*value.Value, len(members))
	for _, o := range members {
		roots[o] = current(o).Root
	}
	for _, l := range slices.Backward(reach(below, top)) {
		for _, p := range l.overlays {
			for _, target := range p.targets {
				if roots[target] != nil {
					roots[target] = p.current(current).Apply(roots[target])
				}
			}
		}
	}
	var built []*manifest.Object
	for _, o := range members {
		if roots[o] != nil {
			built = append(built, o.With(roots[o]))
		}
	}
	return built
}

// current returns the patch as the rules have left it.
func (p *overlay) current(current func(*manifest.Object) *manifest.Object) patch.Patch {
	now := p.Patch
	if p.object != nil {
		now.Body = current(p.object).Root
	}
	return now
}
