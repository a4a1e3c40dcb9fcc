package game

import (
	"github.com/latch/latch/grammar"
)

// A Declaration is one kind of statement that describes a level.
type Declaration struct {
	Form
	Syntax grammar.Syntax
	// Parse returns what the statement at the site does in each pass, or nil if it is malformed.
	Parse func(*Site) []func()
	// Slots, if set, says what single-valued things a statement declares.
	// A script may fill a slot once; at the prompt a later statement replaces the earlier.
	Slots func(words []grammar.Token) []string
	// FindsClashes says that the binding itself reports a slot that a script fills twice.
	FindsClashes bool
}

// Declare makes a declaration whose syntax is the participle struct T.
//
// Declarations may come in any order, so they are applied in passes: the first
// function of every statement, in the script's order, then the second, and so
// on. A nil function sits a pass out.
func Declare[T any](usage, help string, passes ...func(*Site, *T)) Declaration {
	rule := &grammar.Rule[T]{Usage: usage}
	parse := func(site *Site) []func() {
		tree, err := rule.Parse(site.Stmt)
		if err != nil {
			site.Report(err)
			return nil
		}
		steps := make([]func(), len(passes))
		for i, pass := range passes {
			if pass != nil {
				steps[i] = func() { pass(site, tree) }
			}
		}
		return steps
	}
	return Declaration{Form: Form{usage, help}, Syntax: rule, Parse: parse}
}

// Once makes the declaration single-valued, in the slot of this name.
func (d Declaration) Once(slot string) Declaration {
	d.Slots = func([]grammar.Token) []string { return []string{slot} }
	return d
}

// OnceEach makes the declaration single-valued for each second word, as "set NAME N" is.
func (d Declaration) OnceEach() Declaration {
	d.Slots = func(words []grammar.Token) []string {
		if len(words) < 2 {
			return nil
		}
		return []string{words[0].Key() + " " + words[1].Key()}
	}
	return d
}
