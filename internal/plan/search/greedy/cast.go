package greedy

import (
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// If the relaxation let a switch carry all that one character has over to the player, one's key would open another's door.
// So the graph has each operator once for each character, on variables of their own: it takes everybody to be waiting.

// own returns a variable as it is for the character whose part of the graph is being made.
func (g *graph) own(v task.Var) task.Var {
	switch {
	case len(g.task.Cast) == 0:
	case v.Kind == task.At:
		v.Kind, v.Who = task.Waits, g.who
	case v.Place == task.Here:
		v.Who = g.who
	case v.Place == task.Inventory && (v.Kind != task.Count || !g.task.Items[v.Item].IsCounter):
		v.Place = g.task.Cast[g.who].Bag
	case v.Kind == task.Load:
		v = task.Var{Kind: task.Weight, Place: g.task.Cast[g.who].Bag}
	}
	return v
}

// owned is like [graph.own], for a formula.
func (g *graph) owned(f *task.Formula) *task.Formula {
	if len(g.task.Cast) == 0 {
		return f
	}
	return f.Rewrite(func(test *task.Formula) *task.Formula {
		switch {
		case test.Kind == task.IsSet && g.task.IsRole(test.Flag):
			return task.Const(test.Flag == g.task.Cast[g.who].Playing != test.Negated)
		case test.Kind == task.Lead:
			return task.Always
		case test.Kind == task.Waits && test.Place == task.Here:
			var meetings []*task.Formula
			for room := range task.Room(g.task.Rooms) {
				if test.Who != g.who && g.ranges[g.who][room] && g.ranges[test.Who][room] {
					meetings = append(meetings, task.And(task.WaitsIn(g.who, room), task.WaitsIn(test.Who, room)))
				}
			}
			return task.Or(meetings...)
		}
		return task.Test{Var: g.own(test.Var), N: test.N, Negated: test.Negated}.Formula()
	})
}

// isInRange reports whether the character whose part is being made may ever be where an operator applies.
func (g *graph) isInRange(o *task.Operator) bool {
	return len(g.task.Cast) == 0 || o.Rooms == nil || slices.ContainsFunc(o.Rooms, func(room task.Room) bool { return g.ranges[g.who][room] })
}

// allWaiting returns a state in which the character who is played waits too. It is good until the next call.
func (h *heuristic) allWaiting(s *task.State) *task.State {
	if len(s.Waiting) == 0 {
		return s
	}
	h.scratch.CopyFrom(s)
	h.who = s.Playing()
	h.scratch.Waiting[h.who] = s.At
	for item, n := range s.Held {
		if !h.task.Items[item].IsCounter {
			h.scratch.Put(h.task.Cast[h.who].Bag, task.Item(item), int(n))
		}
	}
	return &h.scratch
}
