package pursuit_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/pursuit/assignment"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/clitest"
	"github.com/latch/latch/interp"
)

func TestMain(m *testing.M) { clitest.Main(m) }

func TestScripts(t *testing.T) { clitest.Scripts(t) }

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// eachTrace calls check for every public trace. SOURCES.txt beside them credits the students who made them.
func eachTrace(t *testing.T, check func(config string, stop rules.StopRule)) {
	seen := 0
	for folder, stop := range map[string]rules.StopRule{"trace_hp0": rules.EitherZero, "trace_hp1": rules.EitherOne} {
		configs, _ := filepath.Glob(filepath.Join(testkit.Shared(t, "pursuit/"+folder), "*.cfg"))
		for _, config := range configs {
			check(config, stop)
			seen++
		}
	}
	if seen != 83 {
		t.Errorf("found %d traces, want 83", seen)
	}
}

func prints(t *testing.T, wantFile string, args ...string) {
	t.Helper()
	if got := clitest.Run("", args...); got != (clitest.Result{Stdout: read(t, wantFile)}) {
		t.Errorf("latch %s does not print %s: exit %d\n%s", strings.Join(args, " "), wantFile, got.Code, got.Stderr)
	}
}

func TestPublicTraces(t *testing.T) {
	eachTrace(t, func(config string, stop rules.StopRule) {
		prints(t, strings.TrimSuffix(config, ".cfg")+".expect", "pursuit", config, "--trace", "--stop", stop.String())
	})
}

func TestTheAssignmentsOwnFiles(t *testing.T) {
	file := func(name string) string { return testkit.Shared(t, "pursuit/official/"+name) }
	prints(t, file("sample.run_verbose.derived.txt"), "pursuit", file("sample.cfg"), "--verbose")
	prints(t, file("sample.config_str.txt"), "pursuit", file("sample.cfg"), "--config")
	for _, name := range []string{"sample.cfg", "lms_181.cfg", "lms_185.cfg"} {
		checkImport(t, file(name), rules.BothZero)
	}
	got := clitest.Run("", "pursuit", file("sample_march_incomplete.cfg"))
	if got.Code != 2 || !strings.Contains(got.Stderr, "SHERLOCK_INIT_HP") {
		t.Errorf("a file that lacks keys gave %+v", got)
	}
}

func TestImportedTracesEndAsTheirConfigurations(t *testing.T) {
	eachTrace(t, func(config string, stop rules.StopRule) { checkImport(t, config, stop) })
}

func checkImport(t *testing.T, path string, stop rules.StopRule) {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
	}
	config, _, err := assignment.Parse(&grammar.Source{Name: path, Text: read(t, path)})
	must(err)
	want, err := config.Level(stop).Start()
	must(err)
	must(want.Do(rules.Play{}, &engine.Step{}))

	script := clitest.Run("", "import", path, "--stop", stop.String()).Stdout
	program, err := interp.Load(&grammar.Source{Name: "imported", Text: script}, interp.Config{})
	must(err)
	session, err := program.Start(t.Context(), "", interp.Options{})
	must(err)
	must(session.Finish(t.Context()))
	if got := session.State().Facts(); !reflect.DeepEqual(got, want.Facts()) {
		t.Errorf("%s: the script ends in %v, but the configuration in %v", path, got, want.Facts())
	}
}
