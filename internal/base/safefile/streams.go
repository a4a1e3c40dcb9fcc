package safefile

import (
	"cmp"
	"context"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// Streams are a process's standard output and standard error. A path that a user
// gives for a result may name one of them, as - and /dev/stdout do. The file behind
// a stream is never replaced: it may be a log that the shell has opened to add to.
type Streams struct{ Out, Err io.Writer }

// Write adds to the stream or the open descriptor that path names. For any other path it is [Write].
func (s Streams) Write(ctx context.Context, path string, write func(io.Writer) error) error {
	if stream := s.named(path); stream != nil {
		return unwritable("the output", fill(stream, write))
	}
	if !isDescriptor(path) {
		return Write(ctx, path, write)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		err = cmp.Or(fill(file, write), file.Close())
	}
	return unwritable(path, err)
}

// Replaces reports whether writing to path would take the place of what a file holds.
func (s Streams) Replaces(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && s.named(path) == nil && !isDescriptor(path)
}

func (s Streams) named(path string) io.Writer {
	if path == "-" {
		return s.Out
	}
	target, _ := os.Stat(path) // what is not there is the same as no file
	for _, stream := range []io.Writer{s.Out, s.Err} {
		if file, ok := stream.(*os.File); ok {
			if info, _ := file.Stat(); os.SameFile(target, info) {
				return stream
			}
		}
	}
	return nil
}

// isDescriptor reports whether a path leads to one of the process's open files by its number, as /dev/fd/3 does.
func isDescriptor(path string) bool {
	for path := range links(path) {
		folder, _ := filepath.EvalSymlinks(Dir(path))
		if folder == "/dev/fd" || strings.HasPrefix(folder, "/proc/") && strings.HasSuffix(folder, "/fd") {
			return true
		}
	}
	return false
}

// links yields a path, and then each that its symbolic links lead to. The last need not exist.
func links(path string) iter.Seq[string] {
	const most = 255 // more than any system follows
	return func(yield func(string) bool) {
		for range most {
			target, err := os.Readlink(path)
			if !yield(path) || err != nil {
				return
			}
			if !filepath.IsAbs(target) {
				// Joining would cancel a ".." against a folder that may be a link itself.
				folder, _ := filepath.Split(path)
				target = folder + target
			}
			path = target
		}
	}
}
