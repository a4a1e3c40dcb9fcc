package cli

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/internal/base/watch"
)

// A report is a file that a flag asks for, such as a JUnit file or a replay page.
type report struct {
	flag, path string
	kind       reportKind
}

// A reportKind tells the files that a report may replace, by a pattern for how they begin.
type reportKind struct{ name, opening string }

var (
	junitReport = reportKind{"a JUnit report", `^(<\?xml[^>]*>\s*)?<testsuites?\b`}
	replayPage  = reportKind{"a replay page", `(?s)^<!doctype html>.* · Latch</title>`}
	pddlDomain  = reportKind{"an exported domain", `^\(define \(domain latch\)`}
	pddlProblem = reportKind{"an exported problem", `^\(define \(problem level\)\s*\(:domain latch\)`}
	// One that is cut short or has a merge conflict counts, since saving it again is the way to mend it.
	savedOutcome = reportKind{"a saved outcome", `(?s)^(<{7}|\{).*"(format"\s*:\s*\d+\s*,\s*"game|scenarios)"\s*:`}
)

// matches reports whether a file is of this kind, or has nothing in it to lose.
func (k reportKind) matches(path string) (bool, error) {
	f, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer f.Close()
	head, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), 64<<10))
	head = bytes.TrimSpace(head)
	return len(head) == 0 || regexp.MustCompile(k.opening).Match(head), err
}

// prepareReport must be called before the command prints anything. If the report goes
// to standard output, the text for people goes to standard error instead.
func (a *app) prepareReport(r report) {
	a.guard.catchSignals()
	if r.path == "-" {
		a.out, a.style = bufio.NewWriter(a.stderr), a.errStyle
	}
}

// checkReport refuses to overwrite anything but a report of the same kind, and to add to a file that the command reads.
// That is an easy mistake: in "latch test --junit *.latch" the flag takes the first script for its value.
func (a *app) checkReport(r report, read *watch.Files) error {
	info, err := os.Stat(r.path)
	switch {
	case r.path == "-" || err != nil || !info.Mode().IsRegular():
		return nil
	case r.kind != savedOutcome && strings.HasSuffix(strings.ToLower(r.path), outcomeSuffix):
		return fmt.Errorf("%s would overwrite the saved outcome %s", r.flag, r.path)
	case isScript(r.path) || read.Has(r.path):
		return fmt.Errorf("%s would overwrite the script %s", r.flag, r.path)
	case a.isStdin(info):
		return fmt.Errorf("%s would overwrite %s, which is standard input", r.flag, r.path)
	case !a.streams().Replaces(r.path):
		return nil
	}
	matches, err := r.kind.matches(r.path)
	if err == nil && !matches {
		return fmt.Errorf("%s would overwrite %s, which is not %s; if you mean to replace it, remove it first", r.flag, r.path, r.kind.name)
	}
	return safefile.Unreadable(r.path, err)
}

func (a *app) isStdin(file os.FileInfo) bool {
	stdin, ok := a.stdin.(*os.File)
	if !ok {
		return false
	}
	info, _ := stdin.Stat()
	return os.SameFile(file, info)
}

func (a *app) streams() safefile.Streams { return safefile.Streams{Out: a.stdout, Err: a.stderr} }

// writeReport writes a report, after all that has been printed so far.
func (a *app) writeReport(r report, read *watch.Files, write func(io.Writer) error) error {
	if err := a.checkReport(r, read); err != nil {
		return err
	}
	a.out.Flush() // an error is kept, and reported at the end
	return a.streams().Write(a.guard.ctx, r.path, write)
}
