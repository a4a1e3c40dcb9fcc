package solver

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
	"github.com/latch/latch/internal/plan/shorten"
)

// Under a timer no walk can be undone, so the search over regions has nothing to
// merge. On a large map it is better to win the level with its timers stopped,
// and then to shorten that win until it fits. This proves nothing if it fails.

// manyDoors is how many doors must cost the same thing for it to count as a timer, as fuel does.
const manyDoors = 5

// timersOf returns the items that moving about runs down, and the counters that it runs up.
func timersOf(l *adventure.Level) (timers []adventure.Item) {
	for _, trigger := range l.EveryGo {
		timers = append(timers, trigger.Spends...)
		for _, item := range trigger.Gives {
			if l.Items[item].Counter != nil && isFeared(l, item) {
				timers = append(timers, item)
			}
		}
	}
	doors := map[adventure.Item]int{}
	for _, door := range l.Doors {
		for _, item := range slices.Compact(slices.Sorted(slices.Values(door.Each.Spends))) {
			doors[item]++
			if doors[item] == manyDoors {
				timers = append(timers, item)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(timers)))
}

// isFeared reports whether having more of a counter can lose the level or fail a condition.
func isFeared(l *adventure.Level, counter adventure.Item) bool {
	conds := []adventure.Cond{l.Goal, l.Lose.Negated()}
	for _, r := range l.Rules {
		for _, check := range r.If {
			conds = append(conds, check.Cond)
		}
	}
	for test, wanted := range all(conds...).Tests() {
		if test.Op == adventure.Has && test.Item == counter && !wanted {
			return true
		}
	}
	return false
}

// stopTimers edits a design so that moving about leaves some items as they are.
func stopTimers(d *adventure.Design, timers []adventure.Item) {
	without := func(items []adventure.Item) []adventure.Item {
		return slices.DeleteFunc(slices.Clone(items), func(item adventure.Item) bool { return slices.Contains(timers, item) })
	}
	for i, trigger := range d.EveryGo {
		d.EveryGo[i].Spends, d.EveryGo[i].Gives = without(trigger.Spends), without(trigger.Gives)
	}
	for i, door := range d.Doors {
		d.Doors[i].Each.Spends = without(door.Each.Spends)
	}
}

// beatTimers looks for a win that is quick enough for a level's timers. It returns nil if it finds none.
func (x *Solver) beatTimers(b *budget.Budget, s *adventure.State, timers, without []adventure.Item) []*adventure.Command {
	untimed := x.Variant(b, s, func(d *adventure.Design) { stopTimers(d, timers) })
	slow, _ := untimed.Any(b, untimed.start, without...)
	if !slow.Winnable {
		return nil
	}
	shortener := shorten.New(taskWithout(untimed.start, without), slow.Commands, b.MaxMemory/8)
	for tried, goesOn := -1, true; ; {
		if win := shortener.Win(); len(win) != tried {
			tried = len(win)
			if timed := winsWith(s, win, without); timed != nil {
				return timed
			}
		}
		if !goesOn {
			return nil
		}
		before := shortener.Work()
		goesOn = shortener.Run(20*budget.Millisecond) && b.Spend(shortener.Work()-before)
	}
}

// winsWith plays the commands of a variant from a state. It returns those that win, if they never hold certain items.
func winsWith(s *adventure.State, commands []*adventure.Command, without []adventure.Item) []*adventure.Command {
	own := make([]*adventure.Command, len(commands))
	for i, cmd := range commands {
		own[i] = puzzle.CommandIn(s.Level(), cmd)
	}
	end, done := Play(s, own)
	if !end.Won() || holdsAny(s, own[:done], without) {
		return nil
	}
	return own[:done]
}
