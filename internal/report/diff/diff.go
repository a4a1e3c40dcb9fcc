// Package diff compares what happened in two runs, whatever the game and however the scripts were worded.
//
// Start with [Outcomes], or [Scenarios] for one pair of runs. A [Pair] is written as text
// (text.go) or as JSON (json.go). Steps are matched up in align.go, and long commands are compared in beats.go.
// [Declarations] compares the levels themselves.
package diff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/report/outcome"
)

// Options say what is compared.
type Options struct {
	// Game is the game that was played. It may be nil, for a saved outcome of one that this release lacks.
	Game *game.Game
	// Final compares only how the runs end, and ignores the facts that count steps.
	Final bool
	// AnyVerdict leaves out whether the runs passed, as they were not judged alike.
	AnyVerdict bool
}

// A Pair is two scenarios compared. One is nil if only the other side has it.
type Pair struct {
	A, B *outcome.Scenario
	// Outcome says whether their outcomes differ.
	Outcome bool
	// Start has the facts that differ at the start, unless Facts has just the same difference.
	Start     []Fact
	Stretches []Stretch
	// Beat is where the runs part within the first step that differs, if that tells more than the step does.
	Beat  *Parting
	Facts []Fact
	// Gaps says what could not be compared, because a saved outcome lacks it.
	Gaps []string

	game *game.Game
}

// A Fact is a fact with two values.
type Fact struct {
	Name string
	A, B engine.Value
}

// Same reports whether the same happened in both.
func (p *Pair) Same() bool {
	_, parts := p.First()
	return p.A != nil && p.B != nil && !p.Outcome && !parts && len(p.Start)+len(p.Facts) == 0
}

// First returns the index of the first step at which the runs part, if they do.
func (p *Pair) First() (int, bool) {
	for _, s := range p.Stretches {
		if s.Op != Same {
			return s.A0, true
		}
	}
	return 0, false
}

// Outcomes compares scenarios of the same name, or the only one of each side whatever their names.
func Outcomes(ctx context.Context, a, b *outcome.Outcome, options Options) (pairs []*Pair, err error) {
	if len(a.Scenarios) == 1 && len(b.Scenarios) == 1 {
		p, err := Scenarios(ctx, a.Scenarios[0], b.Scenarios[0], options)
		return []*Pair{p}, err
	}
	for _, s := range a.Scenarios {
		p, err := Scenarios(ctx, s, b.Find(s.Name), options)
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, p)
	}
	for _, s := range b.Scenarios {
		if a.Find(s.Name) == nil {
			pairs = append(pairs, &Pair{B: s})
		}
	}
	return pairs, nil
}

// Scenarios compares two runs, either of which may be nil.
//
// Two played runs are the same only if they have the same facts after every beat.
// That is so if they start with the same facts, and each beat has the same exact changes.
func Scenarios(ctx context.Context, a, b *outcome.Scenario, options Options) (*Pair, error) {
	p := &Pair{A: a, B: b}
	if a == nil || b == nil {
		return p, nil
	}
	options.Game = cmp.Or(options.Game, &game.Game{})
	p.game = options.Game
	c := comparer{Options: options, ids: map[string]int32{}, saved: coverageOf(a, b, options.Game), anySaved: a.Saved || b.Saved}
	p.Outcome = a.Outcome != b.Outcome || a.Passed != b.Passed && !options.Final && !options.AnyVerdict && !p.Unknown()
	p.Facts, p.Gaps = c.facts(a.Facts, b.Facts), c.gaps(a, b)
	if options.Final {
		return p, nil
	}
	if a.Start != nil && b.Start != nil {
		p.Start = except(c.facts(a.Start, b.Start), p.Facts)
	}
	p.Stretches = align(c.keys(a), c.keys(b))
	if a.Beats != nil && b.Beats != nil {
		if err := c.compareBeats(ctx, p); err != nil {
			return nil, err
		}
	}
	return p, context.Cause(ctx)
}

// Unknown reports whether one of the runs has neither passed nor failed.
func (p *Pair) Unknown() bool { return p.A != nil && p.A.Unknown || p.B != nil && p.B.Unknown }

// except returns the differences that are not among some others.
func except(facts, others []Fact) []Fact {
	named := map[string]Fact{}
	for _, f := range others {
		named[f.Name] = f
	}
	return slices.DeleteFunc(facts, func(f Fact) bool {
		other, ok := named[f.Name]
		return ok && f.A.Equal(other.A) && f.B.Equal(other.B)
	})
}

// Facts returns the facts that differ between two moments of a game, leaving out those that only count steps.
func Facts(a, b []engine.Fact, g *game.Game) []Fact {
	return (&comparer{Options: Options{Game: g, Final: true}}).facts(a, b)
}

type comparer struct {
	Options
	saved *coverage // nil unless a saved run is compared with a played one
	ids   map[string]int32

	anySaved bool
}

// comparesValue reports whether a fact counts, given the key of its name.
func (c *comparer) comparesValue(key string) bool {
	return c.saved.hasValue(key) && !(c.Final && game.IsCommonFact(key))
}

func (c *comparer) fold(text string) string {
	if c.Game.Verbatim {
		return text
	}
	return name.Key(text)
}

// facts returns those that differ. A fact that one side lacks counts as none, or as false.
func (c *comparer) facts(a, b []engine.Fact) (differing []Fact) {
	inB := map[string]engine.Value{}
	for _, fact := range b {
		inB[name.Key(fact.Name)] = fact.Value
	}
	note := func(title string, a, b engine.Value, both bool) {
		blank := func(v engine.Value) bool { return v.IsNone() || !both && v.Equal(engine.Bool(false)) }
		if c.comparesValue(name.Key(title)) && c.fold(a.String()) != c.fold(b.String()) && !(blank(a) && blank(b)) {
			differing = append(differing, Fact{title, a, b})
		}
	}
	for _, fact := range a {
		other, both := inB[name.Key(fact.Name)]
		note(fact.Name, fact.Value, other, both)
		delete(inB, name.Key(fact.Name))
	}
	for _, fact := range b {
		if _, left := inB[name.Key(fact.Name)]; left {
			note(fact.Name, engine.Value{}, fact.Value, false)
		}
	}
	return differing
}

// keys numbers a run's steps so that equal numbers on either side mean the same thing.
func (c *comparer) keys(s *outcome.Scenario) []key {
	acts := make([]key, len(s.Acts))
	for i, act := range s.Acts {
		command := name.Key(act.Command)
		if c.anySaved && c.Game.SavedAs != nil {
			command = c.Game.SavedAs(command)
		}
		changes := strings.Join(c.spell(act.Changes), "\x00")
		acts[i] = key{c.id(command), c.id(command + "\x00" + string(act.Reason) + "\x00" + changes)}
	}
	keys := make([]key, len(s.Steps))
	for i, step := range s.Steps {
		keys[i] = acts[step.Act]
	}
	return keys
}

// spell returns the changes that count, in a form in which those that mean the same are equal.
func (c *comparer) spell(changes []engine.Change) (spelt []string) {
	for _, change := range changes {
		if c.saved.hasChanges(name.Key(change.Fact)) {
			spelt = append(spelt, c.fold(change.String()))
		}
	}
	slices.Sort(spelt)
	return spelt
}

func (c *comparer) id(text string) int32 {
	id, known := c.ids[text]
	if !known {
		id = int32(len(c.ids))
		c.ids[text] = id
	}
	return id
}
