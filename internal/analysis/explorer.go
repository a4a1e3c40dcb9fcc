package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/ink"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/diagnose/reason"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/story"
	"github.com/latch/latch/interp"
)

// A storyBinding is the binding of a game whose levels are stories.
type storyBinding interface {
	Goal() ink.Goal
	LocatePlace(ink.Place) grammar.Span
	LocateChoice(ink.Point) grammar.Span
}

// An Explorer is to a story what an [Advisor] is to an adventure. A story has no items to reason about, so it goes through the plays.
// Its answers are in words, and its lengths count choices.
type Explorer struct {
	// Progress, if set, is called many times a second while it works.
	Progress func(Progress)

	program *interp.Program
	binding storyBinding
	options game.Options
	start   *ink.State
	search  *story.Search // from the start, once there has been a question about that
}

// IsStory reports whether a program is one for an [Explorer].
func IsStory(program *interp.Program) bool {
	_, ok := game.BindingOf(program).(storyBinding)
	return ok
}

// NewExplorer returns an explorer for a program's story. It fails if that cannot be played.
func NewExplorer(program *interp.Program, options game.Options) (*Explorer, error) {
	binding, ok := game.BindingOf(program).(storyBinding)
	if !ok {
		return nil, ErrNoSolver
	}
	start, err := program.State()
	if err != nil {
		return nil, err
	}
	return &Explorer{program: program, binding: binding, options: options, start: start.(*ink.State)}, nil
}

// A Diagnoser says where and why the last win went: an [Advisor] or an [Explorer].
type Diagnoser interface {
	Diagnose(context.Context, *Walkthrough) (Diagnosis, error)
	Why(context.Context, engine.State) *Reason
}

// NewDiagnoser returns the one for a program's game, or nil with an error.
func NewDiagnoser(program *interp.Program, options game.Options) (d Diagnoser, err error) {
	if IsStory(program) {
		d, err = NewExplorer(program, options)
	} else {
		d, err = NewAdvisor(program, options)
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

// Start returns the state in which the story starts. The caller must not change it.
func (e *Explorer) Start() engine.State { return e.start }

// StartAfter has the story start where a scenario ends. It must come before any question.
func (e *Explorer) StartAfter(ctx context.Context, scenario string) error {
	ctx = game.Unaided(ctx)
	session, err := e.program.Start(ctx, scenario, interp.Options{})
	if err == nil {
		err = session.Finish(ctx)
		e.start = session.State().(*ink.State)
	}
	return err
}

func (e *Explorer) budget(ctx context.Context) *budget.Budget {
	return budget.New(ctx, budget.Limits{Timeout: e.options.Timeout, MaxMemory: e.options.MaxMemory, Progress: e.Progress})
}

func (e *Explorer) from(state engine.State) *story.Search {
	if state != e.Start() {
		return story.New(state.(*ink.State), e.binding.Goal())
	} else if e.search == nil {
		e.search = story.New(e.start, e.binding.Goal())
	}
	return e.search
}

// A Route is a way through a story.
type Route struct {
	Commands []string
	// Texts has for each command the words of its choice, or "".
	Texts   []string
	Choices int
	// Note, if set, says that the story's own seed gives other rolls.
	Note string
}

// Lines returns the commands, each with the words of its choice in a comment, after a comment for the note.
func (r Route) Lines() []string {
	lines := slices.Clone(r.Commands)
	for i, text := range r.Texts {
		if text != "" {
			lines[i] += " # " + text
		}
	}
	if r.Note != "" {
		return slices.Insert(lines, 0, "# "+r.Note)
	}
	return lines
}

// excerpt returns a story's words on one line.
func excerpt(text string) string { return prose.Clip(strings.Join(strings.Fields(text), " "), 60) }

// route also returns the state before each command, and the one after the last.
func route(from *ink.State, way story.Way) (Route, []*ink.State) {
	commands := way.Commands(from)
	r, states := Route{Commands: []string{}, Choices: way.Choices(), Note: way.SeedNote(from)}, story.Play(from, commands)
	for i, cmd := range commands {
		text := ""
		if n, ok := cmd.(ink.Choose); ok && i < len(states) && int(n) <= states[i].Offered() {
			text = excerpt(states[i].ChoiceTexts()[n-1])
		}
		r.Commands, r.Texts = append(r.Commands, cmd.String()), append(r.Texts, text)
	}
	return r, states
}

// A StoryWin is the best win that is known.
type StoryWin struct {
	Route
	Winnable bool
	// Bound is a number of choices that no win is shorter than.
	Bound int
}

// Effort says how short a win is wanted.
type Effort int8

// The efforts.
const (
	AnyWin  Effort = iota // the first that is found
	GoodWin               // a shortest one if that is found soon
	ShortestWin
)

// Solve looks for a win. With an error, the result has the best win and the best bound that were found.
func (e *Explorer) Solve(ctx context.Context, state engine.State, effort Effort) (StoryWin, error) {
	b, x := e.budget(ctx), e.from(state)
	var best story.Solution
	var err error
	if effort == ShortestWin {
		best, err = x.Shortest(b)
	} else {
		if _, err = x.Winnable(b); effort == GoodWin {
			x.Shortest(b.Within(hintEffort)) // the search keeps what this finds
		}
		best = x.Best(b)
	}
	r, _ := route(state.(*ink.State), best.Way)
	return StoryWin{r, best.Way != nil, best.Bound}, err
}

// A DeadEnd is a way to get stuck in a story.
type DeadEnd struct {
	Route
	// Kind is "error", "loop", or "ending" for one that misses the goal.
	Kind string
	// Place is the stitch or knot where the way ends, or "" for the top of the story.
	Place    string
	Headline string
	Reason   *Reason
	Shortest bool
	// Fatal is the number of the first command after which no win is left: 0 if there never was one, and nil if that is unknown.
	Fatal *int
}

// DeadEnds is what is known of getting stuck in a story.
type DeadEnds struct {
	Verdict Verdict
	Found   []DeadEnd
	// Complete says that there are no others. If not, Covered is the number of choices up to which every error is known.
	Complete bool
	Covered  int
	// Doubt, if set, says why one has been left out.
	Doubt error
	// Reached and Unreached name the knots that the search has and has not been in.
	Reached, Unreached []string
	// Stall, if set, leads to a turn that went on without a choice until it was stopped.
	Stall *Route
}

// Traps looks for up to so many ways to get stuck. There is an error only if it has neither found one, nor proved that there is none.
// Unless it is patient, it does little more once it has found one.
func (e *Explorer) Traps(ctx context.Context, state engine.State, most int, isPatient bool) (DeadEnds, error) {
	b, x, from := e.budget(ctx), e.from(state), state.(*ink.State)
	safety, err := x.Traps(b, most, isPatient)
	d := DeadEnds{Verdict: safetyVerdict(safety.IsWinnable, len(safety.Traps), HasTraps, err), Complete: safety.IsComplete, Covered: safety.Covered, Doubt: safety.Doubt}
	if safety.IsUnwinnable {
		d.Verdict = Unwinnable
	}
	for _, trap := range safety.Traps {
		d.Found = append(d.Found, e.deadEnd(b, from, trap))
	}
	d.Reached, d.Unreached = e.knots(x.Coverage())
	if safety.Stall != nil {
		r, _ := route(from, safety.Stall.Way)
		d.Stall = &r
	}
	return d, err
}

// Coverage says what a search for traps that has not finished has seen.
func (d DeadEnds) Coverage() string {
	text := "It has been in " + prose.And(prose.Few(d.Reached, 12))
	if len(d.Unreached) == 0 {
		text = "It has been in every knot"
	} else if len(d.Reached) == 0 {
		text = "It has been in no knot"
	} else {
		text += ", but not in " + prose.And(prose.Few(d.Unreached, 12))
	}
	return fmt.Sprintf("The search has seen every play of up to %s. %s.", prose.Count(d.Covered, "choice"), text)
}

func (e *Explorer) knots(c *ink.Coverage) (reached, unreached []string) {
	reached, unreached = []string{}, []string{}
	st := e.start.Story()
	externals, _ := st.Externals() // whose fallbacks are not meant to be played in the game
	for _, place := range st.Places() {
		if st.Knot(place) == place && c.Reaches(place) {
			reached = append(reached, st.Name(place))
		} else if st.Knot(place) == place && !slices.Contains(externals, st.Name(place)) {
			unreached = append(unreached, st.Name(place))
		}
	}
	return reached, unreached
}

func (e *Explorer) deadEnd(b *budget.Budget, from *ink.State, trap story.Found) DeadEnd {
	const effort = 500 * budget.Millisecond
	r, states := route(from, trap.Way)
	kinds := map[story.Kind]string{story.Error: "error", story.Loop: "loop", story.Missed: "ending"}
	d := DeadEnd{Route: r, Kind: kinds[trap.Kind], Place: from.Story().Name(trap.Place), Shortest: trap.IsShortest, Reason: e.reasonFor(trap.Stop)}
	d.Headline = strings.ToUpper(d.Reason.Text[:1]) + d.Reason.Text[1:]
	fatal, err := story.Fatal(b.Within(effort), states, e.binding.Goal())
	if err != nil || fatal < 0 {
		return d
	}
	if d.Fatal = &fatal; fatal > 0 {
		before, text := states[fatal-1], "no win is left after "+r.Commands[fatal-1]
		var span grammar.Span
		if n, ok := trap.Way.Commands(from)[fatal-1].(ink.Choose); ok {
			span = e.binding.LocateChoice(before.ChoicePoint(int(n) - 1))
			text = fmt.Sprintf("the fatal choice is the %s, %s", prose.Ordinal(before.Turns()-from.Turns()+1), name.String(r.Texts[fatal-1]))
		}
		d.Reason.Because = []*Reason{claim(text, span)}
	}
	return d
}

func claim(text string, span grammar.Span) *Reason {
	return &Reason{Text: text, Span: span, Claims: []reason.Claim{{Kind: reason.Unwinnable}}}
}

// where names a place, as it follows a clause.
func (e *Explorer) where(p ink.Place) string {
	if p == 0 {
		return "before the first knot"
	}
	return "in " + e.start.Story().Name(p)
}

func (e *Explorer) reasonFor(stop story.Stop) *Reason {
	text := cmp.Or(stop.Fault, "the story ends without the goal")
	if stop.Kind == story.Loop {
		text = "the choices go round and round with no way to an ending"
	}
	return claim(text+", "+e.where(stop.Place), e.binding.LocatePlace(stop.Place))
}

// Why says why a state that has been proved unwinnable is so.
func (e *Explorer) Why(ctx context.Context, state engine.State) *Reason {
	return e.why(e.budget(ctx), state)
}

func (e *Explorer) why(b *budget.Budget, state engine.State) *Reason {
	safety, _ := e.from(state).Traps(b.Within(hintEffort), 5, false) // with an error there is less to say
	if state.(*ink.State).Offered() == 0 && len(safety.Traps) == 1 || len(safety.Traps) == 1 && safety.IsComplete {
		return e.reasonFor(safety.Traps[0].Stop)
	}
	why := claim("no choices lead to a win", grammar.Span{})
	for _, trap := range safety.Traps {
		why.Because = append(why.Because, e.reasonFor(trap.Stop))
	}
	return why
}

// Diagnose finds the fatal step of a walkthrough, and its reason. With an error the ending is Unknown.
func (e *Explorer) Diagnose(ctx context.Context, w *Walkthrough) (Diagnosis, error) {
	return e.diagnose(e.budget(ctx), w)
}

func (e *Explorer) diagnose(b *budget.Budget, w *Walkthrough) (Diagnosis, error) {
	var commands []engine.Command
	for _, move := range w.Moves {
		commands = append(commands, move.Command)
	}
	states := story.Play(w.Start.(*ink.State), commands)
	if len(states) <= len(commands) {
		return Diagnosis{Ending: Unknown}, ink.ErrEndless
	}
	switch fatal, err := story.Fatal(b, states, e.binding.Goal()); {
	case err != nil:
		return Diagnosis{Ending: Unknown}, err
	case fatal < 0:
		return Diagnosis{Ending: Winnable.In(states[len(states)-1])}, nil
	case fatal == 0:
		return Diagnosis{Ending: Unwinnable}, nil
	default:
		return Diagnosis{Ending: Unwinnable, Fatal: &FatalStep{Number: fatal, Move: w.Moves[fatal-1], Why: e.why(b, states[fatal])}}, nil
	}
}
