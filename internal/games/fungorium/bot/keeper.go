package bot

import (
	"fmt"
	"math"
	"slices"

	rules "github.com/latch/latch/engine/fungorium"
)

// A keeper scores what its insects eat. Each insect heads for the place that is worth most to it,
// counted in nutrient: the spore that it would get there, and the chance of more.
type keeper struct{ *table }

// patience is what a meal is worth for each round that an insect must wait for it.
const patience = 0.4

// choose moves the oldest insect that has a better place: it eats first, so the younger ones plan round it.
// When all are in place, spare steps may go on a cut.
func (k keeper) choose() Choice {
	for _, plan := range []func(*rules.Insect) Choice{k.bestStep, k.bestCut} {
		for insect := range k.Insects() {
			if insect.Keeper != k.me.ID || k.Steps(insect) <= 0 {
				continue
			}
			if choice := plan(insect); choice.worth > 0 {
				return choice
			}
		}
	}
	return Choice{Move: rules.End{}, Why: "no insect has a better place to go"}
}

// bestStep returns an insect's first step towards the best place. Its worth is the gain over staying.
func (k keeper) bestStep(insect *rules.Insect) (best Choice) {
	const least = 0.05 // a smaller gain is not worth a step
	places := k.walk(k.tecton(insect.At), math.MaxInt)
	staying := k.meal(insect, places[0].Tecton) + k.prospects(insect, places[0].Tecton)
	for _, p := range places[1:] {
		meal := k.meal(insect, p.Tecton)
		worth := meal + k.prospects(insect, p.Tecton)
		if beyond := p.steps - k.Steps(insect); beyond > 0 {
			// It takes more than this turn, so this round's meal is had on the way.
			rounds := (beyond + k.numbers.Speed - 1) / k.numbers.Speed
			worth = when(rounds <= k.roundsLeft(), worth*math.Pow(patience, float64(rounds))) + min(0, k.meal(insect, k.tecton(p.first)))
		}
		gain := worth - staying - least*float64(p.steps)
		if gain <= 0 || gain < best.worth {
			continue
		}
		choice := Choice{Move: rules.Move{Insect: insect.Name, To: k.tecton(p.first).Name}, worth: gain}
		switch {
		case meal > 0:
			choice.Why = fmt.Sprintf("there is a spore to eat on %s", p)
		case staying < 0:
			choice.Why = fmt.Sprintf("a stun spore on %s would leave it to be devoured", places[0])
		default:
			choice.Why = fmt.Sprintf("%s is a better place to wait for spores", p)
		}
		best = k.better(best, choice)
	}
	return best
}

// meal is the worth of what an insect would eat on a tecton when this round ends. It may be below 0.
func (k keeper) meal(insect *rules.Insect, site *rules.Tecton) float64 {
	// The older insects eat first. One of our own that goes hungry instead is no gain.
	ahead, own := 0, 0
	for _, other := range k.insects[site.ID] {
		if other == insect || other.Effect == rules.Stun && other.Lasts > 1 {
			continue
		}
		if k.rank[other] < k.rank[insect] {
			ahead++
		} else if other.Keeper == insect.Keeper {
			own++
		}
	}
	if ahead >= len(site.Spores) {
		return 0
	}
	worth := k.spore(site.Spores[ahead], site)
	if ahead+own >= len(site.Spores) {
		return min(worth, 0)
	}
	return worth
}

// spore is the worth of eating a spore on a tecton: its nutrient, and what its effect wins or loses later.
func (k keeper) spore(spore rules.Spore, site *rules.Tecton) float64 {
	const income = 0.6 // what an insect eats in a round, roughly
	nutrient, life := float64(k.numbers.Nutrient[spore]), income*float64(k.roundsLeft())
	switch {
	case spore == rules.Divide:
		return nutrient + life/2
	case spore == rules.Stun && isFree(site):
		return nutrient - life // a grower gets a body for devouring it, and so surely will
	case spore == rules.Stun:
		return nutrient - life/2
	}
	return nutrient
}

// prospects is the worth of being on a tecton in later rounds: spores lie or may land
// close by, and threads that will last lead there.
func (k keeper) prospects(insect *rules.Insect, site *rules.Tecton) float64 {
	if k.roundsLeft() == 0 {
		return 0
	}
	var food float64
	for _, p := range k.walk(site, min(k.numbers.Speed, 3)) {
		food += 0.1 * float64(min(len(p.Spores), 3))
		if isFree(p.Tecton) && slices.ContainsFunc(p.Neighbours, func(id rules.TectonID) bool { return k.tecton(id).Body != nil }) {
			food += 0.08
		}
	}
	exits := 0
	for _, thread := range k.threads[site.ID] {
		if k.willLast(thread) {
			exits++
		}
	}
	others := float64(len(k.insects[site.ID])) - when(insect.At == site.ID, 1)
	crowd := 0.1 * others // insects that spread out find more
	return max(0, min(food, 1)+0.5*float64(min(exits, 2))-crowd)
}

func (k keeper) willLast(thread *rules.Thread) bool {
	absorbs := func(id rules.TectonID) bool { return k.tecton(id).Kind == rules.Absorbing }
	return !thread.Cut && !k.Starving(thread) && !slices.ContainsFunc(thread.Gap[:], absorbs)
}

// bestCut guards the spores on which an insect stays: with its only thread there cut, a grower cannot
// sprout from them. The insect always keeps two other ways out.
func (k keeper) bestCut(insect *rules.Insect) (best Choice) {
	site := k.tecton(insect.At)
	lasting := slices.DeleteFunc(slices.Clone(k.threads[site.ID]), func(t *rules.Thread) bool { return !k.willLast(t) })
	if insect.Effect == rules.NoCut || !isFree(site) || len(site.Spores) < 2 || len(lasting) < 3 {
		return Choice{}
	}
	owned := map[rules.PlayerID]int{}
	for _, thread := range k.threads[site.ID] {
		owned[thread.Owner]++
	}
	for _, thread := range lasting {
		if owner := k.Players()[thread.Owner]; owned[owner.ID] == 1 {
			best = k.better(best, Choice{
				Move:  rules.Cut{Insect: insect.Name, Grower: owner.Name, To: k.tecton(farEnd(thread, site.ID)).Name},
				Why:   fmt.Sprintf("it keeps %s from the spores on %s", owner, site),
				worth: 1,
			})
		}
	}
	return best
}
