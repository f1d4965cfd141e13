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

func isSecret(o *manifest.Object) bool { return o.Kind == "Secret" }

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
// not: the first of two equal keys, and an anchor that stands elsewhere.
func maskText(doc *manifest.Document) ([]syntax.Edit, error) {
	tree, err := doc.Parse()
	if err != nil {
		return nil, err
	}
	objects, err := doc.Objects(tree)
	if err != nil {
		return nil, err
	}
	roots := map[*value.Value]bool{}
	for _, o := range objects {
		roots[o.Root] = isSecret(o)
	}
	m := textMasker{secret: map[*syntax.Node]bool{}}
	tree.Root.Walk(func(n *syntax.Node) {
		if roots[n.Value] {
			m.find(n, nil)
		}
	})
	return syntax.MoveEdits(m.edits(tree, tree.Root, nil), doc.Offset), nil
}

type textMasker struct{ secret map[*syntax.Node]bool }

// find marks the data at or below n, which stands at path in a Secret.
func (m textMasker) find(n *syntax.Node, path value.Path) {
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

func (m textMasker) mark(n *syntax.Node) {
	m.secret[n] = true
	if n.Target != nil && !m.secret[n.Target] {
		n.Target.Walk(m.mark)
	}
}

func (m textMasker) edits(tree *syntax.Tree, n *syntax.Node, edits []syntax.Edit) []syntax.Edit {
	if !m.secret[n] {
		for _, child := range n.Children {
			edits = m.edits(tree, child, edits)
		}
		return edits
	}
	if n.Empty() {
		return edits
	}
	start, end := tree.ContentStart(n), tree.End(n)
	return append(edits, syntax.Edit{Start: start, End: end, Text: maskLines(string(tree.Text[start:end]))})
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
