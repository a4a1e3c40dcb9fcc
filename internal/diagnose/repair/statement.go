package repair

import (
	"cmp"
	"slices"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

// A statement is one that is being changed, word by word.
type statement struct {
	game.Origin
	words []grammar.Token
	// These are by the index of a word.
	isRemoved               []bool
	replaced, before, after []string
}

func newStatement(o game.Origin) *statement {
	words := o.File.Words(o.Stmt)
	n := len(words)
	return &statement{o, words, make([]bool, n), make([]string, n), make([]string, n), make([]string, n)}
}

func (s *statement) node() grammar.Node { return s.File.Node(s.Stmt) }

func (s *statement) indexOf(t grammar.Token) int {
	return slices.IndexFunc(s.words, func(word grammar.Token) bool { return word.End > t.Offset })
}

// rangeOf returns the indexes of the first and the last word of a part.
func (s *statement) rangeOf(part grammar.Node) (first, last int) {
	span, start := s.File.SpanOf(s.Stmt, part), s.Span().Offset
	return s.indexOf(grammar.Token{Offset: span.Offset - start}), s.indexOf(grammar.Token{Offset: span.End - start - 1})
}

func (s *statement) textOf(t grammar.Token) string { return cmp.Or(s.replaced[s.indexOf(t)], t.Text) }

func (s *statement) replace(t grammar.Token, text string) {
	s.replaced[s.indexOf(t)], s.isRemoved[s.indexOf(t)] = text, text == ""
}

// removeFrom takes a token out of a list, with the comma that goes with it. An empty list loses its keyword and its colon.
func (s *statement) removeFrom(list []grammar.Token, t grammar.Token) {
	i := s.indexOf(t)
	s.isRemoved[i] = true
	if i+1 < len(s.words) && s.words[i+1].Is(",") {
		s.isRemoved[i+1] = true
	}
	first, last := s.indexOf(list[0]), s.indexOf(list[len(list)-1])
	for ; last >= first && (s.isRemoved[last] || s.words[last].Is(",")); last-- {
		s.isRemoved[last] = true
	}
	if last < first {
		s.removeOpening(first)
	}
}

// removeOpening removes the keyword and the colon before a word. A room's list has only the colon.
func (s *statement) removeOpening(i int) {
	if s.words[i-1].Is(":") {
		i--
		s.isRemoved[i] = true
	}
	if _, isRoom := s.node().(*grammar.RoomDecl); !isRoom {
		s.isRemoved[i-1] = true
	}
}

func (s *statement) removeCheck(check *grammar.Check) {
	first, last := s.rangeOf(check)
	for i := first; i <= last; i++ {
		s.isRemoved[i] = true
	}
	s.removeOpening(first)
}

// require adds a condition to a door, a recipe, an action or a container. HasOr says that it needs brackets beside another.
func (s *statement) require(cond string, hasOr bool) {
	var check *grammar.Check
	opening := len(s.words) - 1 // the word that a new check follows
	switch d := s.node().(type) {
	case *grammar.DoorDecl:
		check, opening = d.If, s.indexOf(*cmp.Or(d.Back, d.Direction, &d.To))
	case *grammar.ActionDecl:
		check, opening = d.If, s.indexOf(d.Name)
	case *grammar.ContainerDecl:
		if colon := slices.IndexFunc(s.words, func(t grammar.Token) bool { return t.Is(":") }); colon > 1 {
			opening = colon - 1
		}
		check = d.If
	case *grammar.RecipeDecl:
		check = d.If
	}
	if check == nil {
		s.after[opening] += " if " + cond
		return
	}
	first, last := s.rangeOf(&check.Cond)
	if len(check.Cond.Any) > 1 {
		s.before[first], s.after[last] = "(", ")"
	}
	if hasOr {
		cond = "(" + cond + ")"
	}
	s.after[last] += " and " + cond
}

// addItems adds to a room's list. It reports false if something has been taken out of it.
func (s *statement) addItems(room *grammar.RoomDecl, text string) bool {
	last := len(s.words) - 1
	switch {
	case slices.Contains(s.isRemoved, true):
		return false
	case len(room.Items) == 0 && s.words[last].Is("none") && s.replaced[last] == "":
		s.replaced[last] = text
	case len(room.Items) == 0 && s.after[last]+s.replaced[last] == "" && !s.words[last].Is(":"):
		s.after[last] = ": " + text
	case slices.ContainsFunc(s.words[:last], func(t grammar.Token) bool { return t.Is(",") }) && !s.words[last].Is(","):
		s.after[last] += ", " + text
	default:
		s.after[last] += " " + text
	}
	return true
}

func (s *statement) changes() (changes []game.Edit) {
	whole := s.Span()
	change := func(offset, end int, text string) {
		span := grammar.Span{Source: whole.Source, Offset: whole.Offset + offset, End: whole.Offset + end}
		if n := len(changes) - 1; n >= 0 && changes[n].Span.End == span.Offset {
			changes[n].Span.End, changes[n].NewText = span.End, changes[n].NewText+text
		} else {
			changes = append(changes, game.Edit{Span: span, NewText: text})
		}
	}
	for i, word := range s.words {
		if s.before[i] != "" {
			change(word.Offset, word.Offset, s.before[i])
		}
		if s.isRemoved[i] { // with the blanks before it, but never a comment or a line break
			change(len(strings.TrimRight(whole.Text()[:word.Offset], " \t")), word.End, "")
		} else if s.replaced[i] != "" {
			change(word.Offset, word.End, s.replaced[i])
		}
		if s.after[i] != "" {
			change(word.End, word.End, s.after[i])
		}
	}
	return changes
}
