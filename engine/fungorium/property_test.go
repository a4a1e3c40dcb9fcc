package fungorium_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/latch/latch/engine"
	. "github.com/latch/latch/engine/fungorium"
	"github.com/latch/latch/internal/testkit"
)

// A table is one random game, played on the engine and on the model.
type table struct {
	*rapid.T
	*rand.Rand
	state *State
	model *model
}

func choose[T any](r *rand.Rand, all []T) T { return all[r.IntN(len(all))] }

func newTable(t *rapid.T) *table {
	g := &table{T: t, Rand: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))}
	rules := DefaultRules()
	for _, param := range rules.Parameters() {
		if g.IntN(3) == 0 {
			*param.Value = param.Least + g.IntN(3)
		}
	}
	rules.Seed, rules.Rounds, rules.Points = g.Uint64(), 1+g.IntN(14), 3+g.IntN(6)
	m := &model{Rules: rules, round: 1, points: rules.Points, links: map[[2]*tecton]bool{}, used: map[string]bool{}}
	setup, err := NewSetup(rules)
	g.must(err)
	spores := func() (list []Spore) {
		for range 1 + g.IntN(5) {
			list = append(list, Spore(g.IntN(6)))
		}
		return list
	}
	growers, keepers := 1+g.IntN(3), g.IntN(3)
	for n := range growers + keepers {
		p := &player{name: fmt.Sprint("P", n), keeper: n >= growers, thick: g.IntN(2) == 0, spores: spores()}
		m.players = append(m.players, p)
		if p.keeper {
			g.must(setup.Keeper(p.name))
		} else {
			g.must(setup.Grower(p.name, Fungus{Thick: p.thick, Spores: p.spores}))
		}
	}
	for _, name := range []string{"C", "A", "A.2", "B", "E", "D", "B.3"}[:1+g.IntN(7)] {
		here := &tecton{name: name, kind: choose(g.Rand, []Kind{Open, Open, Single, Single, Barren, Absorbing, Sustaining, Sticky})}
		g.must(setup.Tecton(name, here.kind))
		for _, other := range m.tectons {
			if g.IntN(5) < 3 {
				g.must(setup.Link(name, other.name))
				m.link(here, other, true)
			}
		}
		m.tectons, m.used[name] = append(m.tectons, here), true
		if g.IntN(2) == 0 {
			here.spores, here.fresh = spores(), rules.BoostRounds
			g.must(setup.Spores(name, here.spores...))
		}
	}
	for n := range 3 + g.IntN(12) {
		a, b, p := choose(g.Rand, m.tectons), choose(g.Rand, m.tectons), choose(g.Rand, m.players)
		switch {
		case p.keeper:
			i := &insect{name: fmt.Sprint("i", n), keeper: p, at: a, effect: Spore(max(0, g.IntN(8)-3))}
			m.insects = append(m.insects, i)
			if i.effect != Plain {
				i.lasts = rules.EffectRounds
			}
			g.must(setup.Insect(i.name, p.name, a.name, i.effect))
		case n%3 == 0:
			if g.agree(setup.Body(p.name, a.name, n/3, 1+n/3), a.owner == nil && a.kind != Barren && !m.taken(p, a)) {
				a.owner, a.age, a.shots, p.score = p, n/3, 1+n/3, p.score+1
			}
		case g.agree(setup.Thread(p.name, a.name, b.name), m.near(a, b) && m.thread(p, a, b) == nil && !m.taken(p, a) && !m.taken(p, b)):
			m.threads = append(m.threads, &thread{owner: p, a: a, b: b, dying: -1})
		}
	}
	for range g.IntN(4) {
		m.rolls = append(m.rolls, g.Uint64())
	}
	setup.Rolls(m.rolls...)
	g.state, err = setup.Start()
	g.must(err)
	g.model = m
	return g
}

func (g *table) must(err error) { g.agree(err, true) }

func (g *table) agree(err error, valid bool) bool {
	if (err == nil) != valid {
		g.Fatalf("got the error %v, but the model says valid = %t", err, valid)
	}
	return valid
}

// actions returns all that a player could try, with some names that are not there.
func (g *table) actions() (all []engine.Command) {
	tectons := append(pick(g.model.tectons, func(*tecton) bool { return true }, func(t *tecton) string { return t.name }), "C.9")
	insects := append(pick(g.model.insects, func(*insect) bool { return true }, func(i *insect) string { return i.name }), "i99")
	for _, a := range tectons {
		all = append(all, Sprout{a})
		for _, b := range tectons {
			all = append(all, Grow{a, b}, Shoot{a, b})
		}
	}
	for _, i := range insects {
		all = append(all, Devour{i, false}, Devour{i, true})
		for _, to := range tectons {
			all = append(all, Move{i, to})
			for _, p := range g.model.players {
				if !p.keeper {
					all = append(all, Cut{i, p.name, to})
				}
			}
		}
	}
	return all
}

func (g *table) next() engine.Command {
	switch n := g.IntN(100); {
	case n < 2:
		return Split{choose(g.Rand, g.model.tectons).name}
	case n < 5:
		return Wait{g.IntN(5)}
	case n < 15:
		return Grow{choose(g.Rand, g.model.tectons).name, choose(g.Rand, g.model.tectons).name}
	case n < 45 || g.model.over:
		return choose(g.Rand, g.actions())
	}
	return choose(g.Rand, slices.Collect(g.state.Moves()))
}

// play runs random whole games, and one command more. Each move must do its command on the state.
func play(t *testing.T, games int, move func(g *table, cmd engine.Command, want engine.Reason)) {
	testkit.Check(t, games, func(t *rapid.T) {
		for g, over := newTable(t), false; !over; {
			cmd := g.next()
			over = g.model.over
			t.Log(cmd)
			move(g, cmd, g.model.do(cmd))
		}
	})
}

func (g *table) do(s engine.State, cmd engine.Command, detail engine.Detail) *engine.Step {
	step := &engine.Step{Detail: detail}
	g.must(s.Do(cmd, step))
	return step
}

func texts(s engine.State) map[string]string {
	facts := map[string]string{}
	for _, f := range s.Facts() {
		if !f.Value.IsNone() {
			facts[f.Name] = f.Value.String()
		}
	}
	return facts
}

func TestAgreesWithTheModel(t *testing.T) {
	seen := map[engine.Reason]bool{}
	play(t, 300, func(g *table, cmd engine.Command, want engine.Reason) {
		step := g.do(g.state, cmd, engine.Words)
		seen[want] = true
		if step.Reason != want || (step.Message == "") != (want == "") || strings.Contains(step.Message, "%!") {
			g.Fatalf("reason %q (%s), want %q", step.Reason, step.Message, want)
		}
		if got, want := texts(g.state), g.model.facts(); !maps.Equal(got, want) {
			g.Fatalf("facts\n%v\nwant\n%v", got, want)
		}
	})
	if len(seen) != 1+21 {
		t.Errorf("the games did not meet all 21 reasons, only %q", slices.Sorted(maps.Keys(seen)))
	}
}

func TestRefusalChangesNothing(t *testing.T) {
	play(t, testkit.Size(15, 60), func(g *table, cmd engine.Command, want engine.Reason) {
		before := g.state.Clone()
		step := g.do(g.state, cmd, engine.Words)
		// The clones are compared field by field, the generator included.
		if want != "" && (len(step.Changes)+len(step.Events) > 0 || !same(before, g.state.Clone())) {
			g.Fatalf("the refusal changed something")
		}
	})
}

// same compares all the fields of two states, but for sets of insects, whose keys are addresses.
func same(a, b engine.State) bool { return equal(reflect.ValueOf(a), reflect.ValueOf(b)) }

func equal(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Pointer:
		return a.IsNil() == b.IsNil() && (a.IsNil() || equal(a.Elem(), b.Elem()))
	case reflect.Struct:
		for i := range a.NumField() {
			if !equal(a.Field(i), b.Field(i)) {
				return false
			}
		}
		return true
	case reflect.Slice, reflect.Map:
		if a.Len() != b.Len() {
			return false
		}
		for key, v := range a.Seq2() {
			if a.Kind() == reflect.Slice && !equal(v, b.Index(int(key.Int()))) ||
				a.Kind() == reflect.Map && key.Kind() != reflect.Pointer && (!b.MapIndex(key).IsValid() || !equal(v, b.MapIndex(key))) {
				return false
			}
		}
		return true
	}
	return a.Equal(b)
}

func TestInvariantsHold(t *testing.T) {
	play(t, testkit.Size(30, 150), func(g *table, cmd engine.Command, _ engine.Reason) {
		s := g.state
		g.do(s, cmd, engine.Reasons)
		bodies, present := map[string]int{}, map[TectonID][]PlayerID{}
		for _, p := range s.Players() {
			for _, name := range s.Fact(FactBodies, p.Name).List() {
				t := s.Tecton(name)
				present[t.ID] = append(present[t.ID], p.ID)
				bodies[name]++
				if bodies[name] > 1 || t.Kind == Barren {
					g.Fatalf("%s tecton %s has %d bodies", t.Kind, t, bodies[name])
				}
			}
		}
		for t := range s.Threads() {
			for n, end := range t.Gap {
				present[end] = append(present[end], t.Owner)
				if !slices.Contains(s.Tectons()[end].Neighbours, t.Gap[1-n]) {
					g.Fatalf("thread %s does not join neighbours", s.GapName(t.Gap))
				}
			}
		}
		for id, fungi := range present {
			if t := s.Tectons()[id]; t.Kind == Single && slices.Min(fungi) != slices.Max(fungi) {
				g.Fatalf("single tecton %s has the fungi %v", t, fungi)
			}
		}
	})
}

func TestCloneIsExactAndApart(t *testing.T) {
	play(t, testkit.Size(15, 60), func(g *table, cmd engine.Command, _ engine.Reason) {
		twin, before := g.state.Clone(), texts(g.state)
		want := g.do(twin, cmd, engine.Words)
		g.do(twin.Clone(), Wait{3}, engine.Reasons)
		if !maps.Equal(before, texts(g.state)) {
			g.Fatalf("playing a clone changed the original")
		}
		if got := g.do(g.state, cmd, engine.Words); !reflect.DeepEqual(got, want) || !same(g.state.Clone(), twin.Clone()) {
			g.Fatalf("the original did\n%+v\nand its clone\n%+v", got, want)
		}
	})
}

func TestChangesAreWhatDiffers(t *testing.T) {
	isCounter := func(c engine.Change) bool {
		keyword, _, _ := strings.Cut(c.Fact, " ")
		return slices.Contains([]string{"age", "cooldown", "shots", "fresh", "hunger", "dying", "lasts"}, keyword)
	}
	spell := func(changes []engine.Change) (lines []string) {
		for _, c := range slices.DeleteFunc(changes, isCounter) {
			slices.Sort(c.Removed) // which of two like spores went cannot be told from the facts
			lines = append(lines, c.String())
		}
		return lines
	}
	play(t, testkit.Size(30, 150), func(g *table, cmd engine.Command, _ engine.Reason) {
		before, old := g.state.Facts(), map[string]engine.Value{}
		for _, f := range before {
			old[f.Name] = f.Value
		}
		step, want := g.do(g.state, cmd, engine.Changes), &engine.Step{}
		for _, f := range g.state.Facts() {
			want.Compare(f.Name, old[f.Name], f.Value)
			delete(old, f.Name)
		}
		// The facts of the dead are gone, and have no place in the order.
		var gone engine.Step
		for _, f := range before {
			gone.Compare(f.Name, old[f.Name], engine.Value{})
		}
		got, dead := spell(step.Changes), spell(gone.Changes)
		living := slices.DeleteFunc(slices.Clone(got), func(line string) bool { return slices.Contains(dead, line) })
		if want := spell(want.Changes); !slices.Equal(living, want) || len(got) != len(want)+len(dead) {
			g.Fatalf("changes %q, want %q and %q", got, want, dead)
		}
	})
}

func TestExactChangesNameEveryFactThatDiffers(t *testing.T) {
	play(t, testkit.Size(30, 150), func(g *table, cmd engine.Command, _ engine.Reason) {
		values := func() map[string]engine.Value {
			all := map[string]engine.Value{}
			for _, f := range g.state.Facts() {
				all[f.Name] = f.Value
			}
			return all
		}
		before, step := values(), &engine.Step{Detail: engine.Changes, Exact: true}
		g.must(g.state.Do(cmd, step))
		after := values()
		for _, c := range step.Changes {
			if !c.IsList() && !c.Value.Equal(after[c.Fact]) {
				g.Fatalf("the step reports %v, but the value is %v", c, after[c.Fact])
			}
			before[c.Fact] = after[c.Fact]
		}
		for _, fact := range slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after)) {
			if !before[fact].Equal(after[fact]) {
				g.Fatalf("%s went from %v to %v, but the changes are %v", fact, before[fact], after[fact], step.Changes)
			}
		}
	})
}

func TestMovesAreWhatIsAccepted(t *testing.T) {
	play(t, 20, func(g *table, cmd engine.Command, _ engine.Reason) {
		g.do(g.state, cmd, engine.Reasons)
		moves, dryRun, accepted := slices.Collect(g.state.Moves()), g.state.Clone(), 0
		for _, cmd := range append(g.actions(), End{}) {
			if g.do(dryRun, cmd, engine.Reasons).Reason != "" {
				continue
			}
			dryRun, accepted = g.state.Clone(), accepted+1
			if !slices.Contains(moves, cmd) {
				g.Fatalf("%s is accepted, but is not among %v", cmd, moves)
			}
		}
		if accepted != len(moves) {
			g.Fatalf("%d commands are accepted, but the moves are %v", accepted, moves)
		}
	})
}

func TestPausedWaitDoesTheSame(t *testing.T) {
	testkit.Check(t, 50, func(t *rapid.T) {
		g := newTable(t)
		whole := g.state.Clone()
		g.do(whole, Wait{5}, engine.Reasons)
		for cmd, left := engine.Command(Wait{5}), 4; cmd != nil; left-- {
			step := &engine.Step{Pause: func() bool { return true }}
			g.must(g.state.Do(cmd, step))
			cmd = step.Rest
			if left > 0 && g.state.Current() != nil && (step.Done != Wait{1} || step.Rest != Wait{left}) {
				t.Fatalf("paused with %v done and %v to do", step.Done, step.Rest)
			}
		}
		if !same(whole, g.state) {
			t.Fatalf("facts\n%v\nwant\n%v", texts(g.state), texts(whole))
		}
	})
}
