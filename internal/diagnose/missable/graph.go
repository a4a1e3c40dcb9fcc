package missable

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
)

// A graph has every state of a level, before a win and after it. The first is the start.
type graph struct {
	out    [][]edge
	into   [][]int32
	isWon  []bool
	having map[Thing][]int32 // the states in which each thing is had
}

type edge struct {
	command *adventure.Command
	to      int32
}

// byGraph decides every thing, if the level's states can be listed with some effort.
func (s *search) byGraph(effort int) {
	b := s.budget.Within(effort)
	defer b.Release()
	g := explore(b, s.start)
	if g == nil {
		return
	}
	var wins []int32
	for i, isWon := range g.isWon {
		if isWon {
			wins = append(wins, int32(i))
		}
	}
	isWinnable := g.leadingTo(wins)
	for _, thing := range slices.Clone(s.open) {
		if !s.budget.Spend(10 * len(g.out)) {
			return
		}
		if commands := g.shortestLoss(thing, isWinnable); commands != nil {
			s.lose(thing, commands)
		}
		s.decide(thing)
	}
}

// explore lists the states. It returns nil if the budget ends first.
func explore(b *budget.Budget, start *adventure.State) *graph {
	g := &graph{having: map[Thing][]int32{}}
	index, width := map[string]int32{}, len(start.Level().Rooms)+len(start.Level().Items)
	var todo []*adventure.State
	numberOf := func(s *adventure.State) int32 {
		key := puzzle.Key(s)
		b.Spend(200 + 4*width + 5*len(key))
		if i, ok := index[key]; ok {
			return i
		}
		i := int32(len(index))
		index[key], todo = i, append(todo, s)
		g.into, g.isWon = append(g.into, nil), append(g.isWon, s.Won())
		for _, thing := range thingsIn(s) {
			g.having[thing] = append(g.having[thing], i)
		}
		b.Keep(300 + 2*len(key) + 30*width)
		return i
	}
	for numberOf(start); len(todo) > 0 && b.Err() == nil; todo[0], todo = nil, todo[1:] {
		var edges []edge
		for _, cmd := range todo[0].Moves() {
			to := numberOf(after(todo[0], cmd))
			edges, g.into[to] = append(edges, edge{cmd, to}), append(g.into[to], int32(len(g.out)))
		}
		g.out = append(g.out, edges)
	}
	if b.Err() != nil {
		return nil
	}
	return g
}

// leadingTo says of each state whether one of some targets can be reached from it.
func (g *graph) leadingTo(targets []int32) []bool {
	leads := make([]bool, len(g.out))
	for todo := slices.Clone(targets); len(todo) > 0; todo = todo[1:] {
		if i := todo[0]; !leads[i] {
			leads[i], todo = true, append(todo, g.into[i]...)
		}
	}
	return leads
}

// shortestLoss returns the fewest commands that miss a thing, or nil if none do.
func (g *graph) shortestLoss(thing Thing, isWinnable []bool) (commands []*adventure.Command) {
	canHave := g.leadingTo(g.having[thing])
	if !canHave[0] {
		return nil
	}
	isClosed, back := make([]bool, len(g.out)), make([]edge, len(g.out))
	for _, i := range g.having[thing] {
		isClosed[i] = true
	}
	isClosed[0] = true
	for todo := []int32{0}; len(todo) > 0; todo = todo[1:] {
		from := todo[0]
		if !canHave[from] {
			for ; from != 0; from = back[from].to {
				commands = append(commands, back[from].command)
			}
			slices.Reverse(commands)
			return commands
		}
		for _, e := range g.out[from] {
			if !isClosed[e.to] && isWinnable[e.to] && !g.isWon[e.to] {
				isClosed[e.to], back[e.to], todo = true, edge{e.command, from}, append(todo, e.to)
			}
		}
	}
	return nil
}
