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
	// name is the path as the user would write it, and real the absolute one
	// with links resolved.
	name, real string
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
	real, err := resolve(path)
	info, statErr := os.Stat(path)
	switch {
	case statErr != nil:
		w.errs = append(w.errs, diag.FileError(path, statErr))
	case err != nil || !info.IsDir(): // a pipe has no path to resolve
		w.roots, w.files = append(w.roots, real), append(w.files, &source{name: path, real: real, named: true})
	default:
		w.roots = append(w.roots, real)
		w.learnIgnored(path, real)
		delete(w.ignored, real) // the user asked for it by name
		w.dir(path, real)
	}
}

func (w *walker) learnIgnored(name, real string) {
	repository, found := git.Around(real)
	if !found || !w.askGit {
		return
	}
	paths, err := repository.Ignored(w.ctx, real)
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

func (w *walker) dir(name, real string) {
	entries, err := os.ReadDir(real)
	if err != nil {
		w.errs = append(w.errs, diag.FileError(name, err))
	}
	has := func(base string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == base })
	}
	if !slices.Contains(w.roots, real) && has(".git") {
		w.learnIgnored(name, real)
	}
	for _, e := range entries {
		s := &source{name: filepath.Join(name, e.Name()), real: filepath.Join(real, e.Name())}
		switch {
		case e.Name() == ".git" || w.ignored[s.real] || e.Name() == "templates" && has("Chart.yaml"):
		case e.IsDir():
			w.dir(s.name, s.real)
		case !isManifestName(e.Name()):
		case e.Type().IsRegular():
			w.files = append(w.files, s)
		case e.Type() == fs.ModeSymlink:
			if info, err := os.Stat(s.real); err == nil && info.Mode().IsRegular() {
				s.real, _ = filepath.EvalSymlinks(s.real)
				w.links = append(w.links, s)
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
		again := seen[s.real] && s.real != ""
		seen[s.real] = true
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
	sources := append(w.files, w.links...)
	if err := errors.Join(append(parallel.Map(sources, b.open), w.errs.Err())...); err != nil {
		return nil, err
	}
	files := make([]*manifest.File, len(sources))
	for i, s := range sources {
		files[i] = s.file
	}
	return files, nil
}
