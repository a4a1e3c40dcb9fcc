package interp

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/internal/games/game"
)

func (c Config) read(path string) (*grammar.Source, error) {
	if c.Read != nil {
		return c.Read(path)
	}
	return grammar.ReadFile(path)
}

// open reads a file that a script names: relative to that script, or from a
// pipe to the working folder. A file is read once, however it is spelt.
func (r *resolver) open(from *grammar.Source, path string) (*grammar.Source, error) {
	if dir := safefile.Dir(from.Name); !isPipe(dir) {
		path = safefile.Join(dir, path)
	}
	id := safefile.Real(path)
	if src, ok := r.opened[id]; ok {
		return src, nil
	}
	src := r.readBefore[id]
	if src == nil {
		var err error
		src, err = r.config.read(path)
		if err != nil {
			return nil, err
		}
	}
	r.size += len(src.Text)
	if r.size > grammar.MaxScript {
		return nil, errors.New("the script with its includes is larger than the limit of 64 MiB")
	}
	r.opened[id], r.sources = src, append(r.sources, src)
	return src, nil
}

// isPipe reports whether a folder is one in which shells name their pipes.
func isPipe(dir string) bool {
	return dir == "/dev" || dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") && strings.HasSuffix(dir, "/fd")
}

func (r *resolver) include(site *game.Site, node *grammar.Include) {
	if len(r.opened) == 0 {
		r.opened[safefile.Real(r.root.Source.Name)] = r.root.Source
	}
	src, ok := site.File(node.Path)
	if !ok {
		r.partial = true
		return
	}
	if i := slices.Index(r.including, src); i >= 0 {
		var cycle []string
		for _, s := range append(r.including[i:len(r.including):len(r.including)], src) {
			cycle = append(cycle, filepath.Base(s.Name))
		}
		site.Errorf(node.Path, "the includes form a cycle: %s", strings.Join(cycle, " -> "))
		return
	}
	if len(r.including) > grammar.MaxDepth {
		site.Errorf(node.Path, "includes are nested deeper than the limit of %d", grammar.MaxDepth)
		return
	}
	if r.units[src] == nil {
		via := &game.Via{Note: grammar.Note{Span: site.Stmt, Message: "included from here"}, Outer: site.Via}
		r.collect(r.parse(src, via))
	}
}
