package grammar

import (
	"reflect"
	"slices"
	"strings"
)

// A role is what a token does in its statement, as far as printing it goes.
type role int8

const (
	keyword   role = iota // written in lower case
	value                 // spelt as the author has it
	factWord              // the first word of a fact, which is a keyword if the game has that fact
	listItem              // a value that follows another after a space
	sumItem               // a value that follows another after a +
	commaItem             // a value that follows another after a comma
)

// roles has the role of each token by its offset. A token that the tree does not hold is a keyword.
type roles map[int]role

// A speller prints single statements.
type speller struct {
	file  *File
	facts []string
	own   ownCommands
	spelt []string // by the ID of the statement, for those that stand on one line
}

func newSpeller(f *File, facts []string) *speller {
	return &speller{file: f, facts: facts, own: ownCommandsOf(f), spelt: make([]string, f.Distinct())}
}

// spell returns a statement's canonical text. Its later lines are indented to a depth.
func (s *speller) spell(stmt Stmt, depth int) string {
	if out := s.spelt[stmt.id]; out != "" {
		return out
	}
	text := s.file.Span(stmt).Text()
	tokens := slices.Collect(Scan(text))
	isWord := func(t Token) bool { return slices.Contains(s.file.Words(stmt), t) }
	for len(tokens) > 1 && tokens[1].Is(":") && !isWord(tokens[1]) {
		tokens = slices.Delete(tokens, 1, 2)
	}
	roles := s.rolesIn(stmt)
	if s.file.language == Adventure {
		tokens = joinNumbers(tokens, roles, text)
	}
	var out strings.Builder
	var last Token
	for i, t := range tokens {
		afterComma := keyword
		if t.Is(",") && i+1 < len(tokens) {
			afterComma = roles[tokens[i+1].Offset]
		}
		switch {
		case afterComma == listItem:
			continue
		case afterComma == sumItem:
			out.WriteString(" +")
		case t.Kind != Delimiter:
			if i > 0 {
				opensParams := i == 2 && tokens[0].Is("macro") && t.Is("(")
				out.WriteString(gap(last, t, roles[t.Offset], opensParams))
			}
			out.WriteString(s.word(t, text[t.Offset:t.End], roles[t.Offset]))
		case last.Kind != Delimiter:
			out.WriteString("\n" + strings.Repeat(indent, depth))
		}
		last = t
	}
	if !strings.Contains(text, "\n") {
		s.spelt[stmt.id] = out.String()
	}
	return out.String()
}

// gap returns what stands between two tokens.
func gap(last, t Token, r role, opensParams bool) string {
	switch {
	case last.Kind == Delimiter:
		return ""
	case t.Kind == Comment:
		return beforeComment
	case r == commaItem && !last.Is(","):
		return ", "
	case last.Is("("), t.Is(")"), t.Is(","), t.Is(":"), opensParams:
		return ""
	}
	return " "
}

// word returns the canonical form of a token, given the text that it was typed as.
func (s *speller) word(t Token, typed string, r role) string {
	switch {
	case t.Kind == Comment:
		return strings.TrimRightFunc(typed, isSpace)
	case t.Kind == Raw, t.Kind == String && typed[0] == '"':
		return typed
	case t.Kind == Word && (r == keyword || r == factWord && slices.Contains(s.facts, t.Key())):
		return t.Key()
	}
	return t.String()
}

func (s *speller) rolesIn(stmt Stmt) roles {
	r, words := roles{}, s.file.Words(stmt)
	switch node := s.file.Node(stmt).(type) {
	case *Call:
		r.markList(words, value)
	case Cmd, *CorridorDecl:
		if s.own.has(words) {
			r.markList(words, value)
		} else {
			r.markCommand(node, words)
		}
	default:
		r.markNode(node)
	}
	return r
}

// markCommand marks the words of a command's names. Its commas stay as they were typed.
func (r roles) markCommand(command Node, words []Token) {
	walk(command, func(node Node) bool {
		if t, ok := node.(*Token); ok {
			first, last := wordRange(t, words)
			r.markList(words[first:last+1], value)
		}
		return true
	})
}

// markNode gives a role to each token that a node holds.
func (r roles) markNode(node Node) {
	switch node := node.(type) {
	case *Token:
		r[node.Offset] = value
	case *Game: // the game's name is written as a keyword
	case *SettingDecl: // and so is a setting's
		r.markNode(&node.Value)
	case *Macro:
		r.markNode(&node.Name)
		r.markList(node.Params, commaItem)
	case *RecipeDecl:
		r.markParts(node)
		r.markList(node.Inputs, sumItem)
		r.markList(node.Outputs, sumItem)
		r.markAmounts(node.Inputs)
		r.markAmounts(node.Outputs)
	case *ForDecl:
		r.markNode(&node.Variable)
		r.markList(node.Names, commaItem)
	case *Test:
		r.markTest(node)
	default:
		r.markParts(node)
	}
}

var tokenListType = reflect.TypeFor[[]Token]()

func (r roles) markParts(node Node) {
	var last *Token
	lastField := ""
	for child, field := range children(node) {
		r.markNode(child)
		t, _ := child.(*Token)
		if field.Type == tokenListType && field.Name == lastField {
			r[t.Offset] = listItem
			if field.Tag.Get("names") == "item" {
				r.markAmounts([]Token{*last, *t})
			}
		}
		last, lastField = t, field.Name
	}
}

func (r roles) markTest(test *Test) {
	var words []Token
	for i, t := range slices.Concat(test.Fact, test.Values) {
		words = append(words, t.Token)
		switch {
		case t.Is("none"), t.Is("true"), t.Is("false"):
			r[t.Offset] = keyword
		case i == 0 && len(test.Fact) > 0:
			r[t.Offset] = factWord
		case i <= len(test.Fact):
			r[t.Offset] = value
		default:
			r[t.Offset] = commaItem
		}
	}
	values := words[len(test.Fact):]
	r.markAmounts(values)
	if len(values) == 2 && len(test.Fact) == 2 && words[0].Is("count") && values[0].Is("count") {
		r[values[0].Offset], r[values[1].Offset] = keyword, value
	}
	if len(values) > 2 && mayBeAmount(values[0]) && values[1].Is("of") {
		r[values[1].Offset], r[values[2].Offset] = keyword, value
	}
}

// markAmounts leaves what stands between a number and a name as it was typed,
// because "3 coin" is an amount, and "3, coin" is two items.
func (r roles) markAmounts(list []Token) {
	for i := 1; i < len(list); i++ {
		isNearNumber := mayBeAmount(list[i-1]) || list[i-1].IsLikeNumber() || list[i].IsLikeNumber()
		if isNearNumber && r[list[i].Offset] != keyword {
			r[list[i].Offset] = value
		}
	}
}

// joinNumbers makes one token of what may be one number before a name, as in "1,000 coin".
// That is an error if the name has amounts, and with spaces put in it would be read as a list.
func joinNumbers(tokens []Token, r roles, text string) []Token {
	for last := len(tokens) - 2; last > 0; last-- {
		if r[tokens[last+1].Offset] != value || !tokens[last].IsLikeNumber() {
			continue
		}
		first := last
		for first > 1 && tokens[first-1].Is(",") && tokens[first-2].IsLikeNumber() && tokens[first-2].End+1 == tokens[first].Offset {
			first -= 2
		}
		if first < last || tokens[last-1].IsLikeNumber() {
			offset, end := tokens[first].Offset, tokens[last].End
			tokens = slices.Replace(tokens, first, last+1, Token{Kind: Word, Text: text[offset:end], Offset: offset, End: end})
			last = first
		}
	}
	return tokens
}

// markList marks the first token as a value, and gives the others another role.
func (r roles) markList(list []Token, others role) {
	for i, t := range list {
		r[t.Offset] = others
		if i == 0 {
			r[t.Offset] = value
		}
	}
}
