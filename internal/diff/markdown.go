package diff

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/laytime/laytime/internal/diag"
)

// CommentLimit is the size that fits a GitHub comment, with room to spare.
const CommentLimit = 65000

// SmallestLimit leaves room for the summary and the note of what was cut.
const SmallestLimit = 500

// Section is a collapsible part of a Markdown report. All its fields are plain
// text, which is shown as it is.
type Section struct {
	Title string
	Notes []string
	Body  []string
	// Open unfolds the section at first.
	Open bool
}

// Summary counts what differs, in a sentence.
func (r *Result) Summary() string {
	if len(r.Objects) == 0 {
		return "No differences"
	}
	added, removed := 0, 0
	for _, o := range r.Objects {
		if o.Old == nil {
			added++
		} else if o.New == nil {
			removed++
		}
	}
	text := diag.Count(r.Count(), "difference") + " in " + diag.Count(len(r.Objects), "object")
	if added+removed > 0 {
		text += fmt.Sprintf(" (%d added, %d removed)", added, removed)
	}
	return text
}

// Sections returns a section for each object.
func (r *Result) Sections() []Section {
	sections := make([]Section, len(r.Objects))
	for i, o := range r.Objects {
		what := diag.Count(len(o.Differences), "difference")
		if d := o.Differences[0]; len(d.Path) == 0 {
			what = string(d.Type)
		}
		sections[i] = Section{Title: o.title() + ": " + what, Notes: o.notes(nil), Body: o.body(nil, "")}
	}
	return sections
}

// Section returns all differences as one section, without a title.
func (r *Result) Section() Section {
	var s Section
	for _, o := range r.Objects {
		s.Notes, s.Body = o.notes(s.Notes), o.body(s.Body, "  ("+o.title()+")")
	}
	return s
}

func (o Object) notes(notes []string) []string {
	for _, d := range o.Differences {
		for _, c := range d.Causes {
			if note := strings.TrimSuffix("Rule "+c.Rule+": "+c.Reason, ": "); !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

// body puts the marks in the first column, where a diff is highlighted.
func (o Object) body(lines []string, suffix string) []string {
	for _, b := range o.blocks() {
		lines = append(lines, "@@ "+slashed(b.path)+suffix+" @@")
		for _, pt := range b.parts {
			lines = append(lines, "# "+strings.TrimSuffix(pt.headline, ":"))
			for _, l := range pt.lines {
				lines = append(lines, string(l.mark)+" "+l.text)
			}
		}
	}
	return lines
}

// Markdown returns a report of at most limit bytes, or of any size if that is
// 0. The longest sections are cut first, so that the others still show.
func Markdown(summary string, sections []Section, limit int) string {
	const noteRoom, leastShare = 200, 1000
	head := "**" + escape(summary) + "**\n"
	texts, total := make([]string, len(sections)), len(head)
	for i, s := range sections {
		texts[i] = s.markdown(len(s.Body))
		total += len(texts[i])
	}
	if limit == 0 || total <= limit {
		return head + strings.Join(texts, "")
	}

	room := limit - len(head) - noteRoom
	share := max(leastShare, sort.Search(room, func(share int) bool {
		used := 0
		for _, text := range texts {
			used += min(len(text), share+1)
		}
		return used > room
	}))
	var b strings.Builder
	cutLines, cutSections := 0, 0
	for i, s := range sections {
		text, kept := texts[i], len(s.Body)
		if most := min(share, room-b.Len()); len(text) > most {
			// A line takes at least one byte, so no more than that many can fit.
			kept = sort.Search(min(len(s.Body), max(most, 0)), func(n int) bool { return len(s.markdown(n+1)) > most })
			if text = s.markdown(kept); len(text) > room-b.Len() || kept == 0 && most < share {
				text, kept, cutSections = "", 0, cutSections+1
			}
		}
		b.WriteString(text)
		cutLines += len(s.Body) - kept
	}
	return fmt.Sprintf("%s%s\n> Cut to fit %d characters: %s left out, with %d of %s. `--max-chars 0` lifts the limit.\n",
		head, b.String(), limit, diag.Count(cutLines, "line"), cutSections, diag.Count(len(sections), "section"))
}

// markdown writes the section with the first n lines of its body.
func (s Section) markdown(n int) string {
	var b strings.Builder
	b.WriteString("\n<details")
	if s.Open {
		b.WriteString(" open")
	}
	b.WriteString(">\n<summary>" + escape(s.Title) + "</summary>\n")
	for _, note := range s.Notes {
		b.WriteString("<p>" + escape(note) + "</p>\n")
	}
	if len(s.Body) > 0 {
		body := strings.Join(s.Body[:n], "\n")
		if n < len(s.Body) {
			body += "\n# [" + diag.Count(len(s.Body)-n, "more line") + " cut]"
		}
		fence := strings.Repeat("`", max(3, longestRun(body, '`')+1))
		b.WriteString("\n" + fence + "diff\n" + body + "\n" + fence + "\n")
	}
	return b.String() + "\n</details>\n"
}

// escape makes text safe within an HTML block, where Markdown is not read but
// a blank line would end the block. An at sign is parted from what follows, so
// that it mentions nobody.
func escape(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "&#96;", "@", "@&#8203;").Replace(strings.Join(strings.Fields(text), " "))
}

func longestRun(s string, c byte) int {
	longest, run := 0, 0
	for i := range len(s) {
		if run++; s[i] != c {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
