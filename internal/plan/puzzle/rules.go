package puzzle

import (
	"iter"
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// AllRules returns the rules of a level's commands, and then those that follow every go.
func AllRules(l *adventure.Level) []*adventure.Rule {
	if len(l.AfterGo) == 0 {
		return l.Rules
	}
	return slices.Concat(l.Rules, l.AfterGo)
}

// HasEffect reports whether a rule does more than move the player and speak.
func HasEffect(r *adventure.Rule) bool {
	return len(r.Spends)+len(r.Gives)+len(r.Sets)+len(r.Clears)+len(r.Toggles)+len(r.Puts) > 0
}

// Net returns how many more of an item the player holds after a rule than before.
func Net(r *adventure.Rule, item adventure.Item) (n int) {
	for _, given := range r.Gives {
		if given == item {
			n++
		}
	}
	for _, spent := range r.Spends {
		if spent == item {
			n--
		}
	}
	return n
}

// Growth returns how much more weight the player holds after a rule than before.
func Growth(l *adventure.Level, r *adventure.Rule) (weight int) {
	for _, item := range r.Gives {
		weight += l.Weight(item)
	}
	for _, item := range r.Spends {
		weight -= l.Weight(item)
	}
	return weight
}

// IsWeighted reports whether some item, counters aside, does not weigh 1.
func IsWeighted(l *adventure.Level) bool {
	return slices.ContainsFunc(l.Items, func(item adventure.ItemDesign) bool {
		return item.Counter == nil && item.Weight != nil && *item.Weight != 1
	})
}

// Counters yields the items that are counters.
func Counters(l *adventure.Level) iter.Seq[adventure.Item] {
	return func(yield func(adventure.Item) bool) {
		for i := range l.Items {
			if l.Items[i].Counter != nil && !yield(adventure.Item(i)) {
				return
			}
		}
	}
}

// Ceiling returns the value of a counter past which gains make no difference.
// That is its maximum or, if nothing spends it, the most that a condition asks about.
func Ceiling(l *adventure.Level, counter adventure.Item) int {
	ceiling, most := 0, l.Items[counter].Counter.Max
	if slices.ContainsFunc(AllRules(l), func(r *adventure.Rule) bool { return slices.Contains(r.Spends, counter) }) {
		return most
	}
	for c := range Conditions(l) {
		for test := range c.Tests() {
			if test.Op == adventure.Has && test.Item == counter {
				ceiling = max(ceiling, test.N)
			}
		}
	}
	return min(ceiling, most)
}

// Conditions yields every condition that play reads.
func Conditions(l *adventure.Level) iter.Seq[adventure.Cond] {
	return func(yield func(adventure.Cond) bool) {
		lists := [][]adventure.Check{{{Cond: l.Goal}, {Cond: l.Lose}}}
		for _, r := range AllRules(l) {
			lists = append(lists, r.If)
		}
		for _, item := range l.Items {
			lists = append(lists, item.Take, item.Drop)
		}
		for _, checks := range lists {
			for _, check := range checks {
				if !yield(check.Cond) {
					return
				}
			}
		}
	}
}

// Quorum returns how many of a condition's arguments must come out as wanted for the whole to.
// It reports false for a test, and for a negation.
func Quorum(c adventure.Cond, wanted bool) (n int, ok bool) {
	switch c.Op {
	case adventure.Any:
		n = 1
	case adventure.All:
		n = len(c.Args)
	case adventure.AtLeast:
		n = c.N
	default:
		return 0, false
	}
	if !wanted {
		n = len(c.Args) - n + 1
	}
	return n, true
}
