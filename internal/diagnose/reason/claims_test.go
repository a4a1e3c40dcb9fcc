package reason_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/diagnose/reason"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

var (
	states = flag.Int("states", 200, "leave out a level with more states than this")
)

func TestEveryClaimHolds(t *testing.T) {
	kinds := map[reason.Kind]int{}
	for seed := testkit.First(); seed < testkit.First()+levelCount() && !t.Failed(); seed++ {
		text := levels.AnyOrCast(seed)
		whole := levels.ExploreUpTo(levels.Start(t, text), *states)
		if whole == nil {
			continue
		}
		random := rand.New(rand.NewPCG(seed, 2))
		x := solver.New(whole.States[0])
		finder, distances := reason.NewFinder(x, nil), whole.Distances()
		check := func(x *solver.Solver, s *adventure.State, why *reason.Reason) {
			c := &checker{x.From(s).Task(), whole, levels.Explore(s), append(madeUp(s.Level(), random), sample(whole.States, 30, random)...)}
			for r := range why.All() {
				for _, claim := range r.Claims {
					kinds[claim.Kind]++
					if !c.holds(claim) {
						t.Errorf("seed %d: the %s claim of %q is false:\n%s\nin %v of\n%s", seed, claim.Kind, r.Text, why, s.Facts(), text)
					}
				}
			}
			isBad := strings.Contains(why.String(), "%!") || slices.Contains(why.Clauses(), "")
			if _, err := why.MarshalJSON(); isBad || err != nil || len(why.Lines()) > 20 {
				t.Errorf("seed %d: the reason is badly written:\n%s", seed, why)
			}
		}
		b := budget.New(t.Context(), budget.Limits{})
		if distances[0] < 0 {
			for _, s := range append(sample(whole.States, 1, random), whole.States[0]) {
				check(x, s, reason.Find(b, x.From(s), nil))
			}
		}
		for _, step := range sample(fatalSteps(whole), 3, random) {
			s := whole.States[step.To]
			check(x, s, reason.Find(b, x.From(s), nil))
			check(x, s, finder.Step(b, step.from, step.Command))
			other := solver.New(x.Start())
			check(other, s, reason.WithoutDiagrams(other).Step(b, step.from, step.Command))
		}
	}
	t.Log(kinds)
	for _, kind := range []reason.Kind{
		reason.Now, reason.Never, reason.Needs, reason.OnlyBy, reason.Supply, reason.Uses, reason.FatalUnless, reason.WinsIf,
	} {
		if kinds[kind] == 0 && levelCount() >= 300 && !t.Failed() {
			t.Errorf("no level has led to a claim of the kind %s", kind)
		}
	}
}

type fatalStep struct {
	from *adventure.State
	levels.Edge
}

func fatalSteps(g *levels.Graph) (steps []fatalStep) {
	distance := g.Distances()
	for from, edges := range g.Edges {
		for _, e := range edges {
			if distance[from] >= 0 && distance[e.To] < 0 {
				steps = append(steps, fatalStep{g.States[from], e})
			}
		}
	}
	return steps
}

func sample[T any](states []T, n int, random *rand.Rand) (some []T) {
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

// A checker tests claims about the first state of a graph, with the engine. Only a level with a change is played as a task.
type checker struct {
	task     *task.Task
	whole    *levels.Graph // from the level's start
	graph    *levels.Graph
	anywhere []*adventure.State
}

func (c *checker) meets(s *adventure.State, f *task.Formula) bool {
	return s.Meets(new(c.task.CondOf(f)))
}

func (c *checker) holds(claim reason.Claim) bool {
	start := c.graph.States[0]
	switch claim.Kind {
	case reason.Unwinnable:
		return c.graph.Distances()[0] < 0
	case reason.Now:
		return c.meets(start, claim.Cond)
	case reason.Never:
		return !slices.ContainsFunc(c.graph.States, func(s *adventure.State) bool { return c.meets(s, claim.Cond) })
	case reason.FatalUnless:
		return c.fatalUnless(claim)
	case reason.Needs:
		return c.needs(claim)
	case reason.OnlyBy:
		return c.onlyBy(claim)
	case reason.Supply:
		return c.supply(claim)
	case reason.Uses:
		return c.uses(claim)
	case reason.WinsIf:
		wins, isKnown := winsWithout(claim.Change, func(*task.Operator) bool { return false })
		return wins || !isKnown
	}
	return false
}

// takes reports whether a command is one of some steps. What follows a move by itself is not seen.
func (c *checker) takes(steps []*relax.Step, s *adventure.State, cmd *adventure.Command) bool {
	return slices.ContainsFunc(steps, func(step *relax.Step) bool {
		isThere := step.Room == adventure.NoRoom || step.Room == s.At()
		if step.IsCarrying() {
			return !step.IsVisit && cmd.Verb == step.Command.Verb && cmd.Items[0] == step.Item() && isThere
		}
		return !step.IsTrigger() && c.task.OperatorFor(task.StateOf(s), cmd) == step.Operator
	})
}

func (c *checker) fatalUnless(claim reason.Claim) bool {
	distance := c.whole.Distances()
	for i, s := range c.whole.States {
		for _, e := range c.whole.Edges[i] {
			isIt := s.At() == claim.Room && c.task.OperatorFor(task.StateOf(s), e.Command) == claim.Fatal
			if isIt && distance[e.To] >= 0 && !c.meets(s, claim.Cond) {
				return false
			}
		}
	}
	return true
}

// isDropped reports whether a command takes an item from a room where none lies at the start, and none is put,
// or brings back what the player has had before, from a container or with another character.
func (c *checker) isDropped(s *adventure.State, cmd *adventure.Command) bool {
	switch cmd.Verb {
	case adventure.Take:
		return c.graph.States[0].Count(s.At(), cmd.Items[0]) == 0
	case adventure.TakeFrom:
		return c.graph.States[0].Count(cmd.Room, cmd.Items[0]) == 0
	}
	return cmd.Verb == adventure.Switch || cmd.Verb == adventure.Give
}

func (c *checker) needs(claim reason.Claim) bool {
	for _, s := range c.anywhere {
		applies := len(claim.Steps) == 0 && c.meets(s, claim.Subject)
		applies = applies || slices.ContainsFunc(s.Moves(), func(cmd *adventure.Command) bool { return c.takes(claim.Steps, s, cmd) })
		if applies && !c.meets(s, claim.Cond) {
			return false
		}
	}
	return true
}

func (c *checker) onlyBy(claim reason.Claim) bool {
	// Moving can bring about what a rule that follows every go does, and what is asked of the player's own room.
	byMoving := claim.Cond.Place == task.Here ||
		slices.ContainsFunc(claim.Steps, func(step *relax.Step) bool { return step.IsTrigger() })
	for _, s := range c.anywhere {
		for _, cmd := range s.Moves() {
			rule := s.RuleFor(cmd)
			isExcused := c.isDropped(s, cmd) || byMoving && (rule != nil && rule.Goes != adventure.NoRoom || c.task.Features&(task.Followers|task.Characters) != 0)
			if !c.meets(s, claim.Cond) && c.meets(levels.After(s, cmd), claim.Cond) && !isExcused && !c.takes(claim.Steps, s, cmd) {
				return false
			}
		}
	}
	return true
}

// spent returns how many of an item a command uses up.
func spent(s *adventure.State, cmd *adventure.Command, item adventure.Item) int {
	count := func(list []adventure.Item) int {
		return len(slices.DeleteFunc(slices.Clone(list), func(other adventure.Item) bool { return other != item }))
	}
	if rule := s.RuleFor(cmd); rule != nil {
		return max(0, count(rule.Spends)-count(rule.Gives))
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
	rich := c.task.Transform(func(t *task.Task) {
		t.Start.Held[claim.Item] = int32(min(int(t.Start.Held[claim.Item])+4, t.Items[claim.Item].Max))
		if t.Items[claim.Item].Weight = 0; !t.Items[claim.Item].IsCounter {
			t.Operators = slices.DeleteFunc(t.Operators, func(o *task.Operator) bool { return o.Command.Verb == adventure.Drop && o.Item() == claim.Item })
		}
	})
	wins, _ := winsWithout(rich, func(o *task.Operator) bool {
		isOurs := func(step *relax.Step) bool { return step.Origin == o.Origin }
		return -o.Net(task.Inventory, claim.Item) >= claim.N && slices.ContainsFunc(claim.Steps, isOurs)
	})
	return !wins || slices.ContainsFunc(claim.Steps, (*relax.Step).IsTrigger)
}

// winsWithout looks for a win that uses none of some operators. It gives up on a task with many states.
func winsWithout(t *task.Task, isBarred func(*task.Operator) bool) (wins, isKnown bool) {
	seen := map[string]bool{t.Start.Key(): true}
	for todo := []*task.State{t.Start}; len(todo) > 0; todo = todo[1:] {
		if s := todo[0]; t.IsWon(s) || len(seen) > 2**states {
			return t.IsWon(s), t.IsWon(s)
		}
		for o := range t.Applicable(todo[0]) {
			next := todo[0].Clone()
			if t.Apply(next, o); !isBarred(o) && !t.IsLost(todo[0]) && !seen[next.Key()] {
				seen[next.Key()], todo = true, append(todo, next)
			}
		}
	}
	return false, true
}

// TestStagesAreBounds checks that nothing is got through fewer locks than its stage says, or without having one.
func TestStagesAreBounds(t *testing.T) {
	for seed := testkit.First(); seed < testkit.First()+levelCount() && !t.Failed(); seed++ {
		text := levels.Any(seed)
		g := levels.ExploreUpTo(levels.Start(t, text), *states)
		if g == nil {
			continue
		}
		l, stages := g.States[0].Level(), relax.PlayingOn(task.Compile(g.States[0])).Stages()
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
