package astar

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// A move is one command, with the drops that it has turned out to need.
type move struct {
	verb    adventure.Verb
	item    adventure.Item // taken or dropped
	rule    *rule          // or nil for a take or a drop
	loose   bool           // a take found a loose token,
	retaken int32          // with this id
	evicted []token
	junked  int  // how much junk was dropped
	fired   bool // a rule that follows every go was used
}

func (mv *move) cost() int { return 1 + len(mv.evicted) + mv.junked }

// isWalk reports whether the move changes nothing but the room.
func (mv *move) isWalk() bool { return mv.verb == adventure.Go && mv.rule.bare && !mv.fired }

// A mover makes the moves from a state. It lends each to visit, with the state that it leads to.
type mover struct {
	store
	wants func(*move) bool // if set, it spares the work of the moves that it turns down
	visit func(*state, *move)
	// mayDrop, if set, says whether the player would drop an item.
	mayDrop func(*state, adventure.Item) bool
	move    move
	ready   state // what the command starts from, after the drops
	result  state
}

// expand visits the moves that a shortest win may make. From is the room that
// the player has just walked in from, or NoRoom; needed has what every win uses.
func (x *mover) expand(s *state, from adventure.Room, needed func(*rule, adventure.Item) bool) {
	spots := x.spots.at(s.placed)
	if needed != nil && x.eagerly(s, spots, needed) {
		return
	}
	x.drops(s)
	for i := range x.rooms[s.at].ways {
		if w := &x.rooms[s.at].ways[i]; w.pocket == 0 || x.isStocked(s, spots, w.pocket) {
			x.walk(s, w, from)
		}
	}
	last := ^uint64(0)
	for _, there := range lying(spots, s.at) {
		if _, item := unspot(there); there != last {
			x.take(s, item, -1)
		}
		last = there
	}
	for i := s.held; i < len(s.tokens); i++ {
		if s.tokens[i].rooms&x.rooms[s.at].bit != 0 && !s.repeats(i) {
			x.take(s, s.tokens[i].item, i)
		}
	}
	for _, c := range x.commands {
		if len(c.rules) > 1 || x.holdsAll(s, c.rules[0].needs) {
			x.try(s, c)
		}
	}
}

// repeats reports whether a token is just like the one before it.
func (s *state) repeats(i int) bool {
	return i > 0 && i != s.held && s.tokens[i].item == s.tokens[i-1].item && s.tokens[i].rooms == s.tokens[i-1].rooms
}

// eagerly makes a move that some shortest win makes now, if it knows of one.
func (x *mover) eagerly(s *state, spots []uint64, needed func(*rule, adventure.Item) bool) bool {
	for _, c := range x.commands {
		if r := c.rules[0]; r.eager && x.holdsAll(s, r.needs) && needed(r, 0) && x.passes(s, r.If) && x.losesNoDrop(s, r) {
			x.try(s, c)
			return true
		}
	}
	if x.tight {
		return false
	}
	for _, there := range lying(spots, s.at) {
		_, item := unspot(there)
		if it := &x.items[item]; it.free && it.shown == nil && it.supply == 1 && !it.made && needed(nil, item) &&
			x.passes(s, x.level.Items[item].Take) && !x.holds(s, heap{item, 1}) {
			x.take(s, item, -1)
			return true
		}
	}
	return false
}

// losesNoDrop reports whether one of a rule's inputs is surely here, and each of its tools is too or has no other use.
func (x *mover) losesNoDrop(s *state, r *rule) bool {
	anchored := false
	for _, h := range r.needs {
		first, n := s.find(h.item)
		fresh := n > 0 && s.tokens[first+min(n, h.count)-1].rooms == x.here(s, h.item)
		if countIn(r.spends, h.item) > 0 {
			anchored = anchored || fresh
		} else if it := &x.items[h.item]; n > 0 && !fresh && (it.uses > 1 || it.shown != nil) {
			return false
		}
	}
	return anchored && (x.lazy || !x.tight)
}

// isStocked reports whether something lies in a set of rooms that cannot be taken in this one.
func (x *mover) isStocked(s *state, spots []uint64, rooms uint64) bool {
	for _, t := range s.loose() {
		if t.rooms&rooms != 0 && t.rooms&x.rooms[s.at].bit == 0 {
			return true
		}
	}
	for _, there := range spots {
		if room, _ := unspot(there); x.rooms[room].bit&rooms != 0 {
			return true
		}
	}
	return false
}

// drops makes the drops that cannot be put off.
func (x *mover) drops(s *state) {
	for i, t := range s.bag() {
		it := &x.items[t.item]
		matters := !it.free || x.exact || x.tight && !x.lazy || slices.Contains(it.shown, s.at) || slices.Contains(it.shown, adventure.Here)
		isFirst := i == 0 || s.tokens[i-1].item != t.item
		if matters && isFirst && (x.mayDrop == nil || x.mayDrop(s, t.item)) && x.passes(s, x.level.Items[t.item].Drop) {
			next := x.begin(s, move{verb: adventure.Drop, item: t.item})
			next.remove(i)
			x.finish(next)
		}
	}
}

func (x *mover) begin(s *state, mv move) *state {
	mv.evicted = x.move.evicted[:0]
	x.move = mv
	x.ready.set(s)
	return &x.ready
}

func (x *mover) walk(s *state, w *way, from adventure.Room) {
	r := x.choose(s, w.command)
	switch {
	case r == nil:
	case !r.bare || len(x.triggers) > 0:
		x.fit(x.begin(s, move{verb: adventure.Go, rule: r}), r.growth, r.needs)
	case w.to == s.at:
	case from == adventure.NoRoom || from != w.to && !x.direct:
		x.finish(x.begin(s, move{verb: adventure.Go, rule: r}))
	case x.lazy:
		// The player could have come here at once, so the last room was only good for leaving something in.
		x.makeRoom(x.begin(s, move{verb: adventure.Go, rule: r}), 0, 1, r.needs)
	}
}

func (x *mover) try(s *state, c *command) {
	if r := x.choose(s, c); r != nil {
		x.fit(x.begin(s, move{verb: c.Verb, rule: r}), r.growth, r.needs)
	}
}

// choose returns the rule that the engine would use, if there is one.
func (x *mover) choose(s *state, c *command) *rule {
	for _, r := range c.rules {
		if !x.passes(s, r.If) {
			continue
		}
		// Only an action gives way to the next rule for want of items or room. The two rules of a toll door need the same.
		last := c.Verb != adventure.Act || r == c.rules[len(c.rules)-1]
		if x.holdsAll(s, r.needs) && (last || x.weigh(s)+r.growth <= x.capacity) {
			if x.isForbidden(r) {
				return nil
			}
			return r
		}
		if last {
			break
		}
	}
	return nil
}

// isForbidden reports whether a rule is sure to leave a forbidden item in the bag.
func (m *model) isForbidden(r *rule) bool {
	return slices.ContainsFunc(r.gives, func(h heap) bool {
		it := &m.items[h.item]
		return it.forbidden && !(it.fleeting && (r.Goes != adventure.NoRoom || slices.Contains(m.triggers, r)))
	})
}

// take takes a placed item, or the loose token with an index.
func (x *mover) take(s *state, item adventure.Item, loose int) {
	it := &x.items[item]
	if it.forbidden || x.isGhost(s, item) || !x.passes(s, x.level.Items[item].Take) {
		return
	}
	next := x.begin(s, move{verb: adventure.Take, item: item, loose: loose >= 0})
	if loose >= 0 {
		x.move.retaken = next.remove(loose).id
	}
	x.fit(next, it.weight, it.guard)
}

// fit finishes the move in hand for each way to make room for so much more weight. Junk goes first.
func (x *mover) fit(s *state, growth int, keep []heap) {
	over := x.weigh(s) + growth - x.capacity
	if !x.tight || over <= 0 {
		x.finish(s)
		return
	}
	x.move.junked = min(over, s.junk)
	s.junk -= x.move.junked
	x.makeRoom(s, 0, over-x.move.junked, keep)
}

// makeRoom finishes the move in hand for each way to let go of tokens that weigh n, from an index on, and still hold keep.
func (x *mover) makeRoom(s *state, from, n int, keep []heap) {
	if n <= 0 {
		x.finish(s)
		return
	}
	for i := from; i < s.held && (i+n <= s.held || x.weighted); i++ {
		t := s.tokens[i]
		_, have := s.find(t.item)
		if t.rooms == 0 || x.items[t.item].weight == 0 || i > from && s.repeats(i) || have <= countIn(keep, t.item) {
			continue
		}
		x.move.evicted = append(x.move.evicted, s.remove(i))
		x.makeRoom(s, i, n-x.items[t.item].weight, keep)
		x.move.evicted = x.move.evicted[:len(x.move.evicted)-1]
		s.tokens, s.held = slices.Insert(s.tokens, i, t), s.held+1
	}
}

// use notes that items are surely held now, so that they were not dropped before.
func (x *mover) use(s *state, needs []heap) {
	if !x.lazy {
		return
	}
	for _, h := range needs {
		first, n := s.find(h.item)
		for i := range min(n, h.count) {
			s.tokens[first+i].rooms = x.here(s, h.item)
		}
	}
}

// finish carries out the move in hand, on a state that has made room for it.
func (x *mover) finish(s *state) {
	mv, next := &x.move, &x.result
	if x.wants != nil && !x.wants(mv) {
		return
	}
	next.set(s)
	for _, t := range mv.evicted {
		// What can only have been left where it lay at the start is just as if it had never been taken.
		if t.rooms == x.items[t.item].home {
			x.place(next, spot(s.at, t.item), true)
		} else {
			next.insert(t, false)
		}
	}
	switch mv.verb {
	case adventure.Drop:
		x.place(next, spot(s.at, mv.item), true)
	case adventure.Take:
		if !mv.loose {
			x.place(next, spot(s.at, mv.item), false)
		}
		x.use(next, x.items[mv.item].guard)
		x.gain(next, heap{mv.item, 1})
	default:
		x.apply(next, mv.rule)
		if mv.rule.Goes != adventure.NoRoom && !x.follow(next) {
			return
		}
	}
	x.visit(next, mv)
}

// follow uses the rules that follow every go. It reports false if they leave a forbidden item in the bag.
func (x *mover) follow(next *state) bool {
	x.move.fired = false
	for _, r := range x.triggers {
		if !x.fires(next, r) {
			continue
		}
		if x.isForbidden(r) {
			return false
		}
		x.move.fired = true
		x.apply(next, r)
	}
	return len(x.without) == 0 || all(next.bag(), func(t token) bool { return !x.items[t.item].forbidden })
}

func (x *mover) fires(s *state, r *rule) bool {
	return x.passes(s, r.If) && x.holdsAll(s, r.needs) && (r.growth <= 0 || x.weigh(s)+r.growth <= x.capacity)
}

func (x *mover) apply(next *state, r *rule) {
	if r.Goes != adventure.NoRoom {
		next.at = r.Goes
		for i, t := range next.bag() {
			next.tokens[i].rooms |= x.here(next, t.item)
		}
	}
	x.use(next, r.needs)
	for _, h := range r.spends {
		x.spend(next, h)
	}
	for _, h := range r.gives {
		x.gain(next, h)
	}
	for _, put := range r.Puts {
		if x.items[put.Item].matters {
			x.place(next, spot(put.Room, put.Item), true)
		}
	}
	for _, flag := range r.Toggles {
		next.setBit(int(flag), x.flags[flag] && !next.bit(int(flag)))
	}
	for _, flag := range r.Sets {
		next.setBit(int(flag), x.flags[flag])
	}
	for _, flag := range r.Clears {
		next.setBit(int(flag), false)
	}
}
