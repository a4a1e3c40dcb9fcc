package reason_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/diagnose/reason"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

var (
	states = flag.Int("states", 200, "leave out a level with more states than this")
)

func TestEveryClaimHolds(t *testing.T) {
	kinds := map[reason.Kind]int{}
	for seed := testkit.First(); seed < testkit.First()+levelCount() && !t.Failed(); seed++ {
		text := levels.Any(seed)
		whole := levels.ExploreUpTo(levels.Start(t, text), *states)
		if whole == nil {
			continue
		}
		random := rand.New(rand.NewPCG(seed, 2))
		for _, s := range someStuck(whole, random) {
			why := reason.Find(budget.New(t.Context(), budget.Limits{}), solver.New(s), s, nil)
			c := &checker{graph: levels.Explore(s), anywhere: append(madeUp(s.Level(), random), sample(whole.States, 30, random)...)}
			for r := range why.All() {
				for _, claim := range r.Claims {
					kinds[claim.Kind]++
					if !c.holds(claim) {
						t.Errorf("seed %d: the %s claim of %q is false:\n%s\nin %v of\n%s", seed, claim.Kind, r.Text, why, s.Facts(), text)
					}
				}
			}
			if lines := why.Lines(); len(lines) > 20 || strings.Contains(why.String(), "%!") || slices.Contains(why.Clauses(), "") {
				t.Errorf("seed %d: the reason is badly written:\n%s", seed, why)
			}
		}
	}
	t.Log(kinds)
	for _, kind := range []reason.Kind{
		reason.Now, reason.Never, reason.Needs, reason.OnlyBy, reason.Supply, reason.Uses, reason.Loses, reason.WinsIf,
	} {
		if kinds[kind] == 0 && levelCount() >= 300 && !t.Failed() {
			t.Errorf("no level has led to a claim of the kind %s", kind)
		}
	}
}

// someStuck returns the start if it cannot be won, and a few states that a fatal command leads to.
func someStuck(g *levels.Graph, random *rand.Rand) (stuck []*adventure.State) {
	distance := g.Distances()
	if distance[0] < 0 {
		return append(sample(g.States, 1, random), g.States[0])
	}
	for from, edges := range g.Edges {
		for _, e := range edges {
			if distance[from] >= 0 && distance[e.To] < 0 {
				stuck = append(stuck, g.States[e.To])
			}
		}
	}
	return sample(stuck, 3, random)
}

func sample(states []*adventure.State, n int, random *rand.Rand) (some []*adventure.State) {
	for range min(n, len(states)) {
		some = append(some, states[random.IntN(len(states))])
	}
	return some
}

// madeUp returns states that may never come about. A claim about what the rules say must hold in those too.
func madeUp(l *adventure.Level, random *rand.Rand) (states []*adventure.State) {
	for range 60 {
		var items []adventure.Item
		var flags []adventure.Flag
		for range random.IntN(4) * min(1, len(l.Items)) {
			items = append(items, adventure.Item(random.IntN(len(l.Items))))
		}
		for flag := range adventure.Flag(len(l.Flags)) {
			if random.IntN(2) == 0 {
				flags = append(flags, flag)
			}
		}
		states = append(states, l.StartFrom(adventure.Room(random.IntN(len(l.Rooms))), items, flags))
	}
	return states
}

// A checker tests claims about the first state of a graph, with nothing but the engine.
type checker struct {
	graph    *levels.Graph
	anywhere []*adventure.State
}

func (c *checker) holds(claim reason.Claim) bool {
	start := c.graph.States[0]
	switch claim.Kind {
	case reason.Unwinnable:
		return c.graph.Distances()[0] < 0
	case reason.Now:
		return start.Meets(&claim.Cond)
	case reason.Never:
		return !slices.ContainsFunc(c.within(claim.Scope), func(i int) bool { return c.graph.States[i].Meets(&claim.Cond) })
	case reason.Loses:
		return !slices.ContainsFunc(c.within(claim.Scope), func(i int) bool { return !c.graph.States[i].Lost() })
	case reason.Needs:
		return c.needs(claim)
	case reason.OnlyBy:
		return c.onlyBy(claim)
	case reason.Supply:
		return c.supply(claim)
	case reason.Uses:
		return c.uses(claim)
	case reason.WinsIf:
		eased := levels.ExploreUpTo(puzzle.Variant(start, claim.Change), 2**states)
		return eased == nil || eased.Distances()[0] >= 0
	}
	return false
}

// takes reports whether a command is one of some steps. What follows a move by itself is not seen.
func takes(steps []*relax.Step, s *adventure.State, cmd *adventure.Command) bool {
	return slices.ContainsFunc(steps, func(step *relax.Step) bool {
		isThere := step.Room == adventure.NoRoom || step.Room == s.At()
		switch step.Kind {
		case relax.Take:
			return cmd.Verb == adventure.Take && cmd.Items[0] == step.Item && isThere
		case relax.Drop:
			return cmd.Verb == adventure.Drop && cmd.Items[0] == step.Item && isThere
		}
		return step.Kind == relax.ByRule && s.RuleFor(cmd) == step.Rule
	})
}

// within returns the states of a scope.
func (c *checker) within(scope reason.Scope) []int {
	spread := func(states []int, avoiding []*relax.Step) []int {
		seen := map[int]bool{}
		for _, i := range states {
			seen[i] = true
		}
		for next := 0; next < len(states); next++ {
			for _, e := range c.graph.Edges[states[next]] {
				if !seen[e.To] && !takes(avoiding, c.graph.States[states[next]], e.Command) {
					seen[e.To], states = true, append(states, e.To)
				}
			}
		}
		return states
	}
	before := spread([]int{0}, scope.Avoiding)
	if scope.After == nil {
		return before
	}
	var after []int
	for _, i := range before {
		for _, e := range c.graph.Edges[i] {
			if takes([]*relax.Step{scope.After}, c.graph.States[i], e.Command) {
				after = append(after, e.To)
			}
		}
	}
	return spread(after, nil)
}

// isDropped reports whether a command takes an item from a room where none lies at the start, and none is put.
func (c *checker) isDropped(s *adventure.State, cmd *adventure.Command) bool {
	return cmd.Verb == adventure.Take && c.graph.States[0].Count(s.At(), cmd.Items[0]) == 0
}

func (c *checker) needs(claim reason.Claim) bool {
	for _, s := range c.anywhere {
		applies := len(claim.Steps) == 0 && s.Meets(&claim.Subject)
		applies = applies || slices.ContainsFunc(s.Moves(), func(cmd *adventure.Command) bool { return takes(claim.Steps, s, cmd) })
		if applies && !s.Meets(&claim.Cond) {
			return false
		}
	}
	return true
}

func (c *checker) onlyBy(claim reason.Claim) bool {
	// Moving can bring about what a rule that follows every go does, and what is asked of the player's own room.
	byMoving := claim.Cond.Place == adventure.Here ||
		slices.ContainsFunc(claim.Steps, func(step *relax.Step) bool { return step.Kind == relax.AfterGo })
	for _, s := range c.anywhere {
		for _, cmd := range s.Moves() {
			rule := s.RuleFor(cmd)
			isExcused := c.isDropped(s, cmd) || byMoving && rule != nil && rule.Goes != adventure.NoRoom
			if !s.Meets(&claim.Cond) && levels.After(s, cmd).Meets(&claim.Cond) && !isExcused && !takes(claim.Steps, s, cmd) {
				return false
			}
		}
	}
	return true
}

// spent returns how many of an item a command uses up.
func spent(s *adventure.State, cmd *adventure.Command, item adventure.Item) int {
	if rule := s.RuleFor(cmd); rule != nil {
		return max(0, -relax.Net(rule, item))
	}
	return 0
}

func (c *checker) supply(claim reason.Claim) bool {
	mostSpent := map[int]int{0: 0}
	for todo := []int{0}; len(todo) > 0; todo = todo[1:] {
		i, s := todo[0], c.graph.States[todo[0]]
		if mostSpent[i]+s.Count(adventure.Inventory, claim.Item) > claim.N {
			return false
		}
		for _, e := range c.graph.Edges[i] {
			n := mostSpent[i] + spent(s, e.Command, claim.Item)
			if known, ok := mostSpent[e.To]; !ok || n > known {
				mostSpent[e.To], todo = n, append(todo, e.To)
			}
		}
	}
	return true
}

// uses gives the player plenty of the item, and looks for a win that pays none of the steps.
func (c *checker) uses(claim reason.Claim) bool {
	start := c.graph.States[0]
	rich := puzzle.Variant(start, func(d *adventure.Design) {
		if counter := d.Items[claim.Item].Counter; counter != nil {
			d.Items[claim.Item].Counter = &adventure.Counter{Start: min(counter.Start+4, counter.Max), Max: counter.Max}
			return
		}
		d.Holding = slices.Concat(d.Holding, slices.Repeat([]adventure.Item{claim.Item}, 4))
		d.Items[claim.Item].Weight, d.Items[claim.Item].Drop = new(0), []adventure.Check{{}}
	})
	g := levels.ExploreUpTo(rich, 2**states)
	if g == nil || slices.ContainsFunc(claim.Steps, func(step *relax.Step) bool { return step.Kind == relax.AfterGo }) {
		return true
	}
	parts, richParts := source.RuleParts(start.Level()), source.RuleParts(rich.Level())
	avoids := func(from int, e levels.Edge) bool {
		s := g.States[from]
		isOurs := func(step *relax.Step) bool { return parts[step.Rule] == richParts[s.RuleFor(e.Command)] }
		return spent(s, e.Command, claim.Item) < claim.N || !slices.ContainsFunc(claim.Steps, isOurs)
	}
	return g.DistancesTo((*adventure.State).Won, avoids)[0] < 0
}

// TestStagesAreBounds checks that nothing is got through fewer locks than its stage says, or without having one.
func TestStagesAreBounds(t *testing.T) {
	for seed := testkit.First(); seed < testkit.First()+levelCount() && !t.Failed(); seed++ {
		text := levels.Any(seed)
		g := levels.ExploreUpTo(levels.Start(t, text), *states)
		if g == nil {
			continue
		}
		l, stages := g.States[0].Level(), relax.StagesFrom(g.States[0])
		for i, locks := range fewestLocks(g) {
			s := g.States[i]
			check := func(holds bool, stage int, what string) {
				if holds && (stage == relax.Never || stage > locks) {
					t.Fatalf("seed %d: %s is in stage %d, but is had after %d locks in\n%s", seed, what, stage, locks, text)
				}
			}
			check(true, stages.Rooms[s.At()], l.Rooms[s.At()].Name)
			for item, design := range l.Items {
				check(s.Count(adventure.Inventory, adventure.Item(item)) > 0, stages.Items[item], design.Name)
			}
			for flag, title := range l.Flags {
				check(s.IsSet(adventure.Flag(flag)), stages.Flags[flag], title)
			}
		}
	}
}

// fewestLocks returns for each state how few moves with a condition or a price lead to it.
func fewestLocks(g *levels.Graph) []int {
	locks := slices.Repeat([]int{len(g.States)}, len(g.States))
	locks[0] = 0
	for todo := []int{0}; len(todo) > 0; todo = todo[1:] {
		for _, e := range g.Edges[todo[0]] {
			n := locks[todo[0]]
			if r := g.States[todo[0]].RuleFor(e.Command); r != nil && r.Goes != adventure.NoRoom && len(r.If)+len(r.Spends) > 0 {
				n++
			}
			if n < locks[e.To] {
				locks[e.To], todo = n, append(todo, e.To)
			}
		}
	}
	return locks
}

func levelCount() uint64 { return uint64(testkit.Size(100, 300)) }
