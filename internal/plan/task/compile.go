package task

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/bitset"
)

// A compiler reads a level's rules.
type compiler struct {
	*Task
	defined map[string]*Formula
}

// Compile returns the task of a level, which starts in a given state of it.
func Compile(start *adventure.State) *Task {
	l := start.Level()
	t := &Task{Level: l, Rooms: len(l.Rooms), Flags: l.AllFlags + 1, Won: Flag(l.AllFlags), Capacity: l.Capacity}
	c := compiler{t, map[string]*Formula{}}
	c.addHolders()
	for _, item := range l.Items {
		t.Items = append(t.Items, c.typeOf(item))
	}
	t.Start, t.Goal, t.Lose = StateOf(start), c.formula(&l.Goal), c.formula(&l.Lose)
	var fair, unfair []*Formula
	for i := 0; i < len(l.Lose.Args) && l.Lose.Op == adventure.Any; i++ {
		t.Losses = append(t.Losses, Check{c.formula(&l.Lose.Args[i]), Origin{Kind: Lose, Index: i}})
		if slices.Contains(l.Fair, i) {
			fair = append(fair, t.Losses[i].Formula)
		} else {
			unfair = append(unfair, t.Losses[i].Formula)
		}
	}
	if t.Fair = Or(fair...); t.Fair != Never {
		t.Fair = And(t.Fair, Or(unfair...).Not())
	}
	t.Operators = make([]*Operator, 0, len(l.Rules)+2*len(l.Items))
	for _, r := range l.Rules {
		t.Operators = c.appendRule(t.Operators, r, c.originOf(r))
	}
	c.addTriggers()
	c.addTransfers()
	for item := range Item(len(l.Items)) {
		if design := l.Items[item]; design.Counter == nil {
			t.Items[item].Weight = l.Weight(item)
			c.transfer(l.Take(item), Origin{Kind: TakeGuard, Index: int(item)}, design.Take, Here, Inventory)
			c.transfer(l.Drop(item), Origin{Kind: DropGuard, Index: int(item)}, design.Drop, Inventory, Here)
		}
	}
	return t.derive()
}

// StateOf returns a state of the engine as one of its level's task.
func StateOf(from *adventure.State) *State {
	l := from.Level()
	s := &State{At: from.At(), Flags: bitset.New[Flag](l.AllFlags + 1), Held: make([]int32, len(l.Items))}
	for flag := range Flag(l.AllFlags) {
		s.Flags.Put(flag, from.IsSet(flag))
	}
	s.Flags.Put(Flag(l.AllFlags), from.Won())
	for item := range s.Held {
		s.Held[item] = int32(from.Count(Inventory, Item(item)))
	}
	for who := range Character(len(l.Characters)) {
		s.Waiting = append(s.Waiting, from.RoomOf(who))
	}
	if s.Waiting != nil {
		s.Waiting[from.Playing()] = NoRoom
	}
	for room := range Room(l.Places()) {
		if room == l.Bag(from.Playing()) {
			continue
		}
		for item, n := range from.Items(room) {
			s.Lying = append(s.Lying, Stock{room, item, int32(n)})
		}
	}
	slices.SortFunc(s.Lying, CompareStock)
	return s
}

// FormulaOf compiles a further condition on the task's level.
func (t *Task) FormulaOf(c adventure.Cond) *Formula {
	return compiler{t, map[string]*Formula{}}.formula(&c)
}

// LocksOf compiles the checks on going to a room. A task has them only if some door leads there.
func (t *Task) LocksOf(room Room) []Check {
	var o Operator
	compiler{t, map[string]*Formula{}}.addChecks(&o, Origin{Kind: Lock, Index: int(room)}, t.Level.Rooms[room].Locks)
	return o.Checks
}

func (c compiler) formula(cond *adventure.Cond) *Formula {
	switch cond.Op {
	case adventure.Any:
		return c.quorum(1, cond.Args)
	case adventure.All:
		if cond.Name == "" {
			return c.quorum(len(cond.Args), cond.Args)
		}
		if c.defined[cond.Name] == nil {
			c.defined[cond.Name] = worded(c.quorum(len(cond.Args), cond.Args), cond)
		}
		return c.defined[cond.Name]
	case adventure.AtLeast:
		return worded(c.quorum(cond.N, cond.Args), cond)
	case adventure.Not:
		return c.formula(&cond.Args[0]).Not()
	case adventure.At:
		return IsAt(cond.Place)
	case adventure.Has:
		return c.ofHolder(Test{Var: CountOf(cond.Place, cond.Item), N: cond.N}, cond)
	case adventure.Holds:
		return c.ofHolder(Test{Var: Var{Kind: Size, Place: cond.Place}, N: cond.N}, cond)
	case adventure.Plays:
		return FlagIs(c.Cast[cond.Who].Playing, true)
	case adventure.IsIn:
		return worded(Or(And(FlagIs(c.Cast[cond.Who].Playing, true), IsAt(cond.Place)), WaitsIn(cond.Who, cond.Place)), cond)
	case adventure.Leads:
		return worded(c.leads(cond.Item, cond.Other, cond.N), cond)
	case adventure.Weighs:
		return Weighs(cond.N)
	case adventure.IsSet:
		return FlagIs(cond.Flag, true)
	case adventure.Won:
		return FlagIs(c.Won, true)
	}
	panic("task: a condition of an unknown kind")
}

func (c compiler) quorum(n int, conds []adventure.Cond) *Formula {
	args := make([]*Formula, len(conds))
	for i := range conds {
		args[i] = c.formula(&conds[i])
	}
	return AtLeast(n, args)
}

// addChecks adds the conditions of one statement to an operator, if it has any.
func (c compiler) addChecks(o *Operator, origin Origin, checks []adventure.Check) {
	parts := make([]*Formula, len(checks))
	for i := range checks {
		parts[i] = c.formula(&checks[i].Cond)
	}
	if all := And(parts...); all != Always {
		o.Checks = append(o.Checks, Check{all, origin})
	}
}

func (c compiler) originOf(r *adventure.Rule) Origin {
	switch {
	case r.From != NoRoom:
		return Origin{Kind: Door, Index: r.Index}
	case r.Command.Verb == adventure.Go:
		return Origin{Kind: Lock, Index: int(r.Goes)}
	case r.Command.Verb == adventure.Combine:
		return Origin{Kind: Recipe, Index: r.Index}
	}
	return Origin{Kind: Action, Index: r.Index}
}

// appendRule appends a rule's operator. If its effects name a character, it has one for each who may be played.
func (c compiler) appendRule(list []*Operator, r *adventure.Rule, origin Origin) []*Operator {
	if len(r.Sends) == 0 && !slices.ContainsFunc(r.Moves, func(m adventure.Move) bool { return c.IsBag(m.To) }) {
		return append(list, c.rule(r, origin, 0))
	}
	for who, role := range c.Cast {
		o := c.rule(r, origin, Character(who))
		o.Require(FlagIs(role.Playing, true))
		list = append(list, o)
	}
	return list
}

func (c compiler) rule(r *adventure.Rule, origin Origin, playing Character) *Operator {
	o := &Operator{Command: r.Command, Origin: origin, From: r.From, Effects: c.effects(r, playing), On: r.On, isSent: r.Goes == NoRoom}
	switch checks := r.If; {
	case origin.Kind == Door: // its own, then the lock of the room beyond, then that of its toll
		own, locks := len(c.Level.Doors[r.Index].If), len(c.Level.Rooms[r.Goes].Locks)
		c.addChecks(o, origin, checks[:own])
		c.addChecks(o, Origin{Kind: Lock, Index: int(r.Goes)}, checks[own:own+locks])
		c.addChecks(o, Origin{}, checks[own+locks:])
	case origin.Kind == Action && c.Level.Actions[r.Index].Once:
		c.addChecks(o, Origin{}, checks[:1])
		c.addChecks(o, origin, checks[1:])
	default:
		c.addChecks(o, origin, checks)
	}
	var price []*Formula
	for _, spent := range tally(r.Price()) {
		price = append(price, Holding(spent.Item, spent.Count))
	}
	o.Price = And(price...)
	return o
}

func tally(items []Item) (counts []ItemCount) {
	for _, item := range slices.Sorted(slices.Values(items)) {
		if len(counts) == 0 || counts[len(counts)-1].Item != item {
			counts = append(counts, ItemCount{Item: item})
		}
		counts[len(counts)-1].Count++
	}
	return counts
}

// typeOf returns an item's type, but for its weight. A counter with a cap has the max of that too.
func (c compiler) typeOf(item adventure.ItemDesign) ItemType {
	if item.Counter == nil {
		return ItemType{Max: Unlimited}
	}
	kind := ItemType{IsCounter: true, Max: item.Counter.Max, Cap: item.Counter.Cap}
	if kind.Cap != nil {
		kind.Max = min(kind.Max, c.typeOf(c.Level.Items[*kind.Cap]).Max)
	}
	return kind
}
