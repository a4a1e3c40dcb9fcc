package fungorium

import (
	"slices"

	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

// Each action is one switch. Its cases are the refusals, in the order in which they
// are checked. The last case pays for the action and carries it out.

func (c Grow) do(p *play) {
	me, from, to := p.actor(Grower), p.tecton(c.From), p.tecton(c.To)
	switch {
	case p.refused():
	case !adjacent(from, to):
		p.refuse(NotAdjacent, "%s and %s are not neighbours", from, to)
	case !p.fed.has(fungusAt{me.ID, from.ID}):
		p.refuse(NotFed, "%s has no body on %s, and no threads that lead from there to one", me, from)
	case me.threads[Between(from.ID, to.ID)] != nil:
		p.refuse(HasThread, "%s already has a thread between %s and %s", me, from, to)
	case p.rival(me, to) != nil:
		p.refuse(Taken, "%s has room for one fungus, and %s is there", to, p.rival(me, to))
	case p.pay(p.growingCost(from, to)) && p.roomFor(p.liveThreads+1, maxThings, "thread"):
		p.addThread(me, Between(from.ID, to.ID))
	}
}

func (s *State) growingCost(from, to *Tecton) int {
	if from.Boosted() || to.Boosted() {
		return s.rules.BoostedCost
	}
	return s.rules.Cost
}

func (c Shoot) do(p *play) {
	me, from, to := p.actor(Grower), p.tecton(c.From), p.tecton(c.To)
	switch {
	case p.refused():
	case from.Body == nil:
		p.refuse(NoBody, "no body stands on %s", from)
	case from.Body.Owner != me.ID:
		p.refuse(NotYours, "the body on %s is %s's, and it is %s's turn", from, p.players[from.Body.Owner], me)
	case from.Body.Cooldown > 0:
		p.refuse(Recharging, "the body on %s can shoot in round %d", from, p.round+from.Body.Cooldown)
	case from == to:
		p.refuse(OutOfRange, "a body cannot shoot at its own tecton")
	case !adjacent(from, to) && !p.shareNeighbour(from, to):
		p.refuse(OutOfRange, "%s is more than two tectons away from %s", to, from)
	case !adjacent(from, to) && p.Range(from.Body) < 2:
		p.refuse(OutOfRange, "%s is two tectons away, and the body on %s reaches that far from age %d; it is %d",
			to, from, p.rules.MatureAge, from.Body.Age)
	case p.pay(p.rules.Cost) && p.roomFor(p.spores+p.rules.ShotSize, maxSpores, "spore"):
		p.note(to.fact(FactFresh))
		for range p.rules.ShotSize {
			p.land(to, me.spores[p.dice.draw(len(me.spores))])
		}
		if from.Body.Shots == 1 {
			p.removeBody(from)
			return
		}
		p.note(from.fact(FactCooldown), from.fact(FactShots))
		from.Body.Cooldown, from.Body.Shots = p.rules.Recharge, from.Body.Shots-1
	}
}

func (p *play) shareNeighbour(a, b *Tecton) bool {
	if len(a.Neighbours) > len(b.Neighbours) {
		a, b = b, a
	}
	p.effort += len(a.Neighbours)
	return slices.ContainsFunc(a.Neighbours, func(id TectonID) bool { return adjacent(b, p.tectons[id]) })
}

func (c Sprout) do(p *play) {
	me, t := p.actor(Grower), p.tecton(c.Tecton)
	switch {
	case p.refused():
	case p.touches[fungusAt{me.ID, t.ID}] == 0:
		p.refuse(NoThread, "no thread of %s touches %s", me, t)
	case !p.fertile(t):
	case len(t.Spores) < p.rules.BodySpores:
		p.refuse(FewSpores, "a body takes %s, and %s has %d", prose.Count(p.rules.BodySpores, "spore"), t, len(t.Spores))
	case p.pay(p.rules.Cost):
		for range p.rules.BodySpores {
			p.useSpore(t)
		}
		p.sprout(me, t)
	}
}

func (c Devour) do(p *play) {
	me, prey := p.actor(Grower), p.insect(c.Insect)
	switch {
	case p.refused():
	case p.touches[fungusAt{me.ID, prey.At}] == 0:
		p.refuse(NoThread, "no thread of %s touches %s, where %s is", me, p.tectons[prey.At], prey)
	case prey.Effect != Stun:
		p.refuse(NotStunned, "%s is not stunned", prey)
	case c.Sprout && !p.fertile(p.tectons[prey.At]):
	case p.pay(p.rules.Cost):
		p.removeInsect(prey)
		if c.Sprout {
			p.sprout(me, p.tectons[prey.At])
		}
	}
}

// fertile reports whether a body could grow on a tecton, and refuses if not.
func (p *play) fertile(t *Tecton) bool {
	if t.Kind == Barren {
		p.refuse(IsBarren, "%s is barren, so no body can grow there", t)
	} else if t.Body != nil {
		p.refuse(HasBody, "a body of %s already stands on %s", p.players[t.Body.Owner], t)
	}
	return !p.refused()
}

func (p *play) sprout(owner *Player, t *Tecton) {
	p.addBody(t, Body{Owner: owner.ID, Cooldown: p.rules.Recharge, Shots: p.rules.Shots})
}

func (c Move) do(p *play) {
	me, i, to := p.actor(Keeper), p.insect(c.Insect), p.tecton(c.To)
	switch {
	case p.refused() || !p.obeys(i, me) || !p.beside(i, to):
	case p.bridges[Between(i.At, to.ID)] == 0:
		p.refuse(NoThread, "no thread joins %s, where %s is, to %s", p.tectons[i.At], i, to)
	case p.walk(i):
		p.carry(i, to)
	}
}

func (c Cut) do(p *play) {
	me, i, owner, to := p.actor(Keeper), p.insect(c.Insect), p.Player(c.Grower), p.tecton(c.To)
	if owner == nil {
		p.refuse(Unknown, "there is no grower %s", name.Quote(c.Grower))
	}
	if p.refused() {
		return
	}
	switch thread := owner.threads[Between(i.At, to.ID)]; {
	case !p.obeys(i, me):
	case i.Effect == NoCut:
		p.refuse(CannotCut, "%s cannot cut until round %d", i, p.round+i.Lasts)
	case !p.beside(i, to):
	case thread == nil:
		p.refuse(NoThread, "no thread of %s joins %s, where %s is, to %s", owner, p.tectons[i.At], i, to)
	case thread.Cut:
		p.refuse(AlreadyCut, "that thread is already cut, and dies when round %d ends", p.round+thread.Dying-1)
	case p.walk(i):
		p.note(thread.fact(FactDying))
		thread.Cut, thread.Dying = true, p.rules.CutThin
		if owner.thick {
			thread.Dying = p.rules.CutThick
		}
	}
}

// obeys reports whether an insect would act for a keeper, and refuses if not.
func (p *play) obeys(i *Insect, keeper *Player) bool {
	if i.Keeper != keeper.ID {
		p.refuse(NotYours, "%s is %s's insect, and it is %s's turn", i, p.players[i.Keeper], keeper)
	} else if i.Effect == Stun {
		p.refuse(Stunned, "%s is stunned until round %d", i, p.round+i.Lasts)
	}
	return !p.refused()
}

// beside reports whether an insect is on a neighbour of a tecton, and refuses if not.
func (p *play) beside(i *Insect, t *Tecton) bool {
	if at := p.tectons[i.At]; at == t {
		p.refuse(NotAdjacent, "%s is on %s itself; name a neighbour", i, t)
	} else if !adjacent(at, t) {
		p.refuse(NotAdjacent, "%s is on %s, which is no neighbour of %s", i, at, t)
	}
	return !p.refused()
}
