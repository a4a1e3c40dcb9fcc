//go:build !unix

package safefile

import (
	"io/fs"
	"os"
)

// inherit reports that a draft cannot take an old file's place, as that would lose its owner, its links and who may read it.
func inherit(*os.File, fs.FileInfo) bool { return false }
