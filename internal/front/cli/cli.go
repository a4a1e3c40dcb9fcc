// Package cli is the command line.
//
// Start with [Main], and the table of commands in cli.go. Each command has a file of its own name. What they share is in
// flags.go, input.go and output.go; guard.go stops a command at Ctrl-C or when a budget runs out.
package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/adventure/classic"
	"github.com/latch/latch/internal/report/render"
)

// The exit codes.
const (
	exitYes     = 0 // won, passed, the same, winnable, safe
	exitNo      = 1
	exitInvalid = 2 // bad input or usage
	exitUnknown = 3 // a budget ran out
)

// An exit is an error that has been reported already, and carries only the code.
type exit int

func (e exit) Error() string { return "exit status " + strconv.Itoa(int(e)) }

// answer returns the result of a command that has said yes or no.
func answer(yes bool) error {
	if yes {
		return nil
	}
	return exit(exitNo)
}

// exitCode returns the code for a command's result.
func exitCode(err error) int {
	if code, ok := errors.AsType[exit](err); ok {
		return int(code)
	}
	switch {
	case err == nil:
		return exitYes
	case errors.Is(err, engine.ErrBudget):
		return exitUnknown
	}
	return exitInvalid
}

// An app is one invocation.
type app struct {
	// isSettled says that the command has given its whole answer, so a budget that ends afterwards takes nothing from it.
	isSettled bool

	stdin    io.Reader
	stdout   io.Writer
	stderr   io.Writer
	out      *bufio.Writer // stdout, buffered; it keeps the first error in writing
	style    render.Style
	errStyle render.Style
	guard    *guard
}

// Main runs the command line and returns the exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{
		stdin: stdin, stdout: stdout, stderr: stderr, out: bufio.NewWriterSize(stdout, 32<<10),
		style: render.StyleOf(stdout), errStyle: render.StyleOf(stderr), guard: newGuard(),
	}
	signal.Ignore(syscall.SIGPIPE) // so that a closed pipe is an error like any other
	code, err := a.guard.run(func() int { return a.execute(args) })
	if err != nil {
		a.errStyle.Error(stderr, err)
	}
	return code
}

// errStoppedAsMeant is the result of a command that is meant to be ended with Ctrl-C, such as test --watch.
var errStoppedAsMeant = exit(exitYes)

// execute runs one command, reports its error, and returns the exit code.
func (a *app) execute(args []string) int {
	args, err := withCommand(args)
	root := a.root(args)
	root.SetArgs(args)
	if err == nil {
		err = root.ExecuteContext(a.guard.ctx)
	}
	// A command that was stopped has not finished its work, so its result is unknown whatever it returned.
	if stopped := context.Cause(a.guard.ctx); stopped != nil && !a.isSettled && err != errStoppedAsMeant && !errors.Is(err, engine.ErrBudget) {
		a.report(err)
		err = stopped
	}
	if writeErr := a.out.Flush(); writeErr != nil {
		err = fmt.Errorf("cannot write the output: %w", cmp.Or(errors.Unwrap(writeErr), writeErr))
	}
	a.report(err)
	return exitCode(err)
}

// report writes an error, unless it is nil or has been reported.
func (a *app) report(err error) {
	if _, reported := errors.AsType[exit](err); err != nil && !reported {
		a.out.Flush()
		w := bufio.NewWriter(a.stderr)
		a.errStyle.Error(w, err)
		w.Flush()
	}
}

func (a *app) printf(format string, args ...any) { fmt.Fprintf(a.out, format, args...) }

func (a *app) root(args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "latch",
		Short: "Play, test, compare and prove game level scripts",
		Long: `Latch plays, tests, compares and proves game level scripts.

"latch FILE" is short for "latch run FILE", and "latch" alone opens the REPL.
A file may be - for standard input.

Exit codes: 0 yes (won, passed, the same, winnable, safe), 1 no,
2 bad input or usage, 3 unknown, as when a budget ran out.`,
		Example: `  latch examples first > first.latch
  latch run first.latch`,
		Version:           version(),
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRun:  a.applyMemoryBudget,
		ValidArgsFunction: completeFirstWord,
	}
	root.SetOut(a.out)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(usageError)
	for _, c := range commandsFor(args) {
		root.AddCommand(c.make(a))
	}
	return root
}

// commandsFor returns the command that the arguments name, or else all of them, for help and completion.
// Making them all takes a twentieth of a small script's time.
func commandsFor(args []string) []command {
	if i := slices.IndexFunc(commands, func(c command) bool { return c.name == args[0] }); i >= 0 {
		return commands[i : i+1]
	}
	return commands
}

type command struct {
	name string
	make func(*app) *cobra.Command
}

var commands = []command{
	{"run", (*app).runCommand},
	{"repl", (*app).replCommand},
	{"serve", (*app).serveCommand},
	{"diff", (*app).diffCommand},
	{"check", (*app).checkCommand},
	{"fmt", (*app).fmtCommand},
	{"test", (*app).testCommand},
	{"solve", (*app).solveCommand},
	{"explain", (*app).explainCommand},
	{"traps", (*app).trapsCommand},
	{"fix", (*app).fixCommand},
	{"chart", (*app).chartCommand},
	{"gen", (*app).genCommand},
	{"export", (*app).exportCommand},
	{"classic", (*app).classicCommand},
	{"pursuit", (*app).pursuitCommand},
	{"import", (*app).importCommand},
	{"examples", (*app).examplesCommand},
	{"lsp", (*app).lspCommand},
	{"version", (*app).versionCommand},
}

// withCommand adds the command's name where the user may leave it out, as in "latch FILE".
func withCommand(args []string) ([]string, error) {
	if len(args) == 0 {
		return []string{"repl"}, nil
	}
	first, names := args[0], []string{"help", "completion", "-h", "--help", "-v", "--version"}
	for _, c := range commands {
		names = append(names, c.name)
	}
	if first == cobra.ShellCompRequestCmd || first == cobra.ShellCompNoDescRequestCmd {
		return withCommandForCompletion(args), nil
	}
	if slices.Contains(names, first) {
		return args, nil
	}
	_, statErr := os.Stat(first)
	switch {
	case len(args) >= classic.LeastArguments || slices.Contains(args, ""):
		return append([]string{"classic"}, args...), nil
	case statErr == nil || strings.ContainsAny(first, `./\-`):
		return append([]string{"run"}, args...), nil
	}
	hint := cmp.Or(name.Suggest(first, slices.Values(names)), `; "latch help" lists the commands`)
	return args, fmt.Errorf("there is no command or file named %s%s", first, hint)
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nUsage: %s\nMore:  %s --help", err, cmd.UseLine(), cmd.CommandPath())
}

// takes checks that a command has from least to most arguments.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usageError(cmd, errors.New("an argument is missing"))
		case len(args) > most:
			return usageError(cmd, fmt.Errorf("unexpected argument %q; a value with spaces goes in quotes", args[most]))
		}
		return nil
	}
}

// printJSON prints a result. An error in writing is reported when the output is flushed.
func (a *app) printJSON(result any) {
	encoder := json.NewEncoder(a.out)
	encoder.SetIndent("", "  ")
	encoder.Encode(result)
}
