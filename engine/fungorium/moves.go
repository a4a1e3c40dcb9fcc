package fungorium

import (
	"iter"
	"slices"

	"github.com/latch/latch/engine"
)

// Moves yields every command of the current player's that would be accepted, with [End] last.
func (s *State) Moves() iter.Seq[engine.Command] {
	return func(yield func(engine.Command) bool) {
		if s.over {
			return
		}
		p := &play{State: s, step: &engine.Step{}, dryRun: true}
		offer := func(c command) bool {
			p.step.Reset()
			c.do(p)
			return p.refused() || yield(c)
		}
		candidates := s.keeperMoves
		if s.Current().Role == Grower {
			candidates = s.growerMoves
		}
		if candidates(s.Current(), offer) {
			yield(End{})
		}
	}
}

// growerMoves offers all that a grower might do, for as long as offer returns true.
func (s *State) growerMoves(me *Player, offer func(command) bool) bool {
	for from := range where(s.tectons, func(t *Tecton) bool { return s.fed.has(fungusAt{me.ID, t.ID}) }) {
		for _, to := range from.Neighbours {
			if !offer(Grow{from.Name, s.tectons[to].Name}) {
				return false
			}
		}
	}
	if s.points < s.rules.Cost {
		return true
	}
	for from := range where(s.tectons, func(t *Tecton) bool { return me.bodies.has(t.ID) && t.Body.Cooldown == 0 }) {
		for _, to := range s.Targets(from) {
			if !offer(Shoot{from.Name, s.tectons[to].Name}) {
				return false
			}
		}
	}
	for _, t := range s.tectons {
		if !offer(Sprout{t.Name}) {
			return false
		}
	}
	for i := range s.Insects() {
		if !offer(Devour{i.Name, false}) || !offer(Devour{i.Name, true}) {
			return false
		}
	}
	return true
}

// Price returns the points that one of a grower's [State.Moves] costs. Other commands cost none.
func (s *State) Price(cmd engine.Command) int {
	switch c := cmd.(type) {
	case Grow:
		if from, to := s.Tecton(c.From), s.Tecton(c.To); from != nil && to != nil {
			return s.growingCost(from, to)
		}
	case Shoot, Sprout, Devour:
		return s.rules.Cost
	}
	return 0
}

// Targets returns the tectons within the range of the body on a tecton, oldest first.
func (s *State) Targets(from *Tecton) []TectonID {
	if from.Body == nil {
		return nil
	}
	ids := slices.Clone(from.Neighbours)
	if s.Range(from.Body) > 1 {
		for _, near := range from.Neighbours {
			ids = append(ids, s.tectons[near].Neighbours...)
		}
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id TectonID) bool { return id == from.ID })
}

// keeperMoves offers all that a keeper might do, for as long as offer returns true.
func (s *State) keeperMoves(me *Player, offer func(command) bool) bool {
	for i := range where(s.insects, func(i *Insect) bool { return me.insects.has(i) && s.Steps(i) > 0 }) {
		at := s.tectons[i.At]
		for _, to := range at.Neighbours {
			if s.bridges[Between(at.ID, to)] > 0 && !offer(Move{i.Name, s.tectons[to].Name}) {
				return false
			}
		}
		for _, t := range at.threads {
			if !offer(Cut{i.Name, s.players[t.Owner].Name, s.tectons[t.Gap.across(at.ID)].Name}) {
				return false
			}
		}
	}
	return true
}
