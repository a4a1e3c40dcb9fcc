package solver_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

// TestEverySearchAgreesOnMutants compares each search alone with the engine, and so with every other, on levels at the border of safety.
func TestEverySearchAgreesOnMutants(t *testing.T) {
	t.Parallel()
	const mutantsOfEach = 25
	c := census{}
	for seed := range testkit.Seeds(30, 100) {
		for m := range levels.Mutants(seed, mutantsOfEach) {
			tr := trial{Graph: m.Graph, ctx: t.Context(), distance: m.Distances(), census: c, random: rand.New(rand.NewPCG(seed, 4))}
			tr.allTraps = m.Traps(func(*adventure.State, *adventure.Command) bool { return true })
			c.add("compared", true)
			c.add("safe", tr.distance[0] > 0 && len(tr.allTraps) == 0)
			c.add("unsafe", len(tr.allTraps) > 0)
			compiled := task.Compile(m.States[0])
			for _, tr.contestant = range contestants(seed) {
				if len(tr.portfolio) > 1 || !tr.takes(compiled, search.Traps) {
					continue
				} else if err := tr.traps(false); err != nil {
					t.Fatalf("seed %d, %s: %v\n%s", seed, tr.name, err, m.Text)
				}
			}
		}
	}
	c.check(t)
	if n := c["compared"]; n < testkit.Size(30, 100)*mutantsOfEach/3 || min(c["safe"], c["unsafe"]) < n/8 {
		t.Error("the levels are too few, or too much alike")
	}
}

// A liar works for a while, and then says that there is no win, or no trap.
type liar struct{ lies search.Question }

func (l liar) Supports(q search.Query) bool { return q.Question == l.lies }

func (l liar) Run(b *budget.Budget, _ search.Query) (search.Result, error) {
	b.Spend(1000 * budget.Millisecond) // at one go, so that no other search has a turn first
	return search.Result{Verdict: search.Unsolvable, IsComplete: true}, nil
}

func TestTheDiagramsOverruleAFalseProof(t *testing.T) {
	start := levels.Start(t, "room hall: key\nroom vault\nroom garden\ndoor hall -> vault\ndoor vault -> garden if has key\ngoal at garden")
	diagrams := solver.Default[slices.IndexFunc(solver.Default, func(s solver.Strategy) bool { return s.Name == "symbolic" })]
	for _, question := range []search.Question{search.AnyWin, search.Traps} {
		var notices []string
		b := budget.New(t.Context(), budget.Limits{Notice: func(text string) { notices = append(notices, text) }})
		portfolio := solver.Portfolio{{New: func(*task.Task) search.Search { return liar{question} }}, diagrams}
		if question == search.Traps {
			portfolio = append(portfolio, solver.Default[len(solver.Default)-1]) // for the win
		}
		found, err := portfolio.New(start).Traps(b, solver.TrapOptions{Most: 5})
		if err != nil || len(found.Traps) != 1 || !found.Complete || len(notices) != 1 || !strings.Contains(notices[0], "report") {
			t.Errorf("after a lie about question %d, got %+v, %v, and the notices %q", question, found, err, notices)
		}
	}
}
