package repo

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/laytime/laytime/internal/diag"
	"github.com/laytime/laytime/internal/git"
	"github.com/laytime/laytime/internal/helm"
	"github.com/laytime/laytime/internal/manifest"
	"github.com/laytime/laytime/internal/parallel"
)

// source is a file to read.
type source struct {
	// name is the path as the user would write it, and actual the absolute one
	// with links resolved.
	name, actual string
	// named is set if the user gave the file itself, and not its directory.
	named bool
	file  *manifest.File
}

// walker finds the files that may hold manifests.
type walker struct {
	ctx context.Context
	// askGit passes over what Git ignores.
	askGit  bool
	ignored map[string]bool
	// roots are the real paths that were given.
	roots        []string
	files, links []*source
	errs         diag.List
}

func resolve(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

func within(path, dir string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator))+string(filepath.Separator))
}

func (w *walker) add(path string) {
	actual, err := resolve(path)
	info, statErr := os.Stat(path)
	switch {
	case statErr != nil:
		w.errs = append(w.errs, diag.FileError(path, statErr))
	case err != nil || !info.IsDir(): // a pipe has no path to resolve
		w.roots, w.files = append(w.roots, actual), append(w.files, &source{name: path, actual: actual, named: true})
	default:
		w.roots = append(w.roots, actual)
		w.learnIgnored(path, actual)
		delete(w.ignored, actual) // the user asked for it by name
		w.dir(path, actual)
	}
}

func (w *walker) learnIgnored(name, actual string) {
	repository, found := git.Around(actual)
	if !found || !w.askGit {
		return
	}
	paths, err := repository.Ignored(w.ctx, actual)
	if err != nil && !errors.Is(err, exec.ErrNotFound) {
		w.errs = append(w.errs, diag.At(name, 0, "cannot learn what Git ignores here: %v", err))
	}
	if w.ignored == nil {
		w.ignored = map[string]bool{}
	}
	for _, path := range paths {
		w.ignored[path] = true
	}
}

// listing is a directory's entries, and the listings of those that are directories.
type listing struct {
	source
	entries []fs.DirEntry
	err     error
	below   map[string]*listing
}

func (l *listing) child(e fs.DirEntry) source {
	return source{name: filepath.Join(l.name, e.Name()), actual: filepath.Join(l.actual, e.Name())}
}

func (l *listing) has(base string) bool {
	return slices.ContainsFunc(l.entries, func(e fs.DirEntry) bool { return e.Name() == base })
}

// dir lists the directories of each depth in parallel, and then collects their
// files in the order of their paths.
func (w *walker) dir(name, actual string) {
	top := &listing{source: source{name: name, actual: actual}}
	for level := []*listing{top}; len(level) > 0; {
		var next []*listing
		for _, l := range parallel.Map(level, func(l *listing) *listing {
			l.entries, l.err = os.ReadDir(l.actual)
			return l
		}) {
			if l != top && l.has(".git") {
				w.learnIgnored(l.name, l.actual)
			}
			l.below = map[string]*listing{}
			for _, e := range l.entries {
				if !e.IsDir() || e.Name() == ".git" || e.Name() == "templates" && l.has("Chart.yaml") {
					continue
				}
				if child := (&listing{source: l.child(e)}); !w.ignored[child.actual] {
					l.below[e.Name()], next = child, append(next, child)
				}
			}
		}
		level = next
	}
	w.collect(top)
}

func (w *walker) collect(l *listing) {
	if l.err != nil {
		w.errs = append(w.errs, diag.FileError(l.name, l.err))
	}
	for _, e := range l.entries {
		if below := l.below[e.Name()]; below != nil {
			w.collect(below)
		}
		if !isManifestName(e.Name()) {
			continue
		}
		switch s := l.child(e); {
		case w.ignored[s.actual]:
		case e.Type().IsRegular():
			w.files = append(w.files, &s)
		case e.Type() == fs.ModeSymlink:
			if info, err := os.Stat(s.actual); err == nil && info.Mode().IsRegular() {
				s.actual, _ = filepath.EvalSymlinks(s.actual)
				w.links = append(w.links, &s)
			}
		}
	}
}

func isManifestName(base string) bool {
	ext := strings.ToLower(filepath.Ext(base))
	return ext == ".yaml" || ext == ".yml" || ext == ".json" || isKustomizationName(base)
}

// isTemplate reports whether a path lies in the templates of a Helm chart.
func isTemplate(path string) bool {
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) == "templates" && helm.IsChart(filepath.Dir(dir)) {
			return true
		}
	}
	return false
}

// sources returns each file once, under its own name rather than a link's.
func (w *walker) sources() []*source {
	seen := make(map[string]bool, len(w.files))
	return slices.DeleteFunc(append(w.files, w.links...), func(s *source) bool {
		again := seen[s.actual] && s.actual != ""
		seen[s.actual] = true
		return again
	})
}

// budget holds the files of one input to the limit on manifests.
type budget struct{ used atomic.Int64 }

// open reads a source, unless it has been. Once the budget is spent it returns
// one error and then reads no more.
func (b *budget) open(s *source) (err error) {
	if s.file != nil || b.used.Load() > manifest.MaxInput {
		return nil
	}
	if s.file, err = manifest.Open(s.name); err != nil {
		return err
	}
	size := int64(len(s.file.Data))
	if used := b.used.Add(size); used > manifest.MaxInput && used-size <= manifest.MaxInput {
		return manifest.TooLarge(s.name)
	}
	return nil
}

// Files reads the YAML and JSON files under a directory as they are: without
// asking Git, since rendered output is often ignored, and without kustomizations.
func Files(dir string) ([]*manifest.File, error) {
	var w walker
	var b budget
	w.add(dir)
	sources := slices.Concat(w.files, w.links)
	if err := errors.Join(append(parallel.Map(sources, b.open), w.errs.Err())...); err != nil {
		return nil, err
	}
	files := make([]*manifest.File, len(sources))
	for i, s := range sources {
		files[i] = s.file
	}
	return files, nil
}
