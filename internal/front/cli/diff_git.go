package cli

import (
	"os"
	"path/filepath"
	"strings"
)

// isNoFile reports whether a path is git's name for the missing side of a file that was added or deleted.
func isNoFile(path string) bool { return path == "/dev/null" || strings.EqualFold(path, os.DevNull) }

// trackedName returns the working tree's path for a copy that git difftool has
// made, so that its includes are found. Any other path is returned as it is.
//
// Git gives that path in BASE. For a.latch it names the copy git-blob-XXXXXX/a.latch,
// or in older versions XXXXXX_a.latch, in the temporary folder.
func trackedName(path string) string {
	tracked := os.Getenv("BASE")
	if tracked == "" {
		return path
	}
	folder, file := filepath.Dir(path), filepath.Base(path)
	isNewCopy := strings.HasPrefix(filepath.Base(folder), "git-blob-")
	isOldCopy := folder == filepath.Clean(os.TempDir()) && strings.IndexByte(file, '_') == len("XXXXXX")
	if isNewCopy || isOldCopy {
		return tracked
	}
	return path
}
