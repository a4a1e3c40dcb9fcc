package game

import (
	"iter"
	"slices"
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
}

// Names is a namespace. Only Kind, such as "room", needs to be set.
type Names struct {
	Kind    string
	Symbols []*Symbol
	byKey   map[string]*Symbol
}

// Find returns the symbol with a name, in any spelling, or nil.
func (n *Names) Find(text string) *Symbol { return n.byKey[name.Key(text)] }

// All yields the names in order of declaration.
func (n *Names) All() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, sym := range n.Symbols {
			if !yield(sym.Name) {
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
	n.Symbols, n.byKey[name.Key(text)] = append(n.Symbols, sym), sym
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
		site.Errorf(t, "unknown %s %s%s", n.Kind, Show(t), n.hint(site, t))
		return nil, false
	}
	site.Refer(t, sym)
	return sym, true
}

func (n *Names) hint(site *Site, t grammar.Token) string {
	if site.IsFull() {
		return ""
	}
	for _, other := range site.Spaces {
		if other.Find(t.Text) != nil {
			return "; that is " + other.article()
		}
	}
	if near := name.Nearest(t.Text, n.All()); near != "" {
		return "; did you mean " + name.Quote(near) + "?"
	}
	first := t.Key() + " "
	if i := slices.IndexFunc(n.Symbols, func(s *Symbol) bool { return strings.HasPrefix(name.Key(s.Name), first) }); i >= 0 {
		return "; did you mean " + name.Quote(n.Symbols[i].Name) + ", with its quotes?"
	}
	return ""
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

// Join makes one token of several words, for a name whose quotes were left out.
// It reports false if one of them is no plain word.
func Join(words []grammar.Token) (grammar.Token, bool) {
	if len(words) == 1 {
		return words[0], true
	}
	texts := make([]string, len(words))
	for i, w := range words {
		if w.Kind != grammar.Word {
			return w, false
		}
		texts[i] = w.Text
	}
	t := Through(words)
	t.Kind, t.Text = grammar.String, strings.Join(texts, " ")
	return t, len(words) > 0
}

// HasParam reports whether one of the words is a macro's parameter.
func HasParam(words []grammar.Token) bool {
	return slices.ContainsFunc(words, func(t grammar.Token) bool { return t.Kind == grammar.Param })
}

// Split cuts words into the names that known accepts, joining several where a
// name's quotes were left out. It returns one such reading and how many there
// are, counting no further than two. With parts above 0, only readings with
// just that many names count.
func Split(words []grammar.Token, parts int, known func(t grammar.Token, joined bool) bool) (names []grammar.Token, ways int) {
	const longest = 16 // words in one name
	type reading struct {
		first grammar.Token
		rest  *reading
		ways  int
	}
	// from[i] holds the readings of words[i:], by their number of names.
	from := make([]map[int]*reading, len(words)+1)
	from[len(words)] = map[int]*reading{0: {ways: 1}}
	for i := len(words) - 1; i >= 0; i-- {
		from[i] = map[int]*reading{}
		for end := i + 1; end <= min(len(words), i+longest); end++ {
			t, ok := Join(words[i:end])
			if !ok || !known(t, end > i+1) {
				continue
			}
			for n, rest := range from[end] {
				if parts > 0 {
					n++
				}
				if same := from[i][n]; same != nil {
					same.ways = 2
				} else if n <= parts {
					from[i][n] = &reading{t, rest, rest.ways}
				}
			}
		}
	}
	r := from[0][parts]
	if r == nil {
		return nil, 0
	}
	for ways = r.ways; r.rest != nil; r = r.rest {
		names = append(names, r.first)
	}
	return names, ways
}
