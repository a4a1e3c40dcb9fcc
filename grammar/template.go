package grammar

import (
	"reflect"
	"slices"

	"github.com/alecthomas/participle/v2/lexer"
)

// A large level has thousands of statements, but few shapes of statement:
// "door a -> b if has key" parses just as "door c -> d if has lamp" does.
// Participle takes some microseconds for each word, so it is run once for each
// shape, on a copy of the statement whose names are blanked: "door _ -> _ if
// has _". The tree that it gives is a template. A statement's own tree is a
// copy of the template with the statement's words put in the blanks.

// A template is what participle made of one shape.
type template struct {
	// tree points to the node. Each of its tokens is a blank, whose Offset and
	// End are the indexes of the words that belong there.
	tree reflect.Value
	// failedAt is the index of the word at which parsing failed, or -1.
	failedAt int
}

const blank = "_"

// A blanker decides which of a statement's words matter to its parser.
type blanker struct {
	*production
	reserved   []string // the game's own reserved words
	isCommand  bool     // no word is reserved in a command, so that any name can be typed bare
	skipCommas bool
}

func (s *syntax) blanker(r *rule) blanker {
	isCommand := r.isCommand()
	return blanker{r.prepare(), s.reserved, isCommand, isCommand && s.commandsSkipCommas}
}

// blanked returns a word as the parser gets it: a sign, a keyword in lower case, or a blank.
func (b blanker) blanked(word Token) (Kind, string) {
	if word.Kind == Punct {
		return Punct, word.Text
	}
	if word.Kind != Word {
		return word.Kind, blank
	}
	key := word.Key()
	if !b.isCommand && (slices.Contains(sharedReserved, key) || slices.Contains(b.reserved, key)) {
		return reservedWord, key
	}
	if slices.Contains(b.literals, key) {
		return Word, key
	}
	return Word, blank
}

// appendShape appends a text that is the same for statements of the same shape.
func (b blanker) appendShape(shape []byte, words []Token) []byte {
	for _, word := range words {
		kind, text := b.blanked(word)
		shape = append(append(shape, byte(kind)), text...)
	}
	return shape
}

// template has participle parse the shape of a statement.
func (b blanker) template(words []Token) template {
	lexemes := make([]lexer.Token, 0, len(words))
	for i, word := range words {
		if !b.skipCommas || !word.Is(",") {
			kind, text := b.blanked(word)
			lexemes = append(lexemes, lexeme(kind, text, i, i+1))
		}
	}
	tree, failedAt := parseLexemes(b.parser, lexemes, len(words))
	return template{tree, failedAt}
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
func (t template) filled(words []Token) Node {
	tree := reflect.New(t.tree.Type().Elem())
	fill(tree.Elem(), t.tree.Elem(), words)
	return tree.Interface().(Node)
}

var tokenType = reflect.TypeFor[Token]()

// fill copies a part of a template to dst, which is zero.
func fill(dst, src reflect.Value, words []Token) {
	switch src.Kind() {
	case reflect.String, reflect.Bool:
		dst.Set(src)
	case reflect.Pointer:
		if !src.IsNil() {
			dst.Set(reflect.New(src.Type().Elem()))
			fill(dst.Elem(), src.Elem(), words)
		}
	case reflect.Slice:
		dst.Grow(src.Len())
		dst.SetLen(src.Len())
		for i := range src.Len() {
			fill(dst.Index(i), src.Index(i), words)
		}
	case reflect.Struct:
		if src.Type() == tokenType {
			at := tokenAt(src)
			*tokenAt(dst), _ = Join(words[at.Offset:at.End])
			return
		}
		for i := range src.NumField() {
			fill(dst.Field(i), src.Field(i), words)
		}
	}
}

// tokenAt returns the token that a field or an element holds.
func tokenAt(v reflect.Value) *Token { return v.Addr().Interface().(*Token) }
