package corridor

import "unsafe"

// A core is what states must share if one is to be as good as another.
type core struct {
	held, items itemSet
	moved       itemSet // the items that are held, or may lie elsewhere than at the start
	room        uint32  // one more than its number, so that no core is zero
}

func (l *Level) coreOf(s *state) core {
	c := core{held: s.held, items: s.held, moved: s.held, room: uint32(s.at) + 1}
	for _, room := range l.rooms {
		c.items |= s.lies[room]
		c.moved |= s.lies[room] &^ l.start.lies[room]
	}
	return c
}

func (c core) hash() int {
	h := (uint64(c.held)<<32 | uint64(c.items)) * 0x9E3779B97F4A7C15
	h = (h>>32 ^ h ^ uint64(c.moved)<<4 ^ uint64(c.room)) * 0xD6E8FEB86659FD93
	return int(h >> 33)
}

// A table is a map from cores. It finds or adds an entry with one look at memory, where a Go map would take several.
type table[V any] struct {
	slots []slot[V] // open addressing; the length is a power of two
	count int
}

type slot[V any] struct {
	core  core
	value V
}

// at returns the value for a core, which begins as zero. The pointer is good until the next call.
func (t *table[V]) at(c core) *V {
	if 3*t.count >= 2*len(t.slots) {
		old := t.slots
		t.slots, t.count = make([]slot[V], max(64, 2*len(old))), 0
		for i := range old {
			if old[i].core != (core{}) {
				*t.at(old[i].core) = old[i].value
			}
		}
	}
	for i := c.hash(); ; i++ {
		s := &t.slots[i&(len(t.slots)-1)]
		if s.core.room == 0 {
			s.core, t.count = c, t.count+1
		}
		if s.core == c {
			return &s.value
		}
	}
}

func (t *table[V]) bytes() int64 { return int64(len(t.slots)) * int64(unsafe.Sizeof(slot[V]{})) }
