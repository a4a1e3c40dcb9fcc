package safefile

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestTheACLAndTheAttributesAreKept(t *testing.T) {
	// user::rw- user:12345:rw- group::--- mask::rw- other::---
	const acl = "\x02\x00\x00\x00" + "\x01\x00\x06\x00\xff\xff\xff\xff" + "\x02\x00\x06\x00\x39\x30\x00\x00" +
		"\x04\x00\x00\x00\xff\xff\xff\xff" + "\x10\x00\x06\x00\xff\xff\xff\xff" + "\x20\x00\x00\x00\xff\xff\xff\xff"
	for _, c := range []struct{ on, name, value string }{
		{"a", "user.note", "kept"},
		{"a", "system.posix_acl_access", acl},
		{".", "system.posix_acl_default", acl}, // which the old file must not gain
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			path := filepath.Join(dir, "a")
			err := errors.Join(os.WriteFile(path, nil, 0o640), unix.Setxattr(filepath.Join(dir, c.on), c.name, []byte(c.value), 0))
			if errors.Is(err, unix.ENOTSUP) {
				t.Skip("the temporary folder's file system has no such attribute")
			}
			read := func() map[string]string {
				file, errOpen := os.Open(path)
				values, errRead := attributes(int(file.Fd()))
				err = errors.Join(err, errOpen, errRead, file.Close())
				return values
			}
			before := read()
			errWrite := WriteString(t.Context(), path, "new")
			if after := read(); errors.Join(err, errWrite) != nil || !maps.Equal(before, after) || c.on == "a" && after[c.name] != c.value {
				t.Errorf("got %q, %v and %v; want %q", after, err, errWrite, before)
			}
		})
	}
}
