package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/internal/base/watch"
)

// A report is a second result that a flag asks for by its path, such as a JUnit file or a replay page.
type report struct {
	flag, path string
}

// prepareReport must be called before the command prints anything. If the report goes
// to standard output, the text for people goes to standard error instead.
func (a *app) prepareReport(r report) {
	a.guard.catchSignals()
	if r.path == "-" {
		a.out, a.style = bufio.NewWriter(a.stderr), a.errStyle
	}
}

// check refuses to overwrite a script, a saved outcome or any file that the command has read.
// That is an easy mistake: in "latch test --junit *.latch" the flag takes the first script for its value.
func (r report) check(read *watch.Files) error {
	if info, err := os.Stat(r.path); r.path == "-" || err != nil || !info.Mode().IsRegular() {
		return nil
	}
	switch {
	case strings.HasSuffix(strings.ToLower(r.path), outcomeSuffix):
		return fmt.Errorf("%s would overwrite the saved outcome %s", r.flag, r.path)
	case isScript(r.path) || read.Has(r.path):
		return fmt.Errorf("%s would overwrite the script %s", r.flag, r.path)
	}
	return nil
}

// writeReport writes a report, after all that has been printed so far.
func (a *app) writeReport(r report, read *watch.Files, write func(io.Writer) error) error {
	if err := r.check(read); err != nil {
		return err
	}
	a.out.Flush() // an error is kept, and reported at the end
	return safefile.Streams{Out: a.stdout, Err: a.stderr}.Write(a.guard.ctx, r.path, write)
}
