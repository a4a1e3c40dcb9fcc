package region

import (
	"iter"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
)

// A reach is what could come of a state if nothing were ever used up or undone,
// and the player could be in all rooms at once. What it cannot reach, no player can.
// It notes when and by what each thing was first reached, so that a plan can be read from it.
type reach struct {
	*view
	budget *budget.Budget
	s      *state
	// admits, if set, picks the ops that may be used.
	admits func(*op) bool
	// possible judges tests. It is [reach.isPossible] unless a search puts its own in its place.
	possible func(*formula) bool

	// used has each use of an op, in order. A use's time is its index plus one.
	used      []use
	isUsed    bitset[opID]
	rooms     []adventure.Room
	enteredAt []int32 // by room: the time, or notYet
	setAt     []int32 // by flag: when an op first set it, or notYet
	clearedAt []int32
	have      []int      // by item: how many can be held
	sources   [][]source // by item
	untaken   [][]spot   // by item: in rooms that have been reached, but guarded so far
	placed    []placing  // what ops have put in rooms
	win       int32      // the time of the first win, or notYet
	todo      []*op
	porter
}

// A use is an op in a room, or with nowhere in any.
type use struct {
	op   *op
	room adventure.Room
}

// A source is the time at which the count of an item rose to a total.
type source struct {
	time  int32
	total int
}

// A placing is the time at which an op put an item in a room.
type placing struct {
	spot
	time int32
}

const notYet = int32(1<<31 - 1)

func newReach(v *view) *reach {
	rooms, flags, items := len(v.level.Rooms), v.level.AllFlags, len(v.class)
	r := &reach{
		view: v, isUsed: v.newOps(), enteredAt: make([]int32, rooms), setAt: make([]int32, flags), clearedAt: make([]int32, flags),
		have: make([]int, items), sources: make([][]source, items), untaken: make([][]spot, items),
	}
	r.possible = r.isPossible
	return r
}

// from works out the reach of a state whose player can be in any of some rooms.
func (r *reach) from(b *budget.Budget, s *state, rooms []adventure.Room) {
	r.budget, r.s, r.win = b, s, notYet
	r.used, r.rooms, r.todo = r.used[:0], r.rooms[:0], append(r.todo[:0], r.anywhere...)
	r.placed = r.placed[:0]
	clear(r.isUsed)
	for _, times := range [][]int32{r.enteredAt, r.setAt, r.clearedAt} {
		for i := range times {
			times[i] = notYet
		}
	}
	for item, n := range s.held {
		r.have[item], r.sources[item], r.untaken[item] = int(n), r.sources[item][:0], r.untaken[item][:0]
	}
	r.resetPorter(rooms)
	for _, room := range rooms {
		r.enter(room, 0)
	}
	for i := 0; i < len(r.todo); i++ {
		o := r.todo[i]
		switch {
		case o.role == taking:
			r.takeAll(o.item)
		case !r.isUsed.has(o.id) && (o.from == nowhere || r.hasRoom(o.from)) && r.allows(o, o.from):
			r.use(o, o.from)
		}
	}
	b.Spend(10 + (len(r.enteredAt)+len(r.setAt))/8 + len(r.have)/2 + 4*len(r.todo))
}

func (r *reach) hasRoom(room adventure.Room) bool { return r.enteredAt[room] != notYet }

func (r *reach) allows(o *op, room adventure.Room) bool {
	if !r.usable.has(o.id) || r.s.hasDone(o) {
		return false
	}
	r.room = room
	isMet := o.when == always || o.when.holds(r.possible)
	r.room = nowhere
	return isMet && (r.admits == nil || r.admits(o))
}

// isPossible reports whether a test can come out as wanted with what has been reached.
func (r *reach) isPossible(test *formula) bool {
	switch {
	case test.kind == isSet:
		return r.s.flags.has(test.flag) != test.negated || either(test.negated, r.clearedAt, r.setAt)[test.flag] != notYet
	case test.isHeld() && test.negated:
		return int(r.s.held[test.item]) < test.n || !r.staysHeld(test.item)
	case test.isHeld():
		return r.have[test.item] >= test.n && r.canBeHeldIn(test.item, r.room)
	case test.isLying() && !test.negated:
		return r.canBeLaidOut(test) || r.putAt(test.place, test.item) != notYet
	}
	return true
}

// canBeLaidOut reports whether enough of an item lies in a room, or can be dropped there.
func (r *reach) canBeLaidOut(test *formula) bool {
	lack := test.n - r.s.count(test.place, test.item)
	canBeBrought := r.hasRoom(test.place) && r.have[test.item] >= lack && r.canBeHeldIn(test.item, test.place)
	return lack <= 0 || canBeBrought && r.drops[test.item].in(test.place) != nil
}

// putAt returns when an op first put an item in a room, or notYet.
func (r *reach) putAt(room adventure.Room, item adventure.Item) int32 {
	for _, p := range r.placed {
		if p.room == room && p.item == item {
			return p.time
		}
	}
	return notYet
}

// spotsIn yields what lies in a room, and what ops have put there.
func (r *reach) spotsIn(room adventure.Room) iter.Seq[spot] {
	return func(yield func(spot) bool) {
		for _, p := range r.s.in(room) {
			if !yield(p) {
				return
			}
		}
		for _, p := range r.placed {
			if p.room == room && !yield(p.spot) {
				return
			}
		}
	}
}

// find notes something that lies in a room that has been reached.
func (r *reach) find(p spot) {
	if take := r.takes[p.item].in(p.room); take != nil {
		r.untaken[p.item], r.todo = append(r.untaken[p.item], p), append(r.todo, take)
	}
}

func (r *reach) enter(room adventure.Room, time int32) {
	if r.hasRoom(room) {
		return
	}
	r.enteredAt[room], r.rooms = time, append(r.rooms, room)
	r.todo = append(append(r.todo, r.rules[room]...), r.roomReaders[room]...)
	for p := range r.spotsIn(room) {
		r.find(p)
	}
}

func (r *reach) takeAll(item adventure.Item) {
	r.untaken[item] = slices.DeleteFunc(r.untaken[item], func(p spot) bool {
		take := r.takes[item].in(p.room)
		if !r.allows(take, p.room) {
			return false
		}
		time := r.note(take, p.room)
		r.gain(item, int(p.count), time)
		r.supplyAt(item, p.room, time)
		return true
	})
}

func (r *reach) note(o *op, room adventure.Room) (time int32) {
	r.isUsed.add(o.id)
	r.used = append(r.used, use{o, room})
	return int32(len(r.used))
}

func (r *reach) use(o *op, room adventure.Room) {
	time := r.note(o, room)
	if o.role == winning {
		r.win = min(r.win, time)
	}
	if o.to != nowhere {
		r.enter(o.to, time)
		r.bringAlong(o)
	}
	for _, h := range o.gives {
		r.supplyAt(h.item, either(o.to == nowhere, room, o.to), time)
	}
	if o.once != noFlag && r.setAt[o.once] != notYet {
		return // another op of its family has been counted
	}
	for _, h := range o.gives {
		r.gain(h.item, either(o.once == noFlag, puzzle.Endless, h.count), time)
	}
	for _, p := range o.puts {
		p.count = either(o.once == noFlag, puzzle.Endless, p.count)
		r.placed, r.todo = append(r.placed, placing{p, time}), append(r.todo, r.roomReaders[p.room]...)
		if r.hasRoom(p.room) {
			r.find(p)
		}
	}
	for _, flag := range o.sets {
		r.write(r.setAt, flag, time)
	}
	for _, flag := range o.clears {
		r.write(r.clearedAt, flag, time)
	}
}

func (r *reach) write(times []int32, flag adventure.Flag, time int32) {
	if times[flag] == notYet {
		times[flag], r.todo = time, append(r.todo, r.flagReaders[flag]...)
	}
}

func (r *reach) gain(item adventure.Item, n int, time int32) {
	total := min(r.have[item]+n, r.supply.Ever[item])
	if r.limit != nil {
		total = min(total, r.limit[item])
	}
	if total > r.have[item] {
		r.have[item], r.sources[item] = total, append(r.sources[item], source{time, total})
		r.todo = append(r.todo, r.itemReaders[item]...)
	}
}
