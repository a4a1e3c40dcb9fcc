// Package repl is the prompt: a debugger for scripts, and a way to play and build levels by hand.
//
// Start with [Run]. A line is either one of the REPL's own commands, which are listed in words.go, or statements of the
// language, which go to an [interp.Debugger]. walk.go shows what is played, and input.go hides whether a person is typing.
package repl

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/watch"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/report/render"
	"github.com/latch/latch/interp"
)

// Options say where the REPL reads and writes, and how it loads scripts.
type Options struct {
	In       io.Reader
	Out, Err io.Writer
	Buffer   *bufio.Writer // on Out
	Config   interp.Config
	MaxSteps int
	// First is the scenario to start in, or "" for the first.
	First string
	// Open reads the level that a name stands for, and reports whether that is a file, which can be reloaded.
	Open func(name string) (src *grammar.Source, isFile bool, err error)
	// Prompting is called if a person is typing, before the first prompt. From then on Ctrl-C is the REPL's to handle.
	Prompting func()
	// Path is the file that the first script came from, or "" if it did not come from a file.
	Path string
}

type repl struct {
	Options
	*interp.Debugger
	input input
	out   *bufio.Writer
	style render.Style

	path       string       // of the script, or ""
	files      *watch.Files // the script and its includes, as they were when they were read
	unsaved    bool
	saveFailed bool
	waiting    []string // declarations that did not fit the level as it was
	done       bool
	lines      []int // breakpoints
	stops      []*probe
	watches    []*probe
	marks      []mark
	advice     advice
	seating    seating
}

// Run opens a script and reads statements until the input or ctx ends. A mistake in what is
// typed is only shown. But if a save has failed in piped input, Run returns an error at the end,
// since nobody was watching.
func Run(ctx context.Context, src *grammar.Source, options Options) error {
	r := &repl{Options: options, out: options.Buffer, style: render.StyleOf(options.Out)}
	if err := r.open(ctx, src, options.Path, options.First); err != nil {
		return err
	}
	in, err := r.newInput(ctx)
	if err != nil {
		return err
	}
	r.input = in
	defer r.input.Close()
	if r.input.interactive() {
		r.Prompting()
		r.welcome()
	}
	for !r.done && ctx.Err() == nil {
		if err := r.out.Flush(); err != nil {
			return err
		}
		switch text, err := r.read(); {
		case ctx.Err() != nil, errors.Is(err, errCancelled):
		case errors.Is(err, io.EOF):
			r.done = r.mayDiscard("Quit", true)
		case err != nil:
			return err
		default:
			r.obey(ctx, text)
		}
	}
	if err := cmp.Or(r.out.Flush(), context.Cause(ctx)); err != nil {
		return err
	}
	if r.saveFailed && !r.input.interactive() {
		return errors.New("a save has failed")
	}
	return nil
}

// obey carries out one line, which Ctrl-C at a terminal can stop.
func (r *repl) obey(ctx context.Context, text string) {
	ctx, stop := r.input.interruptible(ctx)
	defer stop()
	steps := r.Steps()
	r.report(r.do(ctx, text))
	r.report(r.afterLine(ctx, steps))
}

// read reads a line, and more for as long as a block or a bracket is open.
func (r *repl) read() (string, error) {
	line, err := r.input.line(r.prompt(), false)
	if err != nil || r.takesPath(line) || !grammar.Incomplete(line) {
		return line, err
	}
	var text strings.Builder
	text.WriteString(line)
	for dangling := true; text.Len() <= grammar.MaxScript; {
		line, err = r.input.line(r.style.Faint("... "), true)
		switch {
		case errors.Is(err, io.EOF) && !r.input.interactive():
			return text.String(), nil // its error says what is not closed
		case errors.Is(err, io.EOF):
			return "", errCancelled
		case err != nil:
			return "", err
		}
		text.WriteString("\n" + line)
		// Scanning the whole text after each line of a long block would take quadratic time. So it is scanned only
		// after a line that could complete it: one that closes something, or that follows an unfinished line.
		closes := strings.ContainsAny(line, ")`") || !grammar.Incomplete("{\n"+line)
		if (closes || dangling) && !grammar.Incomplete(text.String()) {
			break
		}
		if code := strings.TrimSpace(line); code != "" && code[0] != '#' {
			dangling = closes || grammar.Incomplete("x "+code)
		}
	}
	return text.String(), nil
}

func (r *repl) prompt() string {
	where := "new " + r.Program().Game()
	if !r.input.interactive() {
		return ""
	}
	if session, err := r.Session(); err == nil {
		where = fmt.Sprintf("%d · %s", r.Steps(), prose.Clip(r.game().View.Status(session.State()), 48))
	}
	return r.style.Bold("["+render.Printable(where)+"]>") + " "
}

// do carries out one of the REPL's own words, or else statements of the language.
func (r *repl) do(ctx context.Context, text string) error {
	w, rest, forced := findWord(text)
	switch first, _ := splitWord(text); {
	case w != nil && (forced || !r.Knows(text)):
		if _, err := r.Session(); err != nil && w.plays {
			return err
		}
		if rest != "" && !strings.Contains(w.Usage, " ") {
			return fmt.Errorf("%s takes nothing after it", w.Keyword())
		}
		return w.do(r, ctx, rest)
	case forced:
		return fmt.Errorf("the REPL has no word %s%s", first, cmp.Or(name.Suggest(first[1:], wordNames), "; help lists them"))
	case isWord(strings.Split(first, ";")[0]) && !r.Knows(text):
		return errors.New("each of the REPL's own commands needs a line to itself")
	case first == "game":
		return r.begin(ctx, text)
	}
	if r.isDeclaration(text) {
		return r.declare(ctx, text)
	}
	err := r.exec(ctx, text)
	if list, ok := errors.AsType[grammar.Errors](err); ok {
		suggestOwnWord(list[0])
	}
	return err
}

// suggestOwnWord rewords the error for an unknown command that resembles none of the game's. It may be one of the REPL's, misspelt.
func suggestOwnWord(err *grammar.Error) {
	if err.Code == game.CodeUnknownCommand && err.Suggestion == "" {
		typed := err.Span.Text()
		err.Message = "unknown command " + typed + cmp.Or(name.Suggest(typed, wordNames), "; help lists what can be typed")
	}
}

func (r *repl) game() *game.Game { return game.Of(r.Program()) }

// state returns the present state, for the words that are marked as playing.
func (r *repl) state() engine.State {
	session, _ := r.Session()
	return session.State()
}

func (r *repl) printf(format string, args ...any) {
	r.out.WriteString(render.Printable(fmt.Sprintf(format, args...)))
}

func (r *repl) report(err error) {
	if err != nil {
		r.out.Flush()
		render.StyleOf(r.Err).Error(r.Err, err)
	}
}

func (r *repl) welcome() {
	r.printf("Latch, on %s. Type help for help, and Tab to complete.\n", cmp.Or(r.path, "a built-in level"))
	r.describe()
}

// describe shows a script that has just been opened.
func (r *repl) describe() {
	if _, err := r.Session(); err != nil {
		r.printf("The level is not complete yet: type its declarations.\n")
		return
	}
	r.printf("%s", r.game().View.Look(r.state()))
	if _, more := r.Position(); more {
		r.printf("Play by hand, or step through scenario %s.\n", r.Scenario())
	} else if seats := r.game().Seats; seats != nil {
		r.printf("To play against the computer: bot all but %s. For the rules: help rules.\n", name.Quote(seats.Players(r.state())[0]))
	}
}

// mayDiscard asks a person whether unsaved work may be lost. If eof is set, Ctrl-D counts as yes.
func (r *repl) mayDiscard(action string, eof bool) bool {
	if !r.unsaved || !r.input.interactive() {
		return true
	}
	r.out.Flush()
	yes, err := r.input.confirm("What you typed is not saved (save FILE keeps it). " + action + " anyway?")
	return yes || eof && errors.Is(err, io.EOF)
}
