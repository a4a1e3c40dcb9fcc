package pddl_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/pddl"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

// A pair is one moment of play, in the engine and in the simulator.
type pair struct {
	state *adventure.State
	world world
	path  string
}

// playBoth plays a level and its export side by side, through some of their states. In each, the same commands
// must be possible, and the goal must hold just if the level is won. It reports whether it came to a win.
func playBoth(t *testing.T, text, domain, problem string, states int) (won bool) {
	t.Helper()
	sim, random := newSimulator(domain, problem), rand.New(rand.NewPCG(1, 1))
	todo, seen := []pair{{levels.Start(t, text), sim.start, "the start"}}, map[string]bool{}
	for ; states > 0 && len(todo) > 0; states-- {
		i := len(todo) - 1 - random.IntN(min(len(todo), 6)) // a recent one, so as to get deep into the level
		p := todo[i]
		todo = slices.Delete(todo, i, i+1)
		next, err := p.successors(sim)
		if err != nil {
			t.Fatalf("after %s, %v\n%s\n%s\n%s", p.path, err, text, domain, problem)
		}
		won = won || p.state.Won()
		for _, n := range next {
			if key := task.StateOf(n.state).Key(); !seen[key] {
				seen[key], todo = true, append(todo, n)
			}
		}
	}
	return won
}

func (p pair) successors(sim *simulator) (next []pair, err error) {
	moves := sim.moves(p.world)
	for len(moves) > 0 && (strings.HasPrefix(moves[0].comment, "every ") || strings.HasPrefix(moves[0].comment, "cut ")) {
		if len(moves) > 1 || moves[0].cost > 0 || sim.holds(p.world, sim.goal, nil) {
			return nil, fmt.Errorf("%q is not free, or is not the only thing left to do", moves[0].comment)
		}
		p.world = moves[0].next
		moves = sim.moves(p.world)
	}
	wins := func(m move) bool { return m.cost == 0 && sim.holds(m.next, sim.goal, nil) }
	if won := sim.holds(p.world, sim.goal, nil) || slices.ContainsFunc(moves, wins); won != p.state.Won() {
		return nil, fmt.Errorf("the goal is %t in PDDL alone", won)
	}
	if p.state.Won() {
		return nil, nil
	}
	for _, cmd := range p.state.Moves() {
		after := pair{p.state.Clone().(*adventure.State), p.world, p.path + "; " + cmd.String()}
		after.state.Do(cmd, &engine.Step{})
		i := slices.IndexFunc(moves, func(m move) bool { return m.comment == cmd.String() && m.cost == 1 })
		if i >= 0 {
			after.world = moves[i].next
			moves = slices.Delete(moves, i, i+1)
		} else if !reflect.DeepEqual(factsButCounters(p.state), factsButCounters(after.state)) {
			return nil, fmt.Errorf("%q has no action", cmd)
		}
		next = append(next, after)
	}
	if len(moves) > 0 {
		return nil, fmt.Errorf("%q is possible in PDDL alone, or in two ways", moves[0].comment)
	}
	return next, nil
}

// factsButCounters is what a command that has no action must leave alone. It may add to a counter that nothing reads.
func factsButCounters(s *adventure.State) []engine.Fact {
	return slices.DeleteFunc(s.Facts(), func(f engine.Fact) bool { return strings.HasPrefix(f.Name, "count ") })
}

func TestRandomLevelsPlayTheSameInPDDL(t *testing.T) {
	const seeds = 400
	var domains strings.Builder
	wins := 0
	for seed := range uint64(seeds) {
		text := levels.AnyOrCast(seed)
		domain, problem, err := pddl.Export(t.Context(), task.Compile(levels.Start(t, text)), 1<<30)
		if err != nil {
			if !strings.Contains(err.Error(), "without any bound") {
				t.Fatal(err, text)
			}
			continue
		}
		if playBoth(t, text, domain, problem, 25) {
			wins++
		}
		domains.WriteString(domain)
	}
	t.Log(wins, "levels were won")
	if wins < seeds/8 {
		t.Error("that is too few")
	}
	for _, form := range []string{"(bag ?old", "(stock ?here ?old"} {
		if !strings.Contains(domains.String(), form) {
			t.Errorf("no domain has %q", form)
		}
	}
}

func TestEachFormPlaysTheSameInPDDL(t *testing.T) {
	const dozen = "a, b, c, d, e, f, g, h, i, j, k, l"
	for _, c := range []struct{ name, uses, text string }{
		{"a counter's maximum", "plus3-up-to4", `counter oil: 2 max 4; room a; room b; goal at b and count oil = 1
			action fill if at a gives 3 oil; door a <-> b costs 3 oil`},
		{"a counter that only grows", "plus2-up-to5", "counter score: 0; room a; action play gives 2 score; goal count score >= 5"},
		{"weights", "(bag ?old", `capacity 5; weight anvil: 4; weight note: 0; weight pot: 2; room a: anvil note pot; room b
			door a <-> b if carrying <= 4 or inventory = none; goal room b has anvil, pot and inventory = note`},
		{"a toll with a gift", "flag-paid", `stack coin gem; capacity 3; room a: 4 coin; room b; goal has gem
			door a <-> b spends 2 coin costs coin gives gem sets seen`},
		{"two doors the same way", "go-up-from-a", `room a: rope; room b; goal at b and climbed
			door a <-> b as east; door a -> b as up if has rope sets climbed`},
		{"rules in order after a go", "skip-every-go-2", `counter oil: 2; room a; room b; room c: idol; goal at a and has idol and dark
			door a <-> b; door b <-> c; every go spends oil; every go if count oil = 0 toggles dark
			every go if at a clears dark; action wait if at a once sets dark puts soot in c; lose at c and here = soot`},
		{"toggles", "(flip ?old1", `room hall; goal a and b and c
			action x toggles a b; action y toggles b c; action z once toggles a sets b clears c`},
		{"a bound by way of a counter and a flag", "(holds item-shoes", `counter gems: 0; room wood; room cave; goal at cave and has shoes
			action open once gives 3 gems; action toss spends gems sets caught
			door wood -> cave if caught gives shoes clears caught; door cave -> wood`},
		{"a removal that makes room", "do-melt_2", `capacity 3; weight bar: 3; weight ore: 2; room a: ore coal; room b
			door a <-> b; action melt once removes ore, coal gives bar; goal at b and has bar`},
		{"a removal from a room that is looked at", "every-go-1_2", `room a: cat; room b: rug; room c; door a <-> b; door b <-> c
			every go if at b removes cat puts cat in c; goal at c and room a = none and room c = cat`},
		{"a removal of copies", "(lies item-egg", `capacity 2; room a: egg; room b; door a <-> b; action lay once gives egg sets laid
			action sweep if laid spends egg removes egg gives hen chick; goal has hen and room a = none`},
		{"a few of many, as cases", "(or (and (held", "room hall: a b c d e; goal has 3 of a, b, c, d, e and not has 2 of a, b, c"},
		{"a few of many, derived", ":derived", `room hall: ` + dozen + `; room keep; start hall with m; define home: here has a
			for x in ` + dozen + ` { define "got-$x": has $x }
			door hall <-> keep if has 5 of m, ` + dozen + ` and not has 7 of ` + dozen + `
			goal at keep and 4 of home, got-` + strings.ReplaceAll(dozen, " ", " got-")},
	} {
		t.Run(c.name, func(t *testing.T) {
			domain, problem, err := pddl.Export(t.Context(), task.Compile(levels.Start(t, c.text)), 1<<30)
			if err != nil || !strings.Contains(domain, c.uses) {
				t.Fatalf("%v; want %q in\n%s", err, c.uses, domain)
			}
			if !playBoth(t, c.text, domain, problem, 200) {
				t.Error("no win was reached")
			}
		})
	}
}

func TestALargeQuorumStaysSmall(t *testing.T) {
	var items []string
	for i := range 60 {
		items = append(items, fmt.Sprint("i", i))
	}
	list := strings.Join(items, ", ")
	domain, _, err := pddl.Export(t.Context(), task.Compile(levels.Start(t, "room a: "+list+"\ngoal has 30 of "+list)), 1<<30)
	if err != nil || len(domain) > 250_000 {
		t.Errorf("got %d bytes, and %v", len(domain), err)
	}
}

func TestACounterNeedsABound(t *testing.T) {
	const text = "counter gold: 0; room a; action mine gives gold; action buy spends 5 gold sets rich; goal rich"
	if _, _, err := pddl.Export(t.Context(), task.Compile(levels.Start(t, text)), 1<<30); err == nil || !strings.Contains(err.Error(), "give it a max") {
		t.Errorf("got %v", err)
	}
}

func TestKingsQuestPlaysTheSameInPDDL(t *testing.T) {
	text, err := os.ReadFile(testkit.Shared(t, "real/ports/kq5.latch"))
	if err != nil {
		t.Fatal(err)
	}
	domain, problem, err := pddl.Export(t.Context(), task.Compile(levels.Start(t, string(text))), 1<<30)
	if err != nil {
		t.Fatal(err)
	}
	playBoth(t, string(text), domain, problem, 25)
}
