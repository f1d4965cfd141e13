package timeline

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/laytime/laytime/internal/diag"
	"github.com/laytime/laytime/internal/parallel"
)

// Explanation is the model as JSON output holds it.
type Explanation struct {
	Releases     []ReleaseRecord `json:"releases"`
	CriticalPath map[string]Path `json:"criticalPath"`
	Chart        *Chart          `json:"chart,omitempty"`
	Assumptions  []string        `json:"assumptions"`
}

// ReleaseRecord is a release as JSON output holds it.
type ReleaseRecord struct {
	Name      string  `json:"name"`
	Namespace string  `json:"namespace"`
	Install   Course  `json:"install"`
	Upgrade   Course  `json:"upgrade"`
	Timers    []Timer `json:"timers"`
	Chart     *Chart  `json:"chart,omitempty"`
}

// Explanation returns the model for JSON output.
func (m *Model) Explanation() Explanation {
	return Explanation{
		Releases: parallel.Map(m.Releases, func(r *Release) ReleaseRecord {
			return ReleaseRecord{r.Object.Name, r.Object.Namespace, r.Install, r.Upgrade, r.Timers(), r.Chart}
		}),
		CriticalPath: map[string]Path{"install": m.CriticalPath("install"), "upgrade": m.CriticalPath("upgrade")},
		Chart:        m.Chart,
		Assumptions:  m.Assumptions(),
	}
}

// Print writes the model for a person.
func (m *Model) Print(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, text := range parallel.Map(m.Releases, (*Release).text) {
		fmt.Fprintln(out, text)
	}
	if len(m.Releases) > 0 {
		fmt.Fprintf(out, "%c attempt  %c remediation  %c pause\n\n", attempt, remediation, pause)
		m.printPaths(out)
	}
	if m.Chart != nil {
		fmt.Fprintln(out, "Helm release")
		m.Chart.print(out)
		fmt.Fprintln(out)
	}
	m.PrintAssumptions(out)
	return out.Flush()
}

// PrintAssumptions writes the Assumptions, if there are any.
func (m *Model) PrintAssumptions(w io.Writer) {
	if all := m.Assumptions(); len(all) > 0 {
		fmt.Fprintf(w, "Assumptions:\n  - %s\n", strings.Join(all, "\n  - "))
	}
}

func (m *Model) printPaths(w io.Writer) {
	fmt.Fprintln(w, "Critical path through dependsOn, if each release takes all its time:")
	for _, action := range [...]string{"install", "upgrade"} {
		path := m.CriticalPath(action)
		fmt.Fprintf(w, "  %s: %s: %s\n", action, path.Limit(), path)
	}
	for _, c := range m.Cycles {
		fmt.Fprintf(w, "  none of these will ever start, as they form a cycle: %s\n", c)
	}
	fmt.Fprintln(w)
}

func table(w io.Writer, rows func(row func(cells ...string))) {
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	rows(func(cells ...string) { fmt.Fprintln(t, "  "+strings.Join(cells, "\t")) })
	_ = t.Flush() // the writer keeps its error
}

func (r *Release) text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s (%s)\n", r.Object, r.Object.Errorf(nil, "").Position())
	table(&b, func(row func(...string)) {
		row("TIMER", "VALUE", "SOURCE")
		for _, t := range r.Timers() {
			if t.From != "" {
				t.Source += " from " + t.From
			}
			if t.Rule != "" {
				t.Source += ", by rule " + t.Rule
			}
			row(t.Field, t.Value, t.Source)
		}
	})
	r.Install.print(&b)
	r.Upgrade.print(&b)
	var shown []string
	for _, v := range r.Variants {
		line := v.Install.headline() + "; " + v.Upgrade.headline()
		if line != r.Install.headline()+"; "+r.Upgrade.headline() && !slices.Contains(shown, line) {
			shown = append(shown, line)
			fmt.Fprintf(&b, "  As an overlay builds it, %s\n", line)
		}
	}
	if len(r.Missing) > 0 {
		fmt.Fprintf(&b, "  It also depends on what is not in the input, and so not in the path: %s\n", diag.Join(r.Missing))
	}
	if r.Chart != nil {
		r.Chart.print(&b)
	}
	return b.String()
}

func (c Course) headline() string {
	attempts := "attempts without end"
	if c.Attempts != nil {
		attempts = diag.Count(*c.Attempts, "attempt")
	}
	switch c.Outcome {
	case Unknown:
		return fmt.Sprintf("%s: unknown, because %s", c.Action, c.Doubt)
	case NeverStalls:
		return fmt.Sprintf("%s: %s, never Stalled", c.Action, attempts)
	default:
		return fmt.Sprintf("%s: %s, Stalled after %s", c.Action, attempts, c.StallsAfter)
	}
}

func (c Course) print(w io.Writer) {
	if fmt.Fprintln(w, "  "+c.headline()); c.Outcome == Unknown {
		return
	}
	fmt.Fprintf(w, "    %s\n", c.bar())
	if c.Unwatched {
		fmt.Fprintln(w, "    disableWait is set, so only a hook or a refused object can fail an attempt")
	}
	if c.Between != "" {
		fmt.Fprintf(w, "    between: %s\n", c.Between)
	}
	fmt.Fprintf(w, "    leaves: %s\n", c.Leaves)
}

const barWidth = 48

// bar draws the first attempts to scale, but that every step gets one cell.
func (c Course) bar() string {
	steps, more, attempts := c.steps, c.more, 0
	var total Seconds
	for i, s := range steps {
		if s.symbol == attempt {
			attempts++
		}
		if attempts > shownAttempts {
			steps, more = steps[:i], true
			break
		}
		total += s.length
	}
	var b strings.Builder
	for _, s := range steps {
		b.WriteString(cells(s.symbol, s.length, total, barWidth-len(steps)+1))
	}
	if more {
		return b.String() + " " + total.String() + ", and so on"
	}
	return b.String() + " " + total.String()
}

func cells(symbol rune, length, total Seconds, width int) string {
	n := 1
	if share := float64(length / total); share > 0 && share <= 1 {
		n = max(n, int(math.Round(share*float64(width))))
	}
	return strings.Repeat(string(symbol), n)
}

func (c *Chart) print(w io.Writer) {
	for _, a := range c.Actions {
		fmt.Fprintf(w, "  %s waits, each with %s %s:\n", a.Name, a.Timer, a.Timeout)
		table(w, func(row func(...string)) {
			row("  PHASE", "OBJECT", "NEEDS", "ENDS AT", "BY")
			for _, wait := range a.Waits {
				row("  "+wait.Phase, wait.Name, wait.Least.String(), wait.Ends.String(), wait.EndedBy, cells(attempt, wait.Ends, a.Timeout, 16))
			}
		})
	}
	if len(c.Actions) == 0 {
		fmt.Fprintln(w, "  Helm waits for no hook or workload.")
	}
}
