package symbolic_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/search/symbolic"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

// A prefix is the states nearest to the start of a task that may have no end of them, in breadth-first order.
// Only the first len(edges) have been expanded.
type prefix struct {
	*task.Task
	states []*task.State
	edges  [][]edge
	index  map[string]int
}

type edge struct {
	*task.Operator
	to int
}

func prefixOf(t *task.Task, size int) *prefix {
	p := &prefix{Task: t, states: []*task.State{t.Start}, index: map[string]int{string(t.Start.AppendKey(nil)): 0}}
	for i := 0; i < len(p.states) && i < size; i++ {
		p.edges = append(p.edges, nil)
		for o := range t.Applicable(p.states[i]) {
			if t.IsOver(p.states[i]) {
				break
			}
			next := p.states[i].Clone()
			t.Apply(next, o)
			key := string(next.AppendKey(nil))
			if _, isKnown := p.index[key]; !isKnown {
				p.index[key], p.states = len(p.states), append(p.states, next)
			}
			p.edges[i] = append(p.edges[i], edge{o, p.index[key]})
		}
	}
	return p
}

// verdicts returns that on each state, for wins that never hold some items. It is unknown if it turns on states beyond the prefix.
func (p *prefix) verdicts(without []task.Item) []search.Verdict {
	verdicts, into := slices.Repeat([]search.Verdict{search.Unsolvable}, len(p.states)), make([][]int, len(p.states))
	for from, edges := range p.edges {
		for _, e := range edges {
			into[e.to] = append(into[e.to], from)
		}
	}
	var mark func(int, search.Verdict)
	mark = func(i int, verdict search.Verdict) {
		if verdicts[i] == search.Unsolvable && !holdsAny(p.states[i], without) {
			verdicts[i] = verdict
			for _, from := range into[i] {
				mark(from, verdict)
			}
		}
	}
	for i, s := range p.states {
		if p.IsWon(s) {
			mark(i, search.Solvable)
		}
	}
	for i := len(p.edges); i < len(p.states); i++ {
		if !p.IsLost(p.states[i]) {
			mark(i, search.Unknown)
		}
	}
	return verdicts
}

func holdsAny(s *task.State, items []task.Item) bool {
	return slices.ContainsFunc(items, func(item task.Item) bool { return s.Held[item] > 0 })
}

// A trial compares the search alone with what a prefix proves, and counts its answers.
type trial struct {
	*prefix
	t       *testing.T
	search  *symbolic.Search
	answers map[string]int
}

func (tr trial) run(q search.Query) (search.Result, error) {
	return tr.search.Run(budget.New(tr.t.Context(), budget.Limits{}).Within(100*budget.Millisecond), q)
}

// win checks the verdict on a state, and plays the win.
func (tr trial) win(from *task.State, want search.Verdict, without []task.Item) {
	got, err := tr.run(search.Query{Question: search.AnyWin, From: from, Without: without})
	tr.answers[[]string{"unknown", "winnable", "unwinnable"}[got.Verdict]]++
	if got.Verdict != search.Unknown && want != search.Unknown && got.Verdict != want {
		tr.t.Errorf("from %+v without %v the verdict is %d, not %d", from, without, want, got.Verdict)
	}
	if err == nil && got.Verdict == search.Solvable {
		isWon := false
		for _, s := range tr.Trace(from, got.Commands) {
			if isWon = tr.IsWon(s); holdsAny(s, without) {
				tr.t.Errorf("%v holds one of %v", got.Commands, without)
			}
		}
		if !isWon {
			tr.t.Errorf("%v does not win from %+v", got.Commands, from)
		}
	}
}

// traps checks that no trap is false, and that a complete list has each one of the prefix.
func (tr trial) traps(verdicts []search.Verdict, drops *props.Drops) {
	found := map[string]bool{}
	name := func(cmd *adventure.Command, s *task.State) string { return fmt.Sprint(cmd, " in room ", s.At) }
	is := func(s *task.State, verdict search.Verdict) bool {
		i, isKnown := tr.index[string(s.AppendKey(nil))]
		return isKnown && verdicts[i] == verdict
	}
	got, _ := tr.run(search.Query{Question: search.Traps, From: tr.Start, TrapOptions: &search.TrapOptions{Drops: drops, Found: func(trap search.Trap) bool {
		last := len(trap.Commands) - 1
		before, _ := tr.Play(tr.Start, trap.Commands[:last])
		if after, done := tr.Play(tr.Start, trap.Commands); done <= last || is(before, search.Unsolvable) || is(after, search.Solvable) {
			tr.t.Errorf("%v is no trap", trap.Commands)
		}
		found[name(trap.Commands[last], before)] = true
		return true
	}}})
	if !got.IsComplete {
		tr.answers["incomplete"]++
		return
	}
	tr.answers[[]string{"safe", "traps"}[min(1, len(found))]]++
	isReached := map[int]bool{0: true}
	for todo := []int{0}; len(todo) > 0; todo = todo[1:] {
		if todo[0] >= len(tr.edges) {
			continue
		}
		for _, e := range tr.edges[todo[0]] {
			switch s := tr.states[todo[0]]; {
			case !drops.Permits(s, e.Operator) || tr.IsFairlyLost(tr.states[e.to]):
			case verdicts[e.to] == search.Unsolvable && !found[name(e.Command, s)]:
				tr.t.Errorf("with no drops %t, the complete list %v lacks %s", drops != nil, found, name(e.Command, s))
				return
			case verdicts[e.to] == search.Solvable && !isReached[e.to]:
				isReached[e.to], todo = true, append(todo, e.to)
			}
		}
	}
}

func compareWithPrefix(t *testing.T, text string, answers map[string]int) {
	level := task.Compile(levels.Start(t, text))
	if level.IsOver(level.Start) {
		return
	}
	tr := trial{prefixOf(level, 1500), t, symbolic.New(level), answers}
	if _, err := tr.run(search.Query{Question: search.Winnable, From: level.Start}); err != nil {
		answers["given up"]++
		return
	}
	verdicts := tr.verdicts(nil)
	for i := 0; i < len(tr.states); i += 1 + i/2 {
		if !tr.IsOver(tr.states[i]) {
			tr.win(tr.states[i], verdicts[i], nil)
		}
	}
	for item := range task.Item(len(level.Items)) {
		if without := []task.Item{item}; !level.Items[item].IsCounter && !holdsAny(level.Start, without) {
			tr.win(level.Start, tr.verdicts(without)[0], without)
		}
	}
	if verdicts[0] == search.Solvable {
		tr.traps(verdicts, nil)
		tr.traps(verdicts, props.DropsOf(level))
	}
	if t.Failed() {
		t.Fatal(text)
	}
}

func TestOpenCountsAgreeWithBruteForce(t *testing.T) {
	answers, n := map[string]int{}, testkit.Size(100, 600)
	for seed := range testkit.Seeds(100, 600) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { compareWithPrefix(t, levels.Endless(seed), answers) })
	}
	t.Log(answers)
	if answers["safe"] < n/10 || answers["traps"] < n/20 || answers["unwinnable"] < n/10 || answers["given up"] > n/3 {
		t.Error("the levels are too much alike, or too many are left open")
	}
}

func TestOpenCountsThatOnceWentWrong(t *testing.T) {
	for name, text := range map[string]string{
		"a forbidden gift of which a trigger burns only one": `stack coin
			room a; room b
			guard drop: false
			door a <-> b gives 5 coin
			every go spends coin
			goal at b`,
		"a bag that is just full, beside one with no limit": `stack coin
			room a; room b
			character p at a capacity 300
			character q at b
			action loot if playing p once gives 300 coin
			action rest sets done
			lose room a has coin
			goal done`,
	} {
		t.Run(name, func(t *testing.T) {
			answers := map[string]int{}
			if compareWithPrefix(t, text, answers); answers["given up"]+answers["unknown"]+answers["incomplete"] > 0 {
				t.Errorf("questions are left open: %v", answers)
			}
		})
	}
}
