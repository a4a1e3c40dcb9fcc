package game

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
)

// A Symbol is a named thing.
type Symbol struct {
	Kind  string // "room"
	Name  string // as first declared
	Index int    // in its namespace, by order of declaration
	// Span is where it was first declared. It has no source if it is built in.
	Span grammar.Span
	// Detail says more about it in a few lines, for an editor to show.
	Detail string
}

// Names is a namespace. Only Kind, such as "room", needs to be set.
type Names struct {
	Kind    string
	Symbols []*Symbol
	byKey   map[string]*Symbol
	hides   func(*Symbol) bool // set by [Befog]
}

// Find returns the symbol with a name, in any spelling, or nil.
func (n *Names) Find(text string) *Symbol {
	if sym := n.byKey[name.Key(text)]; sym != nil && !n.Hides(sym) {
		return sym
	}
	return nil
}

// Hides reports whether one of the symbols lies in the [Fog]. Find and All then pass over it.
func (n *Names) Hides(sym *Symbol) bool { return n.hides != nil && n.hides(sym) }

// All yields the names in order of declaration.
func (n *Names) All() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, sym := range n.Symbols {
			if !n.Hides(sym) && !yield(sym.Name) {
				return
			}
		}
	}
}

// Builtin adds a name that no statement declares, unless it is there already.
func (n *Names) Builtin(site *Site, text string) *Symbol {
	if sym := n.Find(text); sym != nil {
		return sym
	}
	if n.byKey == nil {
		n.byKey = map[string]*Symbol{}
		site.Spaces = append(site.Spaces, n)
	}
	sym := &Symbol{Kind: n.Kind, Name: name.Display(text), Index: len(n.Symbols)}
	n.Symbols = append(n.Symbols, sym)
	n.byKey[name.Key(text)] = sym
	return sym
}

// Mention returns the symbol that a token names, and declares it if it is new.
func (n *Names) Mention(site *Site, t grammar.Token) (*Symbol, bool) {
	if !n.isName(site, t) {
		return nil, false
	}
	sym := n.Builtin(site, t.Text)
	if sym.Span.Source == nil {
		sym.Span = site.Span(t)
	}
	site.Refer(t, sym)
	return sym, true
}

// Declare is like Mention, but a name that is there already is an error.
func (n *Names) Declare(site *Site, t grammar.Token) (*Symbol, bool) {
	if sym := n.Find(t.Text); sym != nil {
		site.Conflictf(t, sym.Span, "there is already %s named %s", n.article(), Show(t))
		return nil, false
	}
	return n.Mention(site, t)
}

// Resolve returns the symbol that a token names. An unknown name is an error, with a suggestion.
func (n *Names) Resolve(site *Site, t grammar.Token) (*Symbol, bool) {
	if !n.isName(site, t) {
		return nil, false
	}
	sym := n.Find(t.Text)
	if sym == nil {
		n.unknown(site, t)
		return nil, false
	}
	site.Refer(t, sym)
	return sym, true
}

// unknown reports a name that is not in the namespace, with the likeliest cause.
func (n *Names) unknown(site *Site, t grammar.Token) {
	if site.IsFull() {
		site.Unknown(t, n.Kind, n.All())
		return
	}
	for _, other := range site.Spaces {
		if other.Find(t.Text) != nil {
			site.Report(site.NewError(t, CodeUnknownName, "unknown %s %s; that is %s", n.Kind, Show(t), other.article()))
			return
		}
	}
	hint, firstWord := "", t.Key()+" "
	for known := range n.All() {
		if strings.HasPrefix(name.Key(known), firstWord) {
			hint = "; did you mean " + name.Quote(known) + ", with its quotes?"
			break
		}
	}
	site.unknown(t, n.Kind, n.All(), hint)
}

// Word is a [Fact.Word] for a fact whose values are these names.
func (n *Names) Word(site *Site, t grammar.Token) (string, bool) {
	sym, ok := n.Resolve(site, t)
	if !ok {
		return "", false
	}
	return sym.Name, true
}

func (n *Names) article() string {
	if strings.ContainsAny(n.Kind[:1], "aeiou") {
		return "an " + n.Kind
	}
	return "a " + n.Kind
}

func (n *Names) isName(site *Site, t grammar.Token) bool {
	switch {
	case t.Kind != grammar.Word && t.Kind != grammar.String:
		site.Expected(t, "the name of "+n.article())
	case strings.TrimSpace(t.Text) == "":
		site.Errorf(t, "the name of %s cannot be empty", n.article())
	case utf8.RuneCountInString(t.Text) > name.MaxLength:
		site.Errorf(t, "this name is longer than the limit of %d characters", name.MaxLength)
	default:
		return true
	}
	return false
}

// Refer notes for editors that a token names a symbol.
func (s *Site) Refer(t grammar.Token, sym *Symbol) {
	if s.Index {
		s.Mentions = append(s.Mentions, Mention{s.Span(t), sym})
	}
}
