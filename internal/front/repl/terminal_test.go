//go:build unix

package repl_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/latch/latch/internal/testkit/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

func start(t *testing.T, home string, args ...string) *clitest.Terminal {
	cmd := exec.Command("latch", args...)
	cmd.Dir, cmd.Env = home, append(os.Environ(), "HOME="+home, "XDG_CACHE_HOME=")
	screen := clitest.StartTerminal(t, cmd)
	screen.Await("[0 · room 0]> ")
	return screen
}

func TestCompletionKnowsTheRoom(t *testing.T) {
	screen := start(t, t.TempDir())
	screen.Type("ta\t\t\r")
	screen.Await("1  take C", "[1 · room 0]> ")
	screen.Type("go \t\r")
	screen.Await("2  go 2", "[2 · room 2]> ")
	screen.Type("print inv\t\r")
	screen.Await("inventory = C")
}

func TestTabListsTheChoices(t *testing.T) {
	screen := start(t, t.TempDir())
	screen.Type("re\t")
	screen.Await("redo", "reset", "reload", "]> re")
	screen.Type("l\t\r")
	screen.Await("did not come from a file")
}

func TestCtrlZWithoutAShellToReturnTo(t *testing.T) {
	screen := start(t, t.TempDir())
	screen.Type("take\x1a C\r")
	screen.Await("1  take C")
}

func TestHistoryPersistsInAPrivateFolder(t *testing.T) {
	home := t.TempDir()
	screen := start(t, home)
	screen.Type("print room 3\r")
	screen.Await("room 3 = Y, Z", "]> ")
	screen.Type("\x04")
	screen.AwaitExit(0)

	screen = start(t, home)
	screen.Type("\x1b[A\r")
	screen.Await("room 3 = Y, Z")
	folders, _ := filepath.Glob(filepath.Join(home, ".cache", "latch"))
	for _, folder := range folders {
		if info, err := os.Stat(folder); err != nil || info.Mode().Perm() != 0o700 {
			t.Errorf("the history's folder is %v, %v", info.Mode(), err)
		}
	}
}

func TestCtrlCStopsALoopAndKeepsTheState(t *testing.T) {
	screen := start(t, t.TempDir(), "repl", "--max-steps", "1000000000000")
	screen.Type("take C; while true { go 2 }\r")
	screen.Await("1000  go 2")
	screen.Type("\x03")
	screen.Await("Interrupted after step", "room 2]> ")
	screen.Type("half a line\x03")
	screen.Await("^C", "room 2]> ")
	screen.Type("i\r")
	screen.Await("You hold C")
}

func TestStrayKeysLoseNothing(t *testing.T) {
	screen := start(t, t.TempDir())
	screen.Type("\x00\x1b[3~\x1b[3~take CX\x1b[D\x1b[3~\r")
	screen.Await("1  take C", "[1 · room 0]> ")
	screen.Type("\x04")
	screen.Await("not saved", "[y/N] ")
	screen.Type("\r")
	screen.Await("[1 · room 0]> ")
	screen.Type("save s.latch\r")
	screen.Await("Saved 1 step", "]> ")
	screen.Type("\x00\x04")
	screen.AwaitExit(0)
}

func TestHomeAndEndOfEveryTerminal(t *testing.T) {
	screen := start(t, t.TempDir())
	for _, keys := range [][2]string{{"[1~", "[4~"}, {"[7~", "[8~"}, {"[H", "[F"}, {"OH", "OF"}} {
		screen.Type("rint roo\x1b" + keys[0] + "p\x1b" + keys[1] + "m 3\r")
		screen.Await("room 3 = Y, Z", "]> ")
	}
}

func TestALongPastedLineIsEchoedAFewTimes(t *testing.T) {
	line := "repeat 1 { " + strings.Repeat("if won { go 1 }; ", 2000) + "take C } # é"
	for _, pasted := range []string{line, "\x1b[200~" + line + "\x1b[201~"} {
		screen := start(t, t.TempDir())
		screen.Type(pasted + "\r")
		screen.Await("1  take C", "[1 · room 0]> ")
		if shown := screen.Shown(); shown > 20*len(line) {
			t.Errorf("a line of %d bytes took %d to show", len(line), shown)
		}
	}
}

func TestPastedBlock(t *testing.T) {
	screen := start(t, t.TempDir())
	screen.Type("repeat 2 {\r\ttake C\r\tdrop C\r}\r")
	screen.Await("4  drop C", "[4 · room 0]> ")
	screen.Type("\x1b[200~take\tC\rgo\t2\r\x1b[201~")
	screen.Await("6  go 2", "[6 · room 2]> ")
}

func TestSaveKeepsEditsMadeOnDisk(t *testing.T) {
	home := t.TempDir()
	write := func(file, text string) {
		if err := os.WriteFile(filepath.Join(home, file), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("a.latch", `include "b.latch"`)
	write("b.latch", "room 0: A")
	screen := start(t, home, "repl", "a.latch")
	screen.Type("take A\r")
	screen.Await("[1 · room 0]> ")
	refused := func(keys string) {
		t.Helper()
		screen.Type(keys)
		screen.Await("not saved: the script has changed on disk", "]> ")
	}
	reload := func() {
		screen.Type("reload\r")
		screen.Await("Reloaded", "]> ")
	}

	write("a.latch", `include "b.latch"; nonsense`)
	refused("save ./a.latch\r")
	refused("reload\rsave a.latch\r") // a reload that fails takes nothing in
	write("a.latch", `include "b.latch"; room 1: B`)
	reload()

	write("b.latch", "room 0: A C")
	refused("save b.latch\r")
	refused("save a.latch\r")
	reload()

	screen.Type("save a.latch\r")
	screen.Await("[y/N] ")
	write("a.latch", `include "b.latch"; room 1: B D`)
	refused("y\r")
	reload()

	screen.Type("save a.latch\ry\rsave a.latch\ry\r")
	screen.Await("Saved 1 step", "Saved 1 step")
	saved, _ := os.ReadFile(filepath.Join(home, "a.latch"))
	for _, want := range []string{"room 0: A C", "room 1: B D", "take A"} {
		if !strings.Contains(string(saved), want) {
			t.Errorf("the saved script lacks %q:\n%s", want, saved)
		}
	}
}

func TestReloadKeepsThePlace(t *testing.T) {
	home := t.TempDir()
	write := func(capacity string) {
		if err := os.WriteFile(filepath.Join(home, "a.latch"), []byte("room 0: A B C\nPA PB PC\ncapacity "+capacity), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("3")
	screen := start(t, home, "repl", "a.latch")
	screen.Type("step\rgo 0\rstep\r")
	screen.Await("[3 · room 0]> ")
	write("1")
	screen.Type("reload\r")
	screen.Await("Step 3 now goes differently", "refused (full)", "[3 · room 0]> ")
	write("nonsense")
	screen.Type("reload\rstep\r")
	screen.Await("a.latch:3:10:", "4  take C")
}
