// Package inside reaches into the chart that a HelmRelease installs: it renders
// the chart, and turns what rules ask of its workloads into patches that Flux
// applies by itself.
package inside

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/laytime/laytime/internal/diag"
	"github.com/laytime/laytime/internal/field"
	"github.com/laytime/laytime/internal/flux"
	"github.com/laytime/laytime/internal/helm"
	"github.com/laytime/laytime/internal/manifest"
	"github.com/laytime/laytime/internal/parallel"
	"github.com/laytime/laytime/internal/value"
	"github.com/laytime/laytime/internal/values"
)

// Charts renders the charts of one input's releases, once.
type Charts struct {
	// Guard returns the context for running Helm, and what to call afterwards.
	Guard      func() (context.Context, func())
	Helm       helm.Helm
	Controller flux.Controller
	// Given maps a release's name, or its namespace/name, to a path or reference.
	Given map[string]string

	rendered map[manifest.Key]rendering
}

// rendering is what came of one release's chart.
type rendering struct {
	// objects are those with a pod: nothing else has timers, or makes Helm wait.
	objects []*manifest.Object
	// doubts say why the values may be incomplete.
	doubts []string
	err    error
}

// Needs is part of tune.Stage.
func (c *Charts) Needs(kind string) bool {
	return kind == field.HelmRelease.Name || values.IsSource(kind) || slices.Contains(sourceKinds, kind)
}

func releasesAmong(objects []*manifest.Object) []*manifest.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *manifest.Object) bool { return o.Patch || field.KindOf(o) != field.HelmRelease })
}

// render renders those of the releases that it has not yet. A chart that
// cannot be had is no error.
func (c *Charts) render(releases, objects []*manifest.Object) error {
	if err := c.checkGiven(releasesAmong(objects)); err != nil {
		return err
	}
	ctx, done := c.Guard()
	defer done()
	scratch, err := os.MkdirTemp("", "laytime-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	f := fetcher{Charts: c, ctx: ctx, scratch: scratch, sources: indexSources(objects), values: values.NewIndex(objects)}
	releases = slices.DeleteFunc(slices.Clone(releases), func(o *manifest.Object) bool { _, done := c.rendered[o.Key()]; return done })
	if c.rendered == nil {
		c.rendered = map[manifest.Key]rendering{}
	}
	for i, r := range parallel.Map(releases, f.render) {
		c.rendered[releases[i].Key()] = r
	}
	return context.Cause(ctx)
}

func (c *Charts) checkGiven(releases []*manifest.Object) error {
	var names []string
	for _, o := range releases {
		names = append(names, o.Name, o.Namespace+"/"+o.Name)
	}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(c.Given)) {
		if slices.Contains(names, name) {
			continue
		}
		hint := "write its name, or its namespace/name"
		if near := diag.Nearest(name, names); near != "" {
			hint = "did you mean " + value.Quote(near) + "?"
		}
		errs = append(errs, fmt.Errorf("--chart %s names no HelmRelease in the input; %s", name, hint))
	}
	return errors.Join(errs...)
}

// Contents returns the workloads and hooks of each release as Flux would apply
// them, after the release's postRenderers. objects are as the rules left them.
func (c *Charts) Contents(objects []*manifest.Object) (map[manifest.Key][]*manifest.Object, diag.List, error) {
	releases := releasesAmong(objects)
	if err := c.render(releases, objects); err != nil {
		return nil, nil, err
	}
	contents := map[manifest.Key][]*manifest.Object{}
	var warnings diag.List
	for _, release := range releases {
		r := c.rendered[release.Key()]
		if r.err != nil {
			warnings = append(warnings, unavailable(release, r.err))
			continue
		}
		if len(r.doubts) > 0 {
			warnings = append(warnings, warning(release, diag.ValuesUnknown, "its chart was rendered without some of its values, because %s; add that to the input", r.doubts[0]))
		}
		contents[release.Key()] = postRender(release, r.objects, c.Controller.WithholdsHooks(release) != "")
	}
	return contents, warnings, nil
}

func warning(release *manifest.Object, id diag.ID, format string, args ...any) diag.Message {
	m := release.Errorf(nil, format, args...)
	m.ID = id
	return m
}

func unavailable(release *manifest.Object, err error) diag.Message {
	return warning(release, diag.ChartUnavailable, "cannot look inside its chart: %s; mend that, or name a copy with --chart %s=PATH",
		strings.Join(strings.Fields(err.Error()), " "), release.Name)
}

// fetcher gets and renders charts from several goroutines.
type fetcher struct {
	*Charts
	ctx     context.Context
	scratch string
	sources sources
	values  values.Index
	// fetched maps a location to the function that fetches it once.
	fetched sync.Map
}

func (f *fetcher) render(release *manifest.Object) rendering {
	merged, err := f.values.Merge(release)
	if err != nil {
		return rendering{err: errors.New(diag.From(err)[0].Text)}
	}
	t := helm.Template{Release: releaseName(release), Values: merged.Values.String(), Namespace: cmp.Or(release.Spec("targetNamespace").Str(), release.Namespace)}
	if t.Chart, err = f.chartDir(release); err == nil {
		t.ValuesFiles, err = valuesFiles(release, t.Chart)
	}
	if err != nil {
		return rendering{err: err}
	}
	objects, err := f.template(t)
	if err != nil {
		return rendering{err: errors.New(merged.Redact(err.Error()))}
	}

	// Some hooks exist only on upgrade. Many charts cannot render one without
	// a cluster, and then what the install shows has to do.
	t.Args = []string{"--is-upgrade"}
	later, _ := f.template(t)
	for _, o := range later {
		if !slices.ContainsFunc(objects, func(known *manifest.Object) bool { return known.String() == o.String() && known.IsHook() == o.IsHook() }) {
			objects = append(objects, o)
		}
	}
	return rendering{objects: objects, doubts: merged.Doubts()}
}

func (f *fetcher) template(t helm.Template) ([]*manifest.Object, error) {
	file, err := f.Helm.Template(f.ctx, t, "helm template")
	if err != nil {
		return nil, err
	}
	objects, err := manifest.ReadObjects(file.Documents, field.IsKind)
	manifest.Place(objects, t.Namespace)
	return slices.DeleteFunc(objects, func(o *manifest.Object) bool { return field.KindOf(o) == nil || !field.KindOf(o).HasPod() }), err
}

func (f *fetcher) chartDir(release *manifest.Object) (string, error) {
	where, err := f.locate(release)
	if err != nil {
		return "", err
	}
	fetch, _ := f.fetched.LoadOrStore(where, sync.OnceValues(func() (string, error) {
		if where.path != "" {
			return (&helm.Builder{Helm: f.Helm, Scratch: f.scratch}).Build(f.ctx, where.path)
		}
		return f.Helm.Pull(f.ctx, where.Remote, f.scratch)
	}))
	return fetch.(func() (string, error))()
}

func valuesFiles(release *manifest.Object, chart string) ([]string, error) {
	var paths []string
	for _, name := range release.Spec("chart", "spec", "valuesFiles").List() {
		// For a chart in Git, the name starts at the repository's root.
		relative := strings.TrimPrefix(filepath.Clean(name.Str()), filepath.Clean(release.Spec("chart", "spec", "chart").Str())+string(filepath.Separator))
		path := filepath.Join(chart, relative)
		if _, err := os.Stat(path); err == nil && filepath.IsLocal(relative) {
			paths = append(paths, path)
		} else if !release.Spec("chart", "spec", "ignoreMissingValuesFiles").IsTrue() {
			return nil, fmt.Errorf("valuesFiles names %s, which is not in the chart", name.Str())
		}
	}
	return paths, nil
}

// releaseName is the name that Flux gives Helm, which allows 53 characters.
func releaseName(o *manifest.Object) string {
	name := o.Name
	if target := o.Spec("targetNamespace").Str(); target != "" {
		name = target + "-" + name
	}
	if name = cmp.Or(o.Spec("releaseName").Str(), name); len(name) > 53 {
		sum := sha256.Sum256([]byte(name))
		return fmt.Sprintf("%s-%x", name[:40], sum[:6])
	}
	return name
}
