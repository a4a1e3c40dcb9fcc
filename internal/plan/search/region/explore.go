package region

import (
	"iter"
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// An exploration is the delete relaxation: what could come of a state if nothing were ever used up or undone,
// and the player could be in all rooms at once. What it cannot reach, no player can.
// It notes when and by what each thing was first reached, so that a plan can be read from it.
type exploration struct {
	*view
	budget *budget.Budget
	s      *task.State
	// admits, if set, picks the ops that may be used.
	admits func(*op) bool
	// possible judges tests. It is [exploration.isPossible] unless a search puts its own in its place.
	possible func(*task.Formula) bool

	// used has each use of an op, in order. A use's time is its index plus one.
	used      []use
	isUsed    bitset.Set[opID]
	rooms     []task.Room
	enteredAt []int32 // by room: the time, or notYet
	setAt     []int32 // by flag: when an op first set it, or notYet
	clearedAt []int32
	have      []int          // by item: how many can be held
	sources   [][]source     // by item
	untaken   [][]task.Stock // by item: in rooms that have been reached, but guarded so far
	placed    []placing      // what ops have put in rooms
	win       int32          // the time of the first win, or notYet
	todo      []*op
	confinedReach
}

// A use is an op in a room, or with nowhere in any.
type use struct {
	op   *op
	room task.Room
}

// A source is the time at which the count of an item rose to a total.
type source struct {
	time  int32
	total int
}

// A placing is the time at which an op put an item in a room.
type placing struct {
	task.Stock
	time int32
}

const notYet = int32(1<<31 - 1)

func newExploration(v *view) *exploration {
	rooms, flags, items := v.Rooms, v.Flags, len(v.class)
	r := &exploration{
		view: v, isUsed: v.newOps(), enteredAt: make([]int32, rooms), setAt: make([]int32, flags), clearedAt: make([]int32, flags),
		have: make([]int, items), sources: make([][]source, items), untaken: make([][]task.Stock, items),
	}
	r.possible = r.isPossible
	return r
}

// from works out the exploration of a state whose player can be in any of some rooms.
func (r *exploration) from(b *budget.Budget, s *task.State, rooms []task.Room) {
	r.budget, r.s, r.win = b, s, notYet
	r.used, r.rooms, r.todo = r.used[:0], r.rooms[:0], append(r.todo[:0], r.anywhere...)
	r.placed = r.placed[:0]
	clear(r.isUsed)
	for _, times := range [][]int32{r.enteredAt, r.setAt, r.clearedAt} {
		for i := range times {
			times[i] = notYet
		}
	}
	for item, n := range s.Held {
		r.have[item], r.sources[item], r.untaken[item] = int(n), r.sources[item][:0], r.untaken[item][:0]
	}
	r.resetConfined(rooms)
	for _, room := range rooms {
		r.enter(room, 0)
	}
	for i := 0; i < len(r.todo); i++ {
		o := r.todo[i]
		switch {
		case o.role == taking:
			r.takeAll(o.item)
		case !r.isUsed.Has(o.id) && (o.from == nowhere || r.hasRoom(o.from)) && r.allows(o, o.from):
			r.use(o, o.from)
		}
	}
	b.Spend(10 + (len(r.enteredAt)+len(r.setAt))/8 + len(r.have)/2 + 4*len(r.todo))
}

func (r *exploration) hasRoom(room task.Room) bool { return r.enteredAt[room] != notYet }

func (r *exploration) allows(o *op, room task.Room) bool {
	if !r.usable.Has(o.id) || o.isDone(r.s) {
		return false
	}
	r.room = room
	isMet := o.when == task.Always || o.when.Holds(r.possible)
	r.room = nowhere
	return isMet && (r.admits == nil || r.admits(o))
}

// isPossible reports whether a test can come out as wanted with what has been reached.
func (r *exploration) isPossible(test *task.Formula) bool {
	switch {
	case test.Kind == task.IsSet:
		return r.s.Flags.Has(test.Flag) != test.Negated || either(test.Negated, r.clearedAt, r.setAt)[test.Flag] != notYet
	case test.IsHeld() && test.Negated:
		return int(r.s.Held[test.Item]) < test.N || !r.staysHeld(test.Item)
	case test.IsHeld():
		return r.have[test.Item] >= test.N && r.canBeHeldIn(test.Item, r.room)
	case test.IsLying() && !test.Negated:
		return r.canBeLaidOut(test) || r.putAt(test.Place, test.Item) != notYet
	}
	return true
}

// canBeLaidOut reports whether enough of an item lies in a room, or can be dropped there.
func (r *exploration) canBeLaidOut(test *task.Formula) bool {
	lack := test.N - r.s.Count(test.Place, test.Item)
	canBeBrought := r.hasRoom(test.Place) && r.have[test.Item] >= lack && r.canBeHeldIn(test.Item, test.Place)
	return lack <= 0 || canBeBrought && r.drops[test.Item].in(test.Place) != nil
}

// putAt returns when an op first put an item in a room, or notYet.
func (r *exploration) putAt(room task.Room, item task.Item) int32 {
	for _, p := range r.placed {
		if p.Room == room && p.Item == item {
			return p.time
		}
	}
	return notYet
}

// spotsIn yields what lies in a room, and what ops have put there.
func (r *exploration) spotsIn(room task.Room) iter.Seq[task.Stock] {
	return func(yield func(task.Stock) bool) {
		for _, p := range r.s.In(room) {
			if !yield(p) {
				return
			}
		}
		for _, p := range r.placed {
			if p.Room == room && !yield(p.Stock) {
				return
			}
		}
	}
}

// find notes something that lies in a room that has been reached.
func (r *exploration) find(p task.Stock) {
	if take := r.takes[p.Item].in(p.Room); take != nil {
		r.untaken[p.Item], r.todo = append(r.untaken[p.Item], p), append(r.todo, take)
	}
}

func (r *exploration) enter(room task.Room, time int32) {
	if r.hasRoom(room) {
		return
	}
	r.enteredAt[room], r.rooms = time, append(r.rooms, room)
	r.todo = append(append(r.todo, r.rules[room]...), r.roomReaders[room]...)
	for p := range r.spotsIn(room) {
		r.find(p)
	}
}

func (r *exploration) takeAll(item task.Item) {
	r.untaken[item] = slices.DeleteFunc(r.untaken[item], func(p task.Stock) bool {
		take := r.takes[item].in(p.Room)
		if !r.allows(take, p.Room) {
			return false
		}
		time := r.note(take, p.Room)
		r.gain(item, int(p.Count), time)
		r.supplyAt(item, p.Room, time)
		return true
	})
}

func (r *exploration) note(o *op, room task.Room) (time int32) {
	r.isUsed.Add(o.id)
	r.used = append(r.used, use{o, room})
	return int32(len(r.used))
}

func (r *exploration) use(o *op, room task.Room) {
	time := r.note(o, room)
	if o.role == winning {
		r.win = min(r.win, time)
	}
	if o.to != nowhere {
		r.enter(o.to, time)
		r.bringAlong(o)
	}
	for _, h := range o.gives {
		r.supplyAt(h.Item, either(o.to == nowhere, room, o.to), time)
	}
	if o.once != noFlag && r.setAt[o.once] != notYet {
		return // another op of its family has been counted
	}
	for _, h := range o.gives {
		r.gain(h.Item, either(o.once == noFlag, task.Unlimited, h.Count), time)
	}
	for _, p := range o.puts {
		p.Count = either(o.once == noFlag, task.Unlimited, p.Count)
		r.placed, r.todo = append(r.placed, placing{p, time}), append(r.todo, r.roomReaders[p.Room]...)
		if r.hasRoom(p.Room) {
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

func (r *exploration) write(times []int32, flag task.Flag, time int32) {
	if times[flag] == notYet {
		times[flag], r.todo = time, append(r.todo, r.flagReaders[flag]...)
	}
}

func (r *exploration) gain(item task.Item, n int, time int32) {
	total := min(r.have[item]+n, r.supply.Ever[item])
	if r.limit != nil {
		total = min(total, r.limit[item])
	}
	if total > r.have[item] {
		r.have[item], r.sources[item] = total, append(r.sources[item], source{time, total})
		r.todo = append(r.todo, r.itemReaders[item]...)
	}
}
