//go:build unix

package repo

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner keeps a run as root, as in a container, from taking a user's files.
// Anyone else may lack the right, and then owns the new file as after any editor.
func keepOwner(f *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = f.Chown(int(stat.Uid), int(stat.Gid))
	}
}
