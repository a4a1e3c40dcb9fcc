package cli

import (
	"cmp"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/interp"
)

func (a *app) fmtCommand() *cobra.Command {
	var write, diff bool
	cmd := &cobra.Command{
		Use:   "fmt PATH…",
		Short: "Put scripts in canonical form",
		Long: `Fmt prints scripts in canonical form. Comments, the spelling of names and the
grouping of statements into lines are kept. A folder stands for all the scripts in it.`,
		Args: takes(1, math.MaxInt),
		RunE: func(_ *cobra.Command, args []string) error {
			if write {
				a.guard.catchSignals()
			}
			return a.eachScript(args, func(path string) error { return a.format(path, write, diff) })
		},
	}
	cmd.Flags().BoolVarP(&write, "write", "w", false, "rewrite the files in place")
	cmd.Flags().BoolVarP(&diff, "diff", "d", false, "show what would change, and exit 1 if anything would")
	return cmd
}

func (a *app) format(path string, write, diff bool) error {
	if write && path == "-" {
		return errors.New("-w cannot rewrite standard input")
	}
	f, title, err := a.open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	var saved strings.Builder
	src, err := grammar.Read(title, io.TeeReader(f, &saved))
	if err != nil {
		return err
	}
	text, err := interp.Format(src)
	if err != nil {
		return err
	}
	changed := text != saved.String()
	if diff && changed {
		patch := udiff.Unified(title, title+" (formatted)", src.Text, text)
		a.printf("%s", cmp.Or(patch, title+": only the encoding or the line breaks differ from UTF-8 with LF\n"))
	}
	switch {
	case write && changed:
		if err := safefile.WriteString(a.guard.ctx, path, text); err != nil {
			return err
		}
	case !write && !diff:
		a.printf("%s", text)
	}
	return answer(!diff || !changed)
}
