package repl

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/report/render"
)

// errCancelled is a line that was given up with Ctrl-C.
var errCancelled = errors.New("cancelled")

// errUnanswered is a question that piped input has not answered.
var errUnanswered = errors.New("the next line was neither y nor n")

// An input is a terminal or a pipe.
type input interface {
	io.Closer
	interactive() bool
	// line reads a line, which goes on from the last one if continued.
	line(prompt string, continued bool) (string, error)
	// confirm asks a question whose answer is no unless it is yes.
	confirm(question string) (bool, error)
	// interruptible returns the context of one command.
	interruptible(context.Context) (context.Context, context.CancelFunc)
}

func (r *repl) newInput(ctx context.Context) (input, error) {
	out, _ := r.Out.(*os.File)
	if r.In == os.Stdin && out == os.Stdout && render.IsTerminal(os.Stdin) && render.IsTerminal(out) {
		return newTerminal(ctx, out, r.complete)
	}
	lines := bufio.NewScanner(transform.NewReader(r.In, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, grammar.MaxScript)
	return &pipe{lines: lines, questions: r.Err}, nil
}

func isYes(answer string) bool {
	return slices.Contains([]string{"y", "yes"}, name.Key(strings.TrimSpace(answer)))
}
func isNo(answer string) bool {
	return slices.Contains([]string{"n", "no"}, name.Key(strings.TrimSpace(answer)))
}

// A pipe is input that no person is typing. Ctrl-C ends the process, as it does any filter's.
type pipe struct {
	lines     *bufio.Scanner
	questions io.Writer
	unread    bool
}

func (*pipe) Close() error      { return nil }
func (*pipe) interactive() bool { return false }

func (*pipe) interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithCancel(ctx)
}

func (p *pipe) line(string, bool) (string, error) {
	if !p.unread && !p.lines.Scan() {
		return "", cmp.Or(p.lines.Err(), io.EOF)
	}
	p.unread = false
	return p.lines.Text(), nil
}

// confirm reads the next line. If that is neither yes nor no, it is left to be read as a statement.
func (p *pipe) confirm(question string) (bool, error) {
	fmt.Fprintln(p.questions, question+" [y/N]")
	answer, err := p.line("", false)
	if err != nil || !isYes(answer) && !isNo(answer) {
		p.unread = err == nil
		return false, errUnanswered
	}
	return isYes(answer), nil
}
