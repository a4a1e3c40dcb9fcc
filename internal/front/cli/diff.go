package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/internal/games"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/report/diff"
	"github.com/latch/latch/internal/report/render"
	"github.com/latch/latch/interp"
)

type diffFlags struct {
	playFlags
	final, json bool
	level       string
}

func (a *app) diffCommand() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare what happens in two scripts",
		Long: `Diff compares what happened, not text. Each side is a script, one scenario as
FILE:NAME, a saved outcome, or a folder, whose files are paired by name.

It shows the declarations that differ, the change of outcome, the first step or
turn at which the runs part, the runs aligned, the final facts that differ, and
what a changed level does to the puzzle. The exit code is 0 if the same happened,
and 1 if not. If neither side has commands, the declarations decide it.`,
		Example: `  latch diff old.latch new.latch
  latch diff level.latch:short level.latch:long
  git difftool -y -x 'latch diff'`,
		Args: takes(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			d := differ{app: a, diffFlags: &f, advice: f.advice(cmd), inTurn: workers(cmd) == 1, opened: map[string]*document{}}
			a.guard.catchSignals()
			return d.diff(cmd.Context(), args[0], args[1])
		},
	}
	f.register(cmd)
	cmd.ValidArgsFunction = completeFiles("latch", "json")
	cmd.Flags().BoolVar(&f.final, "final", false, "compare only outcomes and final facts")
	cmd.Flags().StringVar(&f.level, "level", "", "play both sides' commands on the level in this `FILE`, or on that of A or B")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the comparison as JSON")
	return cmd
}

type differ struct {
	*app
	*diffFlags
	advice game.Options
	inTurn bool                       // the sides are not played at once
	isPart func(*interp.Program) bool // for folders
	opened map[string]*document       // by path, since a pipe can be read only once
}

// A comparison is of two files. One name is empty if only one side has the file.
type comparison struct {
	A            string       `json:"a"`
	B            string       `json:"b"`
	Same         bool         `json:"same"`
	Declarations []diff.Edit  `json:"declarations"`
	Scenarios    []*diff.Pair `json:"scenarios"`
	Puzzle       []string     `json:"puzzle"`

	unplayed bool // neither file is a whole level
	saved    bool // one of them is a saved outcome
}

// isUnknown reports whether the runs are the same only as far as they went.
func (c *comparison) isUnknown() bool {
	return c.Same && slices.ContainsFunc(c.Scenarios, (*diff.Pair).Unknown)
}

func (c *comparison) answer() error {
	if c.isUnknown() {
		return exit(exitUnknown)
	}
	return answer(c.Same)
}

func (c *comparison) levelsDiffer() bool { return len(c.Declarations)+len(c.Puzzle) > 0 }

func (d *differ) diff(ctx context.Context, a, b string) error {
	if d.level != "" {
		if err := d.chooseLevel(a, b); err != nil {
			return err
		}
	}
	var err error
	switch {
	case isNoFile(a) && !isNoFile(b):
		a = ""
		_, _, err = d.document(b)
	case isNoFile(b) && !isNoFile(a):
		b = ""
		_, _, err = d.document(a)
	case isFolder(a) && isFolder(b):
		return d.diffFolders(ctx, a, b)
	case isFolder(a):
		a = safefile.Join(a, filepath.Base(b))
	case isFolder(b):
		b = safefile.Join(b, filepath.Base(a))
	}
	if err != nil {
		return err
	}
	c, err := d.compare(ctx, a, b)
	if err != nil {
		return err
	}
	if d.json {
		d.printJSON(c)
		return c.answer()
	}
	d.print(c)
	if c.Same && !c.isUnknown() {
		d.printf("%s%s", d.sameness(c), diff.Caveat(c.Scenarios...))
	}
	return c.answer()
}

// sameness says in a sentence what was found to be the same, and no more than that.
func (d *differ) sameness(c *comparison) string {
	switch {
	case c.unplayed:
		return "Neither is a whole level, so nothing was played. They have the same declarations and macros.\n"
	case d.final && c.levelsDiffer():
		return "\nThe levels differ, but their scenarios end the same. Their steps were not compared.\n"
	case d.final:
		return "Both end the same. Their steps were not compared.\n"
	case c.levelsDiffer():
		return "\nThe levels differ, but the same happens in their scenarios.\n"
	case diff.Caveat(c.Scenarios...) != "":
		return "No difference was found in what could be compared.\n"
	case c.saved:
		return "The same happens in both, as far as a saved outcome records it.\n"
	}
	return "The same happens in both.\n"
}

func (d *differ) chooseLevel(a, b string) error {
	arg := d.level
	if _, err := os.Stat(arg); err != nil {
		arg = cmp.Or(map[string]string{"A": a, "B": b}[strings.ToUpper(arg)], arg)
	}
	doc, _, err := d.document(arg)
	if err != nil {
		return err
	}
	if doc.script == nil {
		return fmt.Errorf("--level: %s is a saved outcome, which holds no level", arg)
	}
	d.config.Level = doc.script
	return nil
}

func (d *differ) diffFolders(ctx context.Context, a, b string) error {
	inA, errA := byStem(a)
	inB, errB := byStem(b)
	if err := cmp.Or(errA, errB); err != nil {
		return err
	}
	stems := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(inA)), maps.Keys(inB)))))
	if len(stems) == 0 {
		return fmt.Errorf("there is no script or saved outcome in %s or %s", a, b)
	}
	d.isPart = parts(slices.AppendSeq(slices.Collect(maps.Values(inA)), maps.Values(inB)))
	var result worst
	all, compared, differing := []*comparison{}, 0, 0
	for _, stem := range stems {
		c, err := d.compare(ctx, inA[stem], inB[stem])
		clear(d.opened)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			d.report(err)
			result.note(err)
			continue
		}
		compared++
		result.note(c.answer())
		if !c.Same {
			differing++
		}
		if d.json {
			all = append(all, c)
			continue
		}
		d.print(c)
		if caveat := diff.Caveat(c.Scenarios...); c.Same && caveat != "" {
			d.printf("%s: %s", render.Printable(stem), caveat)
		}
	}
	if d.json {
		d.printJSON(struct {
			Same  bool          `json:"same"`
			Files []*comparison `json:"files"`
		}{result == exitYes, all})
	} else {
		d.printf("%s compared, %d different.\n", prose.Count(compared, "file"), differing)
	}
	return result.err()
}

// byStem returns a folder's scripts, and its saved outcomes that have no script, by their paths within it.
func byStem(dir string) (map[string]string, error) {
	files := map[string]string{}
	for _, suffix := range []string{outcomeSuffix, scriptSuffix} {
		paths, err := findFiles(dir, suffix)
		if err != nil {
			return nil, err
		}
		for _, within := range paths {
			files[within[:len(within)-len(suffix)]] = safefile.Join(dir, within)
		}
	}
	return files, nil
}

func (d *differ) compare(ctx context.Context, argA, argB string) (*comparison, error) {
	c := &comparison{A: argA, B: argB, Declarations: []diff.Edit{}, Scenarios: []*diff.Pair{}, Puzzle: []string{}}
	if argA == "" || argB == "" {
		return c, nil
	}
	a, b, err := d.sides(ctx, argA, argB)
	if err != nil {
		return nil, err
	}
	c.Declarations = edits(a, b)
	if a.outcome == nil || b.outcome == nil {
		c.unplayed = a.outcome == b.outcome
		// A file that other scripts in its folder include does not decide, since any difference shows in those scripts.
		areParts := c.unplayed && d.isPart != nil && d.isPart(a.program) && d.isPart(b.program)
		c.Same = areParts || c.unplayed && !a.isFragment && !b.isFragment && len(c.Declarations) == 0
		return c, nil
	}
	c.saved = a.program == nil || b.program == nil
	played := a.outcome.Game
	if b.program != nil {
		played = b.program.Game()
	}
	// With --level the runs are on a level that their expectations were not written for.
	options := diff.Options{Game: games.For(grammar.Language(played)), Final: d.final, AnyVerdict: d.level != ""}
	c.Scenarios, err = diff.Outcomes(ctx, a.outcome, b.outcome, options)
	if err != nil {
		return nil, err
	}
	c.Same = !slices.ContainsFunc(c.Scenarios, func(p *diff.Pair) bool { return !p.Same() })
	// Without commands nothing happens to tell the levels apart, unless --final asks how their default command ends.
	if !c.saved && !a.hasCommands() && !b.hasCommands() && !(d.final && options.Game.Default != nil) {
		c.Same = c.Same && len(c.Declarations) == 0
	}
	if c.saved || a.program.Game() != b.program.Game() {
		return c, nil
	}
	if analysis.HasSolver(a.program) {
		startA, _ := a.program.State() // both have just been played
		startB, _ := b.program.State()
		c.Puzzle = append(c.Puzzle, analysis.Compare(ctx, startA, startB, d.advice)...)
	} else if analysis.IsStory(a.program) && len(c.Declarations) > 0 {
		c.Puzzle = append(c.Puzzle, analysis.CompareStories(ctx, a.program, b.program, d.advice)...)
	}
	return c, context.Cause(ctx)
}

func (d *differ) print(c *comparison) {
	d.printDifferences(c)
	if c.isUnknown() {
		d.printf("%s\n", render.Printable(c.A+" and "+c.B+": unknown, since a run ends in neither a success nor a failure."))
	}
}

func (d *differ) printDifferences(c *comparison) {
	switch {
	case c.A == "" || c.B == "":
		d.printf("Only one side has %s.\n", render.Printable(trackedName(c.A+c.B)))
		return
	case c.Same && !c.levelsDiffer():
		return
	}
	d.printf("%s %s\n%s %s\n", d.style.Bold("A:"), render.Printable(c.A), d.style.Bold("B:"), render.Printable(c.B))
	if len(c.Declarations) > 0 {
		d.printf("\n%s\n", d.style.Bold("declarations"))
		diff.WriteEdits(d.out, d.style, c.Declarations)
	}
	if c.unplayed {
		d.printf("\nNeither is a whole level, so nothing was played. Their statements differ.\n")
	} else if len(c.Scenarios) == 0 {
		d.printf("\nOnly one of them is a whole level.\n")
	}
	for _, p := range c.Scenarios {
		if !p.Same() {
			d.printf("\n%s\n", d.style.Bold("scenario "+render.Printable(cmp.Or(p.A, p.B).Name)))
			p.Write(d.out, d.style)
		}
	}
	if len(c.Puzzle) > 0 {
		d.printf("\n%s\n%s", d.style.Bold("the puzzle"), render.Printable(render.Indent(strings.Join(c.Puzzle, "\n")+"\n", "  ")))
	}
}
