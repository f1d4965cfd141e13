package diff

import (
	"path/filepath"

	"github.com/laytime/laytime/internal/change"
	"github.com/laytime/laytime/internal/manifest"
	"github.com/laytime/laytime/internal/rule"
)

// identity is what makes two objects versions of one. The API version is not
// part of it.
type identity struct{ group, kind, namespace, name string }

func identify(o *manifest.Object) identity { return identity{o.Group(), o.Kind, o.Namespace, o.Name} }

// relative returns the name by which a file is paired with the other side's.
func (s Side) relative(f *manifest.File) string {
	if s.Dir == "" {
		return ""
	}
	name, err := filepath.Rel(s.Dir, f.Name)
	if err != nil {
		return f.Name
	}
	return filepath.ToSlash(name)
}

type candidate struct {
	*manifest.Object
	file string
}

// pair matches objects by identity. Among several of one identity it prefers
// the same file, then the same hook events, then hook with hook.
func pair(old, now []candidate) []Object {
	type key struct {
		identity
		file, hook string
	}
	pairs, taken := make([]Object, len(old)), make([]bool, len(now))
	for _, keyOf := range [...]func(candidate) key{
		func(c candidate) key { return key{identify(c.Object), c.file, c.Annotation("helm.sh/hook")} },
		func(c candidate) key { return key{identify(c.Object), "", c.Annotation("helm.sh/hook")} },
		func(c candidate) key {
			if c.IsHook() {
				return key{identify(c.Object), "", "any"}
			}
			return key{identity: identify(c.Object)}
		},
		func(c candidate) key { return key{identity: identify(c.Object)} },
	} {
		free := map[key][]int{}
		for i, c := range now {
			if !taken[i] {
				free[keyOf(c)] = append(free[keyOf(c)], i)
			}
		}
		for i, c := range old {
			if pairs[i].Old = c.Object; pairs[i].New != nil {
				continue
			}
			if k := keyOf(c); len(free[k]) > 0 {
				j := free[k][0]
				pairs[i].New, taken[j], free[k] = now[j].Object, true, free[k][1:]
			}
		}
	}
	for i, c := range now {
		if !taken[i] {
			pairs = append(pairs, Object{New: c.Object})
		}
	}
	return pairs
}

// Attribute names the rules behind the differences, given the changes that
// they made to the new side.
func (r *Result) Attribute(changes []change.Change, rules *rule.Set) {
	reasons := map[string]string{}
	for _, rule := range rules.Rules {
		reasons[rule.Name] = rule.Reason
	}
	byObject := map[string][]change.Change{}
	for _, c := range changes {
		byObject[c.Object] = append(byObject[c.Object], c)
	}
	for _, o := range r.Objects {
		if o.Old == nil || o.New == nil {
			continue
		}
		for i := range o.Differences {
			d := &o.Differences[i]
			for _, c := range byObject[o.New.String()] {
				if c.Path.Overlaps(d.Path) {
					d.addCauses(c, reasons)
				}
			}
		}
	}
}

func (d *Difference) addCauses(c change.Change, reasons map[string]string) {
next:
	for _, name := range manifest.SplitNames(c.Rule) {
		for _, known := range d.Causes {
			if known.Rule == name && known.Path.Overlaps(c.Path) {
				continue next
			}
		}
		d.Causes = append(d.Causes, Cause{c.Path, name, reasons[name]})
	}
}
