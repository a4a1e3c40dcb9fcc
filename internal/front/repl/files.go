package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/internal/base/watch"
	"github.com/latch/latch/internal/games"
	"github.com/latch/latch/internal/report/render"
	"github.com/latch/latch/interp"
)

// open starts afresh on a script, whose path is "" if it is not from a file.
func (r *repl) open(ctx context.Context, src *grammar.Source, path, scenario string) error {
	program, err := interp.Load(src, r.Config)
	if err != nil {
		return err
	}
	d, err := program.Debug(ctx, scenario, r.MaxSteps)
	if err != nil {
		return err
	}
	r.Debugger, r.unsaved, r.waiting, r.lines, r.stops, r.watches, r.marks = d, false, nil, nil, nil, nil, nil
	r.path, r.seating = path, seating{}
	r.noteFiles()
	return nil
}

// noteFiles remembers how the files that have just been read stand on disk.
func (r *repl) noteFiles() {
	r.files = &watch.Files{}
	for _, path := range r.sourcePaths() {
		r.files.Add(path)
	}
}

func (r *repl) sourcePaths() []string {
	paths := []string{r.path}
	for _, src := range r.Program().Sources()[1:] {
		paths = append(paths, src.Name)
	}
	return paths
}

// checkEdits returns an error if to save to a path would undo edits that were made on disk since the script was read.
func (r *repl) checkEdits(path string) error {
	if slices.ContainsFunc(r.sourcePaths(), func(read string) bool { return safefile.Same(path, read) }) && r.files.Changed() {
		return fmt.Errorf("not saved: the script has changed on disk, and saving to %s would drop that; "+
			"reload first, which keeps what you typed, or save under another name", path)
	}
	return nil
}

// begin starts an empty level of a game.
func (r *repl) begin(ctx context.Context, text string) error {
	src := &grammar.Source{Name: "<prompt>", Text: text}
	if _, err := interp.Load(src, r.Config); err != nil || !r.mayDiscard("Start a new level", false) {
		return err
	}
	if err := r.open(ctx, src, "", ""); err != nil {
		return err
	}
	r.printf("A new %s level. Type its declarations; help language lists them.\n", r.Program().Game())
	return nil
}

func pathOf(text string) (string, error) {
	path := unquote(text)
	if path == "" {
		return "", errors.New("the name of a file is missing")
	}
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, err := os.UserHomeDir()
		return safefile.Join(home, rest), err
	}
	return path, nil
}

func (r *repl) load(ctx context.Context, text string) error {
	path, err := pathOf(text)
	if err != nil {
		return err
	}
	src, isFile, err := r.Open(path)
	if err != nil || !r.mayDiscard("Load", false) {
		return err
	}
	if !isFile {
		path = ""
	} else if r.unsaved && r.input.interactive() {
		// It may have been edited while the question waited.
		if src, _, err = r.Open(path); err != nil {
			return err
		}
	}
	if err := r.open(ctx, src, path, ""); err != nil {
		return err
	}
	r.describe()
	return nil
}

func (r *repl) reload(ctx context.Context, _ string) error {
	if r.path == "" {
		return errors.New("this level did not come from a file; save FILE writes one, and load FILE opens it")
	}
	src, isFile, err := r.Open(r.path)
	if err != nil {
		return err
	} else if !isFile {
		return fmt.Errorf("%s is no longer there", r.path)
	}
	steps := r.Steps()
	amendment, err := r.Reload(ctx, src)
	if err != nil {
		return err
	}
	r.noteFiles()
	r.printf("Reloaded %s, at step %s.", r.path, prose.Number(r.Steps()))
	if n := r.Amendments(); n > 0 {
		r.printf(" What you declared at the prompt still applies; load drops it.")
	}
	if amendment.Step == 0 && steps > 0 {
		r.printf(" Every step goes as before.")
	}
	r.printf("\n")
	r.printAmendment(amendment)
	return nil
}

func (r *repl) scenario(ctx context.Context, title string) error {
	if title == "" {
		r.printf("This is %s. The script has %s.\n", r.Scenario(), cmp.Or(prose.And(r.Program().Scenarios()), "no scenario"))
		return nil
	}
	d, err := r.Program().Debug(ctx, unquote(title), r.MaxSteps)
	if err != nil || r.Steps() > 0 && !r.mayDiscard("Leave this scenario", false) {
		return err
	}
	*r.Debugger = *d // breakpoints and watches stay with it
	r.unsaved = r.unsaved && r.Amendments() > 0
	r.printf("At the start of scenario %s.\n", r.Scenario())
	return nil
}

func (r *repl) save(ctx context.Context, text string) error {
	err := r.saveAs(ctx, text)
	r.saveFailed = r.saveFailed || err != nil
	return err
}

func (r *repl) saveAs(ctx context.Context, text string) error {
	path, err := pathOf(text)
	if err != nil {
		return err
	}
	script, err := r.Script(safefile.Dir(path))
	if err != nil {
		return err
	}
	if err := r.checkEdits(path); err != nil {
		return err
	}
	streams := safefile.Streams{Out: r.Out, Err: r.Err}
	replacesScript := streams.Replaces(path) && safefile.Same(path, r.path)
	if root := r.Program().Sources()[0]; replacesScript && games.ScriptFor(root) != root {
		return fmt.Errorf("%s is the story itself; save under another name, such as play.latch", path)
	}
	r.out.Flush()
	if streams.Replaces(path) {
		question := path + " exists. Replace it?"
		if replacesScript {
			question = path + " is the open script, and would lose its comments and scenarios. Replace it?"
		}
		yes, err := r.input.confirm(render.Printable(question))
		if !yes {
			r.printf("Not saved: %s is left as it was.\n", path)
			r.saveFailed = r.saveFailed || errors.Is(err, errUnanswered)
			return nil
		}
		if err := r.checkEdits(path); err != nil { // while the question waited
			return err
		}
	}
	if err := streams.Write(ctx, path, safefile.Text(script)); err != nil {
		return err
	}
	r.unsaved = false
	if path == "-" {
		return nil
	}
	r.printf("Saved %s to %s.\n", prose.Count(r.Steps(), "step"), path)
	if !replacesScript {
		return nil
	}
	// The script now holds what was typed, so start afresh on it. Otherwise a reload would play those steps twice.
	if err := r.open(ctx, &grammar.Source{Name: r.path, Text: script}, r.path, ""); err != nil {
		return err
	}
	return r.Step(ctx, math.MaxInt, &interp.Observer{})
}
