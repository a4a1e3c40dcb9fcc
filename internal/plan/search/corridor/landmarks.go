package corridor

import "math/bits"

// landmarks are what every win from a state must still do.
type landmarks struct {
	items  itemSet // that it holds at some time
	spends itemSet
	made   itemSet
	rooms  uint32 // that it enters
}

// landmarksOf works back from the goal. It reports false if an item that is needed is gone.
func (l *model) landmarksOf(s *state) (n landmarks, ok bool) {
	lying, scattered := s.lies[s.at], itemSet(0)
	for _, room := range l.rooms {
		lying, scattered = lying|s.lies[room], scattered|lying&s.lies[room]
	}
	exist, inOneRoom := lying|s.held, lying&^scattered&^s.held&^s.lies[s.at]
	n.items = l.goal
	if l.goalRoom != anywhere && l.goalRoom != int(s.at) {
		n.items, n.rooms = n.items|l.keys[l.goalRoom], 1<<l.goalRoom
	}
	for {
		for i := range l.recipes {
			if r := &l.recipes[i]; r.gives&n.items&^exist&^n.made != 0 {
				if n.spends&r.spends != 0 {
					return n, false
				}
				n.items, n.spends, n.made = n.items|r.needs, n.spends|r.spends, n.made|r.gives
			}
		}
		before := n.items
		for _, room := range l.rooms {
			if s.lies[room]&inOneRoom&n.items != 0 {
				n.items, n.rooms = n.items|l.keys[room], n.rooms|1<<room
			}
		}
		if n.items == before {
			return n, (exist | n.made).covers(n.items)
		}
	}
}

// heuristic returns a number of commands that no win from a state is shorter than. Its parts count different commands.
func (l *model) heuristic(s *state, n *landmarks) int {
	return (n.items &^ s.held).size() + bits.OnesCount32(n.rooms) + l.visits(s, n) + l.drops(s, n)
}

// visits counts the rooms that must be entered beside the needed ones: one for each item that none of the others can serve.
func (l *model) visits(s *state, n *landmarks) (visits int) {
	unserved := n.items &^ n.made &^ s.held &^ s.lies[s.at]
	for rooms := n.rooms; rooms != 0; rooms &= rooms - 1 {
		unserved &^= s.lies[bits.TrailingZeros32(rooms)]
	}
	for ; unserved != 0; visits++ {
		item := unserved.first()
		for _, room := range l.rooms {
			if s.lies[room].covers(item) {
				unserved &^= s.lies[room]
			}
		}
	}
	return visits
}

// drops counts the drops that make room, and the takes that undo them.
func (l *model) drops(s *state, n *landmarks) int {
	// What nothing spends stays in the bag until it is dropped.
	drops := ((s.held | n.items) &^ l.spent).size() - l.capacity
	if n.made == 0 {
		return max(0, drops)
	}
	// Whichever recipe is used first, all that it needs must fit beside what is held now.
	first, exist := mostItems, s.items()
	for i := range l.recipes {
		if r := &l.recipes[i]; exist.covers(r.needs) {
			over := (s.held | r.needs).size() - l.capacity
			spare := (s.held &^ r.needs &^ n.spends).size()
			first = min(first, over+max(0, over-spare))
		}
	}
	return max(0, drops, first)
}
