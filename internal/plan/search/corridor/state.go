package corridor

// A state stands for several of the engine's. An item that is not held lies in
// whichever of its rooms it is next taken from. One that is held may turn out,
// when its place is needed, to have been dropped in any of its rooms.
type state struct {
	lies [mostRooms + 1]itemSet // for each room, the items that may lie there; the last is for the abstraction
	held itemSet
	at   uint8
	// isPassing says that the player has done nothing here but come in.
	isPassing bool
}

// items returns all that exist.
func (s *state) items() itemSet {
	all := s.held
	for _, there := range &s.lies {
		all |= there
	}
	return all
}

// forget takes items out of every room.
func (s *state) forget(items itemSet) {
	for room := range s.lies {
		s.lies[room] &^= items
	}
}

// hold notes that items are surely held now, so that they were not dropped before.
func (s *state) hold(items itemSet) {
	s.forget(items)
	s.held |= items
	s.lies[s.at] |= items
}

// covers reports whether each item has at least the rooms that it has in another state.
func (s *state) covers(other *state) bool {
	var more itemSet
	for room := range s.lies {
		more |= other.lies[room] &^ s.lies[room]
	}
	return more == 0
}

func (l *model) isWon(s *state) bool {
	return s.held.covers(l.goal) && (l.goalRoom == anywhere || l.goalRoom == int(s.at))
}

// reach returns the items that could be held at some time, if nothing were used up and the bag had no limit.
func (l *model) reach(s *state) itemSet {
	have := s.held | s.lies[s.at]
	for old := ^have; old != have; {
		old = have
		for _, room := range l.rooms {
			if have.covers(l.keys[room]) {
				have |= s.lies[room]
			}
		}
		for i := len(l.recipes) - 1; i >= 0; i-- {
			if r := &l.recipes[i]; have.covers(r.needs) {
				have |= r.gives
			}
		}
	}
	return have
}

// trim forgets what lies in the rooms that are shut for good, and where the items lie that nothing can use any more.
func (l *model) trim(s *state) {
	have, useful := l.reach(s), l.allKeys
	for i := range l.recipes {
		if r := &l.recipes[i]; have.covers(r.needs) {
			useful |= r.needs
		}
	}
	for _, room := range l.rooms {
		if have.covers(l.keys[room]) || room == int(s.at) {
			s.lies[room] &= useful
		} else {
			s.lies[room] = 0
		}
	}
}

// A core is what states must share if one is to dominate another.
type core struct {
	held, items itemSet
	moved       itemSet // the items that are held, or may lie elsewhere than at the start
	room        uint32  // one more than its number, so that no core is zero
}

func (l *model) coreOf(s *state) core {
	c := core{held: s.held, items: s.held, moved: s.held, room: uint32(s.at) + 1}
	for _, room := range l.rooms {
		c.items |= s.lies[room]
		c.moved |= s.lies[room] &^ l.start.lies[room]
	}
	return c
}

// Hash implements [intern.Key].
func (c core) Hash() uint32 {
	h := (uint64(c.held)<<32 | uint64(c.items)) * 0x9E3779B97F4A7C15
	return uint32((h>>32 ^ h ^ uint64(c.moved)<<4 ^ uint64(c.room)) * 0xD6E8FEB86659FD93 >> 33)
}
