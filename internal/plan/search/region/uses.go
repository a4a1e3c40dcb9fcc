package region

import "github.com/latch/latch/engine/adventure"

// usesIn returns the uses in a region of the ops that are picked, whether or not their
// conditions hold. Takes and drops are among them only for items that are tracked there.
func (v *view) usesIn(s *state, r *region, picks func(*op) bool) (uses []use) {
	add := func(o *op, room adventure.Room) {
		if o != nil && v.usable.has(o.id) && !s.hasDone(o) && picks(o) {
			uses = append(uses, use{o, room})
		}
	}
	for _, o := range v.anywhere {
		add(o, nowhere)
	}
	for _, room := range r.rooms {
		for _, o := range v.rules[room] {
			add(o, room)
		}
	}
	for _, p := range s.lying {
		// A kept item is still there only if it takes more to get it than growing a region does.
		if p.room != owed && r.inside.has(p.room) && (v.class[p.item] != pooled || !r.pooling) && v.hasRoomFor(s, p.item) {
			add(v.takes[p.item].in(p.room), p.room)
		}
	}
	for i, n := range s.held {
		item := adventure.Item(i)
		if n == 0 || v.drops[item].isEmpty() || v.class[item] == kept || v.class[item] == pooled && r.pooling {
			continue
		}
		isPlaced := v.reads.isPlaced(item) || v.takes[item].everywhere == nil || v.drops[item].everywhere == nil
		for _, room := range r.rooms {
			if isPlaced || v.zone[room] == room {
				add(v.drops[item].in(room), room)
			}
		}
	}
	return uses
}

func (v *view) hasRoomFor(s *state, item adventure.Item) bool {
	return v.limit == nil || int(s.held[item]) < v.limit[item]
}

// inEachZone returns a use once for each zone of some rooms, if any room will do for it.
func (v *view) inEachZone(u use, rooms []adventure.Room) (uses []use) {
	if u.room != nowhere {
		return []use{u}
	}
	for _, room := range rooms {
		if v.zone[room] == room {
			uses = append(uses, use{u.op, room})
		}
	}
	return uses
}
