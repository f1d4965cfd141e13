package diff

import (
	"path/filepath"

	"github.com/laytime/laytime/internal/manifest"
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
			if pairs[i].New != nil {
				continue
			}
			pairs[i].Old, pairs[i].file = c.Object, c.file
			if k := keyOf(c); len(free[k]) > 0 {
				j := free[k][0]
				pairs[i].New, pairs[i].file, taken[j], free[k] = now[j].Object, now[j].file, true, free[k][1:]
			}
		}
	}
	for i, c := range now {
		if !taken[i] {
			pairs = append(pairs, Object{New: c.Object, file: c.file})
		}
	}
	return pairs
}
