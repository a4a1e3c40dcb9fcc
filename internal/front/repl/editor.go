package repl

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chzyer/readline"

	"github.com/latch/latch/internal/analysis/complete"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/report/render"
)

// An editor reads lines with readline. That handles keys on a goroutine of its own, where a panic cannot be
// recovered, so it is given only those that it handles safely. The editor does the work of the others.
type editor struct {
	lines    *readline.Instance
	keys     *keyboard
	complete func(line string) []complete.Candidate
	pending  edit // what the key in hand is to do, or nil

	mutex     sync.Mutex
	prompt    string
	continued bool
}

// An edit changes the text before the cursor and the text after it.
type edit func(before, after string) (string, string)

// idleKey makes readline do nothing but end a search, as it has nothing to complete with. A key that is
// refused instead would make it read on past the end of the line.
const idleKey = readline.CharTab

// newEditor completes a configuration, which says where the keys, the screen and the history are.
func newEditor(ctx context.Context, config *readline.Config, complete func(line string) []complete.Candidate) (*editor, error) {
	e := &editor{keys: newKeyboard(ctx, config.Stdin), complete: complete}
	config.Stdin, config.FuncFilterInputRune, config.AutoComplete = e.keys, e.filter, readline.NewPrefixCompleter()
	config.HistoryLimit, config.HistorySearchFold, config.DisableAutoSaveHistory = 2000, true, true
	config.InterruptPrompt, config.EOFPrompt = "^C", "\n"
	config.SetListener(e.apply)
	width, onResize := config.FuncGetWidth, config.FuncOnWidthChanged
	config.FuncGetWidth = func() int { return cmp.Or(max(width(), 0), 80) } // a terminal need not know its size
	var resized func()
	config.FuncOnWidthChanged = func(f func()) { resized = f }
	var err error
	if e.lines, err = readline.NewEx(config); err != nil {
		return nil, err
	}
	e.lines.SaveHistory("") // to give up a search takes a history with something in it
	onResize(func() {
		e.fitPrompt()
		resized()
	})
	return e, nil
}

func (e *editor) Close() error {
	e.keys.Close() // readline waits for its reader, but does not end it
	return e.lines.Close()
}

func (e *editor) line(prompt string, continued bool) (string, error) {
	text, err := e.ask(prompt, continued)
	if err == nil && strings.TrimSpace(text) != "" {
		e.lines.SaveHistory(text) // history is a convenience: a full disk must not stop play
	}
	return text, err
}

// ask is like line, for an answer that is not kept in the history.
func (e *editor) ask(prompt string, continued bool) (string, error) {
	e.mutex.Lock()
	e.prompt, e.continued = prompt, continued
	e.mutex.Unlock()
	e.fitPrompt()
	text, err := e.lines.Readline()
	if errors.Is(err, readline.ErrInterrupt) {
		return "", errCancelled
	}
	return text, err
}

func (e *editor) width() int { return e.lines.Config.FuncGetWidth() }

// fitPrompt hands readline the prompt. It would hang on one that ends at the right edge of the screen.
func (e *editor) fitPrompt() {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	var runes readline.Runes
	switch width := e.width(); {
	case width == 1:
		e.lines.SetPrompt("")
	case runes.WidthAll(runes.ColorFilter([]rune(e.prompt)))%width == 0:
		e.lines.SetPrompt(e.prompt + " ")
	default:
		e.lines.SetPrompt(e.prompt)
	}
}

// filter returns the key that readline is to see.
func (e *editor) filter(key rune) (rune, bool) {
	var pending edit
	switch key {
	case 0, // the end of the input
		readline.CharEnter, readline.CharCtrlJ, readline.CharInterrupt, readline.CharDelete, readline.CharBell, readline.CharCtrlL,
		readline.CharBackward, readline.CharForward, readline.MetaBackward, readline.MetaForward,
		readline.CharLineStart, readline.CharLineEnd,
		readline.CharBackspace, readline.CharCtrlH, readline.MetaDelete, readline.CharKill, readline.CharCtrlU, readline.CharCtrlY,
		readline.CharCtrlW, readline.MetaBackspace,
		readline.CharPrev, readline.CharNext, readline.CharBckSearch, readline.CharFwdSearch:
		return key, true
	case readline.CharCtrlZ:
		e.suspend()
	case readline.CharTab:
		pending = e.tab
	case readline.CharTranspose:
		pending = transpose
	case deleteRune:
		pending = deleteNext
	case pasteRune:
		text := e.keys.takePaste()
		pending = func(before, after string) (string, string) { return before + text, after }
	default:
		if key > 0 && !unicode.IsControl(key) {
			return key, true
		}
	}
	e.pending = pending
	return idleKey, true
}

// apply is told of the line after each key, and makes the pending edit.
func (e *editor) apply(line []rune, cursor int, key rune) (newLine []rune, newCursor int, changed bool) {
	if key != idleKey {
		return nil, 0, false
	}
	before, after := string(line[:cursor]), string(line[cursor:])
	if e.pending != nil {
		before, after = e.pending(before, after)
	}
	return []rune(before + after), utf8.RuneCountInString(before), true
}

func deleteNext(before, after string) (string, string) {
	_, size := utf8.DecodeRuneInString(after)
	return before, after[size:]
}

// transpose swaps the characters on either side of the cursor, or at the end of the line the last two.
func transpose(before, after string) (string, string) {
	line := []rune(before + after)
	end := min(utf8.RuneCountInString(before)+1, len(line))
	if end < 2 {
		return before, after
	}
	slices.Reverse(line[end-2 : end])
	return string(line[:end]), string(line[end:])
}

// tab completes as far as all the candidates agree. If that adds nothing, it lists them.
func (e *editor) tab(before, after string) (string, string) {
	e.mutex.Lock()
	indents := e.continued && strings.TrimSpace(before+after) == ""
	e.mutex.Unlock()
	if indents {
		return before + " ", after
	}
	var lines, choices []string
	for _, c := range e.complete(before) {
		choice := render.Printable(c.Text)
		line := before[:c.Start] + choice
		if !strings.HasSuffix(choice, "/") {
			line += " "
		}
		lines, choices = append(lines, line), append(choices, choice)
	}
	if len(lines) == 0 {
		return before, after
	}
	if shared := commonPrefix(lines); len(lines) == 1 || len(shared) > len(before) {
		return shared, after
	}
	e.lines.Clean()
	io.WriteString(e.lines.Config.Stdout, columns(choices, e.width()))
	return before, after
}

func commonPrefix(texts []string) string {
	first, last := []rune(slices.Min(texts)), []rune(slices.Max(texts))
	n := 0
	for n < min(len(first), len(last)) && first[n] == last[n] {
		n++
	}
	return string(first[:n])
}

// columns lays out choices in as many columns as fit.
func columns(choices []string, width int) string {
	const most, gap = 200, 2
	if len(choices) > most {
		choices = append(choices[:most:most], "… "+prose.Number(len(choices)-most)+" more")
	}
	widest := 0
	for _, choice := range choices {
		widest = max(widest, prose.Width(choice))
	}
	return prose.Table(slices.Collect(slices.Chunk(choices, max(1, width/(widest+gap)))))
}
