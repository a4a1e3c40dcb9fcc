package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/games/picture"
	"github.com/latch/latch/interp"
)

func (a *app) chartCommand() *cobra.Command {
	var rooms bool
	format := "dot"
	cmd := a.analyse(&cobra.Command{
		Use:   "chart FILE",
		Short: "Draw a puzzle's dependency chart, or its rooms",
		Long: `Chart draws what leads to what in an adventure level, stage by stage, with needed
and optional items told apart, or a story's knots and the diverts that can be
taken. Its SVG is laid out by Graphviz's dot.

With --map it draws an adventure's rooms, or Fungorium's board, on a grid that
follows the doors' directions. That needs no Graphviz.`,
		Example: "  latch chart --format svg level.latch > level.svg",
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			if format = strings.ToLower(format); !slices.Contains(chartFormats, format) {
				return usageError(cmd, fmt.Errorf("--format must be %s, not %q", prose.Or(chartFormats), format))
			}
			return nil
		},
	}, func(x *solverRun) error { return x.chart(format) })
	chartDependencies := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !rooms {
			return chartDependencies(cmd, args)
		}
		a.limitTimeOf(cmd)
		if asJSON, _ := cmd.Flags().GetBool("json"); asJSON { // analyse has added the flag
			format = "json"
		}
		return a.chartMap(args[0], format)
	}
	cmd.Flags().BoolVar(&rooms, "map", false, "draw the rooms and doors, or the board, instead")
	cmd.Flags().StringVar(&format, "format", format, "`FORMAT` is dot, mermaid or svg")
	cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(chartFormats, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

var chartFormats = []string{"dot", "mermaid", "svg"}

func (a *app) chartMap(path, format string) error {
	program, err := a.load(path, interp.Config{})
	if err != nil {
		return err
	}
	view, hasMap := game.Of(program).View.(game.Mapper)
	if !hasMap {
		return fmt.Errorf("chart --map is for adventure and Fungorium levels, and %s is a %s script", path, program.Game())
	}
	start, err := program.State()
	if err != nil {
		return err
	}
	if format == "svg" {
		painter := view.Painter(start, picture.Options{})
		a.printf("%s", picture.Document(painter.Paint(start, nil), painter.Legend()))
		return nil
	}
	graph := view.Graph(start)
	c := analysis.Map(start, graph)
	switch format {
	case "json":
		a.printJSON(c)
	case "mermaid":
		a.printf("%s", c.Mermaid())
	default:
		a.printf("%s", c.MapDOT(graph))
	}
	return nil
}

func (x *solverRun) chart(format string) error {
	share := 1.0
	if format == "svg" && !x.json {
		share = 0.5 // the rest is for the layout
	}
	c, unknown := x.advisor.Chart(x.ctx, share)
	if unknown != nil {
		unknown = fmt.Errorf("the chart does not tell needed items from optional ones: %w", unknown)
	}
	return cmp.Or(x.printChart(c, format), unknown)
}

func (x *solverRun) printChart(c *analysis.Chart, format string) error {
	x.quiet()
	switch {
	case x.json:
		x.printJSON(c)
	case format == "mermaid":
		x.printf("%s", c.Mermaid())
	case format == "svg":
		x.guard.catchSignals()
		svg, err := c.SVG(x.guard.ctx)
		x.printf("%s", svg)
		return err
	default:
		x.printf("%s", c.DOT())
	}
	return nil
}
