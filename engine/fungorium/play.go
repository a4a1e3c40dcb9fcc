package fungorium

import (
	"fmt"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

// A play is a state while it carries out one command. Every change goes through
// its methods, which also update the indexes and record the change in the journal.
type play struct {
	*State
	step    *engine.Step
	journal journal // nil unless changes are wanted
	dryRun  bool    // the command is only checked
	ending  bool    // a round's end is under way
	effort  int     // threads, spores and neighbours looked at, and not yet paid for
	err     error
}

// effortPerWork is how much effort makes one unit of the step budget. A command
// on a small level thus spends nothing beyond the one step of its statement.
const effortPerWork = 16

// A command is a Fungorium command. Its do method makes all its checks before it changes anything.
type command interface {
	engine.Command
	do(*play)
}

// Do implements [engine.State].
func (s *State) Do(cmd engine.Command, step *engine.Step) error {
	c, ok := cmd.(command)
	if !ok {
		return fmt.Errorf("%s is not a command of the fungorium", cmd)
	}
	p := &play{State: s, step: step}
	if s.over {
		p.refuse(GameOver, "the game ended with round %d", s.round)
		return nil
	}
	if step.Detail >= engine.Changes {
		p.journal = journal{}
	}
	c.do(p)
	if p.spend(0) {
		p.report()
	}
	return p.err
}

// spend pays for some work and for the effort so far, and reports whether play may go on.
func (p *play) spend(work int) bool {
	if p.err == nil {
		p.err = p.step.Work(work + p.effort/effortPerWork)
		p.effort %= effortPerWork
	}
	return p.err == nil
}

// roomFor reports whether a count is within its limit, and ends the game if it is not.
func (p *play) roomFor(count, limit int, what string) bool {
	if count > limit && p.err == nil {
		p.err = engine.OverBudget("the game has outgrown the limit of " + prose.Count(limit, what))
	}
	return p.err == nil
}

func (p *play) refused() bool { return p.step.Reason != "" }

// refuse gives the reason for a refusal, unless an earlier check has.
func (p *play) refuse(reason engine.Reason, format string, args ...any) {
	if !p.refused() {
		p.step.Refuse(reason, func() string { return fmt.Sprintf(format, args...) })
	}
}

// tell records an event, with its round if it is part of a round's end.
func (p *play) tell(event func() string) {
	p.step.Tell(func() string {
		if p.ending {
			return fmt.Sprintf("round %d ends: %s", p.round, event())
		}
		return event()
	})
}

// actor returns the current player, and refuses if that is not of a role.
func (p *play) actor(role Role) *Player {
	player := p.Current()
	if player.Role != role {
		p.refuse(WrongRole, "that is a %s's action, and it is the turn of %s %s", role, player.Role, player)
	}
	return player
}

// tecton finds a tecton, or refuses.
func (p *play) tecton(named string) *Tecton {
	t := p.Tecton(named)
	if t == nil {
		p.refuse(Unknown, "no split has made a tecton %s", name.Quote(named))
	}
	return t
}

// insect finds an insect, or refuses.
func (p *play) insect(named string) *Insect {
	i, born := p.insectsNamed[name.Key(named)]
	if !born {
		p.refuse(Unknown, "no insect %s has been born", name.Quote(named))
	} else if i == nil {
		p.refuse(Unknown, "insect %s has been devoured", name.Quote(named))
	}
	return i
}

// pay is the last check of a grower's action. It reports whether to carry the action out.
func (p *play) pay(price int) bool {
	if p.points < price {
		p.refuse(NoPoints, "that costs %s, and %s has %d left", prose.Count(price, "point"), p.Current(), p.points)
	}
	if p.refused() || p.dryRun {
		return false
	}
	p.note(fact{topic: FactPoints})
	p.points -= price
	return true
}

// walk is the last check of a keeper's action. It reports whether to carry the action out.
func (p *play) walk(i *Insect) bool {
	if p.Steps(i) <= 0 && p.isStuck(i) {
		p.refuse(NoSteps, "%s has been on a sticky tecton, and has used its %s for this turn", i, prose.Count(i.walked, "step"))
	} else if p.Steps(i) <= 0 {
		p.refuse(NoSteps, "%s has used its %s for this turn", i, prose.Count(i.walked, "step"))
	}
	if p.refused() || p.dryRun {
		return false
	}
	i.walked, i.stuck = i.walked+1, p.isStuck(i)
	return true
}

func (p *play) score(player *Player, gain int) {
	p.note(player.fact(FactScore))
	player.Score += gain
}

func (p *play) addTecton(t *Tecton) {
	t.ID = TectonID(len(p.tectons))
	p.journal.birth(t.fact(FactKind), t.fact(FactNeighbours), t.fact(FactSpores))
	p.noteNewCounters(t.fact(FactFresh))
	p.journal.add(fact{topic: FactTectons}, t.Name)
	p.tectons, p.tectonIDs[name.Key(t.Name)] = append(p.tectons, t), t.ID
}

// land puts a fresh spore on a tecton.
func (p *play) land(t *Tecton, spore Spore) {
	t.Spores, t.fresh = append(t.Spores, spore), p.rules.BoostRounds
	p.spores++
	p.effort++
	p.journal.add(t.fact(FactSpores), spore.String())
}

// useSpore takes the oldest spore from a tecton.
func (p *play) useSpore(t *Tecton) (spore Spore) {
	spore, t.Spores = t.Spores[0], t.Spores[1:]
	p.spores--
	p.journal.remove(t.fact(FactSpores), spore.String())
	return spore
}

func (p *play) addInsect(i *Insect) {
	i.serial = len(p.insectsNamed)
	p.journal.birth(i.fact(FactAt))
	p.noteNewCounters(i.fact(FactLasts))
	p.journal.add(p.players[i.Keeper].fact(FactInsects), i.Name)
	p.indexInsect(i)
}

func (p *play) removeInsect(i *Insect) {
	keeper := p.players[i.Keeper]
	p.note(i.fact(FactAt), i.fact(FactEffect))
	p.noteCounters(i.fact(FactLasts))
	p.journal.remove(keeper.fact(FactInsects), i.Name)
	i.dead, p.insectsNamed[name.Key(i.Name)] = true, nil
	p.liveInsects--
	delete(keeper.insects, i)
	delete(p.tectons[i.At].insects, i)
}

func (p *play) carry(i *Insect, to *Tecton) {
	p.note(i.fact(FactAt))
	delete(p.tectons[i.At].insects, i)
	i.At = to.ID
	to.insects.add(i)
}

// affect replaces an insect's effect, or with Plain ends it.
func (p *play) affect(i *Insect, effect Spore) {
	p.note(i.fact(FactEffect))
	p.noteCounters(i.fact(FactLasts))
	i.Effect, i.Lasts = effect, 0
	if effect != Plain {
		i.Lasts = p.rules.EffectRounds
	}
}
