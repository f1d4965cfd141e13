package diff

import (
	"slices"
	"strings"
	"time"

	"github.com/laytime/laytime/internal/manifest"
	"github.com/laytime/laytime/internal/value"
)

// walker compares the two versions of one object.
type walker struct {
	object *manifest.Object
	ignore Ignore
	// path is a stack, so it must be cloned to be kept.
	path        value.Path
	found       []Difference
	ignoredSome bool
}

func (w *walker) compareObjects(old, now *manifest.Object) []Difference {
	switch {
	case old == nil:
		w.add(Added, nil, now.Root)
	case now == nil:
		w.add(Removed, old.Root, nil)
	default:
		w.compare(old.Root, now.Root)
	}
	return w.found
}

func (w *walker) add(t Type, old, now *value.Value) {
	if isSecret(w.object) {
		old, now = mask(w.path, old), mask(w.path, now)
	}
	w.found = append(w.found, Difference{Type: t, Path: slices.Clone(w.path), Old: old, New: now})
}

// at compares what one step leads to. A side that lacks it is nil.
func (w *walker) at(step value.Step, old, now *value.Value) {
	w.path = append(w.path, step)
	defer func() { w.path = w.path[:len(w.path)-1] }()
	switch {
	case w.ignore.matches(w.path):
		w.ignoredSome = w.ignoredSome || !value.Equal(old, now)
	case old == nil:
		w.addUnlessIgnored(Added, nil, w.unignored(now))
	case now == nil:
		w.addUnlessIgnored(Removed, w.unignored(old), nil)
	default:
		w.compare(old, now)
	}
}

func (w *walker) addUnlessIgnored(t Type, old, now *value.Value) {
	if old != nil || now != nil {
		w.add(t, old, now)
	}
}

// unignored returns the value at the current path without its ignored parts,
// or nil if it holds nothing else.
func (w *walker) unignored(v *value.Value) *value.Value {
	rest := w.ignore.revert(w.path, nil, v)
	w.ignoredSome = w.ignoredSome || rest != v
	return rest
}

func (w *walker) compare(old, now *value.Value) {
	switch {
	case old.Kind == value.Map && now.Kind == value.Map:
		w.compareMaps(old, now)
	case old.Kind == value.List && now.Kind == value.List:
		w.compareLists(old.Items, now.Items)
	case !value.Equal(old, now) && !w.sameDuration(old, now):
		w.add(Changed, old, now)
	}
}

func (w *walker) compareMaps(old, now *value.Value) {
	inOld, inNow := old.Finder(), now.Finder()
	for _, e := range old.Entries {
		if inNow(e.Key) == nil {
			w.at(value.Step{Key: e.Key}, e.Value, nil)
		}
	}
	for _, e := range now.Entries {
		if inOld(e.Key) == nil {
			w.at(value.Step{Key: e.Key}, nil, e.Value)
		}
	}
	for _, e := range old.Entries {
		if other := inNow(e.Key); other != nil {
			w.at(value.Step{Key: e.Key}, e.Value, other)
		}
	}
}

// sameDuration reports whether two spellings in a duration field of a Flux
// object mean the same. A chart's values are text to Flux, and so never do.
func (w *walker) sameDuration(old, now *value.Value) bool {
	if len(w.path) < 2 || w.path[0].Key != "spec" || !strings.HasSuffix(w.object.Group(), ".toolkit.fluxcd.io") ||
		slices.Contains([]string{"values", "postBuild", "commonMetadata", "eventMetadata"}, w.path[1].Key) ||
		!slices.Contains([]string{"interval", "retryInterval", "timeout"}, w.path[len(w.path)-1].Key) {
		return false
	}
	a, errA := time.ParseDuration(old.Str())
	b, errB := time.ParseDuration(now.Str())
	return errA == nil && errB == nil && a == b && old.Kind == now.Kind
}
