package astar

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// A step is one move of a path, with the state that it is made in.
type step struct {
	move
	before state
	acts   int32
}

// retrace makes the moves that led to a node again, this time with an id on each token.
func (x *search) retrace(goal int32) (steps []step) {
	var path []int32
	for id := goal; id != none; id = x.nodes[id].parent {
		path = append(path, id)
	}
	slices.Reverse(path)
	var s, want state
	x.wants = nil
	x.unpack(&s, x.nodes[path[0]].core, x.sets[x.nodes[path[0]].rooms:])
	ids := int32(0)
	for i, id := range path[1:] {
		for k := range s.tokens {
			if ids++; s.tokens[k].id == 0 {
				s.tokens[k].id = ids
			}
		}
		from, to := x.nodes[path[i]], x.nodes[id]
		made := step{before: s, acts: x.estimates[from.estimate].acts}
		x.unpack(&want, to.core, x.sets[to.rooms:])
		x.parent, s = path[i], state{}
		x.visit = func(next *state, mv *move) {
			if x.banish(next, &want); s.bits == nil && int(to.cost-from.cost) == mv.cost() && next.equal(&want) {
				s.set(next)
				made.move, made.evicted = *mv, slices.Clone(mv.evicted)
			}
		}
		x.expand(&made.before, from.from, x.isNeeded)
		steps = append(steps, made)
	}
	return steps
}

// banish makes the same ghosts in a state as another has.
func (x *search) banish(s, like *state) {
	x.haunt(s, func(item adventure.Item) bool { return x.isGhost(like, item) })
}

func (s *state) equal(t *state) bool {
	return s.at == t.at && s.junk == t.junk && s.held == t.held && s.placed == t.placed && slices.Equal(s.bits, t.bits) &&
		slices.EqualFunc(s.tokens, t.tokens, func(a, b token) bool { return a.item == b.item && a.rooms == b.rooms })
}

// schedule returns what to drop before each step. A token goes in the room
// where it is next taken, at the last time that the player was there.
func schedule(steps []step) [][]adventure.Item {
	drops := make([][]adventure.Item, len(steps))
	retaken := map[int32]adventure.Room{}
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

func (x *search) needsOf(s *step) []heap {
	if s.rule != nil {
		return s.rule.needs
	} else if s.verb == adventure.Take {
		return x.items[s.item].guard
	}
	return nil
}

// realise turns the path to a node into commands. It reports false if the path
// leans on a ghost that is gone, after making that item wait longer to become one.
func (x *search) realise(start snapshot, goal int32) (commands []*adventure.Command, real bool) {
	steps := x.retrace(goal)
	drops := schedule(steps)
	// The bag is followed for its junk and its ghosts, which no rule that follows a go reads or changes.
	var bag []adventure.Item
	add := func(heaps []heap) {
		for _, h := range heaps {
			if !x.items[h.item].counter {
				bag = append(bag, slices.Repeat([]adventure.Item{h.item}, h.count)...)
			}
		}
	}
	add(start.bag)
	remove := func(item adventure.Item) {
		if i := slices.Index(bag, item); i >= 0 {
			bag = slices.Delete(bag, i, i+1)
		}
	}
	real = true
	check := func(needs []heap, upTo int) {
		for _, h := range needs {
			if countIn(tally(bag), h.item) < h.count && x.items[h.item].ghost > 0 {
				real = false
				x.delay(h.item, steps[:upTo+1])
			}
		}
	}
	for i := range steps {
		s := &steps[i]
		for _, item := range drops[i] {
			remove(item)
			commands = append(commands, x.level.Drop(item))
		}
		for range s.junked {
			item := x.leastWanted(bag, steps[i:])
			remove(item)
			commands = append(commands, x.level.Drop(item))
		}
		if x.lazy {
			check(x.needsOf(s), i)
		}
		switch s.verb {
		case adventure.Take:
			bag, commands = append(bag, s.item), append(commands, x.level.Take(s.item))
		case adventure.Drop:
			remove(s.item)
			commands = append(commands, x.level.Drop(s.item))
		default:
			for _, h := range s.rule.spends {
				for range h.count {
					remove(h.item)
				}
			}
			add(s.rule.gives)
			commands = append(commands, s.rule.Command)
		}
	}
	check(required(nil, x.goal, true), len(steps)-1)
	return commands, real
}

// leastWanted returns the junk in the bag whose next use is furthest off.
func (x *search) leastWanted(bag []adventure.Item, rest []step) (least adventure.Item) {
	furthest := -1
	for _, item := range bag {
		if x.items[item].matters && !x.isGhost(&rest[0].before, item) {
			continue
		}
		next := 0
		for next < len(rest) && countIn(x.needsOf(&rest[next]), item) == 0 {
			next++
		}
		if next == len(rest) && countIn(required(nil, x.goal, true), item) == 0 {
			next++
		}
		if next > furthest {
			least, furthest = item, next
		}
	}
	return least
}

// delay keeps an item from becoming a ghost anywhere along these steps.
func (x *search) delay(item adventure.Item, steps []step) {
	x.patience[item]--
	for i := range steps {
		x.patience[item] = min(x.patience[item], steps[i].acts-2)
	}
}
