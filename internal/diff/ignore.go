package diff

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/laytime/laytime/internal/manifest"
	"github.com/laytime/laytime/internal/rule"
	"github.com/laytime/laytime/internal/value"
)

// Ignore is the paths whose differences do not count.
type Ignore []pattern

type pattern struct {
	// object is nil if the pattern holds for all objects.
	object rule.Globs
	path   *regexp.Regexp
}

// boundary stands between the steps of a path that is being matched.
const boundary = "\x00"

// ParseIgnore reads patterns of the form [OBJECT:]PATH, with PATH as either the
// text or the JSON output prints it.
func ParseIgnore(texts []string) (Ignore, error) {
	var all Ignore
	for _, text := range texts {
		var p pattern
		path := strings.TrimSpace(text)
		if object, rest, ok := strings.Cut(path, ":"); ok && object != "" && 'A' <= object[0] && object[0] <= 'Z' {
			p.object, path = rule.Globs{object, object + "/*"}, rest
		}
		var err error
		if p.path, err = compile(path); err != nil || strings.Trim(path, "/.") == "" {
			return nil, fmt.Errorf("--ignore %q is not a path; write one such as /data/password or 'metadata.annotations.checksum/*'", text)
		}
		all = append(all, p)
	}
	return all, nil
}

// compile lets a separator in the pattern also match itself within a key, so
// that keys such as checksum/config need no escapes.
func compile(path string) (*regexp.Regexp, error) {
	separator := "/"
	if rest, slashed := strings.CutPrefix(path, "/"); slashed {
		path = strings.NewReplacer("/name=", "/", "~1", "/").Replace(strings.TrimSuffix(rest, "/"))
	} else {
		path = strings.NewReplacer(`["`, ".", `"]`, "", "[", ".", "]", "", `\.`, ".").Replace(path)
		path, separator = strings.TrimPrefix(path, "."), "./"
		if strings.HasPrefix(path, "*") {
			path = "*" + path // with no root to start from, it starts anywhere
		}
	}

	expr := "(?s)^"
	for i := 0; i < len(path); i++ {
		switch c := path[i : i+1]; {
		case strings.HasPrefix(path[i:], "**"):
			expr += ".*"
			i++
		case c == "*":
			expr += `[^\x00]*`
		case c == "?":
			expr += `[^\x00]`
		case strings.Contains(separator, c):
			expr += `[\x00` + c + `]`
		default:
			expr += regexp.QuoteMeta(c)
		}
	}
	return regexp.Compile(expr + "$")
}

func (ig Ignore) forObject(o *manifest.Object) Ignore {
	return slices.DeleteFunc(slices.Clone(ig), func(p pattern) bool {
		return !p.object.Match(o.String()) && !p.object.Match(o.Kind+"/"+o.Name)
	})
}

func (ig Ignore) matches(path value.Path) bool {
	if len(ig) == 0 {
		return false
	}
	labels := make([]string, len(path))
	for i, step := range path {
		labels[i] = step.Label()
	}
	text := strings.Join(labels, boundary)
	return slices.ContainsFunc(ig, func(p pattern) bool { return p.path.MatchString(text) })
}

// revert returns now, the value at path, with its ignored parts as they are in
// old. Either may be nil. It returns now itself if there are none.
func (ig Ignore) revert(path value.Path, old, now *value.Value) *value.Value {
	switch {
	case len(ig) == 0:
		return now
	case len(path) > 0 && ig.matches(path):
		if value.Equal(old, now) {
			return now
		}
		return old
	case now.Is(value.List):
		return ig.revertItems(path, old, now)
	case now.Is(value.Map), now == nil && old.Is(value.Map):
		return ig.revertEntries(path, old, now)
	default:
		return now
	}
}

func (ig Ignore) revertEntries(path value.Path, old, now *value.Value) *value.Value {
	out, same := value.Value{Kind: value.Map}, true
	if now != nil {
		out.Origin = now.Origin
	}
	inOld, inNow := old.Finder(), now.Finder()
	for _, e := range now.Map() {
		kept := ig.revert(append(path, value.Step{Key: e.Key}), inOld(e.Key), e.Value)
		if same = same && kept == e.Value; kept != nil {
			out.Entries = append(out.Entries, value.Pair(e.Key, kept))
		}
	}
	for i, e := range old.Map() {
		if inNow(e.Key) != nil {
			continue
		}
		if kept := ig.revert(append(path, value.Step{Key: e.Key}), e.Value, nil); kept != nil {
			same, out.Entries = false, slices.Insert(out.Entries, min(i, len(out.Entries)), value.Pair(e.Key, kept))
		}
	}
	return reverted(old, now, &out, same)
}

func (ig Ignore) revertItems(path value.Path, old, now *value.Value) *value.Value {
	out, same := value.Value{Kind: value.List, Origin: now.Origin}, true
	_, named := names(now.Items)
	byName := map[string]*value.Value{}
	for _, item := range old.List() {
		byName[nameOf(item)] = item
	}
	for i, item := range now.Items {
		step := value.Item(i, "")
		was := old.Child(step)
		if named {
			step.Key = nameOf(item)
			was = byName[step.Key]
		}
		kept := ig.revert(append(path, step), was, item)
		if same = same && kept == item; kept != nil {
			heir := *kept
			heir.Origin = item.Origin
			out.Items = append(out.Items, &heir)
		}
	}
	return reverted(old, now, &out, same)
}

func reverted(old, now, out *value.Value, same bool) *value.Value {
	switch {
	case same:
		return now
	case out.Len() == 0 && old == nil:
		return nil
	default:
		return out
	}
}
