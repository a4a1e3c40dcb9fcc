// Package safefile writes files so that a failure never loses their old contents, and
// turns the file system's errors into plain messages. Start with [Write].
package safefile

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// Write replaces the file at path with what write produces, whole or not at all.
// The text goes to a draft beside the file, which takes its place only once it is
// complete, and is removed if ctx ends first. A symbolic link is followed, even to
// a file that is not there yet. The old file's permissions, owner and hard links
// are kept. A device or a pipe, which has no contents to lose, is written to directly.
func Write(ctx context.Context, path string, write func(io.Writer) error) error {
	return unwritable(path, replace(ctx, path, write))
}

// WriteString is [Write] for a text that is ready.
func WriteString(ctx context.Context, path, text string) error { return Write(ctx, path, Text(text)) }

// Text returns a function that writes a text.
func Text(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

// Unreadable turns a file system error into "cannot read PATH: cause". Any other error is returned as it is.
func Unreadable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot read %s: %w", path, pathErr.Err)
	}
	return err
}

func unwritable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, pathErr.Err)
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, linkErr.Err)
	}
	return err
}

func replace(ctx context.Context, path string, write func(io.Writer) error) error {
	// Opening it also makes sure that a file that may not be written is not replaced.
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return replaceRegular(ctx, path, nil, write)
	} else if err != nil {
		return err
	}
	old, err := file.Stat()
	if err == nil && !old.Mode().IsRegular() {
		return cmp.Or(fill(file, write), file.Close())
	}
	if err := cmp.Or(err, file.Close()); err != nil {
		return err
	}
	return replaceRegular(ctx, path, old, write)
}

// replaceRegular replaces a plain file, or with old nil makes one.
func replaceRegular(ctx context.Context, path string, old fs.FileInfo, write func(io.Writer) error) error {
	for next := range links(path) {
		path = next
	}
	folder, _ := filepath.Split(path)
	draft, err := os.OpenFile(folder+".latch-"+strconv.FormatUint(rand.Uint64(), 36), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	discard := func() {
		draft.Close()
		os.Remove(draft.Name())
	}
	defer discard()
	// The process may end before write has noticed that ctx has.
	keep := context.AfterFunc(ctx, discard)
	defer keep()

	canStandIn := true
	if old != nil {
		canStandIn = inherit(draft, old)
		err = draft.Chmod(old.Mode().Perm())
	}
	if err == nil {
		err = cmp.Or(fill(draft, write), draft.Sync())
	}
	if !keep() || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	switch {
	case err != nil:
		return err
	case !canStandIn:
		return overwrite(path, draft)
	}
	if err := draft.Close(); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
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
