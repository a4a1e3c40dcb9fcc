//go:build unix

package stonecutter

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/testkit"
)

// begin starts an entry whose first program is in a built-in language.
func begin(t *testing.T, language, program string, limits timeLimits) *State {
	t.Helper()
	cycle := append(builtins(language), Language{Name: "text", Family: "text", Command: []string{"cat", "{}"}})
	s, err := Entry{Program: program, Cycle: cycle, limits: limits}.Start(t.Context())
	if _, missing := errors.AsType[MissingError](err); missing {
		testkit.Lacking(t, language)
	} else if err != nil {
		t.Fatal(err)
	}
	return s
}

func wish(t *testing.T, s *State) *engine.Step {
	t.Helper()
	step := &engine.Step{Context: t.Context(), Detail: engine.Words}
	if err := s.Do(Wish(1), step); err != nil {
		t.Fatal(err)
	}
	return step
}

// The carousel example runs the other languages that CI has.
func TestLanguages(t *testing.T) {
	for _, c := range []struct {
		name, language, program string
		message, complaint      string // of a failure
	}{
		{name: "bash", language: "bash", program: `a=('^;x'); echo "${a[0]}"`},
		{name: "cpp", language: "cpp", program: `extern "C" int puts(const char*); int main() { puts("^;x"); }`},
		{name: "go", language: "go", program: `package main; import "os"; func main() { os.Stdout.WriteString("^;x") }`},
		{"no main", "go", `package other`, "compiled to nothing that can be run", ""},
		{"bad c", "c", `int main( {`, "must run as c (rule 5), but it did not compile", "      program.c:1:"},
		{"c's status", "c", `int main() { return 3; }`, "ended with exit status 3", ""},
		{"signal", "sh", `kill -9 $$`, "ended with signal: killed", ""},
		{"php", "php", `<?php ini_set("log_errors", 0); ini_set("display_errors", 1); f();`,
			"exit status 255", "function f() in program.php"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := begin(t, c.language, c.program, timeLimits{Compile: 5 * time.Minute})
			step := wish(t, s)
			granted := s.Program() == "x"+c.program
			if granted != (c.message == "") || !strings.Contains(step.Message, c.message) ||
				!strings.Contains(step.Events[0], c.complaint) {
				t.Errorf("%s: %s\n%s", step.Reason, step.Message, step.Events[0])
			}
		})
	}
}

func TestAProgramGetsNothingOfOurs(t *testing.T) {
	t.Setenv("LATCH_SECRET", "secret")
	s := begin(t, "sh", `echo "^;[$LATCH_SECRET$(cat)$(ls -A)$(ls -A ~)$(ls -A "$TMPDIR")]"`, timeLimits{})
	wish(t, s)
	if s.Last().output != "^;[]" {
		t.Errorf("the program printed %q", s.Last().output)
	}
}

// watch sets up a temporary folder, and a pipe that the program is to open
// with the line that it returns. When the test ends the folder must be empty,
// and the pipe closed by all who had it, which shows that they have ended.
func watch(t *testing.T) (open string, opened <-chan struct{}) {
	pipe, temp := filepath.Join(t.TempDir(), "pipe"), t.TempDir()
	t.Setenv("TMPDIR", temp)
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	began, ended := make(chan struct{}), make(chan struct{})
	go func() {
		if f, err := os.Open(pipe); err == nil {
			close(began)
			io.Copy(io.Discard, f)
			f.Close()
			close(ended)
		}
	}()
	t.Cleanup(func() {
		select {
		case <-ended:
		case <-time.After(20 * time.Second):
			t.Error("a process is left running")
		}
		if left, _ := os.ReadDir(temp); len(left) > 0 {
			t.Errorf("%v is left behind", left)
		}
	})
	return "exec 9>'" + pipe + "'\n", began
}

func TestNothingIsLeftBehind(t *testing.T) {
	for _, c := range []struct {
		name, program string
		reason        engine.Reason
		message       string
	}{
		{"loop", `trap '' TERM INT; sleep 60 & while :; do sleep 1; done`, Timeout, "still running after 0.5 s"},
		{"flood", `sleep 60 & yes`, TooLong, "(rule 1), but the sh program printed over 1 MiB"},
		{"flood of errors", `yes >&2`, TooLong, "over 1 MiB to standard error"},
		{"child", `sleep 60 & echo '^;x'`, "", ""},
		{"child of a failure", `(sleep 60 &); exit 1`, Failed, "exit status 1"},
		{"locked files", `mkdir -p a/b; touch a/b/c; chmod 0 a/b a . ; echo '^;x'`, "", ""},
		{"linux: daemon", `setsid sh -c 'cd /; touch "$HOME/up"; exec sleep 60' >/dev/null 2>&1 & ` +
			`until [ -e up ]; do :; done; echo '^;x'`, "", ""},
		{"linux: new session", `setsid sh -c 'touch up; exec sleep 60' 3<&- & until [ -e up ]; do :; done; echo '^;x'`, "", ""},
	} {
		if strings.HasPrefix(c.name, "linux") && runtime.GOOS != "linux" {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			var limits timeLimits
			if c.reason == Timeout {
				limits.Run = 500 * time.Millisecond
			}
			open, _ := watch(t)
			step := wish(t, begin(t, "sh", open+c.program, limits))
			if step.Reason != c.reason || !strings.Contains(step.Message, c.message) {
				t.Errorf("got %q, %s; want %q, %s", step.Reason, step.Message, c.reason, c.message)
			}
		})
	}
}

func TestACompilerIsStopped(t *testing.T) {
	open, _ := watch(t)
	slow := Language{Name: "slow", Family: "slow", Command: []string{"sh", "{}"}, compiles: true}
	s, err := Entry{Program: open + "sleep 60", Cycle: append([]Language{slow}, builtins("sh")...),
		limits: timeLimits{Compile: 500 * time.Millisecond}}.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if step := wish(t, s); step.Reason != Timeout || !strings.Contains(step.Message, "still compiling") {
		t.Errorf("got %q, %s", step.Reason, step.Message)
	}
}

func TestAnInterruptionIsNoVerdict(t *testing.T) {
	open, opened := watch(t)
	second := filepath.Join(t.TempDir(), "second")
	s := begin(t, "sh", "[ -e '"+second+"' ] && exec echo '^;x'\ntouch '"+second+"'\n"+open+"sleep 60", timeLimits{})
	interrupted := errors.New("interrupted")
	ctx, cancel := context.WithCancelCause(t.Context())
	go func() {
		<-opened
		cancel(interrupted)
	}()
	if err := s.Clone().Do(Wish(1), &engine.Step{Context: ctx}); err != interrupted {
		t.Errorf("got %v", err)
	}
	if step := wish(t, s); step.Reason != "" {
		t.Errorf("the next try is refused: %s", step.Message)
	}
}
