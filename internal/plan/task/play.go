package task

import (
	"cmp"
	"iter"

	"github.com/latch/latch/engine/adventure"
)

// This file says what a task means. Searches that keep their states in other forms must agree with it.

// Value returns a variable's value in a state.
func (t *Task) Value(s *State, v Var) (n int) {
	switch {
	case v.Kind == At:
		return oneIf(s.At == v.Place)
	case v.Kind == IsSet:
		return oneIf(s.Flags.Has(v.Flag))
	case v.Kind == Count && v.Place == Anywhere:
		return s.Total(v.Item)
	case v.Kind == Count:
		return s.Count(v.Place, v.Item)
	case v.Kind == Load:
		return t.Load(s)
	case v.Kind == Size && v.Place == Inventory:
		for item, held := range s.Held {
			n += int(held) * oneIf(!t.Items[item].IsCounter)
		}
		return n
	case v.Kind == Size:
		for _, p := range s.In(s.resolve(v.Place)) {
			n += int(p.Count)
		}
		return n
	case v.Kind == Waits:
		return oneIf(s.Waiting[v.Who] == s.resolve(v.Place))
	case v.Kind == Weight:
		for _, p := range s.In(v.Place) {
			n += int(p.Count) * t.Items[p.Item].Weight
		}
		return n
	case v.Kind == Lead:
		return int(s.Held[v.Item] - s.Held[v.Other])
	}
	panic("task: a variable of an unknown kind")
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// Load returns the weight of what is held.
func (t *Task) Load(s *State) (load int) {
	for item, n := range s.Held {
		load += int(n) * t.Items[item].Weight
	}
	return load
}

// Passes reports whether a test comes out as wanted in a state.
func (t *Task) Passes(s *State, test *Formula) bool {
	if test.Kind == IsSet {
		return s.Flags.Has(test.Flag) != test.Negated
	}
	return t.Value(s, test.Var) >= test.N != test.Negated
}

// Holds reports whether a formula holds in a state.
func (t *Task) Holds(s *State, f *Formula) bool {
	return f == Always || f.Holds(func(test *Formula) bool { return t.Passes(s, test) })
}

// IsLost reports whether play has ended in a state with a loss.
func (t *Task) IsLost(s *State) bool { return t.Holds(s, t.Lose) }

// IsFairlyLost reports whether play has ended in a state with a loss that is no trap.
func (t *Task) IsFairlyLost(s *State) bool { return t.Holds(s, t.Fair) && t.IsLost(s) }

// IsWon reports whether play has ended in a state with a win.
func (t *Task) IsWon(s *State) bool { return t.Holds(s, t.Goal) && !t.IsLost(s) }

// IsOver reports whether play has ended in a state.
func (t *Task) IsOver(s *State) bool { return t.Holds(s, t.Goal) || t.IsLost(s) }

// Applies reports whether an operator or a trigger applies in a state.
func (t *Task) Applies(s *State, o *Operator) bool {
	if o.From != NoRoom && o.From != s.At || !t.Holds(s, o.Price) || !t.Holds(s, o.Guard) || !t.Holds(s, o.Fits) {
		return false
	}
	for rival := range o.Rivals(s.At) {
		if t.Holds(s, rival.Price) && t.Holds(s, rival.Guard) && t.Holds(s, rival.claimedSpace()) {
			return false
		}
	}
	return true
}

// Applicable yields the operators that apply in a state: takes, then rules, then drops.
func (t *Task) Applicable(s *State) iter.Seq[*Operator] {
	return func(yield func(*Operator) bool) {
		offer := func(o *Operator) bool { return o == nil || !t.Applies(s, o) || yield(o) }
		for _, p := range s.In(s.At) {
			if !offer(t.Takes[p.Item]) {
				return
			}
		}
		for _, rules := range [2][]*Operator{t.byRoom[s.At], t.anywhere} {
			for _, o := range rules {
				if !offer(o) {
					return
				}
			}
		}
		for item, n := range s.Held {
			if n > 0 && !offer(t.Drops[item]) {
				return
			}
		}
	}
}

// Apply changes a state by an operator that applies in it, and by the triggers that follow.
func (t *Task) Apply(s *State, o *Operator) {
	t.change(s, o)
	for _, trigger := range o.Followers {
		if t.Applies(s, trigger) {
			t.change(s, trigger)
		}
	}
}

// OperatorFor returns the operator that carries out a command in a state, or nil if it is refused.
// A go must be in the form that the operators have, which the engine gives as the command of its rule.
func (t *Task) OperatorFor(s *State, cmd *adventure.Command) *Operator {
	var first *Operator
	switch cmd.Verb {
	case adventure.Take:
		if first = t.Takes[cmd.Items[0]]; len(t.Containers) > 0 && s.Count(Here, cmd.Items[0]) == 0 {
			return t.takeFrom(s, cmd.Items[0])
		}
	case adventure.Drop:
		first = t.Drops[cmd.Items[0]]
	default:
		first = cmp.Or(t.leaders[rivalKey{cmd, s.At}], t.leaders[rivalKey{cmd, NoRoom}])
	}
	lists := [2][]*Operator{{first}}
	if first != nil && first.rivals != nil {
		lists = [2][]*Operator{first.rivals.byRoom[s.At], first.rivals.anywhere}
	}
	for _, list := range lists {
		for _, o := range list {
			if o != nil && t.Applies(s, o) {
				return o
			}
		}
	}
	return nil
}

// Trace plays commands from a state, until one is refused or play ends.
// It yields each one's operator, with the state after it, which is good only until the next.
func (t *Task) Trace(from *State, commands []*adventure.Command) iter.Seq2[*Operator, *State] {
	return func(yield func(*Operator, *State) bool) {
		s := from.Clone()
		for _, cmd := range commands {
			o := t.OperatorFor(s, cmd)
			if o == nil || t.IsOver(s) {
				return
			}
			t.Apply(s, o)
			if !yield(o, s) {
				return
			}
		}
	}
}

// Play returns the state at the end of a [Task.Trace], and how many commands were carried out. With none, that is the given state itself.
func (t *Task) Play(from *State, commands []*adventure.Command) (end *State, done int) {
	end = from
	for _, end = range t.Trace(from, commands) {
		done++
	}
	return end, done
}
