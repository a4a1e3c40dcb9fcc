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

// imports lists what each package may import, besides internal/base. Names leave out "internal/".
// One that ends in "/..." stands for a folder and all that is below it. A package has the rule of the longest name that covers it.
var imports = map[string]string{
	"base/...":   "",
	"examples":   "",
	"grammar":    "",
	"engine":     "",
	"engine/...": "engine",

	"engine/stonecutter":     "engine engine/stonecutter/...",
	"engine/adventure/solve": "engine engine/adventure plan/budget plan/solver",

	"plan/budget":          "engine",
	"plan/task":            "engine/adventure",
	"plan/props":           "engine/adventure plan/task",
	"plan/story":           "engine engine/ink plan/budget",
	"plan/mdd":             "plan/budget",
	"plan/search/greedy":   "engine/adventure plan/budget plan/task plan/props plan/search plan/shorten",
	"plan/search/symbolic": "engine/adventure plan/budget plan/task plan/props plan/search plan/mdd",
	"plan/relax":           "engine/adventure plan/budget plan/task plan/props",
	"plan/pddl":            "engine engine/adventure plan/task plan/props",
	"plan/shorten":         "engine/adventure plan/budget plan/task",
	"plan/search":          "engine/adventure plan/budget plan/task plan/props",
	"plan/search/...":      "engine engine/adventure plan/budget plan/task plan/props plan/search",
	"plan/solver":          "engine engine/adventure plan/...",

	"diagnose/...": "engine engine/adventure grammar plan/budget plan/task plan/props plan/relax plan/solver plan/search/plain plan/search/symbolic " +
		"diagnose/... games/game games/picture games/adventure/source",

	"games":                 "grammar games/...",
	"games/game":            "engine grammar games/picture",
	"games/picture":         "engine",
	"games/fungorium/...":   "engine engine/fungorium grammar games/game games/picture games/fungorium/...",
	"games/pursuit/...":     "engine engine/pursuit grammar games/game games/picture games/pursuit/...",
	"games/ink":             "engine engine/ink grammar games/game games/picture plan/budget plan/story",
	"games/stonecutter/...": "engine engine/stonecutter grammar games/game games/picture",
	"games/adventure/...": "engine engine/adventure grammar games/game games/picture games/adventure/... " +
		"plan/budget plan/task plan/props plan/solver diagnose/explain diagnose/reason",

	"interp":       "engine grammar games games/game games/picture",
	"report/...":   "engine grammar games/game interp report/...",
	"analysis/...": "engine engine/adventure engine/ink grammar games games/game games/picture games/adventure/source interp report/render plan/... diagnose/... analysis/...",
	"front/...": "engine engine/adventure engine/fungorium engine/pursuit engine/stonecutter/... " +
		"grammar examples games/... interp report/... analysis/... front/...",
	".":           "front/cli",
	"testkit/...": "engine/... grammar interp front/cli testkit/...",
}

// covers reports whether a name of the table stands for a package.
func covers(name, pkg string) bool {
	folder, isTree := strings.CutSuffix(name, "/...")
	return pkg == folder || isTree && strings.HasPrefix(pkg, folder+"/")
}

// allowed returns the names of what a package may import.
func allowed(pkg string) (names []string, isListed bool) {
	if list, ok := imports[pkg]; ok {
		return strings.Fields(list), true
	}
	for folder := pkg; folder != "."; folder = path.Dir(folder) {
		if list, ok := imports[folder+"/..."]; ok {
			return strings.Fields(list), true
		}
	}
	return nil, false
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

func TestEachPackageKeepsToItsImports(t *testing.T) {
	for _, s := range sources(t) {
		names, isListed := allowed(strings.TrimPrefix(s.pkg, "internal/"))
		if !isListed {
			t.Errorf("%s is in a package that has no list of imports", s.file)
		}
		for _, imported := range s.imports {
			pkg := strings.TrimPrefix(imported, "internal/")
			if !slices.ContainsFunc(append(names, "base/..."), func(name string) bool { return covers(name, pkg) }) {
				t.Errorf("%s imports %s, which is not on its list", s.file, imported)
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
