package grammar

import (
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/latch/latch/internal/base/name"
)

// A large level has thousands of statements, but few shapes of statement:
// "door a -> b if has key" parses just as "door c -> d if has lamp" does.
// Participle takes some microseconds for each word, so it is run once for each
// shape, on a copy of the statement whose names are blanked: "door _ -> _ if
// has _". The tree that it gives is a template. A statement's own tree is a
// copy of the template with the statement's words put in the blanks.
//
// Long conditions are seldom alike as a whole, but what they have in brackets is.
// So each bracketed part is parsed on its own, and stands as one blank in the rest.

// A template is what participle made of one shape.
type template struct {
	// tree points to the node. Each of its tokens is a blank, whose Offset and
	// End are the indexes of the words that belong there.
	tree reflect.Value
	// failedAt is the index of the word at which parsing failed, or -1.
	failedAt int
	// repeats says that the word at failedAt opens a tail which the statement has already.
	repeats bool
}

const blank = "_"

// A blanker decides which of a statement's words matter to its parser.
type blanker struct {
	*production
	reserved   []string // the game's own reserved words
	tails      []string // the words that are not reserved, but open a tail in this level
	isCommand  bool     // no word is reserved in a command, so that any name can be typed bare
	skipCommas bool
	unfinished bool // more words may follow the last
}

func (s *syntax) blanker(r *rule) blanker {
	isCommand := r.isCommand()
	return blanker{
		production: r.prepare(), reserved: s.reserved, tails: s.tails,
		isCommand: isCommand, skipCommas: isCommand && s.commandsSkipCommas,
	}
}

// blanked returns one of the words as the parser gets it: a sign, a keyword in lower case, or a blank.
func (b blanker) blanked(words []Token, i int) (Kind, string) {
	word, kind := words[i], words[i].Kind
	if kind == Punct {
		return Punct, word.Text
	}
	if !b.isCommand && i > 0 && mayBeAmount(words[i-1]) {
		kind = countedWord
	}
	if word.Kind != Word {
		return kind, blank
	}
	switch key := word.Key(); {
	case !b.isCommand && (slices.Contains(sharedReserved, key) || slices.Contains(b.reserved, key)):
		return reservedWord, key
	case !slices.Contains(b.literals, key):
		return kind, blank
	case slices.Contains(b.tails, key) && b.opensTail(words, i):
		return tailWord, key
	case kind == Word && !b.isCommand:
		return keywordWord, key
	default:
		return kind, key
	}
}

// mayBeAmount reports whether a word is a number, or a parameter that may stand for one.
func mayBeAmount(word Token) bool {
	return word.Kind == Param || word.Kind == Word && word.Text[0] <= '9' && name.IsDigits(strings.TrimPrefix(word.Text, "-"))
}

// appendShape appends a text that is the same for statements of the same shape.
func (b blanker) appendShape(shape []byte, words []Token) []byte {
	for i := range words {
		kind, text := b.blanked(words, i)
		shape = append(append(shape, byte(kind)), text...)
	}
	return shape
}

// template has participle parse the shape of a statement.
func (b blanker) template(words []Token) template {
	lexemes := make([]lexer.Token, 0, len(words))
	for i, word := range words {
		if !b.skipCommas || !word.Is(",") {
			kind, text := b.blanked(words, i)
			lexemes = append(lexemes, lexeme(kind, text, i, i+1))
		}
	}
	tree, failedAt := parseLexemes(b.parser, lexemes, len(words))
	if failedAt >= 0 {
		return template{tree: tree, failedAt: failedAt}
	}
	again := repeatedTail(tree.Interface().(Node), lexemes)
	return template{tree: tree, failedAt: again, repeats: again >= 0}
}

// templates remembers the template of each shape that has been parsed.
type templates struct {
	byShape map[*production]map[string]template
	shape   []byte // reused
}

// get returns the template for a statement.
func (ts *templates) get(b blanker, words []Token) template {
	ts.shape = b.appendShape(ts.shape[:0], words)
	t, ok := ts.byShape[b.production][string(ts.shape)]
	if ok {
		return t
	}
	if ts.byShape == nil {
		ts.byShape = map[*production]map[string]template{}
	}
	if ts.byShape[b.production] == nil {
		ts.byShape[b.production] = map[string]template{}
	}
	t = b.template(words)
	ts.byShape[b.production][string(ts.shape)] = t
	return t
}

// filled returns a copy of the template's tree with a statement's words in its blanks.
func (t template) filled(words []Token) Node { return filler(words).node(t.tree.Interface().(Node)) }

func filler(words []Token) copier {
	return copier{token: func(at Token) Token {
		word, _ := Join(words[at.Offset:at.End])
		return word
	}}
}

// parseInParts parses a statement, and each of its bracketed conditions on its own.
// It returns nil if any of them fails, or if the brackets hold something else, such as a macro's parameters.
func (ts *templates) parseInParts(b blanker, words []Token) Node {
	outline, parts := cutBrackets(words)
	t := ts.get(b, outline)
	if t.failedAt >= 0 {
		return nil
	}
	fill, failed := filler(outline), false
	fill.bracketed = func() *Cond {
		inner := b
		inner.production = condRule.prepare()
		part, ok := ts.parseInParts(inner, parts[0]).(*wholeCond)
		parts = parts[1:]
		if !ok {
			failed = true
			return nil
		}
		return &part.Cond
	}
	node := fill.node(t.tree.Interface().(Node))
	if failed || len(parts) > 0 {
		return nil
	}
	return node
}

// cutBrackets returns what each outermost pair of brackets holds, and the words with one name in place of each such part.
func cutBrackets(words []Token) (outline []Token, parts [][]Token) {
	depth, start, done := 0, 0, 0
	for i, word := range words {
		change := nesting(word)
		depth += change
		if depth < 0 {
			return words, nil
		}
		switch {
		case change > 0 && depth == 1:
			start = i + 1
		case change < 0 && depth == 0:
			outline = append(append(outline, words[done:start]...), Token{Kind: String})
			parts, done = append(parts, words[start:i]), i
		}
	}
	if parts == nil {
		return words, nil
	}
	return append(outline, words[done:]...), parts
}
