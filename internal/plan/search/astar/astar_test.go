package astar_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/search/astar"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

func newBudget(t *testing.T) *budget.Budget {
	return budget.New(t.Context(), budget.Limits{Timeout: time.Hour})
}

// abstractAtOnce returns limits with which the abstraction is asked about every state.
func abstractAtOnce(copies int) astar.Limits {
	limits := astar.DefaultLimits
	limits.AbstractFrom, limits.Copies = 0, copies
	return limits
}

// randomLimits makes some of the limits tiny, so that small levels take the paths that only large ones would.
func randomLimits(random *rand.Rand) astar.Limits {
	l := astar.DefaultLimits
	for _, size := range []*int{&l.Rooms, &l.Landmarks, &l.Copies, &l.AbstractFrom, &l.RouteStates} {
		if random.IntN(2) == 0 {
			*size = 1 + random.IntN(4)
		}
	}
	return l
}

// check compares the answer to a query with a known distance, which is -1 if there is no win.
func check(t *testing.T, text string, k *task.Task, limits astar.Limits, q search.Query, want int) {
	t.Helper()
	got, err := astar.New(k, limits).Run(newBudget(t), q)
	end, done := k.Play(q.From, got.Commands)
	isShortest := q.Question != search.ShortestWin || done == want && got.Bound == want
	if err != nil || !(want < 0 && got.Verdict == search.Unsolvable || got.Verdict == search.Solvable && k.IsWon(end) && isShortest) {
		t.Fatalf("with %+v, %+v from %+v: the shortest is %d, but got %+v, %v\n%s", limits, q, q.From, want, got, err, text)
	}
}

func shortestFrom(s *task.State) search.Query {
	return search.Query{Question: search.ShortestWin, From: s}
}

// isDeclined reports whether a task has a feature that the search does not know.
func isDeclined(k *task.Task) bool {
	return !astar.New(k, astar.DefaultLimits).Supports(shortestFrom(k.Start))
}

// distance returns the length of a shortest win, or -1, by breadth-first search. It reports false if there are too many states.
func distance(k *task.Task, from *task.State) (int, bool) {
	seen := map[string]bool{from.Key(): true}
	for depth, layer := 0, []*task.State{from}; len(layer) > 0; depth++ {
		if slices.ContainsFunc(layer, k.IsWon) {
			return depth, true
		}
		var next []*task.State
		for _, s := range slices.DeleteFunc(layer, k.IsLost) {
			for o := range k.Applicable(s) {
				after := s.Clone()
				if k.Apply(after, o); !seen[after.Key()] {
					seen[after.Key()], next = true, append(next, after)
				}
			}
			if len(seen) > 2000 {
				return 0, false
			}
		}
		layer = next
	}
	return -1, true
}

// transformed returns the task, or one of the "what if" forms of it.
func transformed(k *task.Task, random *rand.Rand) *task.Task {
	o := k.Operators[random.IntN(len(k.Operators))]
	target := task.FlagIs(task.Flag(random.IntN(k.Flags)), true)
	if random.IntN(2) == 0 {
		target = task.And(task.IsAt(task.Room(random.IntN(k.Rooms))), o.Own())
	}
	switch random.IntN(8) {
	case 0:
		return k.Barring(func(other *task.Operator) bool { return other.Command == o.Command })
	case 1:
		return k.WithCapacity(k.Load(k.Start) + random.IntN(3))
	case 2:
		return k.PlayOn(target)
	case 3:
		return k.Ending(target, k.Lose)
	case 4:
		return k.Avoiding(target)
	case 5:
		return k.Transform(func(k *task.Task) { k.Goal = task.And(k.Goal, task.FlagIs(k.NewMarker(target), true)) })
	}
	return k
}

func TestAgreesWithBruteForceOnTransformedTasks(t *testing.T) {
	won, lost := 0, 0
	for seed := range testkit.Seeds(1000, 3000) {
		text, random := levels.Any(seed), rand.New(rand.NewPCG(seed, 1))
		k := task.Compile(levels.Start(t, text))
		if len(k.Operators) == 0 || isDeclined(k) {
			continue
		}
		k = transformed(k, random)
		s := k.Start.Clone()
		for range random.IntN(3) * random.IntN(5) {
			if operators := slices.Collect(k.Applicable(s)); len(operators) > 0 && !k.IsOver(s) {
				k.Apply(s, operators[random.IntN(len(operators))])
			}
		}
		want, ok := distance(k, s)
		if !ok || k.IsOver(s) {
			continue
		}
		if want < 0 {
			lost++
		} else {
			won++
		}
		for _, limits := range []astar.Limits{astar.DefaultLimits, randomLimits(random)} {
			check(t, text, k, limits, shortestFrom(s), want)
			check(t, text, k, limits, search.Query{Question: search.AnyWin, From: s}, want)
		}
	}
	if min(won, lost) < 100 {
		t.Errorf("%d tasks could be won and %d not, which is too few", won, lost)
	}
}

func TestSweepFindsEveryTrap(t *testing.T) {
	traps := 0
	for seed := range testkit.Seeds(200, 600) {
		text := levels.Any(seed)
		start := levels.Start(t, text)
		g := levels.ExploreUpTo(start, 500)
		if g == nil || g.Distances()[0] <= 0 || isDeclined(task.Compile(start)) {
			continue
		}
		k, want := task.Compile(start), g.Traps(func(*adventure.State, *adventure.Command) bool { return true })
		traps += len(want)
		for _, limits := range []astar.Limits{astar.DefaultLimits, randomLimits(rand.New(rand.NewPCG(seed, 2)))} {
			got := map[string]int{}
			options := &search.TrapOptions{Found: func(trap search.Trap) bool {
				last := len(trap.Commands) - 1
				got[levels.TrapKey(trap.Commands[last], levels.After(start, trap.Commands[:last]...).At())] = last + 1
				return true
			}}
			result, err := astar.New(k, limits).Run(newBudget(t), search.Query{Question: search.Traps, From: k.Start, TrapOptions: options})
			if err != nil || !result.IsComplete || !maps.Equal(got, want) {
				t.Fatalf("with %+v got %v, %+v, %v, want %v\n%s", limits, got, result, err, want, text)
			}
		}
	}
	if traps < 20 {
		t.Errorf("only %d traps", traps)
	}
}

func TestAbstractionAgreesWithBruteForce(t *testing.T) {
	bounds, tight := 0, 0
	for seed := range testkit.Seeds(333, 1000) {
		text, random := levels.Any(seed), rand.New(rand.NewPCG(seed, 0))
		if seed%20 == 0 {
			text = levels.Map(seed, 3+random.IntN(3), 1+random.IntN(3))
		}
		start, limits := levels.Start(t, text), abstractAtOnce(1+random.IntN(4))
		k := task.Compile(start)
		if isDeclined(k) {
			continue
		}
		bound := astar.Abstraction(newBudget(t), k, limits)
		if bound == nil {
			continue
		}
		g := levels.ExploreUpTo(start, 1000)
		if g == nil {
			continue
		}
		for i, want := range g.Distances() {
			s := g.States[i]
			if s.Won() || s.Lost() {
				continue
			}
			if i == 0 || random.IntN(len(g.States)) < 5 {
				check(t, text, k, limits, shortestFrom(task.StateOf(s)), want)
			}
			if want < 0 {
				continue
			}
			if got := bound(task.StateOf(s), want); got > want {
				t.Fatalf("from %v the shortest is %d, but the bound is %d\n%s", s.Facts(), want, got, text)
			}
			bounds++
			if bound(task.StateOf(s), want-1) == want {
				tight++
			}
		}
	}
	t.Logf("of %d bounds, %d were tight", bounds, tight)
	if bounds < testkit.Size(333, 1000) || tight < bounds/4 {
		t.Error("that is too few")
	}
}

func TestAbstractionChangesNoLengthOnLargerMaps(t *testing.T) {
	for seed := range testkit.Seeds(33, 100) {
		text := levels.Map(seed, 10+int(seed%16), 2+int(seed%3))
		k, never := task.Compile(levels.Start(t, text)), astar.DefaultLimits
		never.AbstractFrom = math.MaxInt
		plain, err := astar.New(k, never).Run(newBudget(t).Within(20*budget.Millisecond), shortestFrom(k.Start))
		switch {
		case plain.Verdict == search.Solvable:
			check(t, text, k, abstractAtOnce(8), shortestFrom(k.Start), len(plain.Commands))
		case err == nil:
			check(t, text, k, abstractAtOnce(8), shortestFrom(k.Start), -1)
		}
	}
}

func TestWhatIsSpentInTheMoveThatGivesItIsNeverHeld(t *testing.T) {
	const text = `
room hall
room attic
start hall
goal at attic
door hall -> attic gives spark
every go spends spark
`
	k := task.Compile(levels.Start(t, text))
	check(t, text, k, astar.DefaultLimits, search.Query{Question: search.ShortestWin, From: k.Start, Without: []task.Item{0}}, 1)
}
