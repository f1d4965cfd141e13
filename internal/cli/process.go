package cli

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"
)

// Main runs laytime as the whole of a process, and returns its exit status.
func Main() int {
	// A closed pipe then fails the write, and is reported like any other error.
	signal.Ignore(syscall.SIGPIPE)

	// Never touched, this takes no real memory, but it spaces out collections
	// while the heap is small: most runs end before the first.
	headroom := make([]byte, 12<<20)
	defer runtime.KeepAlive(headroom)

	return App{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}.Run(os.Args[1:])
}

// interruptible returns a context that an interrupt cancels, until stop is
// called. It is for work that leaves something to clean up; elsewhere an
// interrupt should simply end the process.
func interruptible(ctx context.Context) (_ context.Context, stop func()) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
