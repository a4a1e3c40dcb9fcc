//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"syscall"
)

// inherit gives a draft the owner and group of an old file, and reports whether it
// can then take that file's place. It cannot if the file has other names too.
func inherit(draft *os.File, old fs.FileInfo) bool {
	stat := old.Sys().(*syscall.Stat_t)
	return stat.Nlink <= 1 && draft.Chown(int(stat.Uid), int(stat.Gid)) == nil
}
