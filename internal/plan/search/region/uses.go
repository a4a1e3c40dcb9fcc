package region

import "github.com/latch/latch/internal/plan/task"

// usesIn returns the uses in a region of the ops that are picked, whether or not their
// conditions hold. Takes and drops are among them only for items that are tracked there.
func (v *view) usesIn(s *task.State, r *region, picks func(*op) bool) (uses []use) {
	add := func(o *op, room task.Room) {
		if o != nil && v.usable.Has(o.id) && !o.isDone(s) && picks(o) {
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
	for _, p := range s.Lying {
		// A kept item is still there only if it takes more to get it than growing a region does.
		if p.Room != owed && r.inside.Has(p.Room) && (v.class[p.Item] != pooled || !r.pooling) && v.hasRoomFor(s, p.Item) {
			add(v.takes[p.Item].in(p.Room), p.Room)
		}
	}
	for i, n := range s.Held {
		item := task.Item(i)
		if n == 0 || v.drops[item].isEmpty() || v.class[item] == kept || v.class[item] == pooled && r.pooling {
			continue
		}
		isPlaced := v.isPlaced(item) || v.takes[item].everywhere == nil || v.drops[item].everywhere == nil
		for _, room := range r.rooms {
			if isPlaced || v.zone[room] == room {
				add(v.drops[item].in(room), room)
			}
		}
	}
	return uses
}

func (v *view) hasRoomFor(s *task.State, item task.Item) bool {
	return v.limit == nil || int(s.Held[item]) < v.limit[item]
}

// inEachZone returns a use once for each zone of some rooms, if any room will do for it.
func (v *view) inEachZone(u use, rooms []task.Room) (uses []use) {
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
