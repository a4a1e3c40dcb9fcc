package symbolic

import (
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/task"
)

// A guide leads the search for a witness where there are characters. To count what differs from the start will not do
// then, since a thing may go through many hands, and a tool must be fetched back from afar before its use can be undone.
//
// So a guide estimates the commands that bring each item home, or to where it has been used. It has the search commit
// itself to each improvement (enforced hill-climbing: Hoffmann and Nebel, JAIR 14, 2001), and until the next one
// prefer the states that have some value for the first time in a zone (Lipovetzky and Geffner, AAAI 2017).
type guide struct {
	*space
	origin []int32
	// home and uses are by level, for each item of which there is one. Distances are by value.
	home [][]int
	uses [][]use

	offsets []int // of each level's values, among all
	isSeen  bitset.Set[int32]
}

// A use is a flag that a character sets while holding an item, and the distances to their bag.
type use struct {
	flagLevel int
	distances []int
}

// flagWeight is so high that to undo what sets a flag is an improvement, whatever it brings back into a bag.
const flagWeight = 16

func newGuide(s *space, origin []int32) *guide {
	n := len(s.variables)
	g := &guide{space: s, origin: origin, home: make([][]int, n), uses: make([][]use, n), offsets: make([]int, n+1)}
	for level, v := range s.variables {
		if g.offsets[level+1] = g.offsets[level] + v.size; v.kind == whereabouts && int(origin[level]) < len(v.spots) {
			g.home[level] = g.distances(v, v.spots[origin[level]])
		}
	}
	for _, o := range s.Rules {
		g.addUses(o)
	}
	g.isSeen = bitset.New[int32](g.offsets[n] * len(s.zones))
	return g
}

func (g *guide) distances(v *variable, to spot) []int {
	hops, distances := g.hops(v.item, to), make([]int, v.size)
	for value, s := range v.spots {
		distances[value] = hops[s]
	}
	return distances
}

// addUses notes the tools of an operator that sets a flag for good, and that only one character can come to.
func (g *guide) addUses(o *task.Operator) {
	flag := slices.IndexFunc(o.Sets, func(f task.Flag) bool { return g.flags.Has(f) && !g.supply.IsCleared(f) })
	var users []task.Role
	for who, role := range g.Cast {
		if o.Rooms == nil || slices.ContainsFunc(o.Rooms, func(room task.Room) bool { return g.ranges[who][room] }) {
			users = append(users, role)
		}
	}
	for _, tool := range o.Guard.Required() {
		if v := g.variableFor(tool.Item, bag); flag >= 0 && len(users) == 1 && v != nil && v.kind == whereabouts {
			g.uses[v.level] = append(g.uses[v.level], use{g.flagVars[o.Sets[flag]].level, g.distances(v, spot(users[0].Bag))})
		}
	}
}

// distance is [witnesses.distance] for one of the guide's own variables, if it reports true. A tool is best left where it is used.
func (g *guide) distance(level int, value int32) (int, bool) {
	switch v := g.variables[level]; {
	case v.kind == waiting || v.kind == flag && g.IsRole(v.flag):
		return 0, true
	case v.kind == flag:
		return flagWeight * oneIf(value != g.origin[level]), true
	case g.home[level] == nil:
		return 0, false
	}
	distance := g.home[level][value]
	for _, u := range g.uses[level] {
		distance += 2 * u.distances[value]
	}
	return distance, true
}

// estimate says how far a state is from the start. Others gives the distance of a variable that the guide does not know.
func (g *guide) estimate(values []int32, others func(level int, value int32) int) (sum int) {
	for level, value := range values {
		isWanted := false
		for _, u := range g.uses[level] {
			if values[u.flagLevel] != g.origin[u.flagLevel] {
				sum, isWanted = sum+u.distances[value], true
			}
		}
		if g.home[level] == nil {
			sum += others(level, value)
		} else if !isWanted {
			sum += g.home[level][value]
		}
	}
	return sum
}

// isNovel notes a state's values, and reports whether one of them is new in its zone.
func (g *guide) isNovel(values []int32) (isNovel bool) {
	first := values[g.zone.level] * int32(g.offsets[len(values)])
	for level, value := range values {
		isNovel = g.isSeen.Insert(first+int32(g.offsets[level])+value) || isNovel
	}
	return isNovel
}
