package astar

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/puzzle"
)

// A state stands for one or more of the engine's. Its items are of four sorts:
//
//   - placed: it lies in one room, as the engine has it;
//   - held: it is in the bag, and if a place is needed for something else, it
//     may turn out to have been dropped in any room since it was last used;
//   - loose: that has happened, and it lies in whichever of those rooms it is next taken from;
//   - junk: it fills a place in the bag, and is good for nothing.
type state struct {
	at     adventure.Room
	junk   int
	held   int      // how many of the tokens are
	bits   []uint64 // the flags, the ghosts and the counters
	tokens []token  // the held ones and then the loose, each by item
	placed int32    // a sorted list of spots, in the store
}

type token struct {
	item  adventure.Item
	id    int32  // tells it from its like while a plan is made real
	rooms uint64 // where it may have been dropped
}

// A spot is an item in a room.
func spot(room adventure.Room, item adventure.Item) uint64 { return uint64(room)<<32 | uint64(item) }

func unspot(s uint64) (adventure.Room, adventure.Item) {
	return adventure.Room(s >> 32), adventure.Item(uint32(s))
}

// lying returns the spots of one room.
func lying(spots []uint64, room adventure.Room) []uint64 {
	from, _ := slices.BinarySearch(spots, spot(room, 0))
	to := from
	for to < len(spots) && spots[to] < spot(room+1, 0) {
		to++
	}
	return spots[from:to]
}

func (s *state) set(from *state) {
	s.at, s.junk, s.held, s.placed = from.at, from.junk, from.held, from.placed
	s.bits, s.tokens = append(s.bits[:0], from.bits...), append(s.tokens[:0], from.tokens...)
}

func (s *state) bit(i int) bool { return s.bits[i/64]>>(i%64)&1 != 0 }

func (s *state) setBit(i int, to bool) {
	if s.bit(i) != to {
		s.bits[i/64] ^= 1 << (i % 64)
	}
}

func (s *state) bag() []token   { return s.tokens[:s.held] }
func (s *state) loose() []token { return s.tokens[s.held:] }

// find returns the index of the first held token of an item, and how many there are.
func (s *state) find(item adventure.Item) (first, n int) {
	for first < s.held && s.tokens[first].item < item {
		first++
	}
	for first+n < s.held && s.tokens[first+n].item == item {
		n++
	}
	return first, n
}

// insert adds a token to the bag or to the loose ones. Held tokens of one item
// have nested sets of rooms, so that the one used last comes first.
func (s *state) insert(t token, held bool) {
	i, end := s.held, len(s.tokens)
	if held {
		i, end = 0, s.held
		s.held++
	}
	for i < end && (s.tokens[i].item < t.item || s.tokens[i].item == t.item && s.tokens[i].rooms < t.rooms) {
		i++
	}
	s.tokens = append(s.tokens, t)
	copy(s.tokens[i+1:], s.tokens[i:])
	s.tokens[i] = t
}

func (s *state) remove(i int) token {
	t := s.tokens[i]
	s.tokens = append(s.tokens[:i], s.tokens[i+1:]...)
	if i < s.held {
		s.held--
	}
	return t
}

// A store packs states. States that differ only in their tokens' rooms have the same core.
type store struct {
	*model
	cores, spots table
	scratch      []uint64
}

func (st *store) pack(s *state) (core int32, isNew bool) {
	key := append(st.scratch[:0], uint64(s.at)<<32|uint64(s.placed), uint64(s.junk)<<32|uint64(s.held))
	key = append(key, s.bits...)
	// Two items go in a word, each plus one so that an odd one out is seen to be.
	for i, t := range s.tokens {
		if i%2 == 0 {
			key = append(key, 0)
		}
		key[len(key)-1] |= uint64(t.item+1) << (i % 2 * 32)
	}
	st.scratch = key
	return st.cores.intern(key)
}

// width returns the work of copying and packing a state, beyond that for the smallest.
func (st *store) width(s *state) int {
	return len(s.bits) + len(s.tokens) + len(st.spots.at(s.placed))/4
}

// unpack reads a core, and its tokens' rooms if drops are lazy.
func (st *store) unpack(s *state, core int32, rooms []uint64) {
	key := st.cores.at(core)
	s.at, s.placed, s.junk, s.held = adventure.Room(key[0]>>32), int32(key[0]), int(key[1]>>32), int(uint32(key[1]))
	s.bits, s.tokens = append(s.bits[:0], key[2:2+st.words]...), s.tokens[:0]
	for _, pair := range key[2+st.words:] {
		for ; pair != 0; pair >>= 32 {
			s.tokens = append(s.tokens, token{item: adventure.Item(uint32(pair)) - 1})
		}
	}
	if st.lazy {
		for i := range s.tokens {
			s.tokens[i].rooms = rooms[i]
		}
	}
}

// place adds a spot to a state, or takes one away.
func (st *store) place(s *state, spot uint64, add bool) {
	spots := append(st.scratch[:0], st.spots.at(s.placed)...)
	if i, _ := slices.BinarySearch(spots, spot); add {
		spots = slices.Insert(spots, i, spot)
	} else {
		spots = slices.Delete(spots, i, i+1)
	}
	s.placed, _ = st.spots.intern(spots)
	st.scratch = spots
}

// A snapshot is one of the engine's states, or what stands for it in another model.
type snapshot struct {
	at    adventure.Room
	bag   []heap // with the counters
	spots []uint64
	isSet func(adventure.Flag) bool
}

func snapshotOf(s *adventure.State) snapshot {
	snap := snapshot{at: s.At(), isSet: s.IsSet}
	for item, n := range s.Items(adventure.Inventory) {
		snap.bag = append(snap.bag, heap{item, n})
	}
	for counter := range puzzle.Counters(s.Level()) {
		snap.bag = append(snap.bag, heap{counter, s.Count(adventure.Inventory, counter)})
	}
	for r := range adventure.Room(len(s.Level().Rooms)) {
		for item, n := range s.Items(r) {
			snap.spots = append(snap.spots, slices.Repeat([]uint64{spot(r, item)}, n)...)
		}
	}
	slices.Sort(snap.spots)
	return snap
}

// load returns the state for a snapshot, without what does not matter.
func (st *store) load(snap snapshot) *state {
	s := &state{at: snap.at, bits: make([]uint64, st.words)}
	for flag, read := range st.flags {
		s.setBit(flag, read && snap.isSet(adventure.Flag(flag)))
	}
	for _, h := range snap.bag {
		st.gain(s, h)
	}
	s.placed, _ = st.spots.intern(slices.DeleteFunc(slices.Clone(snap.spots), func(spot uint64) bool {
		_, item := unspot(spot)
		return !st.items[item].matters
	}))
	return s
}

func (m *model) isGhost(s *state, item adventure.Item) bool {
	return m.items[item].ghost > 0 && s.bit(m.items[item].ghost)
}

// haunt makes ghosts of the keys that have been carried, and have done their work.
func (m *model) haunt(s *state, done func(adventure.Item) bool) (haunted bool) {
	for i := len(s.tokens) - 1; i >= 0; i-- {
		item := s.tokens[i].item
		if m.items[item].ghost == 0 || !done(item) {
			continue
		}
		if i < s.held {
			s.junk++
		}
		s.remove(i)
		s.setBit(m.items[item].ghost, true)
		haunted = true
	}
	return haunted
}

// here returns the rooms of an item that has just been used.
func (m *model) here(s *state, item adventure.Item) uint64 {
	if m.lazy && m.items[item].free {
		return m.rooms[s.at].bit
	}
	return 0
}

// gain puts items into the bag, or adds to a counter.
func (m *model) gain(s *state, h heap) {
	switch it := &m.items[h.item]; {
	case it.counter && it.matters:
		s.bits[it.word] = min(s.bits[it.word]+uint64(h.count), uint64(it.ceiling))
	case it.matters && !m.isGhost(s, h.item):
		for range h.count {
			s.insert(token{item: h.item, rooms: m.here(s, h.item)}, true)
		}
	case m.tight:
		s.junk += h.count * it.weight
	}
}

// spend uses up items that are held, or takes from a counter.
func (m *model) spend(s *state, h heap) {
	if it := &m.items[h.item]; it.counter {
		s.bits[it.word] -= min(uint64(h.count), s.bits[it.word])
		return
	}
	first, _ := s.find(h.item)
	s.tokens, s.held = slices.Delete(s.tokens, first, first+h.count), s.held-h.count
}

// count returns how many of an item that matters are held, or the value of a counter.
func (m *model) count(s *state, item adventure.Item) int {
	if it := &m.items[item]; it.word > 0 {
		return int(s.bits[it.word])
	}
	_, n := s.find(item)
	return n
}

// weigh returns the weight of the bag.
func (m *model) weigh(s *state) int {
	if !m.weighted {
		return s.held + s.junk
	}
	load := 0
	for _, t := range s.bag() {
		load += m.items[t.item].weight
	}
	return load
}

// meets is [adventure.State.Meets] before a win. A ghost counts as held.
func (st *store) meets(s *state, c *adventure.Cond) bool {
	switch c.Op {
	case adventure.Any, adventure.All:
		decisive := c.Op == adventure.Any
		for i := range c.Args {
			if st.meets(s, &c.Args[i]) == decisive {
				return decisive
			}
		}
		return !decisive
	case adventure.AtLeast:
		need := c.N
		for i := range c.Args {
			if st.meets(s, &c.Args[i]) {
				need--
			}
		}
		return need <= 0
	case adventure.Weighs:
		return st.weigh(s) >= c.N
	case adventure.Not:
		return !st.meets(s, &c.Args[0])
	case adventure.At:
		return s.at == c.Place
	case adventure.IsSet:
		return s.bit(int(c.Flag))
	case adventure.Won:
		return false
	}
	if c.Place == adventure.Inventory && c.Op == adventure.Holds {
		return s.held >= c.N
	} else if c.Place == adventure.Inventory {
		return st.holds(s, heap{c.Item, c.N})
	}
	room, n := c.Place, 0
	if room == adventure.Here {
		room = s.at
	}
	for _, there := range lying(st.spots.at(s.placed), room) {
		if c.Op == adventure.Holds || there == spot(room, c.Item) {
			n++
		}
	}
	return n >= c.N
}

func (m *model) holds(s *state, h heap) bool {
	return m.count(s, h.item) >= h.count || m.isGhost(s, h.item)
}

func (m *model) holdsAll(s *state, heaps []heap) bool {
	for _, h := range heaps {
		if !m.holds(s, h) {
			return false
		}
	}
	return true
}

func (st *store) passes(s *state, checks []adventure.Check) bool {
	for i := range checks {
		if !st.meets(s, &checks[i].Cond) {
			return false
		}
	}
	return true
}
