package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/laytime/laytime/internal/diag"
	"github.com/laytime/laytime/internal/diff"
	"github.com/laytime/laytime/internal/repo"
	"github.com/laytime/laytime/internal/tune"
)

type editFlags struct {
	ruleFlags
	inside      insideFlags
	report      reportFile
	check, diff bool
}

func (a App) editCommand() *cobra.Command {
	var f editFlags
	cmd := &cobra.Command{
		Use:   "edit PATH...",
		Short: "Apply the rules to files in place",
		Long: `Apply the rules to the manifests in files and directories, in place, and print
what changed. The files form one set. An overlay patch gains no field. On an
error no file is changed.`,
		Example: `  laytime edit .
  laytime edit --check --diff apps infrastructure`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || slices.Contains(args, stdinPath) {
				return errors.New("edit needs files or directories, such as . for this one; for stdin use laytime render")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return a.edit(cmd.Context(), &f, args) },
	}
	f.register(cmd, rulesRequired)
	f.inside.register(cmd, "with --inside, ")
	f.report.register(cmd)
	cmd.Flags().BoolVar(&f.check, "check", false, "write nothing, and exit 1 if anything would change")
	cmd.Flags().BoolVar(&f.diff, "diff", false, "write nothing, and show a line diff of what would change")
	return cmd
}

func (a App) edit(ctx context.Context, f *editFlags, paths []string) error {
	job, err := f.requiredJob()
	if err == nil {
		_, err = f.inside.join(&job)
	}
	p := planned{report: failure(err)}
	if err == nil {
		p = a.plan(ctx, job, paths, repo.Options{Editing: true})
	}
	var outputs []tune.Output
	if f.diff || !f.check {
		outputs = slices.DeleteFunc(p.splice(), func(o tune.Output) bool { return len(o.Edits) == 0 })
	}

	err = a.conclude(f.report, p.report, func() error {
		a.noteUpgrades(p.report.Changes)
		if f.diff {
			return a.showEdits(outputs)
		}
		if f.check {
			return a.listEdits(p, "would change")
		}
		ctx, stop := interruptible(ctx)
		defer stop()
		if err := repo.Write(ctx, outputs); err != nil {
			return err
		}
		return a.listEdits(p, "changed")
	})
	if err == nil && f.check && len(p.edits) > 0 {
		return errFound
	}
	return err
}

func (a App) listEdits(p planned, verb string) error {
	out, files := bufio.NewWriter(a.Stdout), map[string]bool{}
	for _, e := range p.edits {
		files[e.Object.Document.File] = true
		for _, c := range e.Changes {
			fmt.Fprintf(out, "%s:%d: %s\n", e.Object.Document.File, e.Object.Root.LineOf(c.Path), c)
		}
	}
	if len(files) > 0 {
		fmt.Fprintln(out, diag.Count(len(files), "file"), verb)
	}
	return out.Flush()
}

func (a App) showEdits(outputs []tune.Output) error {
	old, now, err := sidesOf(outputs, ".")
	if err != nil {
		return err
	}
	result, err := diff.Compare(old, now, diff.Options{SkipBroken: true})
	if err != nil {
		return err
	}
	return result.Unified(a.Stdout, a.colour())
}
