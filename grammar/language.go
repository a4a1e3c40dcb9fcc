package grammar

import (
	"reflect"
	"slices"

	"github.com/latch/latch/internal/base/name"
)

// A Language is the grammar of one game's scripts. Its value is the game's name.
type Language string

// The languages.
const (
	Adventure   Language = "adventure" // of a script that names no game
	Pursuit     Language = "pursuit"
	Fungorium   Language = "fungorium"
	Stonecutter Language = "stonecutter"
	Ink         Language = "ink"
)

var languages = []Language{Adventure, Pursuit, Fungorium, Stonecutter, Ink}

// A syntax is what one game adds to the statements that all games have.
type syntax struct {
	rules              []*rule
	reserved           []string // besides sharedReserved
	tails              []string // the words that open a tail although they are not reserved
	commandsSkipCommas bool
}

// syntax returns the game's own syntax, which is empty for an unknown game.
func (l Language) syntax() *syntax {
	switch l {
	case Adventure:
		return adventureSyntax()
	case Pursuit:
		return pursuitSyntax()
	case Fungorium:
		return fungoriumSyntax()
	case Stonecutter:
		return stonecutterSyntax()
	case Ink:
		return inkSyntax()
	}
	return &syntax{}
}

// ruleFor returns the rule for the statements that open with a word, or nil.
func (s *syntax) ruleFor(first Token) *rule {
	if first.Kind != Word {
		return nil
	}
	key := first.Key()
	for _, rules := range [][]*rule{s.rules, sharedRules()} {
		for _, r := range rules {
			if slices.Contains(r.Keywords, key) {
				return r
			}
		}
	}
	return nil
}

// A Form describes one kind of statement. The caller must not change what it holds.
type Form struct {
	// Node is an empty statement of this kind, which tells whether it is a [Decl] or a [Cmd].
	Node Node
	// Keywords has the words that such a statement can open with, the usual one first.
	Keywords []string
	// Usages shows people each way to write it, the usual one first: "take ITEM".
	Usages []string
	// Help says in a sentence or two what it does.
	Help string
	// Later marks a statement that the first release lacked. Scripts may have
	// given its keyword to a flag, an action or a macro, so that stays allowed.
	Later bool
}

// Forms returns every kind of statement in the language: first those that all
// games have, then the game's declarations, and then its commands.
func (l Language) Forms() []Form {
	var forms []Form
	for _, r := range slices.Concat(sharedRules(), l.syntax().rules) {
		forms = append(forms, r.Form)
	}
	return forms
}

// Keywords returns every word that is a keyword somewhere in the language, in alphabetical order.
func (l Language) Keywords() []string {
	s := l.syntax()
	words := slices.Concat(sharedReserved, s.reserved)
	for _, r := range slices.Concat(sharedRules(), s.rules) {
		words = append(words, literalsOf(r.tree)...)
	}
	words = slices.DeleteFunc(words, func(word string) bool { return name.WordLength(word) == 0 })
	slices.Sort(words)
	return slices.Compact(words)
}

// FormOf returns the kind of statement that opens with a word, if there is one.
func (l Language) FormOf(first Token) (Form, bool) {
	r := l.syntax().ruleFor(first)
	if r == nil {
		return Form{}, false
	}
	return r.Form, true
}

// A rule is a form with its parser.
type rule struct {
	Form
	*production
}

// form returns the rule for the statement type T, which opens with a keyword.
func form[T any, P interface {
	*T
	Node
}](keyword, usage, help string) *rule {
	return &rule{
		Form:       Form{Node: P(new(T)), Keywords: []string{keyword}, Usages: []string{usage}, Help: help},
		production: &production{tree: reflect.TypeFor[T](), build: buildParser[T]},
	}
}

// or adds other ways to write the statement, which open with this keyword.
func (r *rule) or(keyword string, usages ...string) *rule {
	if !slices.Contains(r.Keywords, keyword) {
		r.Keywords = append(r.Keywords, keyword)
	}
	r.Usages = append(r.Usages, usages...)
	return r
}

// later marks the rule as [Form.Later].
func (r *rule) later() *rule {
	r.Later = true
	return r
}

func (r *rule) isCommand() bool {
	_, ok := r.Node.(Cmd)
	return ok
}
