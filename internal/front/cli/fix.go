package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/internal/games/game"
)

func (a *app) fixCommand() *cobra.Command {
	var write bool
	var only []string
	var options analysis.RepairOptions
	cmd := a.analyse(&cobra.Command{
		Use:   "fix FILE",
		Short: "Find small repairs for a level that is unwinnable or has traps",
		Long: `Fix shows up to three repairs, each as a diff with what it does to the shortest
win. Each is proved to leave the level winnable and safe, and the one that changes
the puzzle least comes first. If not every trap can be closed, it shows the repair
that it has, and what remains. The exit code is 0 if the level is safe or a whole
repair was found, 1 if none was, and 3 if a budget ran out before any.`,
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("trap") && options.Trap < 1 {
				return errors.New("--trap takes the number of a cause that latch traps shows, from 1")
			}
			for _, kind := range only {
				options.Only = append(options.Only, analysis.EditKind(kind))
			}
			if write && args[0] == "-" {
				return errors.New("--write cannot rewrite standard input")
			}
			if write {
				a.guard.catchSignals()
			}
			return nil
		},
	}, func(x *solverRun) error { return x.fix(options, write) })
	cmd.Flags().BoolVarP(&write, "write", "w", false, "apply the first repair, and keep comments and layout")
	cmd.Flags().IntVar(&options.Trap, "trap", 0, "close only the `N`th cause that latch traps shows")
	cmd.Flags().StringSliceVar(&only, "only", nil, "make only edits of this `KIND`, such as add-condition or two-way; may be repeated")
	cmd.Flags().StringArrayVar(&options.Keep, "keep", nil, "leave the action, item, counter, room or door (\"a -> b\") with this `NAME` as it is; may be repeated")
	return cmd
}

type fixReport struct {
	// Verdict is about the level as it was.
	Verdict analysis.Verdict `json:"verdict"`
	Repairs []repairJSON     `json:"repairs"`
	// Written has the files that --write has changed.
	Written []string `json:"written"`
}

type repairJSON struct {
	Title          string     `json:"title"`
	Edits          []editJSON `json:"edits"`
	Diff           string     `json:"diff"`
	LengthBefore   *int       `json:"length_before"`
	Length         int        `json:"length"`
	Shortest       bool       `json:"shortest"`
	NowNeeded      []string   `json:"now_needed"`
	NoLongerNeeded []string   `json:"no_longer_needed"`
	Closes         []string   `json:"closes"`
	Failing        []string   `json:"failing_scenarios"`
	// Whole says that nothing remains of what was to be closed.
	Whole     bool                `json:"whole"`
	Remaining []remainingJSON     `json:"remaining"`
	Breaks    []analysis.Breakage `json:"breaks"`
}

type remainingJSON struct {
	Command string `json:"command"`
	Room    string `json:"room"`
}

type editJSON struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

func (x *solverRun) fix(options analysis.RepairOptions, write bool) error {
	result, err := x.advisor.Repairs(x.ctx, options)
	if cause := context.Cause(x.guard.ctx); errors.Is(cause, errInterrupted) {
		return cause
	} else if err != nil && !errors.Is(err, engine.ErrBudget) {
		return err
	}
	report := fixReport{Verdict: analysis.VerdictOfTraps(result.Safety, err), Repairs: []repairJSON{}, Written: []string{}}
	for _, r := range result.Repairs {
		report.Repairs = append(report.Repairs, x.repairJSON(r))
	}
	if write && len(result.Repairs) > 0 {
		if report.Written, err = rewrite(context.WithoutCancel(x.ctx), result.Repairs[0].Fix); err != nil {
			return err
		}
	}
	x.show(report, func() { x.printRepairs(report, result, options.Trap, err) })
	return cmp.Or(err, answer(report.Verdict == analysis.Safe || len(result.Repairs) > 0 && result.Repairs[0].IsWhole()))
}

func (x *solverRun) repairJSON(r analysis.Repair) repairJSON {
	list := func(names []string) []string { return append([]string{}, names...) }
	out := repairJSON{
		Title: r.Title, Diff: analysis.Patch(r.Fix, 3),
		Length: r.After.Commands, Shortest: r.After.IsShortest && (r.Before.IsShortest || r.Before.Commands == 0),
		NowNeeded: list(r.NowNeeded), NoLongerNeeded: list(r.NoLongerNeeded), Closes: list(r.Closes), Failing: list(r.Failing),
		Whole: r.IsWhole(), Remaining: []remainingJSON{}, Breaks: append([]analysis.Breakage{}, x.advisor.Breaks(x.ctx, r.Fix)...),
	}
	for _, f := range r.Remaining {
		out.Remaining = append(out.Remaining, remainingJSON(f))
	}
	if r.Before.Commands > 0 {
		out.LengthBefore = &r.Before.Commands
	}
	for _, e := range r.Edits {
		out.Edits = append(out.Edits, editJSON{string(e.Kind), e.Describe(x.start.Level())})
	}
	return out
}

func (x *solverRun) printRepairs(report fixReport, result analysis.Repairs, trap int, err error) {
	switch report.Verdict {
	case analysis.Safe:
		x.say("The level is winnable and safe, so there is nothing to repair.\n")
		return
	case analysis.Unknown:
		x.say("It is unknown whether the level needs repair. %s\n", analysis.Coverage(result.Safety))
		return
	case analysis.Unwinnable:
		x.say("The level is unwinnable.\n")
	default:
		x.say("A player can get stuck: %s.\n", x.advisor.Headline(result.Safety.Traps[0]))
	}
	var breaks [][]analysis.Breakage
	for _, r := range report.Repairs {
		breaks = append(breaks, r.Breaks)
	}
	state := "winnable and safe"
	if len(result.Repairs) > 0 && !result.Repairs[0].IsWhole() {
		state = "winnable, but not every trap could be closed"
	} else if trap > 0 {
		state = fmt.Sprintf("winnable, with trap %d closed", trap)
	}
	switch {
	case len(report.Written) > 0:
		x.say("%s\nApplied to %s. The level is now %s.\n", analysis.DescribeRepairs(x.advisor, result.Repairs[:1], breaks), prose.And(report.Written), state)
	case len(result.Repairs) > 0:
		x.say("%s\nEach repair is proved to leave the level %s. --write applies the first.\n", analysis.DescribeRepairs(x.advisor, result.Repairs, breaks), state)
	case err != nil:
		x.say("No repair was found within the budget.\n")
	default:
		x.say("No repair was found; latch explain and latch traps say what is wrong.\n")
	}
}

// rewrite applies a fix to its files, and returns their names. It writes none unless all of them are as they were when they were loaded.
func rewrite(ctx context.Context, fix game.Fix) (names []string, err error) {
	var files []safefile.File
	for _, src := range analysis.Edited(fix) {
		text, err := edited(src, fix.Edits)
		if err != nil {
			return nil, err
		}
		names, files = append(names, src.Name), append(files, safefile.File{Path: src.Name, Text: text})
	}
	return names, safefile.WriteAll(ctx, files...)
}

// edited returns the bytes of a file with edits made, in the encoding and with the line breaks that it was saved with.
func edited(src *grammar.Source, edits []game.Edit) (string, error) {
	if info, err := os.Stat(src.Name); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("--write cannot rewrite %s, which is not a plain file", src.Name)
	}
	saved, err := os.ReadFile(src.Name)
	if err != nil {
		return "", safefile.Unreadable(src.Name, err)
	}
	codec := encodingOf(string(saved))
	text, err := codec.NewDecoder().String(string(saved))
	if err != nil || strings.ReplaceAll(text, "\r\n", "\n") != src.Text {
		return "", fmt.Errorf("%s has changed since it was read, so it was left alone", src.Name)
	}
	// Offsets in a source do not count carriage returns.
	asSaved := &grammar.Source{Text: text}
	place := func(offset int) (at int) {
		for ; offset > 0; offset-- {
			if at++; strings.HasPrefix(text[at-1:], "\r\n") {
				at++
			}
		}
		return at
	}
	var placed []game.Edit
	for _, e := range edits {
		if e.Span.Source != src {
			continue
		}
		if strings.Contains(text, "\r\n") {
			e.NewText = strings.ReplaceAll(e.NewText, "\n", "\r\n")
		}
		placed = append(placed, game.Edit{Span: grammar.Span{Source: asSaved, Offset: place(e.Span.Offset), End: place(e.Span.End)}, NewText: e.NewText})
	}
	return codec.NewEncoder().String(game.Apply(asSaved, placed))
}

// encodingOf returns the encoding that a file's byte-order mark names.
func encodingOf(saved string) encoding.Encoding {
	switch {
	case strings.HasPrefix(saved, "\xef\xbb\xbf"):
		return unicode.UTF8BOM
	case strings.HasPrefix(saved, "\xff\xfe"):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case strings.HasPrefix(saved, "\xfe\xff"):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}
