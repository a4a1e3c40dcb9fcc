package paint

import (
	"slices"

	rules "github.com/latch/latch/engine/adventure"
)

// isExplored reports whether the inside of a room may be shown.
func (p *painter) isExplored(r rules.Room) bool { return p.sight == nil || p.sight.HasVisited(r) }

// isOnMap reports whether a room has a card. That the goal names it does not tell where it lies.
func (p *painter) isOnMap(r rules.Room) bool { return p.sight == nil || p.sight.HasGlimpsed(r) }

// actionsIn returns a room's actions: in the fog, those that the player could have done there.
func (p *painter) actionsIn(r rules.Room) []string {
	if p.sight == nil {
		return p.rooms[r].actions
	}
	return slices.DeleteFunc(slices.Clone(p.rooms[r].actions), func(action string) bool { return len(p.offers(r, action)) == 0 })
}

// offers returns where each rule leads by which the player could have done an action in a room.
func (p *painter) offers(r rules.Room, action string) (goes []rules.Room) {
	for _, rule := range p.sight.Offered(r) {
		if rule.Command == p.level.Act(action) {
			goes = append(goes, rule.Goes)
		}
	}
	return goes
}

// gateAsSeen returns how a passage stands, as far as the player can tell.
func (p *painter) gateAsSeen(s *rules.State, way *passage) gate {
	switch {
	case p.sight == nil:
		return way.gate(s)
	case way.from != rules.NoRoom && !p.isExplored(way.from),
		way.action != "" && !(p.isExplored(way.to) && slices.Contains(p.offers(way.from, way.action), way.to)):
		return gate{isUnseen: true}
	}
	g := way.gate(s)
	// An author's sentence for a refusal stands in for the condition.
	isObscure := func(check rules.Check) bool { return check.Else != "" || !p.sight.Understands(check.Cond) }
	g.isObscure = slices.ContainsFunc(way.checks, isObscure) || !p.sight.KnowsItems(way.toll...) || !p.sight.KnowsItems(way.cost...)
	if g.isObscure {
		g.unmet = 0
	}
	if isNear := way.from == rules.NoRoom || way.from == s.At() || way.to == s.At(); g.isObscure && !isNear {
		g.isOpen = way.state.isOpen // as the player left it
	}
	return g
}

// seenPassages returns the passages that the player has seen, without the terms of those that are obscure.
func (k *link) seenPassages() (seen []passage) {
	for _, way := range k.passages {
		if way.state.isObscure {
			way.needs, way.toll, way.cost, way.state.isPaid = "", nil, nil, false
		}
		if !way.state.isUnseen {
			seen = append(seen, way)
		}
	}
	return seen
}
