package cli

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/interp"
)

const (
	scriptSuffix  = ".latch"
	outcomeSuffix = ".outcome.json"
	stdinName     = "<stdin>"
)

func isScript(path string) bool { return strings.EqualFold(filepath.Ext(path), scriptSuffix) }

// open opens a file, or standard input for "-", and returns the name to show for it.
func (a *app) open(path string) (io.ReadCloser, string, error) {
	if path == "-" {
		return io.NopCloser(a.stdin), stdinName, nil
	}
	f, err := os.Open(path)
	return f, path, safefile.Unreadable(path, err)
}

// read reads a text file, or standard input for "-".
func (a *app) read(path string) (*grammar.Source, error) {
	f, title, err := a.open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return grammar.Read(title, f)
}

func (a *app) load(path string, config interp.Config) (*interp.Program, error) {
	src, err := a.read(path)
	if err != nil {
		return nil, err
	}
	// Nearly all that loading allocates stays in use. Collecting less often saves a large level a quarter of its time.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	return interp.Load(src, config)
}

// eachScript calls do for every script under the paths, reports each error, and returns the worst result.
func (a *app) eachScript(paths []string, do func(path string) error) error {
	files, err := scripts(paths)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return fmt.Errorf("there is no %s file in %s", scriptSuffix, prose.Or(paths))
	}
	var result worst
	for _, path := range files {
		if err := context.Cause(a.guard.ctx); err != nil {
			return err
		}
		err := do(path)
		a.report(err)
		result.note(err)
	}
	return result.err()
}

// worst is the exit code for several results. Bad input outranks a no, and a no outranks an unknown.
type worst int

func (w *worst) note(err error) {
	order := []int{exitYes, exitUnknown, exitNo, exitInvalid}
	if code := exitCode(err); slices.Index(order, code) > slices.Index(order, int(*w)) {
		*w = worst(code)
	}
}

func (w worst) err() error {
	if w == exitYes {
		return nil
	}
	return exit(w)
}

// parts returns a function that reports whether a script is only a part: it has no scenario, and one of the
// files includes it. A part need not make sense alone, since it is checked where it is included.
func parts(files []string) func(*interp.Program) bool {
	included := sync.OnceValue(func() (infos []fs.FileInfo) {
		for _, file := range files {
			if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
				continue // a pipe can be read only once
			}
			if program, _ := interp.LoadFile(file, interp.Config{}); program != nil {
				for _, src := range program.Sources()[1:] {
					info, _ := os.Stat(src.Name)
					infos = append(infos, info)
				}
			}
		}
		return infos
	})
	return func(program *interp.Program) bool {
		if program == nil || len(program.Scenarios()) > 0 {
			return false
		}
		own, _ := os.Stat(program.Sources()[0].Name)
		return slices.ContainsFunc(included(), func(info fs.FileInfo) bool { return os.SameFile(own, info) })
	}
}
