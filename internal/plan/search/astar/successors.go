package astar

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/task"
)

// A move is one command, with the drops that it has turned out to need.
type move struct {
	*rule
	loose   bool  // a take found a loose token,
	retaken int32 // with this id
	evicted []token
	junked  int  // how much junk was dropped
	fired   bool // a rule that follows every go was used
}

func (mv *move) cost() int { return 1 + len(mv.evicted) + mv.junked }

// isWalk reports whether the move changes nothing but the room.
func (mv *move) isWalk() bool { return mv.IsWalk() && mv.isGo() && !mv.fired }

// A generator makes the successors of a state. It lends each to visit, with the state that it leads to.
type generator struct {
	store
	visit  func(*state, *move)
	causes *props.Drops // if set, the player drops things only with cause
	move   move
	ready  state // what the command starts from, after the drops
	result state
}

// expand visits the moves that a shortest win may make. From is the room that
// the player has just walked in from, or NoRoom; isLandmark, if set, says whether every win holds an item.
func (x *generator) expand(s *state, from task.Room, isLandmark func(task.Item) bool) {
	spots := x.spots.At(s.placed)
	if isLandmark != nil && !x.canFill && x.takeEagerly(s, spots, isLandmark) {
		return
	}
	x.drops(s)
	for _, r := range x.rooms[s.at].ways {
		if r.pocket == 0 || x.isStocked(s, spots, r.pocket) {
			x.walk(s, r, from)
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
	for _, r := range x.actions {
		if x.allows(s, r) {
			x.fit(x.begin(s, r))
		}
	}
}

// allows reports whether a rule applies, if the bag has room, and may be used.
func (x *generator) allows(s *state, r *rule) bool { return x.meets(s, r.pre) && !x.isForbidden(r) }

// repeats reports whether a token is just like the one before it.
func (s *state) repeats(i int) bool {
	return i > 0 && i != s.held && s.tokens[i].item == s.tokens[i-1].item && s.tokens[i].rooms == s.tokens[i-1].rooms
}

// takeEagerly takes a landmark item that lies here, if there is one that some optimal plan takes now. The bag must never fill.
func (x *generator) takeEagerly(s *state, spots []uint64, isLandmark func(task.Item) bool) bool {
	for _, there := range lying(spots, s.at) {
		_, item := unspot(there)
		if it := &x.items[item]; it.free && it.sought == nil && it.supply == 1 && !it.made && isLandmark(item) && x.allows(s, it.take) {
			x.take(s, item, -1)
			return true
		}
	}
	return false
}

// isStocked reports whether something lies in a set of rooms that cannot be taken in this one.
func (x *generator) isStocked(s *state, spots []uint64, rooms uint64) bool {
	return slices.ContainsFunc(s.loose(), func(t token) bool { return t.rooms&rooms != 0 && t.rooms&x.rooms[s.at].bit == 0 }) ||
		slices.ContainsFunc(spots, func(there uint64) bool { return x.rooms[there>>32].bit&rooms != 0 })
}

// drops makes the drops that cannot be put off.
func (x *generator) drops(s *state) {
	for i, t := range s.bag() {
		it := &x.items[t.item]
		matters := !it.free || x.exact || x.canFill && !x.lazy || slices.Contains(it.sought, s.at) || slices.Contains(it.sought, task.Here)
		isFirst := i == 0 || s.tokens[i-1].item != t.item
		if matters && isFirst && (x.causes == nil || x.causes.Allows(t.item, s.at, x.weigh(s))) && x.meets(s, it.drop.pre) {
			x.finish(x.begin(s, it.drop))
		}
	}
}

func (x *generator) begin(s *state, r *rule) *state {
	x.move = move{rule: r, evicted: x.move.evicted[:0]}
	x.ready.set(s)
	return &x.ready
}

func (x *generator) walk(s *state, r *rule, from task.Room) {
	switch {
	case !x.allows(s, r):
	case !r.IsWalk() || len(x.triggers) > 0:
		x.fit(x.begin(s, r))
	case r.To == s.at:
	case from == task.NoRoom || from != r.To && !x.direct:
		x.finish(x.begin(s, r))
	case x.lazy:
		// The player could have come here at once, so the last room was only good for leaving something in.
		x.makeRoom(x.begin(s, r), 0, 1)
	}
}

// isForbidden reports whether a rule is sure to leave a forbidden item in the bag.
func (m *model) isForbidden(r *rule) bool {
	return len(m.without) > 0 && slices.ContainsFunc(r.gives, func(c task.ItemCount) bool {
		it := &m.items[c.Item]
		return it.forbidden && !(it.fleeting && (r.To != task.NoRoom || slices.Contains(m.triggers, r)))
	})
}

// take takes a placed item, or the loose token with an index.
func (x *generator) take(s *state, item task.Item, loose int) {
	r := x.items[item].take
	if x.isRetired(s, item) || !x.allows(s, r) {
		return
	}
	next := x.begin(s, r)
	if loose >= 0 {
		x.move.loose, x.move.retaken = true, next.remove(loose).id
	}
	x.fit(next)
}

// fit finishes the move in hand for each way to make room for what it gives. Junk goes first.
func (x *generator) fit(s *state) {
	over := x.weigh(s) + x.move.Growth - x.Capacity
	if !x.canFill || over <= 0 {
		x.finish(s)
		return
	}
	x.move.junked = min(over, s.junk)
	s.junk -= x.move.junked
	x.makeRoom(s, 0, over-x.move.junked)
}

// makeRoom finishes the move in hand for each way to let go of tokens that weigh n, from an index on, and still hold what it needs.
func (x *generator) makeRoom(s *state, from, n int) {
	if n <= 0 {
		x.finish(s)
		return
	}
	for i := from; i < s.held && (i+n <= s.held || x.weighted); i++ {
		t := s.tokens[i]
		_, have := s.find(t.item)
		if t.rooms == 0 || x.items[t.item].weight == 0 || i > from && s.repeats(i) || have <= task.CountIn(x.move.needs, t.item) {
			continue
		}
		x.move.evicted = append(x.move.evicted, s.remove(i))
		x.makeRoom(s, i, n-x.items[t.item].weight)
		x.move.evicted = x.move.evicted[:len(x.move.evicted)-1]
		s.tokens, s.held = slices.Insert(s.tokens, i, t), s.held+1
	}
}

// use notes that items are surely held now, so that they were not dropped before.
func (x *generator) use(s *state, needs []task.ItemCount) {
	if !x.lazy {
		return
	}
	for _, c := range needs {
		first, n := s.find(c.Item)
		for i := range min(n, c.Count) {
			s.tokens[first+i].rooms = x.here(s, c.Item)
		}
	}
}

// finish carries out the move in hand, on a state that has made room for it.
func (x *generator) finish(s *state) {
	mv, next := &x.move, &x.result
	next.set(s)
	for _, t := range mv.evicted {
		// What can only have been left where it lay at the start is just as if it had never been taken.
		if t.rooms == x.items[t.item].home {
			x.place(next, spot(s.at, t.item), true)
		} else {
			next.insert(t, 1, false)
		}
	}
	if mv.IsCarrying() && !mv.loose {
		x.place(next, spot(s.at, mv.Item()), mv.Command.Verb == adventure.Drop)
	}
	if x.apply(next, mv.rule); mv.To != task.NoRoom && !x.follow(next) {
		return
	}
	x.visit(next, mv)
}

// follow uses the rules that follow every go. It reports false if they leave a forbidden item in the bag.
func (x *generator) follow(next *state) bool {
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

func (x *generator) fires(s *state, r *rule) bool {
	return x.meets(s, r.pre) && (r.Growth <= 0 || !x.canFill || x.weigh(s)+r.Growth <= x.Capacity)
}

func (x *generator) apply(next *state, r *rule) {
	if r.To != task.NoRoom {
		next.at = r.To
		for i, t := range next.bag() {
			next.tokens[i].rooms |= x.here(next, t.item)
		}
	}
	x.use(next, r.needs)
	for _, c := range r.spends {
		x.spend(next, c)
	}
	for _, c := range r.gives {
		x.gain(next, c)
	}
	for _, put := range r.Puts {
		for i := int32(0); i < put.Count && x.items[put.Item].relevant; i++ {
			x.place(next, spot(put.Room, put.Item), true)
		}
	}
	for _, flag := range r.Toggles {
		next.bits.Put(flag, x.flags[flag] && !next.bits.Has(flag))
	}
	for _, flag := range r.Sets {
		next.bits.Put(flag, x.flags[flag])
	}
	for _, flag := range r.Clears {
		next.bits.Put(flag, false)
	}
}
