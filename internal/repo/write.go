package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/laytime/laytime/internal/diag"
	"github.com/laytime/laytime/internal/parallel"
	"github.com/laytime/laytime/internal/tune"
)

// staged is a file's new text, beside the file.
type staged struct {
	name, actual, temp string
	err                error
}

// Write replaces the files that have edits. It writes every new text before it
// renames any, so a full disk or an interrupt leaves all files as they were.
func Write(ctx context.Context, outputs []tune.Output) error {
	files := parallel.Map(outputs, func(out tune.Output) staged {
		s := staged{name: out.File.Name}
		if len(out.Edits) > 0 && ctx.Err() == nil {
			s.err = s.stage(out)
		}
		return s
	})
	errs := diag.From(context.Cause(ctx))
	for _, s := range files {
		if s.err != nil {
			errs = append(errs, diag.At(s.name, 0, "cannot write the file, so none was changed: %s", diag.FileError("", s.err).Text))
		}
	}
	ready := len(errs) == 0
	for _, s := range files {
		if s.temp == "" {
			continue
		}
		if ready {
			err := os.Rename(s.temp, s.actual)
			if err == nil {
				continue
			}
			errs = append(errs, diag.At(s.name, 0, "cannot replace the file, though others were changed; mend that and run again: %v", errors.Unwrap(err)))
		}
		_ = os.Remove(s.temp) // there is an error to report already
	}
	return errs.Err()
}

func (s *staged) stage(out tune.Output) (err error) {
	if s.actual, err = resolve(s.name); err != nil { // so that a link stays one
		return err
	}
	info, err := os.Stat(s.actual)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	f, err := os.CreateTemp(filepath.Dir(s.actual), ".laytime-*.tmp")
	if err != nil {
		return err
	}
	s.temp = f.Name()
	keepOwner(f, info)
	return errors.Join(out.Write(f), f.Chmod(info.Mode()), f.Sync(), f.Close())
}
