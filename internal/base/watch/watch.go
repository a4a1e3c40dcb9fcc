// Package watch tells whether files have changed since they were read. Start with [Files].
//
// It looks at the files again, instead of asking the system for events. Events
// belong to folders as they were when watching began, so they miss a link's
// target, a folder that is swapped or moved, a file that is not there yet, and
// most network drives. Looking again has none of those gaps.
package watch

import (
	"io/fs"
	"os"
	"sync"
)

// Files is a set of paths, each with what it led to when it was added.
// The zero value is empty, and it may be used by several goroutines at once.
type Files struct {
	mutex sync.Mutex
	seen  map[string]fs.FileInfo // nil for a path that led nowhere
}

// Add notes a path, which need not exist. Call it before reading the file, so that no change in between is missed.
func (f *Files) Add(path string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.seen == nil {
		f.seen = map[string]fs.FileInfo{}
	}
	if _, known := f.seen[path]; !known {
		f.seen[path], _ = os.Stat(path)
	}
}

// Changed reports whether one of the files has been written, replaced, made or removed since it was added.
func (f *Files) Changed() bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for path, then := range f.seen {
		now, _ := os.Stat(path)
		if !same(then, now) {
			return true
		}
	}
	return false
}

// Has reports whether a path leads to one of the files, under any of its names.
func (f *Files) Has(path string) bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	info, _ := os.Stat(path)
	for _, seen := range f.seen {
		if os.SameFile(info, seen) {
			return true
		}
	}
	return false
}

func same(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
}
