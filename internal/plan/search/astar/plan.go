package astar

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/task"
)

// A step is one move of a path, with the state that it is made in.
type step struct {
	move
	before  state
	actions int32
}

// retrace makes the moves that led to a node again, this time with an id on each token.
func (x *bestFirst) retrace(goal int32) (steps []step) {
	var path []int32
	for id := goal; id != none; id = x.nodes[id].parent {
		path = append(path, id)
	}
	slices.Reverse(path)
	var s, want state
	x.unpack(&s, x.nodes[path[0]].core, x.sets[x.nodes[path[0]].rooms:])
	ids := int32(0)
	for i, id := range path[1:] {
		for k := range s.tokens {
			if ids++; s.tokens[k].id == 0 {
				s.tokens[k].id = ids
			}
		}
		from, to := x.nodes[path[i]], x.nodes[id]
		made := step{before: s, actions: x.estimates[from.estimate].actions}
		x.unpack(&want, to.core, x.sets[to.rooms:])
		x.parent, s = path[i], state{}
		x.visit = func(next *state, mv *move) {
			if x.retireLike(next, &want); s.bits == nil && int(to.g-from.g) == mv.cost() && next.equal(&want) {
				s.set(next)
				made.move, made.evicted = *mv, slices.Clone(mv.evicted)
			}
		}
		x.expand(&made.before, from.from, x.isLandmark)
		steps = append(steps, made)
	}
	return steps
}

// retireLike retires the same keys in a state as another has.
func (x *bestFirst) retireLike(s, like *state) {
	x.retireKeys(s, func(item task.Item) bool { return x.isRetired(like, item) })
}

func (s *state) equal(t *state) bool {
	return s.at == t.at && s.junk == t.junk && s.held == t.held && s.placed == t.placed && slices.Equal(s.bits, t.bits) &&
		slices.EqualFunc(s.tokens, t.tokens, func(a, b token) bool { return a.item == b.item && a.rooms == b.rooms })
}

// schedule returns what to drop before each step. A token goes in the room
// where it is next taken, at the last time that the player was there.
func schedule(steps []step) [][]task.Item {
	drops := make([][]task.Item, len(steps))
	retaken := map[int32]task.Room{}
	for i, s := range slices.Backward(steps) {
		for _, t := range s.evicted {
			at := i
			for room, ok := retaken[t.id]; ok && steps[at].before.at != room; {
				at--
			}
			drops[at] = append(drops[at], t.item)
		}
		if s.retaken != 0 {
			retaken[s.retaken] = s.before.at
		}
	}
	return drops
}

// realise turns the path to a node into commands. It reports false if the path
// leans on a retired key that is gone, after making that key retire later.
func (x *bestFirst) realise(start *task.State, goal int32) (commands []*adventure.Command, isReal bool) {
	steps := x.retrace(goal)
	drops, s := schedule(steps), start.Clone()
	do := func(o *task.Operator) {
		x.Apply(s, o)
		commands = append(commands, o.Command)
	}
	isReal = true
	check := func(needs []task.ItemCount, upTo int) {
		for _, c := range needs {
			if x.items[c.Item].retiredBit > 0 && int(s.Held[c.Item]) < c.Count {
				isReal = false
				x.delay(c.Item, steps[:upTo+1])
			}
		}
	}
	for i, step := range steps {
		for _, item := range drops[i] {
			do(x.Drops[item])
		}
		for range step.junked {
			do(x.Drops[x.leastWanted(s, steps[i:])])
		}
		check(step.needs, i)
		do(step.Operator)
	}
	check(x.Goal.Required(), len(steps)-1)
	return commands, isReal
}

// leastWanted returns the junk in the bag whose next use is furthest off (Belady's rule).
func (x *bestFirst) leastWanted(s *task.State, rest []step) (least task.Item) {
	furthest := -1
	for item := range task.Item(len(s.Held)) {
		if s.Held[item] == 0 || x.items[item].weight == 0 || x.items[item].relevant && !x.isRetired(&rest[0].before, item) {
			continue
		}
		next := 0
		for next < len(rest) && task.CountIn(rest[next].needs, item) == 0 {
			next++
		}
		if next == len(rest) && task.CountIn(x.Goal.Required(), item) == 0 {
			next++
		}
		if next > furthest {
			least, furthest = item, next
		}
	}
	return least
}

// delay keeps an item from being retired anywhere along these steps.
func (x *bestFirst) delay(item task.Item, steps []step) {
	x.retireBelow[item]--
	for i := range steps {
		x.retireBelow[item] = min(x.retireBelow[item], steps[i].actions-2)
	}
}
