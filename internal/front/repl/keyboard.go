package repl

import (
	"bytes"
	"context"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/chzyer/readline"
)

// Runes from a private-use area stand for what readline has no key for.
const (
	// deleteRune is the Delete key, which readline cannot tell from Ctrl-D.
	deleteRune = '\U0010FFFD'
	// pasteRune is a long text that came all at once. Readline draws the whole
	// line again after each key, so it is given one key for all of the text.
	pasteRune = '\U0010FFFC'
)

const (
	escape, unusedKey    = '\x1b', '\x1f'
	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
)

// sequences are the escape sequences that readline does not know, each with the key that it is given instead.
var sequences = []struct {
	sent string
	key  rune
}{
	{"\x1b[1~", readline.CharLineStart}, // Home and End in tmux, screen and the Linux console
	{"\x1b[4~", readline.CharLineEnd},
	{"\x1b[7~", readline.CharLineStart}, // and in rxvt
	{"\x1b[8~", readline.CharLineEnd},
	{"\x1b[3~", deleteRune},
	{pasteStart, 0},
	{pasteEnd, 0},
}

// A keyboard translates the keys that readline would get wrong, before it sees them. It also drops NUL (Ctrl-Space),
// on which readline hangs, and makes spaces of pasted tabs.
type keyboard struct {
	source io.Reader
	closed <-chan struct{}
	close  context.CancelFunc

	arrived []byte     // read from the source, and not yet translated
	ready   []byte     // translated, and not yet read
	reading chan chunk // the result of a read that is under way, or nil
	err     error
	pasting bool
	pastes  chan string // the text of the pasteRune that is on its way
}

type chunk struct {
	bytes []byte
	err   error
}

func newKeyboard(ctx context.Context, source io.Reader) *keyboard {
	ctx, cancel := context.WithCancel(ctx)
	return &keyboard{source: source, closed: ctx.Done(), close: cancel, pastes: make(chan string, 1)}
}

func (k *keyboard) Close() error {
	k.close()
	return nil
}

func (k *keyboard) Read(p []byte) (int, error) {
	for len(k.ready) == 0 {
		if len(k.arrived) == 0 && !k.await(nil) {
			return 0, k.err
		}
		k.translate()
	}
	n := copy(p, k.ready)
	k.ready = k.ready[n:]
	return n, nil
}

// await reports whether more has arrived before a timeout, which may be nil.
// It reads only when asked, so that nothing is read while a command runs.
func (k *keyboard) await(timeout <-chan time.Time) bool {
	for k.err == nil {
		if k.reading == nil {
			k.reading = make(chan chunk, 1)
			go readChunk(k.source, k.reading)
		}
		select {
		case <-timeout:
			return false
		case <-k.closed:
			k.err = io.EOF
		case c := <-k.reading:
			k.arrived, k.err, k.reading = append(k.arrived, c.bytes...), c.err, nil
			if len(c.bytes) > 0 {
				return true
			}
		}
	}
	return false
}

func readChunk(source io.Reader, result chan<- chunk) {
	buffer := make([]byte, 4096)
	n, err := source.Read(buffer)
	result <- chunk{buffer[:n], err}
}

// moreFollows reports whether more arrives sooner than a person could have typed it.
func (k *keyboard) moreFollows() bool { return k.await(time.After(5 * time.Millisecond)) }

// translate moves one key, or one run of text, from what has arrived to what is ready.
func (k *keyboard) translate() {
	switch first := k.arrived[0]; {
	case k.isText(first):
		k.translateText()
	case first == escape && k.translateSequence():
	case first == 0:
		k.arrived = k.arrived[1:]
	default:
		k.ready, k.arrived = append(k.ready, first), k.arrived[1:]
	}
}

func (k *keyboard) isText(b byte) bool {
	return b >= ' ' && b != readline.CharBackspace || b == '\t' && k.pasting
}

func (k *keyboard) translateText() {
	const long = 64 // bytes
	end := 0
	for (end < len(k.arrived) || k.moreFollows()) && k.isText(k.arrived[end]) {
		end++
	}
	text := strings.ReplaceAll(string(k.arrived[:end]), "\t", " ")
	k.arrived = k.arrived[end:]
	// A character may have been cut in two, and then only readline can put it together.
	if len(text) < long || !utf8.ValidString(text) {
		k.ready = append(k.ready, text...)
		return
	}
	select {
	case k.pastes <- text:
		// An unfinished escape sequence swallows a key, so one that does nothing goes first.
		k.ready = utf8.AppendRune(append(k.ready, unusedKey), pasteRune)
	case <-k.closed:
	}
}

// takePaste returns the text that the pasteRune just read stands for.
func (k *keyboard) takePaste() string {
	select {
	case text := <-k.pastes:
		return text
	default:
		return ""
	}
}

// translateSequence reports whether one of the known escape sequences has arrived, and if so translates it.
func (k *keyboard) translateSequence() bool {
	for _, s := range sequences {
		isPart := func() bool { return len(k.arrived) < len(s.sent) && strings.HasPrefix(s.sent, string(k.arrived)) }
		for isPart() {
			if !k.moreFollows() {
				return false
			}
		}
		rest, found := bytes.CutPrefix(k.arrived, []byte(s.sent))
		if !found {
			continue
		}
		k.arrived = rest
		if s.key == 0 {
			k.pasting = s.sent == pasteStart
		} else {
			k.ready = utf8.AppendRune(k.ready, s.key)
		}
		return true
	}
	return false
}
