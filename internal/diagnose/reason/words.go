package reason

import (
	"fmt"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/task"
)

// phrase words a need so that it can follow "needs" or "to get": "key", "3 coin" or "liar clear".
func (q *inquiry) phrase(test *task.Formula) string {
	l := q.level
	switch {
	case test.Name() != "":
		return q.Task.Describe(test)
	case !isTest(test):
		return q.quote(test)
	case test.Kind == task.At:
		return "you in " + l.RoomTitle(test.Place)
	case test.Kind == task.Waits, test.Kind == task.Lead, test.Kind == task.IsSet && q.Task.IsRole(test.Flag):
		return q.quote(test)
	case test.Kind == task.IsSet && test.Negated:
		return q.flagName(test.Flag) + " clear"
	case test.Kind == task.IsSet:
		return q.flagName(test.Flag)
	}
	what, isCounter := l.Items[test.Item].Name, q.Task.Items[test.Item].IsCounter
	if test.N > 1 || isCounter {
		what = fmt.Sprintf("%d %s", test.N, what)
	}
	switch {
	case relax.Counts(test.Test):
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

// thing is like phrase, but leaves out how many of an item are wanted.
func (q *inquiry) thing(test *task.Formula) string {
	if relax.Counts(test.Test) {
		return q.level.Items[test.Item].Name
	}
	return q.phrase(test)
}

func (q *inquiry) runningShort(item task.Item) string {
	return "the supply of " + q.level.Items[item].Name + " runs short"
}

func (q *inquiry) flagName(flag task.Flag) string { return q.Task.Describe(task.FlagIs(flag, true)) }

func placeTitle(l *adventure.Level, place task.Room) string {
	if place == task.Here {
		return "the same room"
	}
	return l.RoomTitle(place)
}

func (q *inquiry) phrases(alternatives []*task.Formula) string {
	texts := make([]string, len(alternatives))
	for i, n := range alternatives {
		texts[i] = q.phrase(n)
	}
	return prose.Or(prose.Few(texts, 5))
}

// stepTitle names a step in a sentence. A door is named in the direction in which it is passed.
func (q *inquiry) stepTitle(i int) string {
	l, step := q.level, &q.Steps[i]
	switch {
	case step.IsVisit:
		return "finding " + l.Items[step.Item()].Name + " in " + l.RoomTitle(step.Room)
	case step.Command.Verb == adventure.Drop && step.Room != task.NoRoom:
		return "dropping " + l.Items[step.Item()].Name + " in " + l.RoomTitle(step.Room)
	case step.IsTransfer() || step.IsSwitch():
		return "`" + source.Spell(l, step.Command)[0] + "`"
	case step.Origin.Kind == task.Door:
		return "the door from " + l.RoomTitle(step.Room) + " to " + l.RoomTitle(step.To)
	}
	return source.Title(l, step.Origin)
}

// titlesOf names a few steps, each once.
func (q *inquiry) titlesOf(steps []int) (titles []string) {
	for _, step := range steps {
		if title := q.stepTitle(step); !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
	}
	return prose.Few(titles, 3)
}

// stepTitles names steps as the subject of a sentence.
func (q *inquiry) stepTitles(steps []int) string {
	if len(steps) == 1 {
		return q.stepTitle(steps[0])
	}
	return q.stepTitle(steps[0]) + ", like " + prose.Count(len(steps)-1, "other way") + ","
}

// effectOn says what a rule does for a leaf, as a clause that can follow its title.
func (q *inquiry) effectOn(step *relax.Step, test *task.Formula) string {
	l := q.level
	switch {
	case step.IsCarrying() || step.IsTransfer() || step.IsSwitch():
		return ""
	case test.Kind == task.Count && slices.ContainsFunc(step.Moves, func(m task.Stock) bool { return m.Item == test.Item }):
		return ", which moves " + l.Items[test.Item].Name + ","
	case test.Kind == task.IsSet && test.Negated:
		return ", which clears " + q.flagName(test.Flag) + ","
	case test.Kind == task.IsSet:
		return ", which sets " + q.flagName(test.Flag) + ","
	case relax.Counts(test.Test):
		return ", which gives " + l.Items[test.Item].Name + ","
	case test.Negated:
		return ", which uses up " + l.Items[test.Item].Name + ","
	}
	return ", which puts " + l.Items[test.Item].Name + " there,"
}

// stepSpan returns the statement that stands in a step's way. For a door that may be the lock on the room behind it.
func (t *tracer) stepSpan(i int) grammar.Span {
	step := &t.Steps[i]
	failing := slices.IndexFunc(step.Checks, func(c task.Check) bool { return !t.reach.Meets(c.Formula) })
	if failing >= 0 && step.Checks[failing].Origin.Kind == task.Lock && (step.Room == task.NoRoom || t.reach.Enters(step.Room)) {
		return t.sources.Span(step.Checks[failing].Origin)
	}
	return t.sources.Span(step.Origin)
}
