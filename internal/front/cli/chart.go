package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/adventure/chart"
)

func (a *app) chartCommand() *cobra.Command {
	var rooms bool
	format := "dot"
	cmd := a.analyse(&cobra.Command{
		Use:   "chart FILE",
		Short: "Draw a puzzle's dependency chart, or its rooms",
		Long: `Chart draws what leads to what in an adventure level, stage by stage, with needed
and optional items told apart. SVG is laid out by Graphviz's dot.`,
		Example: "  latch chart --format svg level.latch > level.svg",
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			if format = strings.ToLower(format); !slices.Contains(chartFormats, format) {
				return usageError(cmd, fmt.Errorf("--format must be %s, not %q", prose.Or(chartFormats), format))
			}
			return nil
		},
	}, func(x *solverRun) error { return x.chart(rooms, format) })
	cmd.Flags().BoolVar(&rooms, "map", false, "draw the rooms and doors instead")
	cmd.Flags().StringVar(&format, "format", format, "`FORMAT` is dot, mermaid or svg")
	cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(chartFormats, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

var chartFormats = []string{"dot", "mermaid", "svg"}

func (x *solverRun) chart(rooms bool, format string) error {
	var c *chart.Chart
	var unknown error
	if rooms {
		c = chart.Map(x.start)
	} else {
		asker := x.asker
		if format == "svg" && !x.json {
			asker = asker.Sharing(0.5) // the rest is for the layout
		}
		items, err := asker.Items(x.start)
		c = chart.Dependencies(x.start, items)
		if err != nil {
			unknown = fmt.Errorf("the chart does not tell needed items from optional ones: %w", err)
		}
	}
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
		return cmp.Or(err, unknown)
	default:
		x.printf("%s", c.DOT())
	}
	return unknown
}
