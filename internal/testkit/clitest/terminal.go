package clitest

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/latch/latch/internal/testkit"
)

// A Terminal is a pseudo-terminal with a command running in it.
type Terminal struct {
	t      *testing.T
	cmd    *exec.Cmd
	pty    *os.File
	chunks chan string
	unread string
	shown  int
}

// patience is how long a terminal waits before it takes a command to hang.
const patience = 30 * time.Second

// StartTerminal starts a command in a terminal of its own.
func StartTerminal(t *testing.T, cmd *exec.Cmd) *Terminal {
	t.Helper()
	cmd.Env = append(cmd.Environ(), "NO_COLOR=1", "TERM=xterm")
	f, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 160})
	if err != nil {
		testkit.Lacking(t, "a pseudo-terminal: "+err.Error())
	}
	term := &Terminal{t: t, cmd: cmd, pty: f, chunks: make(chan string, 1<<16)}
	t.Cleanup(func() {
		cmd.Process.Kill()
		f.Close()
	})
	go func() {
		defer close(term.chunks)
		for buffer := make([]byte, 4096); ; {
			n, err := f.Read(buffer)
			if term.chunks <- string(buffer[:n]); err != nil {
				return
			}
		}
	}()
	return term
}

// Type sends keys.
func (term *Terminal) Type(keys string) {
	term.t.Helper()
	if _, err := term.pty.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
}

// Await reads the output until each text has been shown, in order.
func (term *Terminal) Await(texts ...string) {
	term.t.Helper()
	for _, text := range texts {
		for !strings.Contains(term.unread, text) {
			if !term.read() {
				term.t.Fatalf("waited for %q, but the terminal shows:\n%s", text, term.unread)
			}
		}
		_, term.unread, _ = strings.Cut(term.unread, text)
	}
}

// Shown returns how many bytes of output have been read.
func (term *Terminal) Shown() int { return term.shown }

func (term *Terminal) read() bool {
	select {
	case chunk, open := <-term.chunks:
		term.unread += chunk
		term.shown += len(chunk)
		return open
	case <-time.After(patience):
		term.cmd.Process.Kill()
		return false
	}
}

// AwaitExit waits for the command to end with a code.
func (term *Terminal) AwaitExit(code int) {
	term.t.Helper()
	for term.read() {
	}
	if term.cmd.Wait(); term.cmd.ProcessState.ExitCode() != code {
		term.t.Fatalf("%v, want exit code %d; the terminal shows:\n%s", term.cmd.ProcessState, code, term.unread)
	}
}
