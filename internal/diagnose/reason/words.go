package reason

import (
	"fmt"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/relax"
)

// phrase words a need so that it can follow "needs" or "to get": "key", "3 coin" or "liar clear".
func (q *inquiry) phrase(n *relax.Need) string {
	l := q.level
	if n.IsNamed() && n.Cond().Op != adventure.Not {
		return l.Describe(n.Cond())
	} else if !n.IsLeaf() {
		return q.quote(n.Cond())
	}
	test := q.Test(n)
	switch {
	case test.Op == adventure.At:
		return "you in " + l.RoomTitle(test.Place)
	case test.Op == adventure.IsSet && test.Negated:
		return l.Describe(test.Not().Cond()) + " clear"
	case test.Op == adventure.IsSet:
		return l.Describe(test.Cond())
	}
	what, isCounter := l.Items[test.Item].Name, l.Items[test.Item].Counter != nil
	if test.N > 1 || isCounter {
		what = fmt.Sprintf("%d %s", test.N, what)
	}
	switch {
	case test.IsHeld():
		return what
	case isCounter:
		return fmt.Sprintf("%s below %d", l.Items[test.Item].Name, test.N)
	case !test.Negated:
		return what + " in " + placeTitle(l, test.Place)
	case test.N > 1:
		return "fewer than " + what + " in " + placeTitle(l, test.Place)
	}
	return what + " out of " + placeTitle(l, test.Place)
}

func placeTitle(l *adventure.Level, place adventure.Room) string {
	if place == adventure.Here {
		return "the same room"
	}
	return l.RoomTitle(place)
}

func (q *inquiry) phrases(alternatives []*relax.Need) string {
	texts := make([]string, len(alternatives))
	for i, n := range alternatives {
		texts[i] = q.phrase(n)
	}
	return prose.Or(some(texts, 5))
}

// stepTitle names a step in a sentence. A door is named in the direction in which it is passed.
func (q *inquiry) stepTitle(i int) string {
	l, step := q.level, &q.Steps[i]
	switch {
	case step.Kind == relax.Visit:
		return "finding " + l.Items[step.Item].Name + " in " + l.RoomTitle(step.Room)
	case step.Kind == relax.Drop && step.Room != adventure.NoRoom:
		return "dropping " + l.Items[step.Item].Name + " in " + l.RoomTitle(step.Room)
	case q.parts[step.Rule].Kind == source.Door:
		return "the door from " + l.RoomTitle(step.Room) + " to " + l.RoomTitle(step.Rule.Goes)
	}
	return source.Title(l, q.partOf(i))
}

// titlesOf names a few steps, each once.
func (q *inquiry) titlesOf(steps []int) (titles []string) {
	for _, step := range steps {
		if title := q.stepTitle(step); !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
	}
	return some(titles, 3)
}

// stepTitles names steps as the subject of a sentence.
func (q *inquiry) stepTitles(steps []int) string {
	if len(steps) == 1 {
		return q.stepTitle(steps[0])
	}
	return q.stepTitle(steps[0]) + ", like " + prose.Count(len(steps)-1, "other way") + ","
}

// effectOn says what a rule does for a leaf, as a clause that can follow its title.
func (q *inquiry) effectOn(step *relax.Step, leaf *relax.Need) string {
	l, test := q.level, q.Test(leaf)
	switch {
	case step.Rule == nil:
		return ""
	case test.Op == adventure.IsSet && test.Negated:
		return ", which clears " + l.Describe(test.Not().Cond()) + ","
	case test.Op == adventure.IsSet:
		return ", which sets " + l.Describe(test.Cond()) + ","
	case test.IsHeld():
		return ", which gives " + l.Items[test.Item].Name + ","
	case test.Negated:
		return ", which uses up " + l.Items[test.Item].Name + ","
	}
	return ", which puts " + l.Items[test.Item].Name + " there,"
}

func (q *inquiry) partOf(i int) source.Part {
	switch step := &q.Steps[i]; step.Kind {
	case relax.Take, relax.Visit:
		return source.Part{Kind: source.TakeGuard, Index: int(step.Item)}
	case relax.Drop:
		return source.Part{Kind: source.DropGuard, Index: int(step.Item)}
	default:
		return q.parts[step.Rule]
	}
}

// stepSpan returns the statement that stands in a step's way. For a door that may be the lock on the room behind it.
func (t *tracer) stepSpan(i int) grammar.Span {
	step, part := &t.Steps[i], t.partOf(i)
	if part.Kind == source.Door {
		failing := slices.IndexFunc(step.Need.Parts, func(n relax.Need) bool { return !t.reach.Meets(&n) })
		// The parts are the room, the door's own checks, the room's locks, and then what is paid.
		if lock := failing - 1 - len(t.level.Doors[part.Index].If); 0 <= lock && lock < len(t.level.Rooms[step.Rule.Goes].Locks) {
			part = source.Part{Kind: source.Lock, Index: int(step.Rule.Goes)}
		}
	}
	return t.sources.Span(part)
}
