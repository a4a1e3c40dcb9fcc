package missable

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/search/plain"
	"github.com/latch/latch/internal/plan/task"
)

// byGraph decides every thing, if the level's states, before a win and after it, can be listed with some effort.
func (s *search) byGraph(effort int) {
	b, t := s.budget.Within(effort), s.task
	defer b.Release()
	g := plain.Explore(b, t.PlayOn(task.Never))
	if g == nil {
		return
	}
	isWinnable := g.LeadingTo(t.IsWon)
	for _, thing := range slices.Clone(s.open) {
		if !s.budget.Spend(20 * len(g.States)) {
			return
		}
		has := func(state *task.State) bool { return t.Passes(state, thing.test) }
		mayPass := func(i int32) bool { return isWinnable[i] && !t.IsWon(g.States[i]) && !has(g.States[i]) }
		if commands := shortestLoss(g, g.LeadingTo(has), mayPass); commands != nil {
			s.lose(thing, commands)
		}
		s.decide(thing)
	}
}

// shortestLoss returns the fewest commands that lead from a start where a thing can be had to a state where it cannot, or nil.
func shortestLoss(g *plain.Graph, canHave []bool, mayPass func(state int32) bool) []*adventure.Command {
	tree := plain.NewTree(0)
	for i := 0; i < len(tree.Order) && canHave[0]; i++ {
		for _, e := range g.Edges[tree.Order[i]] {
			if mayPass(e.To) && tree.Add(tree.Order[i], e) && !canHave[e.To] {
				return tree.Path(e.To)
			}
		}
	}
	return nil
}
