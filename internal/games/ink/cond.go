package ink

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/ink"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// A test asks about one subject.
type test struct {
	subject
	title, text string // of the subject, and of the whole test
	passes      func(engine.Value) bool
	limit       int // all numbers from this on pass or fail alike
}

func (t test) holds(s *rules.State) bool { return t.passes(t.read(s)) }

func spell(words []grammar.Token, between string) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.String()
	}
	return strings.Join(texts, between)
}

// test resolves a test, if it is about the story and needs no solver. After an error, or for a parameter, the test has nothing to read.
func (b *binding) test(site *game.Site, g *grammar.Test) (t test, isOurs bool) {
	words, values := game.Tokens(g.Fact), game.Tokens(g.Values)
	if len(words) == 0 || g.Op == "" && len(values) > 0 {
		return t, false
	}
	facts := b.storyFacts()
	switch i := slices.IndexFunc(facts, func(f storyFact) bool { return words[0].Is(f.name) }); {
	case b.isVariable(words):
		t.subject = b.variable(site, words[0])
	case i < 0:
		return t, b.hasStory && b.setup.Story == nil // a story that cannot be read has been reported, and may have any variable
	case len(words) != 1+min(1, len(facts[i].arg)):
		return t, false
	default:
		t.subject = facts[i].bind(site, words[len(words)-1])
		t.isFlag = t.isFlag || facts[i].kind == engine.KindBool
	}
	op := game.Op(strings.ToLower(g.Op))
	t.title = spell(words, " ")
	t.text = strings.TrimSpace(t.title + " " + string(op) + " " + spell(values, ", "))
	if t.read == nil || game.HasParam(values) || !b.compare(site, &t, op, values) {
		return test{}, true
	}
	return t, true
}

// compare gives a test its meaning, by the kind of value that it names.
func (b *binding) compare(site *game.Site, t *test, op game.Op, values []grammar.Token) bool {
	if t.limit = rules.Whole; op == "" {
		t.passes, t.limit = isTrue, 1
		return true
	}
	first, isEqual := values[0], op == game.Equal
	n, isNumber := numberIn(first)
	switch isOne := len(values) == 1; {
	case isNumber && isOne && op != game.Contains:
		t.limit = int(min(max(0, math.Floor(n)+1), rules.Whole))
		if t.limit > 1<<20 {
			t.limit = rules.Whole
		}
		t.passes = func(v engine.Value) bool {
			got, ok := numberOf(v, !t.isVariable)
			return ok && inOrder(op, cmp.Compare(got, n)) || !ok && op == game.Unequal
		}
	case op != game.Equal && op != game.Unequal && op != game.Contains:
		site.Expected(game.Through(values), "one number after "+string(op))
		return false
	case isOne && op != game.Contains && (first.Is("true") || first.Is("false")):
		t.passes, t.limit = func(v engine.Value) bool { return isTrue(v) == first.Is("true") == isEqual }, 1
	case isOne && op != game.Contains && first.Is("none"):
		t.passes = func(v engine.Value) bool { return v.IsNone() == isEqual }
	default:
		return b.compareWords(site, t, op, values)
	}
	return true
}

// compareWords is for texts, which are in quotes, and for the bare names of items and divert targets.
func (b *binding) compareWords(site *game.Site, t *test, op game.Op, values []grammar.Token) bool {
	st := b.setup.Story
	var want []string
	for _, v := range values {
		if v.Kind != grammar.Word || !t.isVariable {
			want = append(want, v.Text)
			continue
		}
		known := st.Items()
		for _, place := range st.Places() {
			known = append(known, st.Name(place))
		}
		i := find(known, v.Text)
		if i < 0 {
			site.Report(site.NewError(v, game.CodeUnknownName, "no list has an item %s, and no knot has that name%s",
				game.Show(v), cmp.Or(name.Suggest(v.Text, slices.Values(known)), "; text goes in double quotes")))
			return false
		}
		want = append(want, known[i])
	}
	if t.isVariable {
		want = engine.Sorted(want...).List()
	}
	t.passes = func(v engine.Value) bool {
		got := v.List()
		has := func(word string) bool { return slices.Contains(got, word) }
		if v.Kind() == engine.KindWord {
			got, has = []string{v.Word()}, func(word string) bool { return strings.Contains(v.Word(), word) }
		}
		if op == game.Contains {
			return !slices.ContainsFunc(want, func(word string) bool { return !has(word) })
		}
		return slices.Equal(got, want) == (op == game.Equal)
	}
	return true
}

// isTrue is as in ink: all but false, 0, the empty text and the empty list.
func isTrue(v engine.Value) bool { return v.Number() != 0 || v.Word() != "" || len(v.List()) > 0 }

// numberOf returns a value as a number. A fraction is a word.
func numberOf(v engine.Value, countsLists bool) (n float64, ok bool) {
	switch v.Kind() {
	case engine.KindBool, engine.KindNumber:
		return float64(v.Number()), true
	case engine.KindList:
		return float64(len(v.List())), countsLists
	}
	n, err := strconv.ParseFloat(v.Word(), 64)
	return n, err == nil
}

func inOrder(op game.Op, order int) bool {
	return order < 0 && (op == game.Less || op == game.AtMost || op == game.Unequal) ||
		order == 0 && (op == game.Equal || op == game.AtMost || op == game.AtLeast) ||
		order > 0 && (op == game.More || op == game.AtLeast || op == game.Unequal)
}

// Factor resolves every test of the story's own facts, and can.
func (b *binding) Factor(site *game.Site, f *grammar.Factor) (game.Test, bool) {
	compound := func(text string, fact *game.Fact) game.Test {
		return game.Test{Name: text, Fact: fact, Op: game.Equal, Want: engine.Bool(true), Compound: true}
	}
	if f.Can != nil {
		goal, text := b.goalOf(site, f.Can)
		text = "can (" + text + ")"
		test := compound(text, b.futureFact(text, engine.KindBool, func() rules.Goal { return goal }, askWinnable))
		test.Compound = false
		return test, true
	}
	t, isOurs := b.test(site, f.Test)
	if t.read == nil {
		return game.Test{}, isOurs
	}
	test := compound(t.text, &game.Fact{
		Kind: engine.KindBool,
		Read: game.Reader(func(s *rules.State) engine.Value { return engine.Bool(t.holds(s)) }),
		Evidence: func(state engine.State, _ *engine.Step, _ engine.Value) string {
			s := state.(*rules.State)
			said := t.title + " is " + prose.Clip(strings.ReplaceAll(t.read(s).String(), "\n", " "), 400)
			if s.Fault() != "" {
				said += " (" + s.Fault() + ")"
			}
			return said
		},
	})
	if f.Test.Op == "" && !t.isFlag {
		test.Subject = t.fact(engine.KindWord)
	}
	return test, true
}

// goalOf resolves a condition that a search can look for, and spells it.
func (b *binding) goalOf(site *game.Site, cond *grammar.Cond) (goal rules.Goal, text string) {
	goal = rules.Goal{Globals: map[int]int{}, Visits: map[rules.Place]int{}}
	goal.Holds, text = b.either(site, cond, &goal)
	return goal, text
}

type predicate = func(*rules.State) bool

func (b *binding) either(site *game.Site, cond *grammar.Cond, goal *rules.Goal) (predicate, string) {
	var alternatives [][]predicate
	var texts []string
	for _, conjunction := range cond.Any {
		var all []predicate
		var parts []string
		for i := range conjunction.All {
			holds, text := b.factor(site, &conjunction.All[i], goal)
			all, parts = append(all, holds), append(parts, text)
		}
		alternatives, texts = append(alternatives, all), append(texts, strings.Join(parts, " and "))
	}
	return func(s *rules.State) bool {
		return slices.ContainsFunc(alternatives, func(all []predicate) bool {
			return !slices.ContainsFunc(all, func(holds predicate) bool { return !holds(s) })
		})
	}, strings.Join(texts, " or ")
}

func (b *binding) factor(site *game.Site, f *grammar.Factor, goal *rules.Goal) (predicate, string) {
	switch {
	case f.Not != nil:
		holds, text := b.factor(site, f.Not, goal)
		return func(s *rules.State) bool { return !holds(s) }, "not " + text
	case f.Group != nil:
		holds, text := b.either(site, f.Group, goal)
		return holds, "(" + text + ")"
	case f.Can != nil:
		site.Errorf(game.Whole, "can asks the solver, so it cannot be part of what the solver looks for")
		return nil, ""
	}
	t, isOurs := b.test(site, f.Test)
	if words := game.Tokens(f.Test.Fact); !isOurs && len(words) == 1 && f.Test.Op == "" && (words[0].Is("true") || words[0].Is("false")) {
		return func(*rules.State) bool { return words[0].Is("true") }, words[0].Key()
	} else if !isOurs {
		failures := site.Failures()
		if _, ok := (game.FactTable{Forms: b.Facts(), Level: b}).Test(site, *f.Test); ok || site.Failures() == failures && !game.HasParam(words) {
			site.Errorf(game.Through(words), "the solver looks only for the story's variables, visits, text and choices, and for ended and error")
		}
	}
	if t.read != nil {
		t.watch(goal, t.limit)
	}
	return t.holds, t.text
}
