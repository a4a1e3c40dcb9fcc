package task

import (
	"slices"

	"github.com/latch/latch/internal/base/bitset"
)

// Transform returns a task that is like this one but for an edit, which gets a copy. It may change any field that is not
// derived, of the task, its items, its start and its operators. An operator's lists are shared, and may only be replaced.
func (t *Task) Transform(edit func(*Task)) *Task {
	edited := *t
	edited.Items, edited.Start = slices.Clone(t.Items), t.Start.Clone()
	edited.Operators, edited.Triggers = copies(t.Operators), copies(t.Triggers)
	edit(&edited)
	return edited.derive()
}

func copies(operators []*Operator) []*Operator {
	values, pointers := make([]Operator, len(operators)), make([]*Operator, len(operators))
	for i, o := range operators {
		values[i], pointers[i] = *o, &values[i]
	}
	return pointers
}

// NewFlag adds a flag, which is clear at the start. It is for the edit of a [Task.Transform].
func (t *Task) NewFlag() Flag {
	t.Flags++
	flags := bitset.New[Flag](t.Flags)
	copy(flags, t.Start.Flags)
	t.Start.Flags = flags
	return Flag(t.Flags - 1)
}

// NewMarker adds a flag, and an operator that does nothing but set it while a formula holds. No script can give its command.
// It is for the edit of a [Task.Transform].
func (t *Task) NewMarker(when *Formula) Flag {
	flag := t.NewFlag()
	t.addSetter(flag, when)
	return flag
}

func (t *Task) addSetter(flag Flag, when *Formula) {
	t.Operators = append(t.Operators, &Operator{
		Command: t.Level.Act(""), From: NoRoom, Checks: []Check{{Formula: when}}, Price: Always, isMarker: true,
		Effects: []Effect{{Assign, Var{Kind: IsSet, Flag: flag}, 1}},
	})
}

// Require adds a condition to an operator. It is for the edit of a [Task.Transform].
// A later operator of the same command may then apply in its place.
func (o *Operator) Require(f *Formula) { o.Checks = append(slices.Clip(o.Checks), Check{Formula: f}) }

// RemoveEffects takes the effects that match from all but the takes and drops. It is for the edit of a [Task.Transform].
func (t *Task) RemoveEffects(matches func(*Operator, Effect) bool) {
	for o := range t.All() {
		if !o.IsCarrying() {
			o.Effects = slices.DeleteFunc(slices.Clone(o.Effects), func(e Effect) bool { return matches(o, e) })
		}
	}
}

// From returns the task with another start.
func (t *Task) From(s *State) *Task {
	moved := *t
	moved.Start = s
	return &moved
}

// Ending returns the task with another goal and another lose condition.
func (t *Task) Ending(goal, lose *Formula) *Task {
	other := *t
	other.Goal, other.Lose = goal, lose
	other.Features = other.findFeatures()
	return &other
}

// Avoiding returns the task that is also lost once a formula holds.
func (t *Task) Avoiding(f *Formula) *Task { return t.Ending(t.Goal, Or(t.Lose, f)) }

// WithCapacity returns the task in which every bag has one capacity. Each must hold what it does at the start.
func (t *Task) WithCapacity(capacity int) *Task {
	return t.Transform(func(t *Task) {
		t.Capacity, t.Cast = capacity, slices.Clone(t.Cast)
		for i := range t.Cast {
			t.Cast[i].Capacity = Unlimited
		}
	})
}

// Barring returns the task without some of its operators. It should bar all those of a command, or none.
func (t *Task) Barring(bars func(*Operator) bool) *Task {
	return t.Transform(func(t *Task) {
		for _, o := range t.Operators {
			if bars(o) {
				o.Require(Never)
			}
		}
	})
}

// ReadsWon reports whether a formula asks about the win.
func (t *Task) ReadsWon(f *Formula) bool {
	return f.HasTest(func(test *Formula) bool { return test.Kind == IsSet && test.Flag == t.Won })
}

// WinMatters reports whether the rules are other after a win than before it.
func (t *Task) WinMatters() bool {
	for o := range t.All() {
		if t.ReadsWon(o.Guard) {
			return true
		}
	}
	return false
}

// PlayOn returns the task in which play goes on past the win, as it does in the engine, until a target holds. That counts
// even as the level is lost. The old goal becomes an operator that sets Won, after which the level can no longer be lost.
func (t *Task) PlayOn(target *Formula) *Task {
	isForced := t.WinMatters() || t.ReadsWon(target)
	return t.Transform(func(t *Task) {
		won := FlagIs(t.Won, true)
		if isForced { // nothing else may be done while the win can be claimed
			settled := Or(won, t.Goal.Not())
			for _, o := range t.Operators {
				o.Require(settled)
			}
		}
		t.addSetter(t.Won, t.Goal)
		hasWon := Or(won, And(t.Goal, t.Lose.Not()))
		t.Goal = target.Rewrite(func(test *Formula) *Formula {
			switch {
			case !t.ReadsWon(test):
				return test
			case test.Negated:
				return hasWon.Not()
			}
			return hasWon
		})
		t.Lose = And(t.Lose, won.Not(), t.Goal.Not())
	})
}
