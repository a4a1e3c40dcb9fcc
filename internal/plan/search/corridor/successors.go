package corridor

import "github.com/latch/latch/engine/adventure"

// A move is one command, with the drop that it has turned out to need.
type move struct {
	verb    uint8 // an adventure.Verb
	subject uint8 // the room, the item or the recipe's index
	evicted itemSet
}

func goTo(room int, left itemSet) move { return move{uint8(adventure.Go), uint8(room), left} }
func take(item, evicted itemSet) move {
	return move{uint8(adventure.Take), uint8(item.item()), evicted}
}
func combine(recipe int) move { return move{uint8(adventure.Combine), uint8(recipe), 0} }

func (mv move) cost() int { return 1 + mv.evicted.size() }

// moves appends those that a shortest win may make from a state.
func (l *model) moves(moves []move, s *state) []move {
	canFill := s.items().size() > l.capacity
	for _, room := range l.rooms {
		switch key := l.keys[room]; {
		case room == int(s.at) || !s.held.covers(key):
		case !s.isPassing:
			moves = append(moves, goTo(room, 0))
		case canFill:
			// The player could have gone there at once, so this room was only good for leaving something in.
			for item := range (s.held & s.lies[s.at] &^ key &^ l.keys[s.at]).each() {
				moves = append(moves, goTo(room, item))
			}
		}
	}
	for item := range (s.lies[s.at] &^ s.held).each() {
		if s.held.size() < l.capacity {
			moves = append(moves, take(item, 0))
			continue
		}
		for evicted := range s.held.each() {
			moves = append(moves, take(item, evicted))
		}
	}
	for i := range l.recipes {
		if s.held.covers(l.recipes[i].needs) {
			moves = append(moves, combine(i))
		}
	}
	return moves
}

// apply makes a move.
func (l *model) apply(s *state, mv move) {
	s.held, s.isPassing = s.held&^mv.evicted, false
	switch adventure.Verb(mv.verb) {
	case adventure.Take:
		s.hold(1 << mv.subject)
	case adventure.Go:
		s.forget(mv.evicted)
		useful := s.held & s.lies[s.at]
		// A key that is left in its own room is lost.
		s.lies[s.at] = (s.lies[s.at] | mv.evicted) &^ l.keys[s.at]
		s.at, s.isPassing = mv.subject, true
		s.lies[s.at] |= useful
		s.hold(l.keys[s.at])
	default:
		r := &l.recipes[mv.subject]
		s.hold(r.needs | r.gives)
		s.held &^= r.spends
		s.lies[s.at] &^= r.spends
	}
}
