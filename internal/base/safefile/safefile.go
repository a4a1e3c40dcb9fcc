// Package safefile writes files so that a failure never loses their old contents, joins paths as the system
// reads them, and turns the file system's errors into plain messages. Start with [Write].
package safefile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Write replaces the file at path with what write produces, whole or not at all.
// The text goes to a draft beside the file, which takes its place only once it is
// complete, and is removed if ctx ends first. A symbolic link is followed, even to
// a file that is not there yet. The old file's permissions, owner, extended attributes
// and hard links are kept. A device or a pipe, which has no contents to lose, is written to directly.
func Write(ctx context.Context, path string, write func(io.Writer) error) error {
	d, err := prepare(ctx, path, write)
	if err != nil {
		return unwritable(path, err)
	}
	defer d.discard()
	return unwritable(path, d.commit(ctx))
}

// A File is a path, and the text that it is to hold.
type File struct{ Path, Text string }

// WriteAll is like [Write] for files that belong together: it replaces all of them, or none.
func WriteAll(ctx context.Context, files ...File) error {
	var drafts []*draft
	var undo []func() error
	for _, f := range files {
		d, err := prepare(ctx, f.Path, Text(f.Text))
		if err != nil {
			return unwritable(f.Path, err)
		}
		defer d.discard()
		restore, err := d.restorer()
		if err != nil {
			return Unreadable(f.Path, err)
		}
		drafts, undo = append(drafts, d), append(undo, restore)
	}
	for i, d := range drafts {
		if err := unwritable(files[i].Path, d.commit(ctx)); err != nil {
			for _, restore := range undo[:i] {
				err = errors.Join(err, restore())
			}
			return err
		}
	}
	return nil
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
