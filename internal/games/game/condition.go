package game

import (
	"math"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
)

// Op is how a [Test] compares.
type Op string

// The operators. A true-or-false fact on its own is tested as Equal to true.
const (
	Equal    Op = "="
	Unequal  Op = "!="
	Less     Op = "<"
	AtMost   Op = "<="
	More     Op = ">"
	AtLeast  Op = ">="
	Contains Op = "has"
)

// A Test is a resolved question about one fact.
type Test struct {
	Name string // of the fact, as typed
	Fact *Fact
	Op   Op
	Want engine.Value // for Contains, a list

	quick func(engine.State) bool
}

// A FactTable resolves the facts in conditions.
type FactTable struct {
	Forms []FactForm
	Own   Own // or nil
}

// Find resolves the name of a fact. It returns nil after an error, or for a parameter.
func (ft FactTable) Find(site *Site, words []grammar.Token) *Fact {
	if words[0].Kind == grammar.Param {
		return nil
	}
	if len(words) == 1 && (words[0].Is("true") || words[0].Is("false")) {
		value := engine.Bool(words[0].Is("true"))
		return &Fact{Kind: engine.KindBool, Read: Reader(func(engine.State) engine.Value { return value })}
	}
	var known []string
	if ft.Own != nil {
		if fact := ft.Own.Fact(site, words); fact != nil {
			return fact
		}
	}
	for _, form := range ft.Forms {
		if words[0].Is(form.Keyword()) {
			arity := strings.Count(form.Usage, " ")
			if !site.Arity(words[1:], arity, arity, form.Usage) {
				return nil
			}
			return form.Bind(site, words[1:])
		}
		known = append(known, form.Keyword())
	}
	if site.IsFull() {
		site.Errorf(words[0], "unknown fact")
		return nil
	}
	if ft.Own != nil {
		_, own := ft.Own.Words()
		known = append(known, own...)
	}
	site.Errorf(words[0], "unknown fact %s%s", Show(words[0]), name.Suggest(words[0].Text, slices.Values(known)))
	return nil
}

// Test resolves a test. It reports false after an error, or for a parameter.
func (ft FactTable) Test(site *Site, t grammar.Test) (Test, bool) {
	if ft.Own != nil {
		t = ft.Own.Expand(t)
	}
	words, values := tokens(t.Fact), tokens(t.Values)
	if len(words) == 0 {
		site.Errorf(values[0], "a fact must stand before %s", t.Op)
		return Test{}, false
	}
	test := Test{Fact: ft.Find(site, words), Op: Op(strings.ToLower(t.Op))}
	if test.Fact == nil {
		return test, false
	}
	spelt := make([]string, len(words))
	for i, w := range words {
		spelt[i] = w.String()
	}
	test.Name = strings.Join(spelt, " ")
	kind, subject := test.Fact.Kind, Through(words)
	switch {
	case test.Op == "" && kind == engine.KindBool:
		test.Op, test.Want = Equal, engine.Bool(true)
		return test, true
	case test.Op == "":
		site.Errorf(subject, "%s is not true or false; compare it with a value, as in `%s = …`", test.Name, test.Name)
	case test.Op == Contains && kind != engine.KindList:
		site.Errorf(subject, "%s is not a list, so it cannot be followed by has; use =", test.Name)
	case test.Op != Equal && test.Op != Unequal && test.Op != Contains && kind != engine.KindNumber:
		site.Errorf(subject, "%s is not a number, so it cannot be compared with %s", test.Name, test.Op)
	default:
		return test, test.readWant(site, values)
	}
	return test, false
}

func tokens(terms []grammar.Term) []grammar.Token {
	words := make([]grammar.Token, len(terms))
	for i, term := range terms {
		words[i] = term.Token
	}
	return words
}

// readWant reads the values after the operator, as the fact's kind asks.
func (t *Test) readWant(site *Site, values []grammar.Token) (ok bool) {
	first := values[0]
	switch {
	case len(values) == 1 && first.Is("none") && t.Op != Contains && t.Fact.Kind != engine.KindBool:
		return true
	case t.Fact.Kind == engine.KindList:
		words := make([]string, len(values))
		for i, v := range values {
			if words[i], ok = t.Fact.Word(site, v); !ok && v.Kind != grammar.Param {
				return false
			}
		}
		t.Want = engine.List(words...)
		if !t.Fact.Ordered {
			t.Want = engine.Sorted(words...)
		}
		if ok && t.Op == Contains && t.Fact.Has != nil && len(words) == 1 {
			t.quick = t.Fact.Has(words[0])
		}
		return !HasParam(values)
	case len(values) > 1:
		site.Errorf(Through(values), "%s has one value, not a list; a name with spaces needs quotes", t.Name)
	case t.Fact.Kind == engine.KindBool:
		if ok = first.Is("true") || first.Is("false"); !ok {
			site.Expected(first, "true or false")
		}
		t.Want = engine.Bool(first.Is("true"))
	case t.Fact.Kind == engine.KindNumber:
		var n int
		n, ok = site.Number(first, t.Name, -math.MaxInt, math.MaxInt)
		t.Want = engine.Number(n)
	case t.Fact.Kind == engine.KindCell:
		var row, column int
		row, column, ok = site.Cell(first)
		t.Want = engine.Cell(row, column)
	default:
		var word string
		word, ok = t.Fact.Word(site, first)
		t.Want = engine.Word(word)
	}
	return ok
}

// Holds answers the test in a state.
func (t *Test) Holds(state engine.State, step *engine.Step) (bool, error) {
	if t.quick != nil {
		return t.quick(state), nil
	}
	got, err := t.Fact.Read(state, step)
	if err != nil {
		return false, err
	}
	// Long values cost time, so a loop over them must not be free.
	if err := step.Work(len(got.List())/4 + len(got.Word())/4096); err != nil {
		return false, err
	}
	switch t.Op {
	case Equal, Unequal:
		return got.Equal(t.wantIn(state)) == (t.Op == Equal), nil
	case Contains:
		return holdsAll(got.List(), t.wantIn(state).List()), nil
	}
	if got.IsNone() || t.Want.IsNone() {
		return false, nil
	}
	a, b := got.Number(), t.Want.Number()
	return t.Op == Less && a < b || t.Op == AtMost && a <= b || t.Op == More && a > b || t.Op == AtLeast && a >= b, nil
}

// wantIn returns the wanted value as a state would spell it.
func (t *Test) wantIn(state engine.State) engine.Value {
	if t.Fact.Respell == nil {
		return t.Want
	}
	words := slices.Clone(t.Want.List())
	for i, word := range words {
		words[i] = t.Fact.Respell(state, word)
	}
	if t.Fact.Ordered {
		return engine.List(words...)
	}
	return engine.Sorted(words...)
}

// holdsAll reports whether a list has each wanted word, as often as it is wanted.
func holdsAll(list, want []string) bool {
	if len(want) == 1 {
		return slices.Contains(list, want[0])
	}
	counts := map[string]int{}
	for _, word := range list {
		counts[word]++
	}
	return !slices.ContainsFunc(want, func(word string) bool { counts[word]--; return counts[word] < 0 })
}

// CommonFacts are the facts that every game has. The interpreter keeps them.
var CommonFacts = [...]Form{
	{"steps", "How many game commands have been tried."},
	{"refused", "Whether the last command was refused."},
	{"reason", "Why the last command was refused, or none."},
}

// Taken reports, as an error, a name that a level may not give to a flag, an
// action or a macro, because a fact or a verb has it.
func Taken(site *Site, b Binding, t grammar.Token, kind string) bool {
	key := t.Key()
	var what string
	switch {
	case slices.ContainsFunc(b.Verbs(), func(v Verb) bool { return v.Keyword() == key }):
		what = "verb"
	case slices.ContainsFunc(b.Facts(), func(f FactForm) bool { return f.Keyword() == key && !f.Later }),
		slices.ContainsFunc(CommonFacts[:], func(f Form) bool { return f.Usage == key }):
		what = "fact"
	default:
		return false
	}
	site.Errorf(t, "%s is the name of a %s, so it cannot name %s", key, what, kind)
	return true
}
