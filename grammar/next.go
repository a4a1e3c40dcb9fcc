package grammar

import (
	"slices"

	"github.com/latch/latch/internal/base/name"
)

// A Continuation says what may come next in an unfinished statement.
type Continuation struct {
	// Keywords has the keywords that may come next.
	Keywords []string
	// Names has the kinds of name that may come next, with spaces between them, such as "room item".
	Names string
	// Test is set if a word of a condition may come next. It is the test that the
	// word would be part of, as far as that has been typed.
	Test *Test
	// Args is the index of the first word that is a value, or the number of words if none is.
	Args int
}

// Next returns what may follow the first words of a statement.
//
// It asks the grammar itself, by parsing the words with each candidate after them.
func (l Language) Next(words []Token) Continuation {
	if len(words) == 0 {
		var keywords []string
		for _, form := range l.Forms() {
			keywords = append(keywords, form.Keywords...)
		}
		return Continuation{Keywords: keywords}
	}
	s := l.syntax()
	r := s.ruleFor(words[0])
	if r == nil || checkNesting(words) != nil {
		return Continuation{}
	}
	b := s.blanker(r)
	b.unfinished = true
	next := b.try(words, blank).Continuation
	for _, literal := range r.literals {
		if name.WordLength(literal) == 0 {
			continue
		}
		if trial := b.try(words, literal); trial.fits && !trial.isValue {
			next.Keywords = append(next.Keywords, literal)
		}
	}
	return next
}

// A trial is what came of parsing some words with one more after them.
type trial struct {
	Continuation
	fits    bool // the parser got past the added word
	isValue bool // it took that for a value, not for a keyword
}

func (b blanker) try(words []Token, text string) trial {
	end := words[len(words)-1].End
	added := Token{Kind: Word, Text: text, Offset: end, End: end + 1}
	all := append(slices.Clone(words), added)
	open := 0
	for _, word := range words {
		open += nesting(word)
	}
	for range open {
		all = append(all, Token{Kind: Punct, Text: ")"}) // a condition yields a tree only if it is whole
	}
	t := b.template(all)
	result := trial{fits: t.failedAt < 0 || t.failedAt > len(words)}
	result.Args = len(words)
	if !result.fits {
		return result
	}
	walk(t.filled(all), func(node Node) bool {
		for child, field := range children(node) {
			value, ok := child.(*Token)
			if !ok || value.Kind == endOfText {
				continue
			}
			first, _ := wordRange(value, words)
			result.Args = min(result.Args, first)
			if value.End == added.End {
				result.isValue, result.Names = true, field.Tag.Get("names")
				result.Test = withoutLastTerm(node)
			}
		}
		return true
	})
	return result
}

// withoutLastTerm returns a test less its last word, or nil if the node is no test.
func withoutLastTerm(node Node) *Test {
	test, ok := node.(*Test)
	switch {
	case !ok:
		return nil
	case len(test.Values) == 0:
		return &Test{Fact: test.Fact[:len(test.Fact)-1]}
	}
	if test.Op == "" {
		return &Test{Fact: slices.Concat(test.Fact, test.Values[:len(test.Values)-1])}
	}
	return &Test{Fact: test.Fact, Op: test.Op, Values: test.Values[:len(test.Values)-1]}
}
