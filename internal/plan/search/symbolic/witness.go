package symbolic

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/pqueue"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/mdd"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/task"
)

// Saturation says which states can be reached, but not how. A way to one is found by greedy best-first search backwards
// from it, through states that are known to be reached. Each of those leads back to the start, so that search meets no
// dead end, and a simple heuristic will do: how much of a state differs from the start.

// witnesses finds commands that lead from one state to others.
type witnesses struct {
	*space
	budget  *budget.Budget
	start   *task.State
	origin  []int32 // its values
	reached mdd.Set
	moves   []move
	drops   *props.Drops // if set, the player drops things only with cause
	// into has, by zone, the moves that can end there, and last those that can end anywhere.
	into [][]*move
	// tree has each state that a way is known to, by its key. The start has no move.
	tree  map[string]link
	guide *guide // nil if there are no characters
}

// A link joins a state to another by a move.
type link struct {
	move  *move
	other []int32
}

func newWitnesses(s *space, b *budget.Budget, start *task.State, reached mdd.Set, moves []move) *witnesses {
	w := &witnesses{space: s, budget: b, start: start, origin: s.valuesOf(start), reached: reached, moves: moves}
	w.into, w.tree = make([][]*move, len(s.zones)+1), map[string]link{keyOf(w.origin): {}}
	if len(s.Cast) > 0 {
		w.guide = newGuide(s, w.origin)
	}
	for i := range moves {
		m, zones := &moves[i], []int{len(s.zones)}
		endsElsewhere := m.IsSwitch() || slices.ContainsFunc(m.Followers, func(o *task.Operator) bool { return o.To != task.NoRoom })
		if m.To != task.NoRoom && !endsElsewhere {
			zones[0] = s.zoneOf[m.To]
		} else if m.Rooms != nil && !endsElsewhere {
			zones = nil
			for _, room := range m.Rooms {
				zones = append(zones, s.zoneOf[room])
			}
		}
		for _, zone := range slices.Compact(slices.Sorted(slices.Values(zones))) {
			w.into[zone] = append(w.into[zone], m)
		}
	}
	return w
}

func keyOf(values []int32) string {
	key := make([]byte, 0, len(values)+8)
	for _, value := range values {
		key = binary.AppendUvarint(key, uint64(value))
	}
	return string(key)
}

// distance estimates how many commands it takes to give one variable a value.
func (w *witnesses) distance(level int, value int32) int {
	if w.guide != nil {
		if distance, isKnown := w.guide.distance(level, value); isKnown {
			return distance
		}
	}
	v, first := w.variables[level], w.origin[level]
	switch {
	case value == first || v.kind == zone || v.kind == load:
		return 0
	case v.kind == count:
		return int(max(value-first, first-value))
	case v.kind == whereabouts && int(value) < len(v.spots) && v.spots[value] != bag && v.spots[first] != bag:
		return 2 // it has been through the bag
	}
	return 1
}

// estimate says how far a state is from the start.
func (w *witnesses) estimate(values []int32) (sum int) {
	if w.guide != nil {
		return w.guide.estimate(values, w.distance)
	}
	for level, value := range values {
		if value != w.origin[level] {
			sum += w.distance(level, value)
		}
	}
	return sum
}

// connect adds a way from the start to a state to the tree, and reports whether it has found one in time.
func (w *witnesses) connect(target []int32) bool {
	b := w.budget.Part()
	defer b.Release()
	var open pqueue.Queue[[]int32]
	onward, isQueued := map[string]link{}, map[string]bool{}
	meeting, best := "", math.MaxInt
	add := func(values []int32, l link) {
		key := keyOf(values)
		if isQueued[key] || meeting != "" {
			return
		} else if _, isKnown := w.tree[key]; isKnown {
			meeting = key
		}
		h, isStale := w.estimate(values), false
		if w.guide != nil {
			if h < best {
				best, open, isQueued = h, nil, map[string]bool{}
				clear(w.guide.isSeen)
			}
			isStale = !w.guide.isNovel(values)
		}
		if _, isLinked := onward[key]; !isLinked {
			onward[key] = l
		}
		isQueued[key] = true
		open.Push(uint64(oneIf(isStale))<<63|uint64(h)<<32|uint64(len(isQueued)), slices.Clone(values))
		b.Keep(100 + 5*len(values))
		b.Spend(30 + len(values))
	}
	var met []int32
	for add(target, link{}); meeting == ""; {
		if len(open) == 0 || b.Err() != nil {
			return false
		}
		_, after := open.Pop()
		before := slices.Clone(after)
		for _, moves := range [][]*move{w.into[after[w.zone.level]], w.into[len(w.zones)]} {
			b.Spend(3 * len(moves))
			for _, m := range moves {
				w.Successors(m.backward[must], before, func() {
					if meeting == "" && b.Spend(len(before)/2) && w.Contains(w.reached, before) {
						add(before, link{m, after})
						met = append(met[:0], before...)
					}
				})
			}
		}
	}
	for l := onward[meeting]; l.move != nil; {
		key := keyOf(l.other)
		w.tree[key] = link{l.move, met}
		met, l = l.other, onward[key]
	}
	return true
}

// A replay is real commands, and the state that they lead to.
type replay struct {
	commands []*adventure.Command
	*task.State
}

// replayTo returns commands that lead to a state, or nil. The state may be a won one, just past those that are reached.
// A player who has more than is counted may win on the way, and then the commands end there.
func (w *witnesses) replayTo(target []int32) *replay {
	if target == nil || !w.connect(target) {
		return nil
	}
	var path []link
	for l := w.tree[keyOf(target)]; l.move != nil; l = w.tree[keyOf(target)] {
		path, target = append(path, link{l.move, target}), l.other
	}
	r := &replay{State: w.start.Clone()}
	for _, l := range slices.Backward(path) {
		if w.IsWon(r.State) {
			break
		} else if !w.play(r, l.move.Operator, task.NoRoom, func(s *task.State) bool { return w.standsFor(l.other, s) }) {
			return nil
		}
	}
	return r
}

// standsFor reports whether values are those of a real state. That may have more of what is counted only so far.
func (w *witnesses) standsFor(values []int32, s *task.State) bool {
	for level, value := range w.valuesOf(s) {
		if v := w.variables[level]; value != values[level] && !(v.kind == count && v.isOpen && value > values[level]) {
			return false
		}
	}
	return true
}

// play walks to a room of the player's zone, or with NoRoom to the nearest that will do, and there uses an operator,
// if the state after it is as wanted. It puts down what the quotient leaves out, where that is in the way.
func (w *witnesses) play(r *replay, o *task.Operator, where task.Room, isWanted func(*task.State) bool) bool {
	for room, walks := range w.routes(r.At) {
		if where != task.NoRoom && room != where || o.Rooms != nil && !slices.Contains(o.Rooms, room) {
			continue
		}
		w.budget.Spend(100 + 2*len(w.variables))
		next := &replay{r.commands, r.Clone()}
		for _, walk := range walks {
			w.do(next, walk)
		}
		for item := 0; item < len(next.Held) && !w.Holds(next.State, o.Fits); {
			if next.Held[item] > 0 && w.Items[item].Weight > 0 && !w.items.Has(task.Item(item)) {
				w.do(next, w.Drops[item])
			} else {
				item++
			}
		}
		w.clearOut(next, o)
		if w.drops.Permits(next.State, o) && w.Applies(next.State, o) {
			if w.do(next, o); isWanted(next.State) {
				*r = *next
				return true
			}
		}
	}
	return false
}

// clearOut takes out of a container what the quotient leaves out, until a put fits.
func (w *witnesses) clearOut(r *replay, put *task.Operator) {
	for i := 0; i < len(w.Rules) && put.Command.Verb == adventure.PutIn && !w.Holds(r.State, put.Fits); {
		o := w.Rules[i]
		if o.Command.Verb == adventure.TakeFrom && o.Command.Room == put.Command.Room && !w.items.Has(o.Item()) && w.Applies(r.State, o) {
			w.do(r, o)
		} else {
			i++
		}
	}
}

func (w *witnesses) do(r *replay, o *task.Operator) {
	w.Apply(r.State, o)
	r.commands = append(r.commands, o.Command)
}

// trap returns commands that end with a fatality, or nil.
func (w *witnesses) trap(f fatality) []*adventure.Command {
	isDeadEnd := func(s *task.State) bool {
		return !w.IsWon(s) && !w.IsFairlyLost(s) && !w.Contains(w.winnable, w.valuesOf(s))
	}
	r := w.replayTo(f.before)
	if r == nil || w.IsWon(r.State) || isDeadEnd(r.State) || !w.play(r, f.Operator, f.room, isDeadEnd) {
		return nil
	}
	return r.commands
}
