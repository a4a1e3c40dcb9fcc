package game

import (
	"cmp"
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
	// Compound says that the fact was made up for this test, and is true if the test
	// holds. Its value then tells nothing new, and its evidence says what is so.
	Compound bool
	// Subject, if set, is the fact that stands alone in the test, and counts as true or false although it may hold more.
	Subject *Fact

	quick func(engine.State) bool // from [Fact.Has], or nil
}

// A FactTable resolves the facts in conditions.
type FactTable struct {
	Forms []FactForm
	Level LevelVocabulary // or nil
}

// Find resolves the name of a fact. It returns nil after an error, or for a parameter.
func (ft FactTable) Find(site *Site, words []grammar.Token) *Fact { return ft.find(site, words, false) }

// A Prompter is a [LevelVocabulary] that can tell which condition is meant by one of the level's names.
type Prompter interface {
	// ConditionOn returns such as "has key" for an item, or "".
	ConditionOn(title string) string
}

// find is Find, given whether the words are a whole condition, with nothing to compare.
func (ft FactTable) find(site *Site, words []grammar.Token, isWhole bool) *Fact {
	first := words[0]
	if first.Kind == grammar.Param {
		return nil
	}
	if len(words) == 1 && (first.Is("true") || first.Is("false")) {
		value := engine.Bool(first.Is("true"))
		return &Fact{Kind: engine.KindBool, Read: Reader(func(engine.State) engine.Value { return value })}
	}
	if ft.Level != nil {
		if fact := ft.Level.Flag(site, words); fact != nil {
			return fact
		}
	}
	for i := range ft.Forms {
		form := &ft.Forms[i]
		if !first.Is(form.Name) {
			continue
		}
		if args := words[1:]; len(args) != len(form.Args) {
			site.WrongCount(args, len(form.Args), form.Usage())
			return nil
		}
		return form.Bind(site, words[1:])
	}
	if level, ok := ft.Level.(Prompter); ok && isWhole && (len(words) == 1 || len(words) == 2 && name.Nearest(first.Text, ft.names) == "") {
		if meant := level.ConditionOn(words[len(words)-1].Text); meant != "" {
			err := site.NewError(Through(words), CodeUnknownName, "unknown fact %s; did you mean `%s`?", Show(first), meant)
			err.Suggestion = meant
			site.Report(err)
			return nil
		}
	}
	site.Unknown(first, "fact", ft.names)
	return nil
}

// names yields the name of every fact.
func (ft FactTable) names(yield func(string) bool) {
	var names []string
	for _, form := range ft.Forms {
		names = append(names, form.Name)
	}
	if ft.Level != nil {
		_, flags := ft.Level.Words()
		names = append(names, flags...)
	}
	slices.Values(names)(yield)
}

// Test resolves a test. It reports false after an error, or for a parameter.
func (ft FactTable) Test(site *Site, t grammar.Test) (Test, bool) {
	if t.Op == "" && len(t.Values) > 0 {
		site.Errorf(t.Values[0].Token, "unexpected list; conditions are joined by and or or, and a list follows = or has")
		return Test{}, false
	}
	if ft.Level != nil {
		t = ft.Level.Expand(t)
	}
	words, values := Tokens(t.Fact), Tokens(t.Values)
	if len(words) == 0 {
		site.Errorf(values[0], "a fact must stand before %s", t.Op)
		return Test{}, false
	}
	test := Test{Fact: ft.find(site, words, t.Op == ""), Op: Op(strings.ToLower(t.Op))}
	if test.Fact == nil {
		return test, false
	}
	test.Name = words[0].String()
	for _, word := range words[1:] {
		test.Name += " " + word.String()
	}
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

// Tokens returns the tokens of some terms.
func Tokens(terms []grammar.Term) []grammar.Token {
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
		return t.readList(site, values)
	case len(values) > 1 && t.Fact.Kind == engine.KindNumber && first.IsLikeNumber():
		site.Errorf(Through(values), "%s has one value, not a list; a number is written without commas or spaces", t.Name)
	case len(values) > 1:
		site.Errorf(Through(values), "%s has one value, not a list; a name with spaces needs quotes", t.Name)
	case t.Fact.Kind == engine.KindBool:
		ok = first.Is("true") || first.Is("false")
		if !ok {
			site.Expected(first, "true or false")
		}
		t.Want = engine.Bool(first.Is("true"))
	case t.Fact.Kind == engine.KindNumber:
		var n int
		n, ok = site.Number(first, t.Name, -math.MaxInt, cmp.Or(t.Fact.Most, math.MaxInt))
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

func (t *Test) readList(site *Site, values []grammar.Token) bool {
	words := make([]string, len(values))
	for i, v := range values {
		word, ok := t.Fact.Word(site, v)
		if !ok && v.Kind != grammar.Param {
			return false
		}
		words[i] = word
	}
	if HasParam(values) {
		return false
	}
	t.Want = engine.List(words...)
	if !t.Fact.Ordered && len(words) > 1 {
		t.Want = engine.Sorted(words...)
	}
	if t.Op == Contains && t.Fact.Has != nil && len(words) == 1 {
		t.quick = t.Fact.Has(words[0])
	}
	return true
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
	// Reading a long value takes time, so it is charged to the budget.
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
	switch t.Op {
	case Less:
		return a < b, nil
	case AtMost:
		return a <= b, nil
	case More:
		return a > b, nil
	}
	return a >= b, nil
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
	for _, word := range want {
		if counts[word] == 0 {
			return false
		}
		counts[word]--
	}
	return true
}
