package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/latch/latch/engine/ink"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/diagnose/chart"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/story"
	"github.com/latch/latch/interp"
)

// A Chart is a graph for people to look at.
type Chart = chart.Chart

// A StoryExplanation has the keys of an adventure's explanation, with null for those about items. Unreachable names knots.
type StoryExplanation struct {
	Explanation
	Endings []Ending `json:"endings"`
	// UnreachableStitches has those of the other knots.
	UnreachableStitches []string `json:"unreachable_stitches"`
	// NeverOffered also has the fallback choices that are never taken. Choices counts all that the story has.
	NeverOffered []Unoffered `json:"never_offered"`
	Choices      int         `json:"choices"`
	// Reached names the knots that some play is known to meet.
	Reached []string `json:"reached"`
	// Unconfirmed names the knots, stitches and choices that some rolls lead to, but perhaps none that SEED_RANDOM allows.
	Unconfirmed []string `json:"unconfirmed,omitempty"`
}

// A SourceLine is where something is written, if the story's source is at hand.
type SourceLine struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

func lineOf(span grammar.Span) SourceLine {
	if span.Source == nil {
		return SourceLine{}
	}
	line, _ := span.Position()
	return SourceLine{span.Source.Name, line}
}

// String returns "file:line", or "".
func (l SourceLine) String() string {
	if l.File == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", l.File, l.Line)
}

// An Ending is one END or DONE at which a story can stop, with a way there.
type Ending struct {
	Knot     string   `json:"knot"`
	LastLine string   `json:"last_line"`
	Wins     bool     `json:"wins"`
	Length   int      `json:"length"`
	Shortest bool     `json:"shortest"`
	Commands []string `json:"commands"`
	SourceLine
}

// An Unoffered is a choice that no play offers.
type Unoffered struct {
	Knot     string `json:"knot"`
	Text     string `json:"text"`
	Fallback bool   `json:"fallback"`
	SourceLine
}

// Explain puts all its questions on one budget. The error is that of the first that is left unknown.
func (e *Explorer) Explain(ctx context.Context) (*StoryExplanation, error) {
	b, st := e.budget(ctx), e.start.Story()
	x := &StoryExplanation{Explanation: Explanation{Why: []string{}, Scenarios: []Fatality{}, Unknown: []string{}}, Endings: []Ending{}, Choices: len(st.Choices())}
	survey, stopped := e.from(e.start).Survey(b)
	if x.Verdict = VerdictOf(survey.IsWinnable, stopped); x.Verdict == Unwinnable {
		x.Reason = e.why(b, e.start)
		x.Why = x.Reason.Clauses()
	} else if x.Verdict == Unknown {
		x.Unknown = append(x.Unknown, "verdict")
	}
	for _, found := range survey.Endings {
		r, states := route(e.start, found.Way)
		if end := states[len(states)-1]; end.Ended() {
			ending := Ending{st.Name(found.Place), "", found.Kind == story.Win, r.Choices, found.IsShortest, r.Commands, lineOf(e.binding.LocatePlace(found.Place))}
			for _, line := range end.Lines() {
				ending.LastLine = cmp.Or(excerpt(line.Text), ending.LastLine)
			}
			x.Endings = append(x.Endings, ending)
		}
	}
	if x.Reached, _ = e.knots(survey.Coverage); stopped == nil {
		e.addUnmet(x, survey.Coverage)
		e.addUnconfirmed(x, survey.Coverage, e.from(e.start).Confirm(b, survey.Coverage))
	} else {
		x.Unknown = append(x.Unknown, "endings", "unreachable", "never_offered")
	}
	run := e.program.Run(interp.Options{})
	for _, title := range e.program.Scenarios() {
		f, d := Fatality{Name: title}, Diagnosis{}
		session, err := run.Start(game.Unaided(ctx), title)
		if err == nil {
			played, _ := Record(game.Unaided(ctx), session) // a scenario that is stopped has its commands up to there
			d, err = e.diagnose(b.Share(0.5), played)
		}
		if fatal := d.Fatal; err != nil {
			f.Remark, x.Unknown, stopped = "unknown", append(x.Unknown, "scenario "+title), cmp.Or(stopped, err)
		} else if fatal != nil {
			f.Step, f.Line, f.File, f.Command, f.Reason, f.Why = &fatal.Number, &fatal.Line, fatal.File, fatal.Command.String(), fatal.Why, fatal.Why.Clauses()
		} else {
			f.Remark = map[Verdict]string{Unwinnable: "no win was left at its start", Won: "it wins", Winnable: "it ends with a win still left"}[d.Ending]
		}
		x.Scenarios = append(x.Scenarios, f)
	}
	return x, stopped
}

func (e *Explorer) addUnmet(x *StoryExplanation, c *ink.Coverage) {
	st := e.start.Story()
	_, x.Unreachable = e.knots(c)
	x.UnreachableStitches, x.NeverOffered = []string{}, []Unoffered{}
	for _, p := range st.Places() {
		if st.IsSection(p) && !c.Reaches(p) && c.Reaches(st.Knot(p)) {
			x.UnreachableStitches = append(x.UnreachableStitches, st.Name(p))
		}
	}
	for _, choice := range slices.DeleteFunc(st.Choices(), c.Offers) {
		x.NeverOffered = append(x.NeverOffered,
			Unoffered{st.Name(st.Section(choice)), st.ChoiceText(choice), st.IsFallback(choice), lineOf(e.binding.LocateChoice(choice))})
	}
}

func (e *Explorer) addUnconfirmed(x *StoryExplanation, met, confirmed *ink.Coverage) {
	st := e.start.Story()
	x.Reached, _ = e.knots(confirmed)
	for _, p := range st.Places() {
		if st.IsSection(p) && met.Reaches(p) && !confirmed.Reaches(p) {
			x.Unconfirmed = append(x.Unconfirmed, st.Name(p))
		}
	}
	for _, choice := range st.Choices() {
		if met.Offers(choice) && !confirmed.Offers(choice) {
			title := Unoffered{Text: st.ChoiceText(choice), Fallback: st.IsFallback(choice)}.Title()
			x.Unconfirmed = append(x.Unconfirmed, title+" "+e.where(st.Section(choice)))
		}
	}
}

// Title names a choice for people.
func (u Unoffered) Title() string {
	if u.Fallback {
		return "a fallback"
	}
	return name.String(excerpt(u.Text))
}

// Chart returns the knots, and the diverts between them that some play takes. With an error there may be more of those.
func (e *Explorer) Chart(ctx context.Context) (*chart.Chart, error) {
	return e.chart(e.budget(ctx))
}

// ChartSoFar is like Chart, but has only what earlier questions about the start have found.
func (e *Explorer) ChartSoFar() *chart.Chart {
	c, _ := e.chart(e.budget(context.Background()).Within(0))
	return c
}

func (e *Explorer) chart(b *budget.Budget) (*chart.Chart, error) {
	survey, err := e.from(e.start).Survey(b)
	st, c := e.start.Story(), chart.New()
	id := func(knot ink.Place) string { return chart.ID(chart.Room, knot) }
	for _, d := range survey.Diverts() {
		c.Edges = append(c.Edges, chart.Edge{From: id(d.From), To: id(d.To)})
	}
	end := chart.Node{ID: string(chart.Goal), Label: "END", Kind: chart.Goal}
	for _, ending := range survey.Endings {
		if edge := (chart.Edge{From: id(st.Knot(ending.Place)), To: end.ID}); ending.Kind == story.Win && !slices.Contains(c.Edges, edge) {
			c.Edges = append(c.Edges, edge)
		}
	}
	for _, knot := range append([]ink.Place{0}, st.Places()...) {
		node := chart.Node{ID: id(knot), Label: cmp.Or(st.Name(knot), "(start)"), Kind: chart.Room}
		if err == nil && !survey.Reaches(knot) {
			node.Role = chart.Unreachable
		}
		isLinked := slices.ContainsFunc(c.Edges, func(e chart.Edge) bool { return e.From == node.ID || e.To == node.ID })
		if st.Knot(knot) == knot && (isLinked || !st.IsFunction(knot)) {
			c.Nodes = append(c.Nodes, node)
		}
	}
	c.Nodes = append(c.Nodes, end)
	return c, err
}

// CompareStories names the dead ends, endings and unreachable parts that one of two stories has and the other lacks.
func CompareStories(ctx context.Context, a, b *interp.Program, options game.Options) (lines []string) {
	before, after := outline(ctx, a, options), outline(ctx, b, options)
	// That a story lacks something is known only if all of it has been searched.
	only := func(x, y storyOutline, format string) {
		others := slices.Clone(y.parts)
		for _, part := range x.parts {
			if i := slices.Index(others, part); i >= 0 {
				others = slices.Delete(others, i, i+1)
			} else if y.isWhole {
				lines = append(lines, fmt.Sprintf(format, part))
			}
		}
	}
	only(after, before, "new: %s")
	only(before, after, "gone: %s")
	lines = prose.Few(lines, 40)
	if doubt := cmp.Or(before.doubt, after.doubt); doubt != nil {
		return append(lines, "it is unknown whether more differs: "+doubt.Error())
	} else if !before.isWhole || !after.isWhole {
		return append(lines, "it is unknown whether other dead ends, endings or unreachable parts differ; raise --timeout")
	} else if before.shortest != after.shortest && min(before.shortest, after.shortest) >= 0 {
		lines = append(lines, fmt.Sprintf("the shortest win goes from %d to %s", before.shortest, prose.Count(after.shortest, "choice")))
	}
	return lines
}

// A storyOutline has what is known of a story, in words that do not depend on its addresses.
type storyOutline struct {
	parts    []string
	shortest int // or -1
	isWhole  bool
	doubt    error // that more time would not settle
}

func outline(ctx context.Context, program *interp.Program, options game.Options) storyOutline {
	e, err := NewExplorer(program, options)
	if err != nil {
		return storyOutline{}
	}
	b, x := e.budget(ctx), e.from(e.start)
	survey, err := x.Survey(b)
	best := x.Best(b)
	o := storyOutline{shortest: len(best.Way) - 1, isWhole: err == nil}
	safety, _ := x.Traps(b.Within(0), 1000, false) // only what the survey has found
	if o.isWhole = o.isWhole && safety.Doubt == nil; safety.Doubt != nil || errors.Is(err, story.ErrInconsistent) || o.isWhole && o.shortest > best.Bound {
		o.doubt = story.ErrInconsistent
	}
	for _, trap := range safety.Traps {
		o.parts = append(o.parts, "a dead end, where "+e.reasonFor(trap.Stop).Text)
	}
	for _, ending := range survey.Endings {
		if ending.Kind == story.Win {
			o.parts = append(o.parts, "an ending "+e.where(ending.Place))
		}
	}
	if o.isWhole {
		var unmet StoryExplanation
		e.addUnmet(&unmet, survey.Coverage)
		for _, place := range slices.Concat(unmet.Unreachable, unmet.UnreachableStitches) {
			o.parts = append(o.parts, "no play reaches "+place)
		}
		for _, choice := range unmet.NeverOffered {
			o.parts = append(o.parts, "no play offers "+choice.Title()+" in "+cmp.Or(choice.Knot, "the top"))
		}
	}
	return o
}
