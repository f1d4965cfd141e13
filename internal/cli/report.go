package cli

import (
	"bytes"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/laytime/laytime/internal/change"
	"github.com/laytime/laytime/internal/diag"
	"github.com/laytime/laytime/internal/tune"
)

// reportFile is where --report goes, if anywhere.
type reportFile string

func (f *reportFile) register(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(f), "report", "", "write the changes, warnings and errors to `FILE` as JSON, on failure too")
}

// reportIn finds --report in a command line that does not parse, since Helm 4
// shows the error nowhere else.
func reportIn(args []string) reportFile {
	for i, arg := range args {
		if path, joined := strings.CutPrefix(arg, "--report="); joined {
			return reportFile(path)
		} else if arg == "--report" && i+1 < len(args) {
			return reportFile(args[i+1])
		}
	}
	return ""
}

func (f reportFile) write(r tune.Report) error {
	if f == "" {
		return nil
	}
	var b bytes.Buffer
	err := writeJSON(&b, struct {
		Changes  []change.Change `json:"changes"`
		Warnings diag.List       `json:"warnings"`
		Errors   diag.List       `json:"errors"`
	}{orEmpty(r.Changes), orEmpty(r.Warnings), orEmpty(r.Errors)})
	if err == nil {
		err = os.WriteFile(string(f), b.Bytes(), 0o666)
	}
	if err != nil {
		return diag.At(string(f), 0, "cannot write the report: %s", diag.FileError("", err).Text)
	}
	return nil
}

// conclude prints a run's warnings, writes its report, and only if all is well
// lets it deliver its result.
func (a App) conclude(f reportFile, r tune.Report, deliver func() error) error {
	a.say("warning", r.Warnings)
	if err := errors.Join(r.Errors.Err(), f.write(r)); err != nil {
		return err
	}
	if err := deliver(); err != nil {
		return errors.Join(err, f.write(tune.Report{Warnings: r.Warnings, Errors: diag.From(err)}))
	}
	return nil
}

func failure(err error) tune.Report { return tune.Report{Errors: diag.From(err)} }
