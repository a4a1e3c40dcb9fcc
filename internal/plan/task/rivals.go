package task

import (
	"iter"

	"github.com/latch/latch/engine/adventure"
)

// A rivalry has the operators of one command, in the order in which they are tried. A large game may have
// hundreds of actions of one name, each for its own room, so they are indexed by the rooms where they can apply.
type rivalry struct {
	all, anywhere []*Operator
	byRoom        map[Room][]*Operator
}

// A rivalKey is what rivals have in common: their command, and for doors the room that they leave.
type rivalKey struct {
	command *adventure.Command
	from    Room
}

// rankRivals groups rules into rivalries, and returns the first of each.
func rankRivals(rules []*Operator) map[rivalKey]*Operator {
	leaders := make(map[rivalKey]*Operator, len(rules))
	for _, o := range rules {
		o.rivals, o.rank = nil, 0
		leader := leaders[rivalKey{o.Command, o.From}]
		if leader == nil {
			leaders[rivalKey{o.Command, o.From}] = o
			continue
		}
		if leader.rivals == nil {
			(&rivalry{byRoom: map[Room][]*Operator{}}).add(leader)
		}
		leader.rivals.add(o)
	}
	return leaders
}

func (r *rivalry) add(o *Operator) {
	o.rivals, o.rank, r.all = r, len(r.all), append(r.all, o)
	if o.Rooms == nil {
		r.anywhere = append(r.anywhere, o)
	}
	for _, room := range o.Rooms {
		r.byRoom[room] = append(r.byRoom[room], o)
	}
}

// Rivals yields the operators that are tried before this one in a room, or with NoRoom in any room where this one can apply.
func (o *Operator) Rivals(room Room) iter.Seq[*Operator] {
	return func(yield func(*Operator) bool) {
		if o.rank == 0 {
			return
		}
		if room == NoRoom && len(o.Rooms) == 1 {
			room = o.Rooms[0]
		}
		lists := [2][]*Operator{o.rivals.all}
		if room != NoRoom {
			lists = [2][]*Operator{o.rivals.anywhere, o.rivals.byRoom[room]}
		}
		for _, list := range lists {
			for i := 0; i < len(list) && list[i].rank < o.rank; i++ {
				if !yield(list[i]) {
					return
				}
			}
		}
	}
}

// Claim returns the condition on which no later operator of the command is tried. For most that is when this one can
// be done. A recipe whose checks hold is the only one tried, even if what it makes does not fit.
func (o *Operator) Claim() *Formula { return And(o.Guard, o.Price, o.claimedSpace()) }

func (o *Operator) claimedSpace() *Formula {
	if o.Command.Verb == adventure.Combine {
		return Always
	}
	return o.Fits
}

// First returns the condition that none of the operator's [Operator.Rivals] claims its command.
func (o *Operator) First(room Room) *Formula {
	var unclaimed []*Formula
	for rival := range o.Rivals(room) {
		unclaimed = append(unclaimed, rival.Claim().Not())
	}
	return And(unclaimed...)
}
