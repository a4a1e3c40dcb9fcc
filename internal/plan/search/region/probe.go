package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// probe looks for traps along commands that have been played from the solver's
// start without a refusal: among them, and one step off each state on their
// way. It reports whether more traps are wanted, and how many steps it has tried.
func (x *session) probe(b *budget.Budget, commands []*adventure.Command, q *search.TrapOptions) (goOn bool, tried int) {
	p := &prober{planSearch: x.pooled(b), TrapOptions: q, budget: b, s: x.start.Clone(), reported: map[use]bool{}}
	for i, cmd := range commands {
		moves := p.movesIn(p.s)
		next := slices.IndexFunc(moves, func(u use) bool { return sameCommand(u.op.command, cmd) })
		if cmd.Verb == adventure.Drop && !p.wouldDrop(p.s, cmd.Items[0], q) || !b.Spend(30*len(moves)) {
			break
		} else if next < 0 && p.hasFatal(p.s, cmd) {
			return q.Found(search.Trap{Commands: commands[:i+1]}), p.tried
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
		played.op.apply(p.s)
	}
	if verdict, _, _ := x.decide(b.Within(trapEffort), p.s, false); verdict == search.Unsolvable {
		return q.Found(search.Trap{Commands: commandsOf(opsOf(legsOf(p.played, nil)))}), p.tried
	}
	return b.Err() == nil, p.tried
}

// A prober follows commands through a model.
type prober struct {
	*planSearch
	*search.TrapOptions
	budget   *budget.Budget
	s        *task.State
	played   []use
	reported map[use]bool
	tried    int
}

// strands reports whether the quick test finds no win left after a use.
func (p *prober) strands(u use) bool {
	p.tried++
	after := p.s.Clone()
	u.op.apply(after)
	return p.isHopeless(p.budget, after)
}

// report hands in the commands so far with one more, and then the shortest form of them that it can find.
func (p *prober) report(last use) (goOn bool) {
	p.reported[last] = true
	t := p.trapTrimmer(p.budget.Within(trapEffort), p.TrapOptions, legsOf(append(slices.Clone(p.played), last), nil))
	t.keeps = func(s *task.State) bool { return p.isHopeless(t.budget, s) }
	p.Found(search.Trap{Commands: commandsOf(opsOf(t.legs))})
	t.trim()
	return p.Found(search.Trap{Commands: commandsOf(opsOf(t.legs))})
}

// isWorthProbing leaves out the moves that can plainly be undone or only help, and the drops that the player would not make.
func (p *prober) isWorthProbing(o *op) bool {
	switch o.role {
	case walking:
		leadsBack := func(back *op) bool {
			return back.role == walking && p.zone[back.to] == p.zone[p.s.At] && p.Holds(p.s, back.when)
		}
		return p.zone[o.to] != p.zone[p.s.At] && !slices.ContainsFunc(p.rules[o.to], leadsBack)
	case taking:
		return p.class[o.item] == tracked
	case dropping:
		return !p.portable.Has(o.item) && p.wouldDrop(p.s, o.item, p.TrapOptions)
	}
	return !p.first.helpful.Has(o.id) || p.first.dear.Has(o.id)
}

func sameCommand(a, b *adventure.Command) bool {
	return a != nil && a.Verb == b.Verb && a.String() == b.String()
}

// movesIn returns each op that the engine would carry out in a state.
func (m *model) movesIn(s *task.State) (moves []use) {
	ops := slices.Concat(m.rules[s.At], m.anywhere)
	for _, p := range s.In(s.At) {
		ops = append(ops, m.takes[p.Item].in(s.At))
	}
	for item, n := range s.Held {
		if n > 0 {
			ops = append(ops, m.drops[item].in(s.At))
		}
	}
	for _, o := range ops {
		if o != nil && o.role != winning && m.allows(s, o) {
			moves = append(moves, use{o, s.At})
		}
	}
	return moves
}

func (m *model) hasFatal(s *task.State, cmd *adventure.Command) bool {
	return slices.ContainsFunc(m.fatal, func(o *op) bool { return sameCommand(o.command, cmd) && m.allows(s, o) })
}

func (m *model) wouldDrop(s *task.State, item task.Item, q *search.TrapOptions) bool {
	return q.Drops.Allows(item, s.At, m.Load(s))
}
