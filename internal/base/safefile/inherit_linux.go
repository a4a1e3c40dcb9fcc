package safefile

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// inherit gives a draft the owner, the extended attributes and the permissions of an old file, and
// reports whether it can then take that file's place. It cannot if the file has other names too.
func inherit(draft, old *os.File) bool {
	var stat unix.Stat_t
	to, from := int(draft.Fd()), int(old.Fd())
	return unix.Fstat(from, &stat) == nil && stat.Nlink <= 1 &&
		unix.Fchown(to, int(stat.Uid), int(stat.Gid)) == nil &&
		copyAttributes(to, from) == nil &&
		unix.Fchmod(to, stat.Mode&0o7777) == nil
}

// copyAttributes makes one file's extended attributes, of which the ACL is one, the same as another's.
func copyAttributes(to, from int) error {
	own, errOwn := attributes(to) // such as its folder's default ACL
	wanted, errWanted := attributes(from)
	err := cmp.Or(errOwn, errWanted)
	for name := range own {
		if _, ok := wanted[name]; !ok {
			err = cmp.Or(err, unix.Fremovexattr(to, name))
		}
	}
	for name, value := range wanted {
		if has, ok := own[name]; !ok || has != value {
			err = cmp.Or(err, unix.Fsetxattr(to, name, []byte(value), 0))
		}
	}
	return err
}

func attributes(file int) (map[string]string, error) {
	buf := make([]byte, 64<<10) // the kernel's limit on the names together, and on each value
	n, err := unix.Flistxattr(file, buf)
	if errors.Is(err, unix.ENOTSUP) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	values := map[string]string{}
	for name := range strings.FieldsFuncSeq(string(buf[:n]), func(r rune) bool { return r == 0 }) {
		n, err := unix.Fgetxattr(file, name, buf)
		if err != nil {
			return nil, err
		}
		values[name] = string(buf[:n])
	}
	return values, nil
}
