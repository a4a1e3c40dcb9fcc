package task

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// This file has all that a task knows of each kind of effect: how it is compiled, what it does, and what follows from it.

// Anywhere is a place that only an effect or an operator's Fits names: all places together. Its count can only be assigned 0.
// That effect comes first among its operator's, so what the others add of the item stays.
const Anywhere Room = Here - 1

// An Effect changes one variable.
type Effect struct {
	Op Op
	Var
	N int
}

// An Op is a kind of effect.
type Op int8

// The ops.
const (
	// Assign sets a variable to N. To set At for one room clears it for the others.
	Assign Op = iota
	// Add adds N, which may be negative, to a count. The count stops at 0, and at its item's Max.
	Add
	// Toggle flips a flag.
	Toggle
	// Move takes an item from wherever it is, if it is anywhere, and leaves one in the place. N is 1.
	Move
	// Cut brings a counter down to the value of its Cap.
	Cut
	// Switch has the player be Who, and leaves the character N waiting.
	Switch
)

// A Delta is an operator's effects sorted by kind, for a search that treats each kind in its own way.
// Such a search must check the task's [Features], since a Delta has only the kinds that are listed here.
type Delta struct {
	// To is the room that the player is put in, or NoRoom.
	To Room
	// Spends and Gives are net, so a tool is in neither. A take or a drop has none, and no Puts.
	Spends, Gives         []ItemCount
	Puts                  []Stock
	Sets, Clears, Toggles []Flag
	// Removes has the items that are taken from wherever they are. What is paid of one is not in Spends.
	Removes []Item
	// Moves has the items that are moved, each with the place that it goes to.
	Moves []Stock
	// Growth is how much heavier the bag becomes, if nothing that is removed or moved was in it, and all that is moved exists.
	Growth int
	// Drains says that it applies even with too little of what it spends, and takes what there is.
	Drains bool
}

// effects returns what a rule comes to in all while a character is played, with one effect for each variable that it changes.
func (c compiler) effects(r *adventure.Rule, playing Character) (effects []Effect) {
	for _, item := range r.Removes {
		effects = append(effects, Effect{Assign, CountOf(Anywhere, item), 0})
	}
	goes := r.Goes
	for _, send := range r.Sends {
		if send.Who == playing {
			goes = send.To
		} else {
			effects = append(effects, Effect{Assign, WaitsIn(send.Who, send.To).Var, 1})
		}
	}
	if goes != NoRoom {
		effects = append(effects, Effect{Assign, Var{Kind: At, Place: goes}, 1})
	}
	for _, m := range r.Moves {
		if m.To == Here && goes != NoRoom {
			m.To = goes
		} else if m.To == c.Level.Bag(playing) {
			m.To = Inventory
		}
		effects = append(effects, Effect{Move, CountOf(m.To, m.Item), 1})
	}
	var net []Stock
	for _, spent := range tally(r.Spends) {
		if !slices.Contains(r.Removes, spent.Item) {
			net = AddStock(net, Stock{Inventory, spent.Item, int32(-spent.Count)})
		}
	}
	for _, given := range tally(r.Gives) {
		net = AddStock(net, Stock{Inventory, given.Item, int32(given.Count)})
	}
	for _, put := range r.Puts {
		net = AddStock(net, Stock{put.Room, put.Item, 1})
	}
	for _, change := range net {
		effects = append(effects, Effect{Add, CountOf(change.Room, change.Item), int(change.Count)})
	}
	// Of several mentions of one flag, clearing wins over setting, and both over toggling.
	decided := map[Flag]bool{}
	write := func(op Op, n int, flags []Flag) {
		for _, flag := range flags {
			if !decided[flag] {
				decided[flag], effects = true, append(effects, Effect{op, Var{Kind: IsSet, Flag: flag}, n})
			}
		}
	}
	write(Assign, 0, r.Clears)
	write(Assign, 1, r.Sets)
	write(Toggle, 0, r.Toggles)
	return effects
}

// change carries out an operator's own effects.
func (t *Task) change(s *State, o *Operator) {
	for _, e := range o.Effects {
		switch {
		case e.Op == Assign && e.Kind == At:
			s.At = e.Place
		case e.Op == Assign && e.Kind == IsSet:
			s.Flags.Put(e.Flag, e.N > 0)
		case e.Op == Assign && e.Place == Anywhere:
			s.remove(e.Item)
		case e.Op == Assign && e.Kind == Waits:
			s.Waiting[e.Who] = e.Place
		case e.Op == Move:
			n := min(1, s.Total(e.Item))
			s.remove(e.Item)
			s.Put(e.Place, e.Item, n)
		case e.Op == Cut:
			s.Held[e.Item] = min(s.Held[e.Item], s.Held[*t.Items[e.Item].Cap])
		case e.Op == Switch:
			t.switchTo(s, Character(e.N), e.Who)
		case e.Op == Toggle:
			s.Flags.Put(e.Flag, !s.Flags.Has(e.Flag))
		case e.Op == Add:
			had := s.Count(e.Place, e.Item)
			s.Put(e.Place, e.Item, max(-had, min(e.N, t.Items[e.Item].Max-had)))
		default:
			panic("task: an effect of an unknown kind")
		}
	}
}

func (s *State) remove(item Item) {
	s.Held[item] = 0
	s.Lying = slices.DeleteFunc(s.Lying, func(p Stock) bool { return p.Item == item })
}

// deriveEffects works out the operator's Delta and Fits.
func (o *Operator) deriveEffects(t *Task) {
	o.Fits, o.Delta = Always, Delta{To: NoRoom}
	for _, e := range o.Effects {
		if !o.IsCarrying() {
			o.sort(e)
		}
	}
	for _, spent := range o.Spends {
		o.Drains = o.Drains || CountIn(o.Price.Required(), spent.Item) < spent.Count
	}
	o.Growth = t.growth(o, Inventory)
	o.Fits = t.fits(o, Inventory, t.Capacity)
	for _, role := range t.Cast {
		o.Fits = And(o.Fits, Or(FlagIs(role.Playing, false), t.fits(o, Inventory, role.Capacity)))
	}
	for place := Room(t.Rooms); int(place) < t.Places(); place++ {
		o.Fits = And(o.Fits, t.fits(o, place, t.CapacityOf(place)))
	}
}

// growth returns the most weight that an operator adds to a place.
func (t *Task) growth(o *Operator, place Room) (growth int) {
	for _, e := range o.Effects {
		if (e.Op == Add || e.Op == Move) && e.Place == place {
			growth += e.N * t.Items[e.Item].Weight
		}
	}
	return growth
}

// fits returns the formula that a place has space for what an operator adds, once what it removes or moves has left.
func (t *Task) fits(o *Operator, place Room, capacity int) *Formula {
	growth, total := t.growth(o, place), Var{Kind: Weight, Place: place}
	if place == Inventory {
		total = Var{Kind: Load}
	}
	hasSpace := func(n int) *Formula { return Test{total, capacity - n + 1, true}.Formula() }
	if growth <= 0 || capacity == Unlimited {
		return Always
	} else if len(o.Moves) == 0 && (len(o.Removes) == 0 || growth > capacity) {
		return hasSpace(growth)
	}
	// The sum is a quorum, with a test for each unit of weight that is free, or that is freed.
	var units []*Formula
	for n := 1; n <= growth; n++ {
		units = append(units, hasSpace(n))
	}
	leaving := slices.Clone(o.Removes)
	for _, m := range o.Moves {
		if leaving = append(leaving, m.Item); m.Room == place { // what is nowhere takes no space
			units = append(units, slices.Repeat([]*Formula{Has(Anywhere, m.Item, 1).Not()}, t.Items[m.Item].Weight)...)
		}
	}
	for _, item := range leaving {
		weight := min(t.Items[item].Weight, growth)
		for n := 0; weight > 0 && n*weight < growth; n++ {
			units = append(units, slices.Repeat([]*Formula{Has(place, item, n+1)}, weight)...)
		}
	}
	return AtLeast(growth, units)
}

// sort adds an effect to the delta.
func (d *Delta) sort(e Effect) {
	switch {
	case e.Op == Assign && e.Kind == At:
		d.To = e.Place
	case e.Op == Assign && e.Kind == IsSet && e.N > 0:
		d.Sets = append(d.Sets, e.Flag)
	case e.Op == Assign && e.Kind == IsSet:
		d.Clears = append(d.Clears, e.Flag)
	case e.Op == Assign && e.Place == Anywhere:
		d.Removes = append(d.Removes, e.Item)
	case e.Op == Move:
		d.Moves = append(d.Moves, Stock{e.Place, e.Item, 1})
	case e.Op == Cut, e.Kind == Waits, e.Op == Add && e.Place >= 0 && e.N < 0: // no search that reads a delta knows these
	case e.Op == Toggle:
		d.Toggles = append(d.Toggles, e.Flag)
	case e.Op == Add && e.Place == Inventory && e.N < 0:
		d.Spends = append(d.Spends, ItemCount{e.Item, -e.N})
	case e.Op == Add && e.Place == Inventory:
		d.Gives = append(d.Gives, ItemCount{e.Item, e.N})
	case e.Op == Add && e.Place >= 0 && e.N > 0:
		d.Puts = append(d.Puts, Stock{e.Place, e.Item, int32(e.N)})
	default:
		panic("task: an effect of an unknown kind")
	}
}
