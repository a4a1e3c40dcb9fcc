// Package bot plays Fungorium for a grower or a keeper. Start with [Choose].
//
// It searches no game tree. It gives each move a worth by rules of thumb, which are
// in grower.go and keeper.go, and plays the best one, or ends the turn if none is
// worth anything. It sees what a person sees: it never looks at the dice.
package bot

import (
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/fungorium"
)

// A Choice is a move, with the reason for it.
type Choice struct {
	Move engine.Command
	Why  string

	worth float64 // above 0 if the move is better than ending the turn
}

// Choose returns a move for the current player, or the zero Choice once the game is over.
// The level's seed breaks ties, so the same state always gives the same move.
func Choose(s *rules.State) Choice {
	switch me := s.Current(); {
	case me == nil:
		return Choice{}
	case me.Role == rules.Grower:
		return newGrower(survey(s)).choose()
	default:
		return keeper{survey(s)}.choose()
	}
}

// A table is a state, with what both roles need to look up in it.
type table struct {
	*rules.State
	numbers rules.Rules
	me      *rules.Player
	threads [][]*rules.Thread     // that touch each tecton
	insects [][]*rules.Insect     // on each tecton, in the order in which they eat
	rank    map[*rules.Insect]int // each insect's place in that order, over the whole board
}

func survey(s *rules.State) *table {
	n := len(s.Tectons())
	t := &table{
		State: s, numbers: s.Rules(), me: s.Current(),
		threads: make([][]*rules.Thread, n), insects: make([][]*rules.Insect, n), rank: map[*rules.Insect]int{},
	}
	for thread := range s.Threads() {
		for _, end := range thread.Gap {
			t.threads[end] = append(t.threads[end], thread)
		}
	}
	for insect := range s.Insects() {
		t.insects[insect.At] = append(t.insects[insect.At], insect)
		t.rank[insect] = len(t.rank)
	}
	return t
}

func (t *table) tecton(id rules.TectonID) *rules.Tecton { return t.Tectons()[id] }

// roundsLeft counts the rounds after this one.
func (t *table) roundsLeft() int { return t.numbers.Rounds - t.Round() }

// touches reports whether a grower has a thread to a tecton.
func (t *table) touches(grower rules.PlayerID, site *rules.Tecton) bool {
	return slices.ContainsFunc(t.threads[site.ID], func(thread *rules.Thread) bool { return thread.Owner == grower })
}

// isFree reports whether a body could grow on a tecton.
func isFree(site *rules.Tecton) bool { return site.Kind != rules.Barren && site.Body == nil }

// farEnd returns where a thread leads from one of its ends.
func farEnd(thread *rules.Thread, from rules.TectonID) rules.TectonID {
	if thread.Gap[0] == from {
		return thread.Gap[1]
	}
	return thread.Gap[0]
}

// A place is a tecton, and the way to it from where a walk began.
type place struct {
	*rules.Tecton
	steps int
	first rules.TectonID // the first step of the way
}

// horizon is how many tectons a walk looks at. It keeps a move quick on a huge level.
const horizon = 100

// walk lists the places to which threads lead from a tecton in up to so many steps. The tecton itself is first.
func (t *table) walk(from *rules.Tecton, steps int) []place {
	places := []place{{Tecton: from}}
	for i := 0; i < len(places) && places[i].steps < steps; i++ {
		here := places[i]
		for _, thread := range t.threads[here.ID] {
			next := place{t.tecton(farEnd(thread, here.ID)), here.steps + 1, here.first}
			if i == 0 {
				next.first = next.ID
			}
			if len(places) == horizon {
				return places
			}
			if !slices.ContainsFunc(places, func(p place) bool { return p.Tecton == next.Tecton }) {
				places = append(places, next)
			}
		}
	}
	return places
}

// better returns the choice that is worth more. A tie goes by lot, so that no side of the board is favoured.
func (t *table) better(a, b Choice) Choice {
	if b.worth > a.worth || b.worth == a.worth && b.worth > 0 && t.lot(b.Move) > t.lot(a.Move) {
		return b
	}
	return a
}

// lot is a random number for a move, which depends only on the seed and the round.
func (t *table) lot(move engine.Command) uint64 {
	hash := fnv.New64a()
	fmt.Fprint(hash, move, t.Round(), t.numbers.Seed)
	return hash.Sum64()
}
