package astar

import (
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/base/intern"
	"github.com/latch/latch/internal/plan/task"
)

// A state stands for one or more of the task's. Its items are of four sorts:
//
//   - placed: it lies in one room, as the task has it;
//   - held: it is in the bag, and if a place is needed for something else, it
//     may turn out to have been dropped in any room since it was last used;
//   - loose: that has happened, and it lies in whichever of those rooms it is next taken from;
//   - junk: it fills a place in the bag, and is good for nothing.
//
// A key that has done its work is retired: it is junk, but counts as held for every condition.
type state struct {
	at     task.Room
	junk   int
	held   int                   // how many of the tokens are
	bits   bitset.Set[task.Flag] // the flags, the retired keys and the counters
	tokens []token               // the held ones and then the loose, each by item
	placed int32                 // a sorted list of spots, in the store
}

type token struct {
	item  task.Item
	id    int32  // tells it from its like while a plan is made real
	rooms uint64 // where it may have been dropped
}

// A spot is an item in a room.
func spot(room task.Room, item task.Item) uint64 { return uint64(room)<<32 | uint64(item) }

func unspot(s uint64) (task.Room, task.Item) {
	return task.Room(s >> 32), task.Item(uint32(s))
}

// lying returns the spots of one room.
func lying(spots []uint64, room task.Room) []uint64 {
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

func (s *state) bag() []token   { return s.tokens[:s.held] }
func (s *state) loose() []token { return s.tokens[s.held:] }

// find returns the index of the first held token of an item, and how many there are.
func (s *state) find(item task.Item) (first, n int) {
	for first < s.held && s.tokens[first].item < item {
		first++
	}
	for first+n < s.held && s.tokens[first+n].item == item {
		n++
	}
	return first, n
}

// insert adds n copies of a token to the bag or to the loose ones. Held tokens of one item
// have nested sets of rooms, so that the one used last comes first.
func (s *state) insert(t token, n int, held bool) {
	i, end := s.held, len(s.tokens)
	if held {
		i, end = 0, s.held
		s.held += n
	}
	for i < end && (s.tokens[i].item < t.item || s.tokens[i].item == t.item && s.tokens[i].rooms < t.rooms) {
		i++
	}
	s.tokens = append(s.tokens, make([]token, n)...)
	copy(s.tokens[i+n:], s.tokens[i:])
	for k := range n {
		s.tokens[i+k] = t
	}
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
	cores, spots intern.Table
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
	return st.cores.Intern(key)
}

// width returns the work of copying and packing a state, beyond that for the smallest.
func (st *store) width(s *state) int {
	return len(s.bits) + len(s.tokens) + len(st.spots.At(s.placed))/4
}

// unpack reads a core, and its tokens' rooms if drops are lazy.
func (st *store) unpack(s *state, core int32, rooms []uint64) {
	key := st.cores.At(core)
	s.at, s.placed, s.junk, s.held = task.Room(key[0]>>32), int32(key[0]), int(key[1]>>32), int(uint32(key[1]))
	s.bits, s.tokens = append(s.bits[:0], key[2:2+st.words]...), s.tokens[:0]
	for _, pair := range key[2+st.words:] {
		for ; pair != 0; pair >>= 32 {
			s.tokens = append(s.tokens, token{item: task.Item(uint32(pair)) - 1})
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
	spots := append(st.scratch[:0], st.spots.At(s.placed)...)
	if i, _ := slices.BinarySearch(spots, spot); add {
		spots = slices.Insert(spots, i, spot)
	} else {
		spots = slices.Delete(spots, i, i+1)
	}
	s.placed, _ = st.spots.Intern(spots)
	st.scratch = spots
}

// load returns the model's form of a state, without what does not matter.
func (st *store) load(from *task.State) *state {
	s := &state{at: from.At, bits: make([]uint64, st.words)}
	for flag := range from.Flags.All() {
		s.bits.Put(flag, st.flags[flag])
	}
	for item, n := range from.Held {
		st.gain(s, task.ItemCount{Item: task.Item(item), Count: int(n)})
	}
	var spots []uint64
	for _, stock := range from.Lying {
		if st.items[stock.Item].relevant {
			spots = append(spots, slices.Repeat([]uint64{spot(stock.Room, stock.Item)}, int(stock.Count))...)
		}
	}
	s.placed, _ = st.spots.Intern(spots)
	return s
}

func (m *model) isRetired(s *state, item task.Item) bool {
	return m.items[item].retiredBit > 0 && s.bits.Has(m.items[item].retiredBit)
}

// retireKeys retires the keys that have been carried, and have done their work.
func (m *model) retireKeys(s *state, done func(task.Item) bool) (anyRetired bool) {
	for i := len(s.tokens) - 1; i >= 0; i-- {
		item := s.tokens[i].item
		if m.items[item].retiredBit == 0 || !done(item) {
			continue
		}
		if i < s.held {
			s.junk++
		}
		s.remove(i)
		s.bits.Add(m.items[item].retiredBit)
		anyRetired = true
	}
	return anyRetired
}

// here returns the rooms of an item that has just been used.
func (m *model) here(s *state, item task.Item) uint64 {
	if m.lazy && m.items[item].free {
		return m.rooms[s.at].bit
	}
	return 0
}

// gain puts items into the bag, or adds to a counter.
func (m *model) gain(s *state, c task.ItemCount) {
	switch it := &m.items[c.Item]; {
	case it.counter && it.relevant:
		s.bits[it.word] = min(s.bits[it.word]+uint64(c.Count), uint64(it.ceiling))
	case it.relevant && !m.isRetired(s, c.Item):
		s.insert(token{item: c.Item, rooms: m.here(s, c.Item)}, c.Count, true)
	case m.canFill:
		s.junk += c.Count * it.weight
	}
}

// spend uses up items that are held, or takes from a counter.
func (m *model) spend(s *state, c task.ItemCount) {
	if it := &m.items[c.Item]; it.counter {
		s.bits[it.word] -= min(uint64(c.Count), s.bits[it.word])
		return
	}
	first, _ := s.find(c.Item)
	s.tokens, s.held = slices.Delete(s.tokens, first, first+c.Count), s.held-c.Count
}

// count returns how many of an item that matters are held, or the value of a counter.
func (m *model) count(s *state, item task.Item) int {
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

// meets is [task.Task.Holds] for a state of the model. A retired key counts as held.
func (st *store) meets(s *state, f *task.Formula) bool {
	switch f.Kind {
	case task.Quorum:
		need, spare := f.N, len(f.Args)-f.N
		for i := 0; need > 0 && spare >= 0; i++ {
			if st.meets(s, f.Args[i]) {
				need--
			} else {
				spare--
			}
		}
		return need <= 0
	case task.At:
		return s.at == f.Place != f.Negated
	case task.IsSet:
		return s.bits.Has(f.Flag) != f.Negated
	case task.Load:
		return st.weigh(s) >= f.N != f.Negated
	case task.Count, task.Size:
		if f.IsHeld() {
			return st.holds(s, f.Item, f.N) != f.Negated
		}
		return st.countIn(s, f.Var) >= f.N != f.Negated
	}
	panic("astar: a test of an unknown kind")
}

// countIn returns the size of the bag or of a room, or the count of an item in a room.
func (st *store) countIn(s *state, v task.Var) (n int) {
	if v.Place == task.Inventory {
		return s.held
	} else if v.Place == task.Here {
		v.Place = s.at
	}
	for _, there := range lying(st.spots.At(s.placed), v.Place) {
		if v.Kind == task.Size || there == spot(v.Place, v.Item) {
			n++
		}
	}
	return n
}

func (m *model) holds(s *state, item task.Item, n int) bool {
	return m.count(s, item) >= n || m.isRetired(s, item)
}
