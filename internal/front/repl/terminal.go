package repl

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/chzyer/readline"

	"github.com/latch/latch/internal/analysis/complete"
	"github.com/latch/latch/internal/report/render"
)

// A terminal is input with line editing, history and completion.
type terminal struct {
	*editor
	out     *os.File
	signals chan os.Signal
}

// These ask a terminal to mark the start and the end of what is pasted, and to stop that.
const pasteOn, pasteOff = "\x1b[?2004h", "\x1b[?2004l"

// newTerminal opens the process's own terminal, whose input ends when ctx does.
func newTerminal(ctx context.Context, out *os.File, complete func(line string) []complete.Candidate) (*terminal, error) {
	// Readline's own input and output are the standard ones, except on Windows, where they know the console.
	config := &readline.Config{
		Stdin:              readline.Stdin,
		Stdout:             readline.Stdout,
		HistoryFile:        historyFile(),
		FuncGetWidth:       readline.GetScreenWidth,
		FuncOnWidthChanged: readline.DefaultOnWidthChanged,
	}
	editor, err := newEditor(ctx, config, complete)
	if err != nil {
		return nil, err
	}
	t := &terminal{editor: editor, out: out, signals: make(chan os.Signal, 1)}
	// Ctrl-C between two commands must not end the process either.
	signal.Notify(t.signals, os.Interrupt)
	t.setMode(pasteOn)
	return t, nil
}

func (t *terminal) setMode(sequence string) {
	if render.TakesEscapes(t.out) {
		t.out.WriteString(sequence)
	}
}

// historyFile returns a path in a folder that only its owner can read, or "" to keep no history.
func historyFile() string {
	cache, err := os.UserCacheDir()
	dir := filepath.Join(cache, "latch")
	if err != nil || os.MkdirAll(dir, 0o700) != nil {
		return ""
	}
	return filepath.Join(dir, "history")
}

func (t *terminal) Close() error {
	t.setMode(pasteOff)
	signal.Stop(t.signals)
	return t.editor.Close()
}

func (*terminal) interactive() bool { return true }

func (*terminal) interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt)
}

func (t *terminal) confirm(question string) (bool, error) {
	fmt.Fprintln(t.out, question)
	answer, err := t.ask("[y/N] ", false)
	return err == nil && isYes(answer), err
}
