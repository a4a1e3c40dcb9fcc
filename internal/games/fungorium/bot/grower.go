package bot

import (
	"fmt"
	"slices"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/fungorium"
)

// A grower scores by making bodies. A body needs a free tecton, a thread to it and
// enough spores on it, so a move is worth more the nearer it brings one.
// Between its turns insects eat the spores, and rivals may use them first.
type grower struct {
	*table
	shooters [][]*rules.Body // its bodies that have each tecton in range
	eaters   map[*rules.Tecton]float64
}

// The worth of a grower's moves, before small additions for the details.
const (
	worthBody     = 100 // it scores
	worthThisTurn = 80  // it leads to a body in this turn
	worthNextTurn = 55  // it leads to a body in the next turn
	worthStart    = 30  // it is a start on a body
	worthSpare    = 10  // it is a use for points that would be lost
)

func newGrower(t *table) grower {
	g := grower{t, make([][]*rules.Body, len(t.Tectons())), map[*rules.Tecton]float64{}}
	for _, home := range t.Tectons() {
		if home.Body != nil && home.Body.Owner == t.me.ID {
			for _, target := range t.Targets(home) {
				g.shooters[target] = append(g.shooters[target], home.Body)
			}
		}
	}
	return g
}

func (g grower) choose() Choice {
	best := Choice{Move: rules.End{}, Why: "nothing else would bring a body nearer"}
	for move := range g.Moves() {
		choice := g.weigh(move)
		choice.Move = move
		best = g.better(best, choice)
	}
	return best
}

func (g grower) weigh(move engine.Command) Choice {
	switch m := move.(type) {
	case rules.Sprout:
		site := g.Tecton(m.Tecton)
		return Choice{worth: worthBody + g.hunger(site) + when(g.isContested(site), 5), Why: "a new body scores 1"}
	case rules.Devour:
		return g.weighDevour(m)
	case rules.Grow:
		return g.weighGrow(g.Tecton(m.From), g.Tecton(m.To), g.Points()-g.Price(m))
	case rules.Shoot:
		return g.weighShot(g.Tecton(m.From).Body, g.Tecton(m.To), g.Points()-g.Price(m))
	}
	return Choice{}
}

func (g grower) weighDevour(m rules.Devour) Choice {
	if m.Sprout {
		return Choice{worth: worthBody + 2, Why: "a new body scores 1, and this one takes no spores"}
	}
	site := g.tecton(g.Insect(m.Insect).At)
	threatens := func(id rules.TectonID) bool { return len(g.shooters[id]) > 0 && len(g.tecton(id).Spores) > 0 }
	if slices.ContainsFunc(site.Neighbours, threatens) {
		return Choice{worth: worthSpare / 2, Why: "it would eat the spores nearby"}
	}
	return Choice{}
}

// weighGrow weighs a thread, after which so many points are left.
func (g grower) weighGrow(from, to *rules.Tecton, left int) Choice {
	// Between equals, a cheap thread is better, and one that no tecton absorbs.
	detail := float64(left)/float64(g.Points()) - when(from.Kind == rules.Absorbing || to.Kind == rules.Absorbing, 2)
	opens := isFree(to) && !g.touches(g.me.ID, to)
	hasPrey := slices.ContainsFunc(g.insects[to.ID], func(i *rules.Insect) bool { return i.Effect == rules.Stun })
	switch {
	case opens && left >= g.numbers.Cost && hasPrey:
		return Choice{worth: worthThisTurn + 5 + detail, Why: fmt.Sprintf("the stunned insect on %s can then be devoured", to)}
	case opens && left >= g.numbers.Cost && g.missing(to) == 0:
		return Choice{worth: worthThisTurn + 5 + detail, Why: fmt.Sprintf("%s has the spores for a body, and lacks only a thread", to)}
	case opens && len(to.Spores) > 0 && (g.missing(to) == 0 || len(g.shooters[to.ID]) > 0):
		return Choice{worth: worthStart + detail, Why: fmt.Sprintf("%s has spores, and a body there will need a thread", to)}
	case opens && len(g.shooters[to.ID]) > 0:
		return Choice{worth: worthSpare + 5 + detail, Why: fmt.Sprintf("%s is free and in range, so a body can follow", to)}
	case g.Fed(g.me, to):
		return Choice{}
	case g.touches(g.me.ID, to):
		return Choice{worth: worthSpare + 3 + detail, Why: fmt.Sprintf("it feeds the threads at %s", to)}
	}
	return Choice{worth: worthSpare - 5 + detail, Why: "it spreads the fungus"}
}

// weighShot weighs a shot, after which so many points are left.
func (g grower) weighShot(body *rules.Body, site *rules.Tecton, left int) Choice {
	threaded := g.touches(g.me.ID, site)
	if !isFree(site) || !threaded && !g.canReach(g.me, site) {
		return Choice{}
	}
	toSprout := g.numbers.Cost
	if !threaded {
		toSprout += g.numbers.BoostedCost
	}
	missing := g.missing(site) - g.numbers.ShotSize // after the shot
	if g.missing(site) > 0 && missing <= 0 && left >= toSprout && (threaded || body.Shots > 1) {
		return Choice{worth: worthThisTurn + float64(missing)/10, Why: fmt.Sprintf("%s then has the spores for a body", site)}
	}

	// The body has to wait for a later turn. A spore or two may be gone by then.
	hunger := g.hunger(site)
	ready := float64(missing)+hunger <= 0.5
	switch {
	case g.roundsLeft() == 0, float64(len(site.Spores))-hunger >= float64(g.numbers.BodySpores):
		return Choice{}
	case missing <= 0 && g.isContested(site):
		return Choice{} // it would be a gift to a rival
	case body.Shots == 1 && g.isLastBody(body) && !(ready && threaded):
		return Choice{} // the fungus would die with nothing to sprout from
	}
	detail := when(threaded, 3) - 6*min(hunger, 3) - when(g.isContested(site), 8)
	if ready {
		return Choice{worth: worthNextTurn + detail, Why: fmt.Sprintf("%s then has the spores for a body in the next turn", site)}
	}
	followed := slices.ContainsFunc(g.shooters[site.ID], func(other *rules.Body) bool { return other != body && other.Cooldown <= 1 })
	detail += when(followed, 10) + 10*float64(min(len(site.Spores), g.numbers.BodySpores))/float64(g.numbers.BodySpores)
	return Choice{worth: worthStart + detail, Why: fmt.Sprintf("it gathers spores for a body on %s", site)}
}

// missing counts the spores that a tecton lacks for a body.
func (g grower) missing(site *rules.Tecton) int { return max(0, g.numbers.BodySpores-len(site.Spores)) }

// canReach reports whether a grower could grow a thread to a tecton with one move.
func (g grower) canReach(who *rules.Player, site *rules.Tecton) bool {
	if site.Kind == rules.Single && len(g.threads[site.ID]) > 0 && !g.touches(who.ID, site) {
		return false
	}
	return slices.ContainsFunc(site.Neighbours, func(id rules.TectonID) bool { return g.Fed(who, g.tecton(id)) })
}

// isContested reports whether a rival could sprout on a tecton in its next turn, given the spores.
func (g grower) isContested(site *rules.Tecton) bool {
	return slices.ContainsFunc(g.Players(), func(p *rules.Player) bool {
		return p.Role == rules.Grower && p != g.me && (g.touches(p.ID, site) || g.canReach(p, site))
	})
}

// hunger guesses how many spores the insects would eat from a tecton when this round ends.
// One that has to walk there may well go elsewhere.
func (g grower) hunger(site *rules.Tecton) float64 {
	spores, known := g.eaters[site]
	if known {
		return spores
	}
	for _, p := range g.walk(site, g.numbers.FastSpeed) {
		for _, insect := range g.insects[p.ID] {
			if insect.Effect != rules.Stun && p.steps <= g.Steps(insect) {
				spores += 0.5 + when(p.steps == 0, 0.5)
			}
		}
	}
	g.eaters[site] = spores
	return spores
}

func (g grower) isLastBody(body *rules.Body) bool {
	hasAnother := func(t *rules.Tecton) bool { return t.Body != nil && t.Body != body && t.Body.Owner == body.Owner }
	return !slices.ContainsFunc(g.Tectons(), hasAnother)
}

// when returns a worth if a condition holds, and else 0.
func when(holds bool, worth float64) float64 {
	if holds {
		return worth
	}
	return 0
}
