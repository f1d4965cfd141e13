package timeline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/laytime/laytime/internal/manifest"
)

// Cycle is a loop in dependsOn.
type Cycle struct {
	// Releases are its first few, each depending on the next.
	Releases []*Release
	Length   int
}

const shownOfCycle = 10

// link resolves dependsOn, and sets aside the edges that close a cycle.
func link(releases []*Release) (cycles []Cycle) {
	type place struct{ namespace, name, scope string }
	index := map[place]*Release{}
	for _, r := range slices.Backward(releases) {
		for _, scope := range scopes(r.Object) {
			index[place{r.Object.Namespace, r.Object.Name, scope}] = r
		}
	}
	for _, r := range releases {
	next:
		for _, ref := range r.Object.Spec("dependsOn").List() {
			namespace, name := cmp.Or(ref.Get("namespace").Str(), r.Object.Namespace), ref.Get("name").Str()
			for _, scope := range scopes(r.Object) {
				if other := index[place{namespace, name, scope}]; other != nil {
					r.DependsOn = append(r.DependsOn, other)
					continue next
				}
			}
			r.Missing = append(r.Missing, path.Join(namespace, name))
		}
	}

	const done = -1
	depth := map[*Release]int{}
	var stack []*Release
	var visit func(r *Release)
	visit = func(r *Release) {
		stack = append(stack, r)
		depth[r] = len(stack)
		r.DependsOn = slices.DeleteFunc(r.DependsOn, func(other *Release) bool {
			at := depth[other]
			if at == 0 {
				visit(other)
			} else if at != done {
				loop := stack[at-1:]
				cycles = append(cycles, Cycle{slices.Clone(loop[:min(len(loop), shownOfCycle)]), len(loop)})
			}
			return at > 0
		})
		stack, depth[r] = stack[:len(stack)-1], done
	}
	for _, r := range releases {
		if depth[r] == 0 {
			visit(r)
		}
	}
	return cycles
}

// scopes are where to look for a release's dependency, nearest first. Clusters
// that share a repository often have releases of the same names.
func scopes(o *manifest.Object) []string {
	return slices.Concat([]string{o.Document.File}, o.Scopes, []string{""})
}

// Name returns namespace/name, or the name alone.
func (r *Release) Name() string { return path.Join(r.Object.Namespace, r.Object.Name) }

func (c Cycle) String() string {
	var parts []string
	for _, r := range c.Releases {
		parts = append(parts, r.Name())
	}
	if c.Length > len(parts) {
		parts = append(parts, "...")
	}
	return strings.Join(append(parts, parts[0]), " -> ")
}
