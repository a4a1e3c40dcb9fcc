package levels

import (
	"fmt"
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
)

// A Graph is every state of a level, found by plain breadth-first search over the engine. The first is the start.
type Graph struct {
	States []*adventure.State
	Edges  [][]Edge
	index  map[string]int
}

// An Edge is a command, and the state that it leads to.
type Edge struct {
	Command *adventure.Command
	To      int
}

func keyOf(s *adventure.State) string {
	l := s.Level()
	key := make([]byte, 0, 128)
	key = fmt.Append(key, s.Won())
	key = append(key, byte(s.At()))
	for who := range adventure.Character(len(l.Characters)) {
		key = append(key, byte(s.RoomOf(who)))
	}
	for place := adventure.Inventory; int(place) < l.Places(); place++ {
		for item := range adventure.Item(len(l.Items)) {
			if place != adventure.NoRoom {
				key = append(key, byte(s.Count(place, item)))
			}
		}
	}
	for flag := range adventure.Flag(l.AllFlags) {
		if key = append(key, 0); s.IsSet(flag) {
			key[len(key)-1] = 1
		}
	}
	return string(key)
}

// After returns the state that commands lead to.
func After(s *adventure.State, commands ...*adventure.Command) *adventure.State {
	s = s.Clone().(*adventure.State)
	for _, cmd := range commands {
		s.Do(cmd, &engine.Step{})
	}
	return s
}

// Explore finds the states up to a win. It returns nil if there are too many.
func Explore(start *adventure.State) *Graph { return explore(start, false, mostStates) }

// ExploreUpTo is like [Explore], with a limit of the caller's own on the states.
func ExploreUpTo(start *adventure.State, most int) *Graph { return explore(start, false, most) }

// ExploreAll is like [Explore], but plays on after a win.
func ExploreAll(start *adventure.State) *Graph { return explore(start, true, mostStates) }

const mostStates = 2500

func explore(start *adventure.State, playsOn bool, most int) *Graph {
	g := &Graph{States: []*adventure.State{start}, index: map[string]int{keyOf(start): 0}}
	for i := 0; i < len(g.States); i++ {
		g.Edges = append(g.Edges, nil)
		s := g.States[i]
		if len(g.States) > most || hasLargePile(s) {
			return nil
		} else if s.Won() && !playsOn {
			continue
		}
		for _, cmd := range s.Moves() {
			next := After(s, cmd)
			key := keyOf(next)
			if _, known := g.index[key]; !known {
				g.index[key], g.States = len(g.States), append(g.States, next)
			}
			g.Edges[i] = append(g.Edges[i], Edge{cmd, g.index[key]})
		}
	}
	return g
}

// hasLargePile reports whether some item or counter has most likely begun to grow without end.
func hasLargePile(s *adventure.State) bool {
	const most = 16
	l := s.Level()
	for item := range adventure.Item(len(l.Items)) {
		n := s.Count(adventure.Inventory, item)
		for room := range adventure.Room(l.Places()) {
			n += s.Count(room, item)
		}
		if n > most {
			return true
		}
	}
	return false
}

// Index returns the number of one of the graph's states.
func (g *Graph) Index(s *adventure.State) int { return g.index[keyOf(s)] }

// Distances returns each state's commands to a win, or -1.
func (g *Graph) Distances() []int {
	return g.DistancesTo((*adventure.State).Won, func(int, Edge) bool { return true })
}

// DistancesWithout is like [Graph.Distances], for wins that never hold an item.
func (g *Graph) DistancesWithout(item adventure.Item) []int {
	lacks := func(s *adventure.State) bool { return s.Count(adventure.Inventory, item) == 0 }
	isWin := func(s *adventure.State) bool { return s.Won() && lacks(s) }
	return g.DistancesTo(isWin, func(from int, _ Edge) bool { return lacks(g.States[from]) })
}

// DistancesTo returns each state's commands to one that matches, along the edges that are allowed, or -1.
func (g *Graph) DistancesTo(matches func(*adventure.State) bool, allows func(from int, e Edge) bool) []int {
	distance, into := slices.Repeat([]int{-1}, len(g.States)), make([][]int, len(g.States))
	var todo []int
	for i, s := range g.States {
		if matches(s) {
			distance[i], todo = 0, append(todo, i)
		}
		for _, e := range g.Edges[i] {
			if allows(i, e) {
				into[e.To] = append(into[e.To], i)
			}
		}
	}
	for ; len(todo) > 0; todo = todo[1:] {
		for _, from := range into[todo[0]] {
			if distance[from] < 0 {
				distance[from], todo = distance[todo[0]]+1, append(todo, from)
			}
		}
	}
	return distance
}

// TrapKey names a fatal command and the room where it is given.
func TrapKey(cmd *adventure.Command, room adventure.Room) string {
	return fmt.Sprint(cmd.Verb, cmd, room)
}

// Traps returns the length of the shortest trap for each [TrapKey], for a player who makes only the moves that are allowed.
func (g *Graph) Traps(allows func(*adventure.State, *adventure.Command) bool) map[string]int {
	traps, distance := map[string]int{}, g.Distances()
	depth := map[int]int{0: 0}
	for todo := []int{0}; len(todo) > 0 && distance[0] >= 0; todo = todo[1:] {
		i := todo[0]
		for _, e := range g.Edges[i] {
			_, seen := depth[e.To]
			switch key := TrapKey(e.Command, g.States[i].At()); {
			case !allows(g.States[i], e.Command), IsFairlyLost(g.States[e.To]):
			case distance[e.To] < 0 && traps[key] == 0:
				traps[key] = depth[i] + 1
			case distance[e.To] >= 0 && !seen:
				depth[e.To], todo = depth[i]+1, append(todo, e.To)
			}
		}
	}
	return traps
}

// IsFairlyLost reports whether a state is lost, and only by lines that are fair.
func IsFairlyLost(s *adventure.State) bool {
	l := s.Level()
	for i := range l.Lose.Args {
		if !slices.Contains(l.Fair, i) && s.Meets(&l.Lose.Args[i]) {
			return false
		}
	}
	return s.Lost() && len(l.Fair) > 0
}

// IsSafe reports whether the start can be won, and each other state too unless it is a fair death.
func (g *Graph) IsSafe() bool {
	for i, distance := range g.Distances() {
		if distance < 0 && (i == 0 || !IsFairlyLost(g.States[i])) {
			return false
		}
	}
	return true
}
