//go:build !unix

package repo

import (
	"io/fs"
	"os"
)

// keepOwner has nothing to do where a new file inherits its directory's rights.
func keepOwner(*os.File, fs.FileInfo) {}
