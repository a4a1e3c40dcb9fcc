package symbolic

import (
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// A variable is one level of the diagrams.
type variable struct {
	kind  kind
	size  int
	level int
	flag  task.Flag
	item  task.Item
	// spots has what each value of a whereabouts stands for, or the one spot of a count.
	spots []spot
	// A count's value v stands for base + v*step.
	base, step int
	// isOpen says that the last value stands for more. For a count, that is this many or more.
	// For a whereabouts it is a second copy of the item, which shows that counts are needed.
	isOpen bool
}

type kind int8

const (
	zone        kind = iota // the player's
	load                    // of the items that are kept, if the bag can be full
	flag                    // 1 if it is set
	whereabouts             // of an item of which there is one at most
	count                   // of one item in one spot, or a counter
	waiting                 // the room of a character who is not played
)

// A precision says how finely items are encoded. It begins as a guess, which is refined until it proves to be enough.
type precision struct {
	// isMany marks the items of which there have turned out to be several.
	isMany bitset.Set[task.Item]
	// scale multiplies the count at which an open variable stops counting.
	scale int
}

// Sizes of variables.
const (
	// A count with a bound up to easyBound is exact from the outset.
	easyBound = 256
	mostSize  = 1 << 12
)

var errTooLarge = budget.GaveUp("a count of this level has too many values to search")

// An encoding gives each state of a quotient as values of variables.
type encoding struct {
	*quotient
	variables  []*variable
	zone, load *variable
	// loads has that of the inventory too, and one for each holder that can be full.
	loads    map[task.Room]*variable
	flagVars []*variable   // by flag, or nil
	waitVars []*variable   // by character
	itemVars [][]*variable // by item: one whereabouts, or a count for each spot
}

func encode(q *quotient, p precision) (*encoding, error) {
	e := &encoding{quotient: q, flagVars: make([]*variable, q.Flags), itemVars: make([][]*variable, len(q.Items))}
	e.zone = e.declare(variable{kind: zone, size: len(q.zones)})
	for range q.Cast {
		e.waitVars = append(e.waitVars, e.declare(variable{kind: waiting, size: q.Rooms + 1}))
	}
	e.loads = map[task.Room]*variable{}
	keepLoad := func(place task.Room, capacity int) {
		if capacity < easyBound && q.Features&task.Moves == 0 { // a move may overfill a place before another empties it
			e.loads[place] = e.declare(variable{kind: load, size: capacity + 1})
		}
	}
	if len(q.Cast) == 0 {
		keepLoad(task.Inventory, q.Capacity)
	}
	for holder := task.Room(q.Rooms); int(holder) < q.Places(); holder++ {
		keepLoad(holder, q.CapacityOf(holder))
	}
	e.load = e.loads[task.Inventory]
	for f := range q.flags.All() {
		e.flagVars[f] = e.declare(variable{kind: flag, size: 2, flag: f})
	}
	for item := range q.items.All() {
		spots := append([]spot{nowhere, bag}, slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(q.spots[item]))), func(s spot) bool { return s == nowhere })...)
		if !e.isMany(item) && !p.isMany.Has(item) {
			v := variable{kind: whereabouts, size: len(spots), item: item, spots: spots, isOpen: q.supply.Ever[item] > 1}
			if v.isOpen {
				v.size++
			}
			e.itemVars[item] = []*variable{e.declare(v)}
			continue
		}
		for _, s := range spots[1:] {
			v := e.newCount(item, s, p.scale)
			if v.size > mostSize {
				return nil, errTooLarge
			}
			e.itemVars[item] = append(e.itemVars[item], e.declare(v))
		}
	}
	return e, nil
}

func (e *encoding) declare(v variable) *variable {
	e.variables = append(e.variables, &v)
	return &v
}

// isMany guesses whether there will be several of an item at once.
func (e *encoding) isMany(item task.Item) bool {
	isStack := e.Level.Items[item].Counted && e.supply.Ever[item] > 1
	return isStack || e.Items[item].IsCounter || e.Start.Total(item) > 1
}

// newCount returns the variable for how many of an item are in a spot.
func (e *encoding) newCount(item task.Item, s spot, scale int) variable {
	v := variable{kind: count, item: item, spots: []spot{s}, step: 1}
	start, most := e.countIn(e.Start, item, s), e.supply.Highest(item)
	asked, step, falls, rises := 1, 0, false, false
	// What is done to the inventory may be done to any character's bag.
	isOfCast := len(e.Cast) > 0 && !e.Items[item].IsCounter && (s == bag || int(s) < e.Places() && e.IsBag(task.Room(s)))
	if isOfCast {
		start, step, falls, rises = e.Start.Total(item), 1, true, true
	}
	for o := range e.All() {
		for _, effect := range o.Effects {
			isOwn := effect.Kind == task.Count && effect.Item == item && o.Guard != task.Never &&
				(isOfCast || e.mayChange(effect, s))
			if isOwn {
				falls, rises, step = falls || effect.N <= 0 || effect.Op == task.Move, rises || effect.N > 0, gcd(step, effect.N)
				asked = max(asked, -effect.N)
			}
			if isOwn && (o.Drains || effect.Op != task.Add) {
				step = 1
			}
		}
	}
	weight := e.Items[item].Weight
	for test := range e.Tests() {
		if test.Kind == task.Count && test.Item == item || !e.Items[item].IsCounter && (test.Kind == task.Size || test.Kind == task.Load) {
			asked = max(asked, test.N)
		}
	}
	for o := range e.All() {
		for test := range o.Fits.Tests() {
			if weight > 0 && (test.Kind == task.Weight || test.Kind == task.Count && test.Item == item || test.Kind == task.Load && !e.isWeighed) {
				asked = max(asked, test.N)
			}
		}
	}
	if e.IsCompared(item) {
		asked = task.Unlimited
	}
	if !rises {
		most = start
	}
	if (s == bag || isOfCast) && weight > 0 && e.isWeighed {
		most, asked = min(most, min(e.source.Capacity, e.supply.Most)/weight), task.Unlimited
	}
	if holder := task.Room(s); weight > 0 && s != bag && e.loads[holder] != nil {
		most, asked = min(most, e.CapacityOf(holder)/weight), task.Unlimited
	}
	if e.Items[item].Max == task.Unlimited && step > 1 { // all changes are multiples of the step, so the remainder is an invariant
		v.base, v.step = start%step, step
	}
	if falls {
		asked = min(task.Unlimited, max(asked, start+1)*scale)
	}
	if v.isOpen = asked < most && (!falls || most > max(easyBound*v.step, 2*asked)); v.isOpen {
		v.size = (max(0, asked-v.base)+v.step-1)/v.step + 1
	} else {
		v.size = (most-v.base)/v.step + 1
	}
	return v
}

// mayChange reports whether an effect on a count may be on that in a spot.
func (e *encoding) mayChange(effect task.Effect, s spot) bool {
	switch {
	case effect.Place == task.Anywhere, effect.Op == task.Move:
		return true
	case effect.Place == task.Here:
		return s != bag
	}
	return e.spotOf(effect.Item, effect.Place) == s
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

func (e *encoding) countIn(s *task.State, item task.Item, where spot) (n int) {
	if where == bag {
		return int(s.Held[item])
	}
	for _, stock := range s.Lying {
		if stock.Item == item && e.spotOf(item, stock.Room) == where {
			n += int(stock.Count)
		}
	}
	return n
}

// variableFor returns the variable that says how many of an item are in a spot, or nil if there are never any.
func (e *encoding) variableFor(item task.Item, s spot) *variable {
	for _, v := range e.itemVars[item] {
		if s != nowhere && (v.kind == whereabouts || v.spots[0] == s) {
			return v
		}
	}
	return nil
}

// countOf returns the least number of items in a spot that a value stands for.
func (v *variable) countOf(value int, s spot) int {
	if v.kind == count && v.spots[0] == s {
		return v.base + value*v.step
	} else if v.kind == whereabouts && value < len(v.spots) && v.spots[value] == s {
		return 1
	}
	return 0
}

// valuesOf returns a state of the task as one of the diagrams.
func (e *encoding) valuesOf(s *task.State) []int32 {
	values := make([]int32, len(e.variables))
	values[e.zone.level] = int32(e.zoneOf[s.At])
	for who, room := range s.Waiting {
		if room != task.NoRoom {
			values[e.waitVars[who].level] = int32(e.stations[who][room])
		}
	}
	for f := range e.flags.All() {
		if s.Flags.Has(f) {
			values[e.flagVars[f].level] = 1
		}
	}
	place := func(item task.Item, where task.Room, n int32) {
		if where == task.Inventory && len(e.Cast) > 0 && !e.Items[item].IsCounter {
			where = e.Cast[s.Playing()].Bag
		}
		if load := e.loads[where]; load != nil && e.items.Has(item) {
			values[load.level] += n * int32(e.Items[item].Weight)
		}
		at := e.spotOf(item, where)
		if v := e.variableFor(item, at); v != nil && n > 0 && v.kind == whereabouts {
			values[v.level] = int32(slices.Index(v.spots, at))
		} else if v != nil && n > 0 {
			values[v.level] = min(int32(v.size-1), values[v.level]+n/int32(v.step))
		}
	}
	for item := range e.items.All() {
		place(item, task.Inventory, s.Held[item])
	}
	for _, stock := range s.Lying {
		place(stock.Item, stock.Room, stock.Count)
	}
	return values
}
