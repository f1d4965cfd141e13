package chartdiff

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/laytime/laytime/internal/diag"
	"github.com/laytime/laytime/internal/diff"
)

// Differs reports whether the case rendered, and has differences.
func (c Case) Differs() bool { return c.Result != nil && len(c.Result.Objects) > 0 }

func heading(values ...string) string {
	return "=== Differences when rendered with values file " + diag.Join(values) + " ==="
}

// Print writes each case under its heading, with body for its differences.
func Print(w io.Writer, cases []Case, body func(*diff.Result) error) error {
	for _, c := range cases {
		fmt.Fprintln(w, heading(c.Values))
		for _, note := range c.Notes {
			fmt.Fprintln(w, note)
		}
		switch {
		case c.Err != nil:
			fmt.Fprintf(w, "\nFailed to render:\n%v\n\n", c.Err)
		case !c.Differs():
			fmt.Fprint(w, "\nNo differences.\n\n")
		default:
			if err := body(c.Result); err != nil {
				return err
			}
		}
	}
	return nil
}

// Record is a case as JSON output holds it.
type Record struct {
	Values  string        `json:"values"`
	Changes []diff.Record `json:"changes"`
	Notes   []string      `json:"notes,omitempty"`
	Error   string        `json:"error,omitempty"`
}

// Records returns a record for each case.
func Records(cases []Case) []Record {
	records := make([]Record, len(cases))
	for i, c := range cases {
		records[i] = Record{Values: c.Values, Notes: c.Notes, Changes: []diff.Record{}}
		if c.Err != nil {
			records[i].Error = c.Err.Error()
		} else {
			records[i].Changes = c.Result.Records()
		}
	}
	return records
}

// Markdown returns a report of at most limit bytes. Cases with the same outcome
// share a section, and failures come first.
func Markdown(cases []Case, limit int) string {
	type group struct {
		diff.Section
		values  []string
		summary string
		// rank orders failures, then differences, then the rest.
		rank int
	}
	var groups []*group
	var counts [3]int
	for _, c := range cases {
		g := &group{summary: "Failed to render"}
		if c.Err != nil {
			g.Section = diff.Section{Open: true, Body: strings.Split("! "+strings.ReplaceAll(c.Err.Error(), "\n", "\n! "), "\n")}
		} else if g.Section, g.summary, g.rank = c.Result.Section(), c.Result.Summary(), 2; c.Differs() {
			g.rank = 1
		}
		counts[g.rank]++
		if i := slices.IndexFunc(groups, func(known *group) bool { return slices.Equal(known.Body, g.Body) }); i < 0 {
			groups = append(groups, g)
		} else {
			c.Notes, g = slices.Concat(c.Notes, g.Notes), groups[i]
		}
		g.values = append(g.values, c.Values)
		for _, note := range c.Notes {
			if !slices.Contains(g.Notes, note) {
				g.Notes = append(g.Notes, note)
			}
		}
	}

	slices.SortStableFunc(groups, func(a, b *group) int { return a.rank - b.rank })
	sections := make([]diff.Section, len(groups))
	for i, g := range groups {
		g.Title = heading(g.values...) + " " + g.summary
		sections[i] = g.Section
	}
	summary := fmt.Sprintf("Differences in %d of %s", counts[1], diag.Count(len(cases), "case"))
	if counts[0] > 0 {
		summary += fmt.Sprintf("; %d failed to render", counts[0])
	}
	return diff.Markdown(summary, sections, limit)
}

// Warnings returns those of the cases, once each. A rule that matches under
// some values file has an effect, so it is not said to match nothing.
func Warnings(cases []Case) diag.List {
	var all diag.List
	for _, c := range cases {
		for _, m := range c.Warnings {
			everywhere := !slices.ContainsFunc(cases, func(other Case) bool { return other.Err == nil && !slices.Contains(other.Warnings, m) })
			if m.ID != diag.NoMatch || everywhere {
				all = append(all, m)
			}
		}
	}
	return all.Sorted()
}
