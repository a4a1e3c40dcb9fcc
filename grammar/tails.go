package grammar

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/latch/latch/internal/base/name"
)

// A list needs no commas, so something else must end it. For the oldest tails
// that is a reserved word, as in "gives a b sets c". The later tails could not
// reserve theirs, since scripts were free to use those words as names. So
// "sets a toggles b" has two readings, and only there does the level decide:
// "toggles" is a keyword, unless the level has an item or a flag of that name.
//
// Everywhere else the place decides. The first word of a list is a name, and a
// word that follows no list is a keyword.

// opensTail reports whether a tail word can be a keyword where it stands.
func (b blanker) opensTail(words []Token, i int) bool {
	if i > 0 && slices.ContainsFunc([]string{"at", "room", "count", "of"}, words[i-1].Is) {
		return false // a name must follow these in a condition
	}
	standsAlone := words[i].Is("once") || words[i].Is("fair")
	if i == len(words)-1 {
		return standsAlone || b.unfinished
	}
	next, isPreposition := words[i+1], func(t Token) bool { return t.Is("to") || t.Is("in") }
	if words[i].Is("moves") && !b.unfinished && !slices.ContainsFunc(words[i+1:], isPreposition) {
		return false // scripts are older than this tail, and "sets a moves b" is a list
	}
	if standsAlone {
		return next.Kind == Word && slices.Contains(b.literals, next.Key())
	}
	return next.Is(":") || next.Kind != Punct && (next.Kind != Word || !name.IsReserved(next.Key()))
}

// tailsOf returns the tail words that the level does not use as names.
func (p *Parser) tailsOf(s *syntax) []string {
	if len(p.names) == 0 {
		return s.tails
	}
	return slices.DeleteFunc(slices.Clone(s.tails), func(word string) bool { return slices.Contains(p.names, word) })
}

// LearnNames looks through the files of one level for items and flags that are
// named like a keyword which is not reserved, such as "once". From then on, the
// parser reads such a word as a name wherever one fits. LearnNames reports
// whether it found any, in which case the files must be parsed again.
func (p *Parser) LearnNames(files ...*File) bool {
	const longestTail = len("toggles")
	known := len(p.names)
	for _, f := range files {
		tails := p.tailsOf(f.language.syntax())
		isTail := func(word Token) bool {
			return len(word.Text) <= longestTail && slices.Contains(tails, word.Key())
		}
		for _, e := range f.entries {
			if !slices.ContainsFunc(e.words, isTail) {
				continue
			}
			for _, word := range itemsAndFlags(e.node) {
				if isTail(word) && !slices.Contains(p.names, word.Key()) {
					p.names = append(p.names, word.Key())
				}
			}
		}
	}
	return len(p.names) > known
}

// itemsAndFlags returns the words that a statement certainly uses as the names of items or flags.
func itemsAndFlags(stmt Node) (names []Token) {
	walk(stmt, func(node Node) bool {
		switch node := node.(type) {
		case *Test:
			names = append(names, node.itemsAndFlags()...)
		case *CounterDecl:
			names = append(names, node.Name)
		case *RoomDecl:
			if node.Room.Key() == "fair" { // "lose at pit fair" may list two rooms
				names = append(names, node.Room)
			}
		case *CharacterDecl:
			names = append(names, node.Name)
		case *DefineDecl:
			names = append(names, node.Name)
		}
		_, isAction := node.(*ActionDecl)
		_, isDoor := node.(*DoorDecl)
		_, isEveryGo := node.(*EveryGoDecl)
		lastField := ""
		for child, field := range children(node) {
			kind := field.Tag.Get("names")
			// Later in a tail's list, the word may be a keyword whose own tail was left out by mistake.
			isDoubtful := (isAction || isDoor || isEveryGo) && field.Name == lastField
			if t, ok := child.(*Token); ok && (kind == "item" || kind == "flag") && (!isDoubtful || t.Kind == String || t.Is("fair")) {
				names = append(names, *t)
			}
			lastField = field.Name
		}
		return true
	})
	return names
}

// itemsAndFlags returns the words of an adventure's test, less those that name rooms.
func (t *Test) itemsAndFlags() (names []Token) {
	terms := slices.Concat(t.Fact, t.Values)
	switch {
	case len(t.Fact) > 0 && t.Fact[0].Is("at"):
		return nil
	case len(t.Fact) > 0 && t.Fact[0].Is("room"):
		terms = t.Values
	}
	for _, term := range terms {
		names = append(names, term.Token)
	}
	return names
}

// singleTails has the keywords of the tails that hold one value. Lists add up, and so may come twice.
var singleTails = []string{"as", "capacity", "goes", "if", "says"}

// repeatedTail returns the index of a word that opens one of singleTails for the second time, or -1.
// The tree is a template, whose tokens hold the indexes of their words.
func repeatedTail(tree Node, lexemes []lexer.Token) int {
	isSingle := func(l lexer.Token) bool { return slices.Contains(singleTails, l.Value) }
	first := slices.IndexFunc(lexemes, isSingle)
	if first < 0 || !slices.ContainsFunc(lexemes[first+1:], isSingle) {
		return -1
	}
	isName := map[int]bool{}
	walk(tree, func(node Node) bool {
		if t, ok := node.(*Token); ok {
			isName[t.Offset] = true
		}
		return true
	})
	var seen []string
	for _, l := range lexemes {
		switch {
		case !isSingle(l) || isName[l.Pos.Offset]:
		case slices.Contains(seen, l.Value):
			return l.Pos.Offset
		default:
			seen = append(seen, l.Value)
		}
	}
	return -1
}
