package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/watch"
	"github.com/latch/latch/internal/report/junit"
	"github.com/latch/latch/internal/report/render"
	"github.com/latch/latch/interp"
)

type testFlags struct {
	playFlags
	match, junit          string
	watch, update, strict bool
}

func (a *app) testCommand() *cobra.Command {
	var f testFlags
	cmd := &cobra.Command{
		Use:   "test [PATH…]",
		Short: "Run every scenario under the paths",
		Long: `Test runs every scenario in the scripts under the paths, or under this folder.
Where a script has a saved NAME.outcome.json beside it, the run must match that too.

The exit code is 1 if a scenario fails, and 2 if a script has an error or no
scenario is found.`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				paths = []string{"."}
			}
			filter, err := regexp.Compile("(?i)" + f.match)
			if err != nil {
				return fmt.Errorf("--run: %w", err)
			}
			t := tester{app: a, testFlags: &f, filter: filter, workers: workers(cmd), results: report{"--junit", f.junit, junitReport}}
			a.prepareReport(t.results)
			if f.watch {
				return t.watchAndTest(cmd.Context(), paths)
			}
			return t.test(cmd.Context(), paths)
		},
	}
	f.register(cmd)
	cmd.Flags().StringVar(&f.match, "run", "", "run only the scenarios whose name matches this `REGEX`, or with a colon in it FILE:NAME")
	cmd.Flags().StringVar(&f.junit, "junit", "", "also write a JUnit report to this `FILE`, or with - to standard output")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "fail a scenario in which a command is refused")
	cmd.Flags().BoolVar(&f.watch, "watch", false, "run again whenever a script changes")
	cmd.Flags().BoolVar(&f.update, "update", false, "save each script's outcome beside it as NAME.outcome.json")
	return cmd
}

type tester struct {
	*app
	*testFlags
	filter  *regexp.Regexp
	isPart  func(*interp.Program) bool
	workers int
	results report // the JUnit file, if its path is set
	// found has the scripts that the last round found, and opened every file that it read or missed.
	found  []string
	opened *watch.Files
}

// A scriptResult is how one script's scenarios went.
type scriptResult struct {
	junit.Suite
	ignored grammar.Errors // what it says that has no effect
	err     error          // what kept the script from running to its end
}

// test runs the scripts in parallel, and reports them in order.
func (t *tester) test(ctx context.Context, paths []string) error {
	files, err := scripts(paths)
	t.found, t.opened = files, &watch.Files{}
	if err != nil {
		return err
	}
	for _, path := range files {
		t.opened.Add(path)
	}
	if err := t.checkReport(t.results, t.opened); err != nil {
		return err
	}
	if t.update {
		if err := checkSavedApart(files); err != nil {
			return err
		}
	}
	t.isPart = parts(files)

	var suites []junit.Suite
	var code worst
	counts := map[junit.Status]int{}
	for _, result := range t.start(ctx, files) {
		r := <-result
		if ctx.Err() != nil {
			continue // wait for the other workers to clean up
		}
		if len(r.ignored) > 0 {
			t.report(r.ignored)
		}
		for _, c := range r.Cases {
			t.printCase(r.Name, c)
			code.note(answer(c.Status != junit.Failed))
			if c.Status == junit.Unknown {
				code.note(engine.ErrBudget)
			}
		}
		if r.err != nil {
			t.report(r.err)
			code.note(r.err)
			r.Cases = append(r.Cases, junit.Case{Name: filepath.Base(r.Name), Status: junit.Broken, Detail: r.err.Error()})
		}
		for _, c := range r.Cases {
			counts[c.Status]++
		}
		t.out.Flush()
		if len(r.Cases) > 0 {
			suites = append(suites, r.Suite)
		}
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	if t.junit != "" {
		if err := t.writeReport(t.results, t.opened, func(w io.Writer) error { return junit.Write(w, suites) }); err != nil {
			return err
		}
	}
	if len(suites) == 0 && t.match != "" {
		return fmt.Errorf("no scenario in %s matches %s", prose.Or(paths), t.match)
	} else if len(suites) == 0 {
		return fmt.Errorf("there is no scenario in %s", prose.Or(paths))
	}
	t.printSummary(counts)
	return code.err()
}

// start has workers test the scripts, and returns a channel for the result of each.
func (t *tester) start(ctx context.Context, files []string) []chan scriptResult {
	results, queue := make([]chan scriptResult, len(files)), make(chan int, len(files))
	for i := range files {
		results[i] = make(chan scriptResult, 1)
		queue <- i
	}
	close(queue)
	for range t.workers {
		go func() {
			for i := range queue {
				results[i] <- t.testScript(ctx, files[i])
			}
		}()
	}
	return results
}

func (t *tester) printCase(file string, c junit.Case) {
	label := map[junit.Status]string{
		junit.Passed:  t.style.Good("ok  "),
		junit.Failed:  t.style.Bad("FAIL"),
		junit.Skipped: t.style.Warn("skip"),
		junit.Unknown: t.style.Warn("stop"),
	}
	t.printf("%s  %s\n%s", label[c.Status], render.Printable(file+":"+c.Name), render.Indent(c.Detail, "      "))
}

func (t *tester) printSummary(counts map[junit.Status]int) {
	t.printf("%d passed, %d failed", counts[junit.Passed], counts[junit.Failed])
	if n := counts[junit.Skipped]; n > 0 {
		t.printf(", %d skipped", n)
	}
	if n := counts[junit.Unknown]; n > 0 {
		t.printf(", %d unknown", n)
	}
	if n := counts[junit.Broken]; n > 0 {
		t.printf(", %d could not be run", n)
	}
	t.printf("\n")
}

func (t *tester) testScript(ctx context.Context, path string) (r scriptResult) {
	r.Name, r.err = path, context.Cause(ctx)
	if r.err != nil {
		return r
	}
	config := t.config
	config.Read = func(path string) (*grammar.Source, error) {
		t.opened.Add(path)
		return grammar.ReadFile(path)
	}
	program, err := t.load(path, config)
	if err != nil {
		if !t.isPart(program) {
			r.err = err
		}
		return r
	}
	names := slices.DeleteFunc(t.scenariosOf(path, program), func(name string) bool {
		return !t.filter.MatchString(name) && !(strings.Contains(t.match, ":") && t.filter.MatchString(path+":"+name))
	})
	if len(names) > 0 {
		r.ignored = program.Ignored()
		r.Cases, r.err = t.testScenarios(ctx, path, program, names)
	}
	if errors.Is(r.err, interp.ErrExec) {
		for _, name := range names {
			r.Cases = append(r.Cases, junit.Case{Name: name, Status: junit.Skipped, Detail: "it runs programs, which needs --allow-exec\n"})
		}
		r.err = nil
	}
	return r
}
