package plain

import (
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// judgedEffort bounds the search for shorter ways to traps that are known already.
const judgedEffort = 1000 * budget.Millisecond

// A fatality is a command in a room.
type fatality struct {
	command *adventure.Command
	room    task.Room
}

// sweep hands in traps in order of length, and reports whether those are all. It asks for the verdict on each state that it comes to.
func (x *Search) sweep(b *budget.Budget, from int32, options *search.TrapOptions, verdictOn func(int32) search.Verdict) bool {
	g, tree, isFound := x.graph, NewTree(from), map[fatality]bool{}
	for i, depth, layerEnd := 0, 0, 1; i < len(tree.Order); i++ {
		if i == layerEnd {
			if depth, layerEnd = depth+1, len(tree.Order); !options.Covered(depth) && options.OnlyShortest {
				return false
			}
		}
		at := tree.Order[i]
		if !g.expand(b, at) {
			return false
		}
		for _, e := range g.Edges[at] {
			if !options.Drops.Permits(g.States[at], e.Operator) {
				continue
			}
			switch key, verdict := (fatality{e.Command, g.States[at].At}), verdictOn(e.To); {
			case verdict == search.Unknown:
				return false
			case verdict == search.Solvable:
				tree.Add(at, e)
			case !isFound[key] && !x.task.IsFairlyLost(g.States[e.To]):
				isFound[key] = true
				if !options.Found(search.Trap{Commands: append(tree.Path(at), e.Command), EndsFatally: true, IsShortest: true}) {
					return false
				}
			}
		}
	}
	return true
}

// judgedTraps looks for the shortest traps without listing every state, since another search says which can be won.
func (x *Search) judgedTraps(outer *budget.Budget, from int32, options *search.TrapOptions) bool {
	b, verdicts := outer.Within(judgedEffort), map[int32]search.Verdict{}
	defer b.Release()
	return x.sweep(b, from, options, func(i int32) search.Verdict {
		switch s := x.graph.States[i]; {
		case verdicts[i] != search.Unknown:
		case x.task.IsLost(s):
			verdicts[i] = search.Unsolvable
		case x.task.IsWon(s):
			verdicts[i] = search.Solvable
		case b.Spend(300 + 10*len(s.Held)):
			verdicts[i] = options.Judge(b, s)
		}
		return verdicts[i]
	})
}
