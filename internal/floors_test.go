// Package internal_test checks the layout that docs/architecture.md describes.
package internal_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/latch/latch/"

// floors lists the folders from the bottom up. A package may import those within its own
// folder, and those on a lower floor. Two folders on one floor do not know each other.
var floors = [][]string{
	{"internal/base", "examples"},
	{"engine", "grammar"},
	{"internal/solver"},
	{"engine/adventure/solve"},
	{"engine/adventure/gen"},
	{"internal/games"},
	{"interp"},
	{"internal/report"},
	{"internal/analysis"},
	{"internal/front"},
	{"internal/testkit", "."},
}

// place returns the innermost of the listed folders that holds a package, and its floor.
func place(pkg string) (folder string, floor int) {
	for i, folders := range floors {
		for _, f := range folders {
			if strings.HasPrefix(pkg+"/", f+"/") && len(f) > len(folder) {
				folder, floor = f, i
			}
		}
	}
	return folder, floor
}

// A source is the head of one Go file that is not a test.
type source struct {
	pkg, file  string
	imports    []string
	hasComment bool
}

// sources reads every file, whatever system it is built for.
func sources(t *testing.T) (all []source) {
	err := fs.WalkDir(os.DirFS(".."), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case file != "." && entry.IsDir() && (entry.Name()[0] == '.' || slices.Contains([]string{"testdata", "node_modules"}, entry.Name())):
			return fs.SkipDir
		case !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go"):
			return nil
		}
		head, err := parser.ParseFile(token.NewFileSet(), "../"+file, nil, parser.ImportsOnly|parser.ParseComments)
		if err != nil {
			return err
		}
		s := source{pkg: path.Dir(file), file: file, hasComment: head.Doc != nil}
		for _, spec := range head.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
			if own, ok := strings.CutPrefix(imported, module); ok {
				s.imports = append(s.imports, own)
			}
		}
		all = append(all, s)
		return nil
	})
	if err != nil || len(all) == 0 {
		t.Fatalf("found %d files: %v", len(all), err)
	}
	return all
}

func TestImportsGoDownTheFloors(t *testing.T) {
	for _, s := range sources(t) {
		folder, floor := place(s.pkg)
		if folder == "" {
			t.Errorf("%s is on no floor", s.file)
			continue
		}
		for _, imported := range s.imports {
			if other, otherFloor := place(imported); other != folder && otherFloor >= floor {
				t.Errorf("%s imports %s, which is not on a lower floor", s.file, imported)
			}
		}
	}
}

func TestEveryPackageHasAComment(t *testing.T) {
	all := sources(t)
	for _, s := range all {
		if !slices.ContainsFunc(all, func(other source) bool { return other.pkg == s.pkg && other.hasComment }) {
			t.Errorf("%s is in a package that has no comment", s.file)
		}
	}
}
