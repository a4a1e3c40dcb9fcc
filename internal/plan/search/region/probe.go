package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
)

// Probe looks for traps along commands that have been played from the solver's
// start without a refusal: among them, and one step off each state on their
// way. It reports whether more traps are wanted, and how many steps it has tried.
func (x *Solver) Probe(b *budget.Budget, commands []*adventure.Command, q Quarry) (goOn bool, tried int) {
	p := &prober{winner: x.pooled(b), Quarry: q, budget: b, s: x.start.clone(), reported: map[use]bool{}}
	for i, cmd := range commands {
		moves := p.movesIn(p.s)
		next := slices.IndexFunc(moves, func(u use) bool { return sameCommand(u.op.command, cmd) })
		if cmd.Verb == adventure.Drop && !p.wouldDrop(p.s, cmd.Items[0], q) || !b.Spend(30*len(moves)) {
			break
		} else if next < 0 && p.hasFatal(p.s, cmd) {
			return q.Found(commands[:i+1]), p.tried
		} else if next < 0 {
			continue // the command changes nothing
		}
		played := moves[next]
		for _, u := range moves {
			if u != played && !p.reported[u] && p.isWorthProbing(u.op) && p.strands(u) && !p.report(u) {
				return false, p.tried
			}
		}
		if p.isWorthProbing(played.op) && p.strands(played) {
			return p.report(played), p.tried
		}
		p.played = append(p.played, played)
		p.s.do(played.op)
	}
	if verdict, _, _ := x.decide(b.Within(trapEffort), p.s, false); verdict == Unwinnable {
		return q.Found(commandsOf(opsOf(tasksOf(p.played, nil)))), p.tried
	}
	return b.Err() == nil, p.tried
}

// A prober follows commands through a model.
type prober struct {
	*winner
	Quarry
	budget   *budget.Budget
	s        *state
	played   []use
	reported map[use]bool
	tried    int
}

// strands reports whether the quick test finds no win left after a use.
func (p *prober) strands(u use) bool {
	p.tried++
	after := p.s.clone()
	after.do(u.op)
	return p.isHopeless(p.budget, after)
}

// report hands in the commands so far with one more, and then the shortest form of them that it can find.
func (p *prober) report(last use) (goOn bool) {
	p.reported[last] = true
	t := p.trapTrimmer(p.budget.Within(trapEffort), p.Quarry, tasksOf(append(slices.Clone(p.played), last), nil))
	t.keeps = func(s *state) bool { return p.isHopeless(t.budget, s) }
	p.Found(commandsOf(opsOf(t.tasks)))
	t.trim()
	return p.Found(commandsOf(opsOf(t.tasks)))
}

// isWorthProbing leaves out the moves that can plainly be undone or only help, and the drops that the player would not make.
func (p *prober) isWorthProbing(o *op) bool {
	switch o.role {
	case walking:
		leadsBack := func(back *op) bool {
			return back.role == walking && p.zone[back.to] == p.zone[p.s.at] && p.meets(p.s, back.when)
		}
		return p.zone[o.to] != p.zone[p.s.at] && !slices.ContainsFunc(p.rules[o.to], leadsBack)
	case taking:
		return p.class[o.item] == tracked
	case dropping:
		return !p.portable.has(o.item) && p.wouldDrop(p.s, o.item, p.Quarry)
	}
	return !p.first.helpful.has(o.id) || p.first.dear.has(o.id)
}

func sameCommand(a, b *adventure.Command) bool {
	return a != nil && a.Verb == b.Verb && a.String() == b.String()
}

// movesIn returns each op that the engine would carry out in a state.
func (m *model) movesIn(s *state) (moves []use) {
	ops := slices.Concat(m.rules[s.at], m.anywhere)
	for _, p := range s.in(s.at) {
		ops = append(ops, m.takes[p.item].in(s.at))
	}
	for item, n := range s.held {
		if n > 0 {
			ops = append(ops, m.drops[item].in(s.at))
		}
	}
	for _, o := range ops {
		if o != nil && o.role != winning && m.allows(s, o) {
			moves = append(moves, use{o, s.at})
		}
	}
	return moves
}

func (m *model) hasFatal(s *state, cmd *adventure.Command) bool {
	return slices.ContainsFunc(m.fatal, func(o *op) bool { return sameCommand(o.command, cmd) && m.allows(s, o) })
}

func (m *model) wouldDrop(s *state, item adventure.Item, q Quarry) bool {
	return q.Thrifty == nil || q.Thrifty.IsFull(m.loadOf(s)) || q.Thrifty.In(item, s.at)
}
