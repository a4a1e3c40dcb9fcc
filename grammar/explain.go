package grammar

import (
	"slices"

	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

// A failure is a statement that participle could not parse. Participle's own
// errors speak of productions, so they are worded anew here, for a level's author.
type failure struct {
	node       Node // of the kind that was meant
	words      []Token
	at         int // the index of the word that does not fit, or len(words) if one is missing
	usage      string
	needsColon bool
	keywords   []string // that may stand in such a statement
	reserved   []string // the game's own reserved words
}

// inCommand words the failure of a command. Commands are short, so it marks all that is wrong or unfinished.
func (f failure) inCommand() *mistake {
	end := f.words[len(f.words)-1].End
	if f.at == len(f.words) {
		return mistakef(f.words[0].Offset, end, "something is missing; the form is `%s`", f.usage)
	}
	word := f.words[f.at]
	return mistakef(word.Offset, end, "unexpected %s; the form is `%s`", clip(word), f.usage)
}

// inStatement words the failure of any other statement.
func (f failure) inStatement() *mistake {
	if f.at < len(f.words) {
		return f.unexpected()
	}
	if open, ok := unclosedBracket(f.words); ok {
		return mistakef(open.Offset, open.End, "this ( is never closed")
	}
	var last Token
	if len(f.words) > 0 {
		last = f.words[len(f.words)-1]
	}
	return mistakef(last.End, last.End, "something is missing after %s; the form is `%s`", clip(last), f.usage)
}

func (f failure) unexpected() *mistake {
	if _, isDoor := f.node.(*DoorDecl); isDoor {
		if m := f.inDoor(); m != nil {
			return m
		}
	}
	word := f.words[f.at]
	hint, suggestion := "", ""
	switch key := word.Key(); {
	case f.lacksColon():
		hint = " (a : is missing)"
	case word.Kind != Word:
	case slices.Contains(sharedReserved, key) || slices.Contains(f.reserved, key):
		hint = " (as a name, it needs quotes)"
	case f.at == 0 || f.words[f.at-1].Kind == Word:
		hint = " (a name with spaces needs quotes)"
		if near := name.Nearest(key, slices.Values(f.keywords)); near != "" && near != key {
			hint, suggestion = " (did you mean "+near+"?)", near
		}
	}
	m := mistakef(word.Offset, word.End, "unexpected %s%s; the form is `%s`", clip(word), hint, f.usage)
	m.suggestion = suggestion
	return m
}

// lockWords are those with which people try to lock a door.
var lockWords = []string{"locked", "lock", "needs", "need", "requires", "require", "with", "when", "using", "key"}

// inDoor words the failure of a door that is written as it would be said, or returns nil.
func (f failure) inDoor() *mistake {
	word, rest := f.words[f.at], f.words[f.at+1:]
	has := func(text string) bool { return slices.ContainsFunc(f.words, func(w Token) bool { return w.Is(text) }) }
	advise := func(advice, suggestion string) *mistake {
		m := mistakef(word.Offset, word.End, "unexpected %s; %s", clip(word), advice)
		m.suggestion = suggestion
		return m
	}
	const arrows = "a door is `door ROOM <-> ROOM`, or with -> one way"
	switch isSpoken := word.Kind == Word && f.at > 1; {
	case !isSpoken:
	case !has("<->") && !has("->") && f.at == 2 && (word.Is("to") || word.Is("and")):
		return advise(arrows, "<->")
	case !has("<->") && !has("->"):
		return advise(arrows, "")
	case f.at < 4 || has("if") && !word.Is("locked") || !slices.ContainsFunc(f.words[4:f.at+1], isLockWord):
	case len(rest) == 1 && isLockWord(word) && !word.Is("key"):
		return advise("to lock a door, write `if has "+clip(rest[0])+"`", "if has")
	default:
		return advise("to lock a door, name the item that opens it, as in `if has key`", "")
	}
	return nil
}

func isLockWord(word Token) bool { return slices.ContainsFunc(lockWords, word.Is) }

// lacksColon reports whether the statement needs a colon and has none.
func (f failure) lacksColon() bool {
	isColon := func(word Token) bool { return word.Is(":") }
	return f.needsColon && !slices.ContainsFunc(f.words, isColon)
}

func clip(word Token) string { return prose.Clip(word.String(), 40) }

// unclosedBracket returns the innermost round bracket that the words leave open.
func unclosedBracket(words []Token) (Token, bool) {
	closed := 0
	for _, word := range slices.Backward(words) {
		closed -= nesting(word)
		if closed < 0 {
			return word, true
		}
	}
	return Token{}, false
}

// checkNesting refuses brackets and nots past the limit, before participle recurses into them.
func checkNesting(words []Token) *mistake {
	if len(words) <= MaxDepth {
		return nil
	}
	var outer []int // the depth before each open bracket and its nots
	base, depth := 0, 0
	for _, word := range words {
		switch {
		case word.Is("("):
			outer = append(outer, base)
			depth++
			base = depth
		case word.Is(")") && len(outer) > 0:
			base, outer = outer[len(outer)-1], outer[:len(outer)-1]
			depth = base
		case word.Is("not"):
			depth++
		default:
			depth = base
		}
		if depth > MaxDepth {
			return mistakef(word.Offset, word.End, "brackets and nots are nested deeper than the limit of %d", MaxDepth)
		}
	}
	return nil
}
