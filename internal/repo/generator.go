package repo

import (
	"path/filepath"
	"strings"

	"github.com/laytime/laytime/internal/manifest"
	"github.com/laytime/laytime/internal/value"
)

// generate adds the ConfigMaps that kustomizations make from files, which is
// the usual way to keep a release's values beside it.
func (r *Repo) generate() {
	if !r.opts.Needs("ConfigMap") {
		return
	}
	for _, l := range r.layers {
		for _, generator := range l.root.Get("configMapGenerator").List() {
			data, ok := generated(l.id, generator)
			if !ok {
				continue
			}
			o := &manifest.Object{
				Document: &manifest.Document{File: l.file}, Root: value.NewMap(value.Pair("data", data)),
				APIVersion: "v1", Kind: "ConfigMap", Name: generator.Get("name").Str(), Namespace: generator.Get("namespace").Str(),
			}
			placeUnder(o, []*layer{l})
			r.Objects = append(r.Objects, o)
		}
	}
}

// generated returns a generator's data, or false if not all of it can be known.
func generated(dir string, generator *value.Value) (*value.Value, bool) {
	data := value.NewMap()
	for _, literal := range generator.Get("literals").List() {
		key, text, _ := strings.Cut(literal.Str(), "=")
		data.Entries = append(data.Entries, value.Pair(key, value.NewString(strings.Trim(text, `"'`))))
	}
	for _, file := range generator.Get("files").List() {
		key, path, renamed := strings.Cut(file.Str(), "=")
		if !renamed {
			key, path = filepath.Base(key), key
		}
		text, err := manifest.ReadFile(filepath.Join(dir, path), manifest.MaxObject)
		if err != nil {
			return nil, false
		}
		data.Entries = append(data.Entries, value.Pair(key, value.NewString(string(text))))
	}
	return data, generator.Get("envs") == nil && generator.Get("behavior").Str() != "merge"
}
