package repl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/chzyer/readline"

	"github.com/latch/latch/internal/analysis/complete"
	"github.com/latch/latch/internal/report/render"
)

// A terminal is input with line editing, history and completion.
type terminal struct {
	editor    *readline.Instance
	keys      *keyboard
	out       *os.File
	signals   chan os.Signal
	typed     []rune // the line so far
	pasted    []rune // what the latest pasteRune stands for
	continued bool
}

// These ask a terminal to mark the start and the end of what is pasted, and to stop that.
const pasteOn, pasteOff = "\x1b[?2004h", "\x1b[?2004l"

// newTerminal opens the process's own terminal, whose input ends when ctx does.
func newTerminal(ctx context.Context, out *os.File, complete func(line string) []complete.Candidate) (*terminal, error) {
	// Readline's own input and output are the standard ones, except on Windows, where they know the console.
	t := &terminal{out: out, signals: make(chan os.Signal, 1), keys: newKeyboard(ctx, readline.Stdin)}
	config := &readline.Config{
		Stdin:                  t.keys,
		HistoryFile:            historyFile(),
		HistoryLimit:           2000,
		HistorySearchFold:      true,
		DisableAutoSaveHistory: true,
		AutoComplete:           completer(complete),
		FuncFilterInputRune:    t.filter,
		InterruptPrompt:        "^C",
		EOFPrompt:              "\n",
	}
	config.SetListener(t.edited)
	editor, err := readline.NewEx(config)
	if err != nil {
		return nil, err
	}
	t.editor = editor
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

func (t *terminal) filter(key rune) (rune, bool) {
	switch {
	case key == pasteRune:
		t.pasted = []rune(t.keys.takePaste())
	case key == deleteRune:
		return readline.CharDelete, len(t.typed) > 0
	case key == readline.CharTab && t.continued && strings.TrimSpace(string(t.typed)) == "":
		return ' ', true
	}
	return key, true
}

// edited is told of the line after each key, and puts a pasted text in the place of the rune that stands for it.
func (t *terminal) edited(line []rune, cursor int, key rune) (newLine []rune, newCursor int, changed bool) {
	changed = key == pasteRune && cursor > 0 && line[cursor-1] == pasteRune
	if changed {
		line = slices.Concat(line[:cursor-1], t.pasted, line[cursor:])
		cursor += len(t.pasted) - 1
	}
	t.typed = line
	return line, cursor, changed
}

func (t *terminal) Close() error {
	t.setMode(pasteOff)
	signal.Stop(t.signals)
	t.keys.Close() // readline waits for its reader, but does not end it
	return t.editor.Close()
}

func (*terminal) interactive() bool { return true }

func (*terminal) interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt)
}

func (t *terminal) line(prompt string, continued bool) (string, error) {
	text, err := t.ask(prompt, continued)
	if err == nil && strings.TrimSpace(text) != "" {
		t.editor.SaveHistory(text) // history is a convenience: a full disk must not stop play
	}
	return text, err
}

func (t *terminal) ask(prompt string, continued bool) (string, error) {
	t.continued = continued
	t.editor.SetPrompt(prompt)
	text, err := t.editor.Readline()
	if errors.Is(err, readline.ErrInterrupt) {
		return "", errCancelled
	}
	return text, err
}

func (t *terminal) confirm(question string) (bool, error) {
	fmt.Fprintln(t.out, question)
	answer, err := t.ask("[y/N] ", false)
	return err == nil && isYes(answer), err
}

// A completer adapts candidates to readline, which can only add to what is typed.
type completer func(line string) []complete.Candidate

func (c completer) Do(line []rune, pos int) (endings [][]rune, shared int) {
	typed := string(line[:pos])
	for _, candidate := range c(typed) {
		text, n := []rune(candidate.Text), utf8.RuneCountInString(typed[candidate.Start:])
		if !strings.HasSuffix(candidate.Text, "/") {
			text = append(text, ' ')
		}
		endings, shared = append(endings, text[min(n, len(text)):]), n
	}
	return endings, shared
}
