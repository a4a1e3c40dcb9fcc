package game

import (
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
)

// A FactForm is a family of facts, such as "room R" for each room R.
type FactForm struct {
	Name string
	// Args has the kind of each name that follows Name, such as "room".
	Args []string
	// Values is the kind of name that the fact's values are, if they are names.
	Values string
	Help   string // one sentence
	// Later marks a fact that the first release lacked. Scripts may have given
	// its name to a flag, an action or a macro, so that stays allowed.
	Later bool
	// Bind resolves one word for each of Args. It returns nil if it has reported
	// an error, or if a word is a macro's parameter.
	Bind func(site *Site, args []grammar.Token) *Fact
}

// Usage shows people how to write such a fact: "room ROOM".
func (f FactForm) Usage() string {
	if len(f.Args) == 0 {
		return f.Name
	}
	return f.Name + " " + strings.ToUpper(strings.Join(f.Args, " "))
}

// Always returns a [FactForm.Bind] for a fact that takes no arguments.
func Always(fact *Fact) func(*Site, []grammar.Token) *Fact {
	return func(*Site, []grammar.Token) *Fact { return fact }
}

// A Fact is one fact of one level, ready to be read from its states.
type Fact struct {
	Kind    engine.Kind // of its value, which may also be none
	Ordered bool        // a list whose order counts
	Most    int         // if not 0, the limit on a number, and so on what it is compared with
	// Read returns the value. It may spend from the step's budget.
	Read func(engine.State, *engine.Step) (engine.Value, error)
	// Word resolves a name that the fact is compared with, and returns it as the
	// fact's values spell it. A fact whose value is a word or a list needs it.
	Word func(site *Site, word grammar.Token) (string, bool)
	// Respell, if set, adjusts what Word returned to one state. It is for lists in
	// which the spelling of a name depends on how the game has gone.
	Respell func(state engine.State, word string) string
	// Has, if set, returns a fast test for "has word" that does not build the whole list.
	Has func(word string) func(engine.State) bool
	// Evidence, if set, explains the fact's value when an expectation fails.
	Evidence func(state engine.State, step *engine.Step, want engine.Value) string
}

// Reader adapts a plain function of a game's own state to [Fact.Read].
func Reader[S engine.State](read func(S) engine.Value) func(engine.State, *engine.Step) (engine.Value, error) {
	return func(state engine.State, _ *engine.Step) (engine.Value, error) { return read(state.(S)), nil }
}

// CommonFacts are the facts that every game has. The interpreter binds them.
var CommonFacts = [...]FactForm{
	{Name: "steps", Help: "How many game commands have been tried."},
	{Name: "refused", Help: "Whether the last command was refused."},
	{Name: "reason", Values: "reason", Help: "Why the last command was refused, or none."},
}

// IsCommonFact reports whether a key is the name of one of [CommonFacts].
func IsCommonFact(key string) bool {
	return slices.ContainsFunc(CommonFacts[:], func(f FactForm) bool { return f.Name == key })
}

// CheckUnreserved reports an error, and returns false, if a verb or a fact of
// the game has the name that a script gives to something else: "a flag", say.
func CheckUnreserved(site *Site, language grammar.Language, facts []FactForm, t grammar.Token, what string) bool {
	key := t.Key()
	form, _ := language.FormOf(grammar.Token{Kind: grammar.Word, Text: key})
	_, isCommand := form.Node.(grammar.Cmd)
	var owner string
	switch {
	case isCommand && !form.Later && form.Keywords[0] == key:
		owner = "verb"
	case IsCommonFact(key), slices.ContainsFunc(facts, func(f FactForm) bool { return f.Name == key && !f.Later }):
		owner = "fact"
	default:
		return true
	}
	site.Errorf(t, "%s is the name of a %s, so it cannot name %s", key, owner, what)
	return false
}
