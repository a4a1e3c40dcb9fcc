package complete

import (
	"slices"

	"github.com/latch/latch/grammar"
)

// offerMoves offers the next name of each accepted move that has this verb and
// the arguments typed so far, which start at the word numbered first. It
// prefers moves that have them in the same order.
func (r *request) offerMoves(verb string, first int) {
	before := len(r.found)
	typed := withoutSigns(r.words[first:])
	for _, inOrder := range []bool{true, false} {
		for _, move := range r.Moves {
			words := withoutSigns(slices.Collect(grammar.Scan(move)))
			args := words[1:]
			if verb == "switch" && words[0].Is(verb) && first > 1 {
				args = args[1:] // "to" has been typed
			}
			switch {
			case !words[0].Is(verb):
			case len(args) == 1:
				r.offerPhrase(first, args[0].Text, Keyword)
			default:
				for _, arg := range nextArguments(args, typed, inOrder) {
					r.offerName(arg.Text, Keyword)
				}
			}
		}
		if len(r.found) > before {
			return
		}
	}
}

// nextArguments returns those of a move's arguments that may follow the typed ones.
func nextArguments(args, typed []grammar.Token, inOrder bool) []grammar.Token {
	rest := slices.Clone(args)
	for _, word := range typed {
		i := slices.IndexFunc(rest, func(arg grammar.Token) bool { return arg.Key() == word.Key() })
		if i < 0 || inOrder && i > 0 {
			return nil
		}
		rest = slices.Delete(rest, i, i+1)
	}
	if inOrder {
		return rest[:min(1, len(rest))]
	}
	return rest
}

func withoutSigns(words []grammar.Token) []grammar.Token {
	return slices.DeleteFunc(slices.Clone(words), func(t grammar.Token) bool { return t.Kind == grammar.Punct })
}
