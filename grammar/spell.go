package grammar

import (
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/latch/latch/internal/base/name"
)

// A Dialect tells [Format] which words are a game's own, and so are written
// in lower case. The zero Dialect leaves every phrase's words as they are.
type Dialect struct {
	Declarations map[string]Syntax // by keyword
	Verbs        []string          // every way to open a command, such as "pick up"
	Facts        []string          // the first word of each fact
}

// A role is what a token does in its statement.
type role int8

const (
	keyword   role = iota
	value          // spelt as the author has it
	factWord       // the first word of a fact
	listItem       // a value that follows another in a declaration's list
	term           // a value that follows another in a sum
	commaItem      // a value that follows another in a list that takes commas
)

// A speller prints single statements.
type speller struct {
	Dialect
	declared map[string]bool // the first word of each name in a declaration
	memo     map[string]string
}

func newSpeller(f *File, dialect Dialect) *speller {
	s := &speller{dialect, map[string]bool{}, map[string]string{}}
	for stmt := range f.Block.All() {
		switch node := f.Node(stmt).(type) {
		case *Macro:
			s.declared[node.Name.Key()] = true
		case *Phrase:
			if len(node.Words) > 1 && s.Declarations[node.Words[0].Key()] != nil {
				first, _, _ := strings.Cut(node.Words[1].Key(), " ")
				s.declared[first] = true
			}
		}
	}
	return s
}

// spell returns a statement's canonical text. Its later lines start with margin.
func (s *speller) spell(text, margin string) string {
	if out, ok := s.memo[text]; ok {
		return out
	}
	lexemes, _ := lex(text)
	roles := s.roles(lexemes)
	var out []byte
	var last lexer.Token
	for i, l := range lexemes {
		afterComma := keyword // if this is a comma, the role of what follows it
		if l.Value == "," && i+1 < len(lexemes) {
			afterComma = roles[lexemes[i+1].Pos.Offset]
		}
		switch {
		case Kind(l.Type) == newline:
			if Kind(last.Type) != newline {
				out = append(out, "\n"+margin...)
			}
			last = l
			continue
		case afterComma == listItem:
			continue
		case afterComma == term:
			out, last = append(out, " +"...), l
			continue
		case Kind(last.Type) == newline || i == 0:
		case Kind(l.Type) == comment:
			out = append(out, "  "...)
		case roles[l.Pos.Offset] == commaItem && last.Value != ",":
			out = append(out, ", "...)
		case last.Value == "(" || l.Value == ")" || l.Value == "," || l.Value == ":":
		case l.Value == "(" && i == 2 && strings.EqualFold(lexemes[0].Value, "macro"):
		default:
			out = append(out, ' ')
		}
		out = append(out, s.word(l, roles[l.Pos.Offset])...)
		last = l
	}
	if !strings.Contains(text, "\n") && len(s.memo) < memoSize {
		s.memo[text] = string(out)
	}
	return string(out)
}

func (s *speller) word(l lexer.Token, r role) string {
	t := tokenOf(l)
	switch t.Kind {
	case comment:
		return trimRight(l.Value)
	case Raw:
		return l.Value
	case String:
		if strings.HasPrefix(l.Value, `"`) {
			return l.Value
		}
	case Word:
		if key := t.Key(); r == keyword || r == factWord && slices.Contains(s.Facts, key) {
			return key
		}
	}
	return t.String()
}

// roles finds the role of each token, by its offset.
func (s *speller) roles(lexemes []lexer.Token) map[int]role {
	roles := map[int]role{}
	syntax := syntaxOf(lexemes)
	if syntax == phrase {
		syntax = s.Declarations[name.Key(lexemes[0].Value)]
	}
	if syntax != nil {
		if tree, m := syntax.tree(lexemes); m == nil {
			markValues(tree, roles)
			return roles
		}
	}
	for _, l := range lexemes[s.verbLength(lexemes):] {
		roles[l.Pos.Offset] = value
	}
	return roles
}

// verbLength counts the words of the verb that opens a command.
func (s *speller) verbLength(lexemes []lexer.Token) int {
	longest := 0
	if s.declared[name.Key(lexemes[0].Value)] {
		return 0
	}
	for _, verb := range s.Verbs {
		words := strings.Fields(verb)
		if len(words) > longest && (len(words) == 1 || len(words) < len(lexemes)) &&
			slices.EqualFunc(words, lexemes[:len(words)], func(w string, l lexer.Token) bool { return strings.EqualFold(w, l.Value) }) {
			longest = len(words)
		}
	}
	return longest
}

// markValues gives a role to each token that a parsed statement captured.
// The words that it did not capture are its keywords.
func markValues(v reflect.Value, roles map[int]role) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			markValues(v.Elem(), roles)
		}
	case reflect.Slice:
		for _, element := range v.Seq2() {
			markValues(element, roles)
		}
	case reflect.Struct:
		markNode(v, roles)
	}
}

func markNode(v reflect.Value, roles map[int]role) {
	switch node := v.Interface().(type) {
	case Token:
		roles[node.Offset] = value
	case Game:
	case Macro:
		roles[node.Name.Offset] = value
		markList(node.Params, commaItem, roles)
	case Test:
		markTest(node, roles)
	default:
		for field, part := range v.Fields() {
			switch list, isList := part.Interface().([]Token); {
			case !isList:
				markValues(part, roles)
			case strings.Contains(field.Tag.Get("parser"), "'+'"):
				markList(list, term, roles)
			default:
				markList(list, listItem, roles)
			}
		}
	}
}

func markTest(test Test, roles map[int]role) {
	var values []Token
	for _, t := range test.Values {
		values = append(values, t.Token)
	}
	markList(values, commaItem, roles)
	for i, t := range slices.Concat(test.Fact, test.Values) {
		switch {
		case t.Kind == Word && name.IsReserved(t.Key()):
			roles[t.Offset] = keyword
		case i == 0 && len(test.Fact) > 0:
			roles[t.Offset] = factWord
		case i < len(test.Fact):
			roles[t.Offset] = value
		}
	}
}

// markList marks the first token as a value, and gives the others the role later.
func markList(list []Token, later role, roles map[int]role) {
	r := value
	for _, t := range list {
		roles[t.Offset], r = r, later
	}
}
