package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/front/repl"
	"github.com/latch/latch/internal/games/pursuit/assignment"
)

// builtInLevel is the example that the REPL opens without a file.
const builtInLevel = "second-key"

func (a *app) replCommand() *cobra.Command {
	var f playFlags
	var scenario string
	var stop stopRule
	cmd := &cobra.Command{
		Use:   "repl [FILE]",
		Short: "Step through a script, play it by hand, or build a level",
		Long: `Repl opens a prompt on a script, or without one on a built-in level. It steps
through the script, goes back and forth, and takes any statement of the language.
Type help at the prompt for its words.

FILE may also be the pursuit assignment's configuration, or if there is no such
file the name of a built-in example.`,
		Example: `  latch repl level.latch
  latch repl dungeon
  latch repl sample.cfg`,
		Args: takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options := repl.Options{
				In: a.stdin, Out: a.stdout, Err: a.stderr, Buffer: a.out,
				Config: f.config, MaxSteps: f.maxSteps, First: scenario,
				Open:      func(name string) (*grammar.Source, bool, error) { return a.openLevel(name, stop) },
				Prompting: func() { a.guard.atPrompt.Store(true) },
			}
			a.guard.catchSignals()
			src, err := exampleSource(builtInLevel)
			if len(args) > 0 {
				var isFile bool
				src, isFile, err = options.Open(args[0])
				if isFile {
					options.Path = args[0]
				}
			}
			if err != nil {
				return err
			}
			return repl.Run(cmd.Context(), src, options)
		},
	}
	f.register(cmd)
	stop.register(cmd)
	cmd.Flags().Lookup("stop").Usage = "for a configuration, " + cmd.Flags().Lookup("stop").Usage
	cmd.Flags().StringVar(&scenario, "scenario", "", "start in the scenario with this `NAME`")
	cmd.ValidArgsFunction = completeLevels
	return cmd
}

// openLevel returns the script that a name stands for: a file, or failing that an
// example. A pursuit's configuration is turned into a script.
func (a *app) openLevel(name string, stop stopRule) (src *grammar.Source, isFile bool, err error) {
	// "dungeon.latch" asks for a file, and must not open an example if that is missing.
	if _, err := os.Stat(name); !isScript(name) && (errors.Is(err, fs.ErrNotExist) || isFolder(name)) {
		if src, err := exampleSource(name); err == nil {
			return src, false, nil
		}
	}
	src, err = a.read(name)
	if err != nil || isScript(name) {
		return src, name != "-", err
	}
	config, warnings, err := assignment.Parse(src)
	if err != nil && !strings.EqualFold(filepath.Ext(name), ".cfg") {
		return src, name != "-", nil // a script under another name
	}
	if len(warnings) > 0 {
		a.report(warnings)
	}
	if err != nil {
		return nil, false, err
	}
	return &grammar.Source{Name: src.Name, Text: config.Script(pursuit.StopRule(stop))}, name != "-", nil
}

func exampleSource(title string) (*grammar.Source, error) {
	text, err := example(title)
	return &grammar.Source{Name: title + scriptSuffix, Text: text}, err
}
