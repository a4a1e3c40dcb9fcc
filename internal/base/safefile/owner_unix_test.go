//go:build unix

package safefile_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/latch/latch/internal/base/safefile"
)

func TestTheOwnerIsKept(t *testing.T) {
	const someone = 12345
	if os.Getuid() != 0 {
		t.Skip("only root can make a file that is someone else's")
	}
	path := filepath.Join(t.TempDir(), "a")
	err := errors.Join(os.WriteFile(path, nil, 0o664), os.Chown(path, someone, someone), safefile.WriteString(t.Context(), path, "new"))
	if err != nil {
		t.Fatal(err)
	}
	info, _ := os.Stat(path)
	if stat := info.Sys().(*syscall.Stat_t); stat.Uid != someone || stat.Gid != someone || info.Size() != 3 {
		t.Errorf("the file is %+v", stat)
	}
}
