package symbolic

import (
	"slices"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// A tour is a relaxed play, depth first: nothing is used up, and whatever a change makes possible is done straight after it.
// So the variables of one puzzle come to be listed together.
type tour struct {
	*encoding
	budget *budget.Budget
	rules  [][]*task.Operator // by room, and last those for any room

	// gains has the flags that have been set, and as held every item that has been had.
	gains   *task.State
	isSeen  []bool // by room
	waiting []attempt

	sequence []*variable
	isListed map[*variable]bool
	causes   [][]*variable
}

// An attempt is an operator to try in a room.
type attempt struct {
	*task.Operator
	room task.Room
}

// firstChanges lists the variables in the order in which a tour first changes them.
// It also pairs each with the one whose change made that possible.
func (e *encoding) firstChanges(b *budget.Budget) (sequence []*variable, causes [][]*variable) {
	t := &tour{encoding: e, budget: b, gains: e.Start.Clone(), isSeen: make([]bool, e.Rooms), isListed: map[*variable]bool{}}
	t.rules = make([][]*task.Operator, e.Rooms+1)
	for _, o := range slices.Concat(e.Rules, e.Triggers) {
		if o.Rooms == nil {
			t.rules[e.Rooms] = append(t.rules[e.Rooms], o)
		}
		for _, room := range o.Rooms {
			t.rules[room] = append(t.rules[room], o)
		}
	}
	for item, n := range e.Start.Held {
		if n > 0 {
			t.list(e.touched(task.CountOf(task.Inventory, task.Item(item)), task.NoRoom), nil)
		}
	}
	t.visit(e.Start.At, nil)
	for who, room := range e.Start.Waiting {
		t.gains.Flags.Add(e.Cast[who].Playing)
		if room != task.NoRoom && !t.isSeen[room] {
			t.visit(room, nil)
		}
	}
	// The counts of a stack in the rooms where it can only be dropped go beside its count in the bag.
	changed := t.sequence
	t.sequence = nil
	for _, v := range changed {
		if t.sequence = append(t.sequence, v); v.kind == count && v.spots[0] == bag {
			t.list(e.itemVars[v.item], v)
		}
	}
	t.list(e.variables, nil)
	return t.sequence, t.causes
}

func (t *tour) list(variables []*variable, cause *variable) {
	for _, v := range variables {
		if !t.isListed[v] {
			if t.isListed[v], t.sequence = true, append(t.sequence, v); cause != nil {
				t.causes = append(t.causes, []*variable{cause, v})
			}
		}
	}
}

func (t *tour) visit(room task.Room, cause *variable) {
	t.isSeen[room] = true
	for _, stock := range t.Start.In(room) {
		t.try(attempt{t.Takes[stock.Item], room}, cause)
	}
	for _, isMove := range []bool{false, true} {
		for _, rules := range [][]*task.Operator{t.rules[room], t.rules[t.Rooms]} {
			for _, o := range rules {
				if o.To != task.NoRoom == isMove && t.budget.Spend(2) {
					t.try(attempt{o, room}, cause)
				}
			}
		}
	}
}

func (t *tour) try(a attempt, cause *variable) {
	mayPass := func(test *task.Formula) bool {
		switch {
		case test.Kind == task.At:
			return test.Place == a.room != test.Negated
		case test.Kind == task.Count && !test.Negated && int(test.Place) >= t.Rooms:
			return t.gains.Held[test.Item] > 0 || t.Start.Count(test.Place, test.Item) > 0
		case test.Kind == task.Count && !test.Negated:
			return t.gains.Held[test.Item] > 0 || test.IsLying() && t.Start.Total(test.Item) > 0
		}
		return test.Negated || test.Kind != task.IsSet || t.gains.Flags.Has(test.Flag)
	}
	if !t.budget.Spend(6) || !a.Guard.Holds(mayPass) || !a.Price.Holds(mayPass) {
		t.waiting = append(t.waiting, a)
		return
	}
	before := len(t.sequence)
	for _, effect := range a.Effects {
		t.list(t.touched(effect.Var, a.room), cause)
		if effect.Kind == task.IsSet {
			t.gains.Flags.Add(effect.Flag)
		} else if effect.Kind == task.Count {
			t.gains.Held[effect.Item] = 1
		}
	}
	isNews := len(t.sequence) > before
	if isNews {
		cause = t.sequence[len(t.sequence)-1]
	}
	if a.To != task.NoRoom && !t.isSeen[a.To] {
		t.visit(a.To, cause)
	}
	if again := t.waiting; isNews {
		t.waiting = nil
		for _, a := range again {
			t.try(a, cause)
		}
	}
}
