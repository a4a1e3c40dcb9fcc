package safefile

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// A draft is the finished text of a file, which has not taken its place yet.
type draft struct {
	path    string
	file    *os.File
	inPlace bool                  // a rename would lose something of the old file
	keep    func() bool           // stops the end of the context from discarding it
	direct  func(io.Writer) error // set for a device or a pipe, which is then the file
}

func prepare(ctx context.Context, path string, write func(io.Writer) error) (*draft, error) {
	// Opening it also makes sure that a file that may not be written is not replaced.
	old, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		if info, err := old.Stat(); err == nil && !info.Mode().IsRegular() {
			return &draft{file: old, direct: write}, nil
		}
		defer old.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	d := &draft{}
	for next := range links(path) {
		d.path = next
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = 0o600 // until it has the old file's permissions
	}
	folder, _ := filepath.Split(d.path)
	d.file, err = os.OpenFile(folder+".latch-"+strconv.FormatUint(rand.Uint64(), 36), os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	d.inPlace = old != nil && !inherit(d.file, old)
	// The process may end before write has noticed that ctx has.
	d.keep = context.AfterFunc(ctx, d.remove)
	if err := cmp.Or(fill(d.file, write), d.file.Sync()); err != nil {
		d.discard()
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return d, nil
}

// commit puts the text in its place, unless ctx has ended.
func (d *draft) commit(ctx context.Context) error {
	switch {
	case d.direct != nil:
		return cmp.Or(fill(d.file, d.direct), d.file.Close())
	case !d.keep() || ctx.Err() != nil:
		return context.Cause(ctx)
	case d.inPlace:
		return overwrite(d.path, d.file)
	}
	if err := d.file.Close(); err != nil {
		return err
	}
	return os.Rename(d.file.Name(), d.path)
}

// restorer returns a function that takes back a commit that is yet to come.
func (d *draft) restorer() (func() error, error) {
	if d.direct != nil {
		return func() error { return nil }, nil
	}
	old, err := os.ReadFile(d.path)
	if errors.Is(err, fs.ErrNotExist) {
		return func() error { return os.Remove(d.path) }, nil
	}
	return func() error { return WriteString(context.Background(), d.path, string(old)) }, err
}

// discard clears up, whether or not the draft was committed.
func (d *draft) discard() {
	if d.direct != nil {
		d.file.Close()
		return
	}
	d.keep()
	d.remove()
}

func (d *draft) remove() {
	d.file.Close()
	os.Remove(d.file.Name())
}

// overwrite copies a draft into the old file, where a rename would lose its owner or its hard links.
// The part beyond the old end is written first, so that a full disk leaves the old text whole.
func overwrite(path string, draft *os.File) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	oldSize, errOld := file.Seek(0, io.SeekEnd)
	size, errDraft := draft.Seek(0, io.SeekEnd)
	if err := cmp.Or(errOld, errDraft); err != nil {
		return err
	}
	copyPart := func(from, to int64) error {
		_, err := io.Copy(io.NewOffsetWriter(file, from), io.NewSectionReader(draft, from, to-from))
		return err
	}
	shared := min(oldSize, size)
	if err := copyPart(shared, size); err != nil {
		return cmp.Or(err, file.Truncate(oldSize))
	}
	if err := copyPart(0, shared); err != nil {
		return err
	}
	return cmp.Or(file.Truncate(size), file.Sync(), file.Close())
}

func fill(to io.Writer, write func(io.Writer) error) error {
	w := bufio.NewWriter(to)
	if err := write(w); err != nil {
		return err
	}
	return w.Flush()
}
