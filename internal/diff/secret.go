package diff

import (
	"slices"
	"strings"

	"github.com/laytime/laytime/internal/manifest"
	"github.com/laytime/laytime/internal/syntax"
	"github.com/laytime/laytime/internal/value"
)

// hidden stands for every value of a Secret, whatever its length or type.
var hidden = value.NewString("(hidden)")

// secretPaths lead to where a Secret holds its data. kubectl apply keeps a
// copy of it in the annotation.
var secretPaths = []value.Path{
	value.Keys("data"),
	value.Keys("stringData"),
	value.Keys("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"),
}

const secretKind = "Secret"

func isSecret(v *value.Value) bool { return v.Get("kind").Str() == secretKind }

// maskNested masks the Secrets anywhere in a value, as in a chart's extraObjects.
func maskNested(v *value.Value) *value.Value {
	if isSecret(v) || v.Len() == 0 {
		return mask(nil, v)
	}
	out := &value.Value{Kind: v.Kind}
	for _, item := range v.Items {
		out.Items = append(out.Items, maskNested(item))
	}
	for _, e := range v.Entries {
		out.Entries = append(out.Entries, value.Pair(e.Key, maskNested(e.Value)))
	}
	return out
}

// mask returns the value at a path of a Secret with its keys, but none of its data.
func mask(path value.Path, v *value.Value) *value.Value {
	i := slices.IndexFunc(secretPaths, path.Overlaps)
	switch {
	case i < 0 || v == nil:
		return v
	case v.Kind == value.Map && len(path) <= len(secretPaths[i]):
		out := value.NewMap()
		for _, e := range v.Entries {
			out.Entries = append(out.Entries, value.Pair(e.Key, mask(path.Join(value.Step{Key: e.Key}), e.Value)))
		}
		return out
	case len(path) < len(secretPaths[i]) || len(path) == 1 && !v.IsSet():
		return v
	default:
		return hidden
	}
}

// maskText returns the edits that hide the data of a document's Secrets and
// keep its number of lines. It covers what the text holds and the meaning does
// not: the first of two equal keys, an anchor elsewhere, and comments on data.
func maskText(doc *manifest.Document) ([]syntax.Edit, error) {
	tree, err := doc.Parse()
	if err != nil || tree.Root == nil {
		return nil, err
	}
	objects, _ := doc.Objects(tree) // what is no manifest can still hold a Secret
	typed := map[*value.Value]bool{}
	for _, o := range objects {
		typed[o.Root] = o.Kind == secretKind
	}
	m := textMasker{Tree: tree, secret: map[*syntax.Node]bool{}}
	tree.Root.Walk(func(n *syntax.Node) {
		if typed[n.Value] || isSecret(n.Value) {
			m.find(n, nil)
		}
	})
	m.visit(tree.Root)
	m.comments(len(doc.Text))
	return syntax.MoveEdits(m.edits, doc.Offset), nil
}

type textMasker struct {
	*syntax.Tree
	secret map[*syntax.Node]bool
	edits  []syntax.Edit
	// done is where the last scalar ended, and afterData is set if it was data.
	done      int
	afterData bool
}

// find marks the data at or below n, which stands at path in a Secret.
func (m *textMasker) find(n *syntax.Node, path value.Path) {
	switch {
	case n.Target != nil:
		m.find(n.Target, path)
	case mask(path, n.Value) == hidden:
		n.Walk(m.mark)
	case n.IsMapping():
		for pair := range slices.Chunk(n.Children, 2) {
			if pair[0].Merge {
				for _, source := range syntax.MergeSources(pair[1]) {
					m.find(source, path)
				}
			} else if inner := path.Join(value.Step{Key: pair[0].Value.Text}); slices.ContainsFunc(secretPaths, inner.Overlaps) {
				m.find(pair[1], inner)
			}
		}
	}
}

func (m *textMasker) mark(n *syntax.Node) {
	m.secret[n] = true
	if n.Target != nil && !m.secret[n.Target] {
		n.Target.Walk(m.mark)
	}
}

func (m *textMasker) visit(n *syntax.Node) {
	switch {
	case n.Empty():
	case m.secret[n]:
		start, end := m.ContentStart(n), m.End(n)
		if n.Tagged || start == end { // a password that starts with ! or &
			start = n.Start
		}
		m.comments(n.Start)
		m.hide(start, end)
		m.done, m.afterData = end, true
	case len(n.Children) == 0:
		m.comments(n.Start)
		m.done, m.afterData = m.End(n), n.Value.Text == "data" || n.Value.Text == "stringData"
	default:
		for _, child := range n.Children {
			m.visit(child)
		}
	}
}

func (m *textMasker) hide(start, end int) {
	m.edits = append(m.edits, syntax.Edit{Start: start, End: end, Text: maskLines(string(m.Text[start:end]))})
}

// comments hides those between data and the next node, where people note the
// decoded value or keep the old one.
func (m *textMasker) comments(next int) {
	for at := m.done; m.afterData && len(m.secret) > 0 && at < next; at++ {
		if m.Text[at] == '#' {
			m.hide(at+1, m.LineEnd(at))
			at = m.LineEnd(at)
		}
	}
}

// maskLines hides each line of a text, and keeps its line ends.
func maskLines(text string) string {
	const deepestIndent = 8
	var b strings.Builder
	for line := range strings.Lines(text) {
		indent := min(len(line)-len(strings.TrimLeft(line, " ")), deepestIndent)
		b.WriteString(line[:indent] + hidden.Text + line[len(strings.TrimRight(line, "\r\n")):])
	}
	return b.String()
}
