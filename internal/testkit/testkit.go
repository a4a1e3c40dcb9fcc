// Package testkit is what the tests of all packages share.
package testkit

import (
	"flag"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test does not run inside the module")
	return ""
}

// Shared returns the path of data that is kept beside the repository, in ../shared/data.
func Shared(t testing.TB, path string) string {
	t.Helper()
	full := filepath.Join(Root(t), "..", "shared", "data", path)
	if _, err := os.Stat(full); err != nil {
		Lacking(t, "../shared/data/"+path)
	}
	return full
}

// Program returns the path of a program that the test needs.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Lacking(t, name)
	}
	return path
}

// Lacking skips a test that needs something which is not there. Under CI it fails the test.
func Lacking(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("this test needs %s, and CI must have it", what)
	}
	t.Skipf("this test needs %s", what)
}

var (
	seeds = flag.Uint64("seeds", 0, "how many seeds each random test takes, in place of its own number")
	first = flag.Uint64("first", 0, "the first of those seeds")
)

// Size returns how many cases a random test takes: few by default, and many with LATCH_LONG set, as it is in CI.
func Size(few, many int) int {
	switch {
	case *seeds > 0:
		return int(*seeds)
	case os.Getenv("LATCH_LONG") != "":
		return many
	}
	return few
}

// Long skips a slow test, unless LATCH_LONG is set.
func Long(t testing.TB) {
	t.Helper()
	if os.Getenv("LATCH_LONG") == "" {
		t.Skip("this test is slow, and runs with LATCH_LONG=1")
	}
}

// First returns the first seed of a random test.
func First() uint64 { return *first }

// Seeds yields as many seeds as [Size] says.
func Seeds(few, many int) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for n := range uint64(Size(few, many)) {
			if !yield(*first + n) {
				return
			}
		}
	}
}

// Check tests a property on a number of cases, the same ones on every run.
// The flags -rapid.seed and -rapid.checks ask for others.
func Check(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(cases), "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			f.Value.Set(value)
			defer f.Value.Set(f.DefValue)
		}
	}
	rapid.Check(t, property)
}

// Build compiles a package of the module as a release does, and returns the program's path.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "program")
	cmd := exec.Command("go", "build", "-o", path, pkg)
	cmd.Dir, cmd.Env = Root(t), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return path
}
