package fungorium

import (
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

func (End) do(p *play) {
	if p.turn < len(p.order)-1 {
		p.beginTurn(p.turn + 1)
		return
	}
	p.endRound()
	p.tell(p.announce)
}

func (c Wait) do(p *play) {
	for done := 0; done < c.Rounds && !p.over && p.err == nil; done++ {
		if done > 0 && p.step.Paused() {
			p.step.Done, p.step.Rest = Wait{done}, Wait{c.Rounds - done}
			break
		}
		if p.spend(len(p.order) - p.turn) {
			p.endRound()
		}
	}
	if c.Rounds > 0 {
		p.tell(p.announce)
	}
}

func (p *play) beginTurn(turn int) {
	p.note(fact{topic: FactTurn}, fact{topic: FactPoints})
	p.turn, p.points = turn, 0
	if !p.over && p.Current().Role == Grower {
		p.points = p.rules.Points
	}
}

// announce says who is next, or who has won.
func (s *State) announce() string {
	if !s.over {
		return fmt.Sprintf("round %d begins with %s's turn", s.round, s.Current())
	}
	var results []string
	for _, role := range []Role{Grower, Keeper} {
		if winners := s.Winners(role); len(winners) == 1 {
			results = append(results, fmt.Sprintf("%s %s wins with %d", role, winners[0], winners[0].Score))
		} else if len(winners) > 1 {
			names := prose.And(labels(winners, (*Player).String))
			results = append(results, fmt.Sprintf("%ss %s share the win with %d", role, names, winners[0].Score))
		}
	}
	return "the game is over: " + strings.Join(results, ", and ")
}

// endRound runs the phases that follow the last player's turn.
func (p *play) endRound() {
	if !p.spend(len(p.tectons) + len(p.threads) + len(p.insects)) {
		return
	}
	p.ending = true
	p.tick()
	p.feedInsects()
	p.loseThreads()
	if every := p.rules.SplitEvery; every > 0 && p.round%every == 0 {
		p.split(p.tectons[p.dice.draw(len(p.tectons))])
	}
	p.starveThreads()
	p.threads = slices.DeleteFunc(p.threads, func(t *Thread) bool { return t.dead })
	p.insects = slices.DeleteFunc(p.insects, func(i *Insect) bool { return i.dead })
	p.ending = false

	if p.round == p.rules.Rounds {
		p.note(fact{topic: FactTurn}, fact{topic: FactOver}, fact{topic: FactWinners})
		p.over = true
	} else {
		p.note(fact{topic: FactRound})
		p.round++
	}
	p.beginTurn(0)
}

func (p *play) tick() {
	for _, t := range p.tectons {
		p.lower(t.fact(FactFresh), &t.fresh)
		if t.Body != nil {
			p.noteCounters(t.fact(FactAge))
			t.Body.Age++
			p.lower(t.fact(FactCooldown), &t.Body.Cooldown)
		}
	}
	for t := range p.Threads() {
		t.Age++
		p.lower(t.fact(FactDying), &t.Dying)
	}
	for i := range p.Insects() {
		i.walked, i.stuck = 0, false
		p.lower(i.fact(FactLasts), &i.Lasts)
		if i.Lasts == 0 && i.Effect != Plain {
			p.tell(func() string { return fmt.Sprintf("%s is no longer %s", i, i.Effect.condition()) })
			p.affect(i, Plain)
		}
	}
}

// condition says how an insect is under an effect.
func (s Spore) condition() string {
	return [...]string{Fast: "fast", Slow: "slow", Stun: "stunned", NoCut: "unable to cut"}[s]
}

// feedInsects gives each insect a spore. Those that are born meanwhile wait for the next round.
func (p *play) feedInsects() {
	for i := range p.Insects() {
		at, keeper := p.tectons[i.At], p.players[i.Keeper]
		if i.Effect == Stun || len(at.Spores) == 0 {
			continue
		}
		spore := p.useSpore(at)
		p.score(keeper, p.rules.Nutrient[spore])
		var child *Insect
		if spore.isEffect() {
			p.affect(i, spore)
		} else if spore == Divide && p.roomFor(p.liveInsects+1, maxThings, "insect") {
			child = &Insect{Name: childName(i.Name, &i.childCount, p.insectsNamed), Keeper: i.Keeper, At: i.At}
			p.addInsect(child)
		}
		p.tell(func() string {
			meal := fmt.Sprintf("%s eats a %s spore on %s (%s +%d)", i, spore, at, keeper, p.rules.Nutrient[spore])
			if spore.isEffect() {
				return fmt.Sprintf("%s, and is %s for %s", meal, spore.condition(), prose.Count(i.Lasts, "round"))
			} else if child != nil {
				return fmt.Sprintf("%s, and %s is born", meal, child)
			}
			return meal
		})
	}
}

func (p *play) loseThreads() {
	var lost []*Thread
	for t := range p.Threads() {
		if t.Cut && t.Dying == 0 {
			p.tell(func() string { return p.title(t) + " dies of its cut" })
		} else if by := p.touching(t, Absorbing); by != nil && t.Age >= p.rules.AbsorbAge {
			p.tell(func() string { return p.title(t) + " is absorbed by " + by.String() })
		} else {
			continue
		}
		lost = append(lost, t)
	}
	p.removeThreads(lost)
}

func (p *play) starveThreads() {
	var starved []*Thread
	for t := range p.Threads() {
		if !p.Starving(t) {
			p.setHunger(t, 0)
			continue
		}
		p.setHunger(t, t.Hunger+1)
		if t.Hunger >= p.rules.StarveRounds {
			p.tell(func() string { return p.title(t) + " starves" })
			starved = append(starved, t)
		} else if t.Hunger == 1 {
			p.tell(func() string {
				return fmt.Sprintf("%s is unfed, and will starve when round %d ends", p.title(t), p.round+p.rules.StarveRounds-1)
			})
		}
	}
	p.removeThreads(starved)
}

func (p *play) setHunger(t *Thread, hunger int) {
	if t.Hunger != hunger {
		p.noteCounters(t.fact(FactHunger))
		t.Hunger = hunger
	}
}

// title returns "F's thread A-B".
func (s *State) title(t *Thread) string {
	return s.players[t.Owner].String() + "'s thread " + name.Quote(s.GapName(t.Gap))
}
