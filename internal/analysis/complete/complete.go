package complete

import (
	"slices"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/interp"
)

// A Candidate is one way to go on. Its Text replaces the line from Start.
type Candidate struct {
	Text  string
	Start int
	Kind  string // [Keyword], [Fact], or a kind of name such as "room"
	Form  Form
}

// The kinds of candidate that are not names.
const (
	Keyword = "keyword"
	Fact    = "fact"
)

const maxCandidates = 500

// Statement returns the ways to go on with the last statement of a line.
func (v *Vocabulary) Statement(line string) []Candidate {
	r := v.request(line)
	if r == nil {
		return nil
	}
	r.offerPhrases(0, "action")
	switch {
	case len(r.words) == 0:
		r.opening()
	case v.has("macro", r.words[0]):
		r.offerArguments()
	default:
		r.continuation()
	}
	return r.found
}

// Condition returns the ways to go on with a line that ends in a condition, which follows its first word.
func (v *Vocabulary) Condition(line string) []Candidate {
	r := v.request(line)
	if r == nil || len(r.words) == 0 {
		return nil
	}
	r.words[0].Kind, r.words[0].Text = grammar.Word, "expect"
	r.continuation()
	return r.found
}

// Item returns the ways to go on with a line that ends in an item's name, which follows its first word and an optional "at".
func (v *Vocabulary) Item(line string) []Candidate {
	r := v.request(line)
	if r == nil || len(r.words) == 0 {
		return nil
	}
	first := 1
	if len(r.words) > 1 && r.words[1].Is("at") {
		first = 2
	}
	r.offerPhrases(first, "item")
	return r.found
}

// A request is a statement as far as it has been typed.
type request struct {
	*Vocabulary
	line  string
	words []grammar.Token // those that are finished
	start int             // of the word that is being typed, which may be empty
	found []Candidate
}

// request scans the last statement of a line. It returns nil if the line ends in a comment.
func (v *Vocabulary) request(line string) *request {
	r := &request{Vocabulary: v, line: line, start: len(line)}
	for t := range grammar.Scan(line) {
		switch {
		case t.Kind == grammar.Comment:
			return nil
		case t.Kind == grammar.Delimiter:
			r.words = nil
		case t.Is(":") && len(r.words) == 1 && r.words[0].Is("commands"):
			r.words = nil
		case t.Is(":") && len(r.words) == 1 && r.words[0].Is("guard"): // it ends an empty list
			r.words = append(r.words, t)
		case t.Is(":") && len(r.words) <= 1: // a colon around the first word means nothing
		case t.Kind == grammar.Word && isUnfinishedWord(line[t.End:]), t.Kind == grammar.String && t.End == len(line):
			r.start = t.Offset
			return r
		default:
			r.words = append(r.words, t)
		}
	}
	return r
}

// isUnfinishedWord reports whether the rest of a line after a word leaves that word open, as in "no-".
func isUnfinishedWord(rest string) bool { return rest == "" || rest == "-" || rest == "." }

// isTyping reports whether a word has been begun.
func (r *request) isTyping() bool { return r.start < len(r.line) }

// startOf returns where a word starts. The one after the last is the word that is being typed.
func (r *request) startOf(word int) int {
	if word < len(r.words) {
		return r.words[word].Offset
	}
	return r.start
}

// offer adds a candidate, if what has been typed from its start fits it.
func (r *request) offer(c Candidate) {
	same := func(other Candidate) bool { return other.Text == c.Text && other.Start == c.Start }
	fits := strings.HasPrefix(name.Key(c.Text), name.Key(r.line[c.Start:]))
	if fits && len(r.found) < maxCandidates && !slices.ContainsFunc(r.found, same) {
		r.found = append(r.found, c)
	}
}

func (r *request) offerKeywords(words ...string) {
	for _, word := range words {
		r.offer(Candidate{Text: word, Start: r.start, Kind: Keyword})
	}
}

func (r *request) offerForms(forms []Form, kind string) {
	for _, form := range forms {
		r.offer(Candidate{Text: form.Keyword(), Start: r.start, Kind: kind, Form: form})
	}
}

// offerName offers a name as the next word, in quotes if it needs them or if one has been typed.
func (r *request) offerName(text, kind string) {
	spelt := name.Quote(text)
	if strings.HasPrefix(r.line[r.start:], `"`) {
		spelt = name.String(text)
	}
	r.offer(Candidate{Text: spelt, Start: r.start, Kind: kind})
}

// offerPhrase offers a name that may be typed without its quotes, as all the words from the one numbered first.
func (r *request) offerPhrase(first int, text, kind string) {
	start, spelt := r.startOf(first), name.Phrase(text)
	if strings.HasPrefix(r.line[start:], `"`) {
		spelt = name.String(text)
	}
	r.offer(Candidate{Text: spelt, Start: start, Kind: kind})
}

// offerNames offers every name of some kinds, which have spaces between them.
func (r *request) offerNames(kinds string) {
	for kind := range strings.FieldsSeq(kinds) {
		for _, sym := range r.symbols {
			if sym.Kind == kind {
				r.offerName(sym.Name, kind)
			}
		}
	}
}

func (r *request) offerPhrases(first int, kind string) {
	for _, sym := range r.symbols {
		if sym.Kind == kind {
			r.offerPhrase(first, sym.Name, kind)
		}
	}
}

// offerArguments offers every name that could be a macro's argument.
func (r *request) offerArguments() {
	for _, sym := range r.symbols {
		if !slices.Contains([]string{"macro", "action", "scenario", "reason", "game"}, sym.Kind) {
			r.offerName(sym.Name, sym.Kind)
		}
	}
}

// opening offers the words that can open a statement.
func (r *request) opening() {
	r.offerForms(r.Commands, Keyword)
	r.offerNames("macro")
	r.offerDirections()
	r.offerForms(r.Statements, Keyword)
	r.offerForms(r.Declarations, Keyword)
}

// offerDirections offers the exits of the player's room if those are known, and otherwise every direction.
func (r *request) offerDirections() {
	if r.Moves == nil {
		r.offerNames("direction")
	}
	for _, direction := range r.Directions {
		r.offerName(direction, "direction")
	}
}

// continuation offers what the grammar allows after the finished words.
func (r *request) continuation() {
	next, before := r.language.Next(r.words), len(r.found)
	form, _ := r.language.FormOf(r.words[0])
	if r.offerHolders(form.Node) {
		return
	}
	_, isCommand := form.Node.(grammar.Cmd)
	_, isWalk := form.Node.(*grammar.WalkCmd) // it is never among the moves, and may name any room
	if isCommand && !isWalk && r.Moves != nil {
		r.offerMoves(form.Keywords[0], next.Args)
		if strings.Contains(next.Names, "direction") {
			r.offerDirections()
		}
		if len(r.found) > before || !r.isTyping() {
			return
		}
	}
	r.offerNames(next.Names)
	if next.Test != nil {
		r.test(*next.Test)
	}
	// After a name in a condition many keywords fit, and they would hide the names that fit too.
	if next.Test == nil || r.isTyping() {
		r.offerKeywords(next.Keywords...)
	}
}

// test offers the next word of a test in a condition.
func (r *request) test(t grammar.Test) {
	if len(t.Fact) == 0 && t.Op == "" {
		r.offerForms(r.Facts, Fact)
		r.offerNames("flag condition character container")
		r.offerKeywords("not")
		if r.level != nil {
			r.offerKeywords("has")
		}
		return
	}
	if len(t.Fact) > 1 && name.IsDigits(t.Fact[0].Text) && t.Fact[1].Is("of") {
		r.offerNames("flag condition")
		return
	}
	if len(t.Fact) > 0 && (r.has("character", t.Fact[0].Token) || r.has("container", t.Fact[0].Token)) {
		r.ofHolder(t)
		return
	}
	if len(t.Fact) == 2 && t.Fact[0].Is("count") && len(t.Values) == 1 && t.Values[0].Is("count") {
		r.offerNames("item")
		return
	}
	if r.level != nil && len(t.Fact) == 0 {
		t.Values = append(t.Values, grammar.Term{}) // stands for the word that is to come
		t = r.level.Expand(t)
	}
	for _, fact := range r.facts {
		switch {
		case len(t.Fact) == 0 || !t.Fact[0].Is(fact.Name):
		case len(t.Fact) <= len(fact.Args):
			r.offerNames(fact.Args[len(t.Fact)-1])
		default:
			r.offerNames(fact.Values)
		}
	}
}

// ofHolder offers the next word of a test that opens with a character or a container.
func (r *request) ofHolder(t grammar.Test) {
	switch {
	case t.Op != "":
		r.offerNames("item")
	case len(t.Fact) > 1:
		r.offerNames("room")
	case r.has("character", t.Fact[0].Token):
		r.offerKeywords("at", "has")
	default:
		r.offerKeywords("has")
	}
}

// offerHolders offers what follows the item of a give, a put or a take: the preposition, and then a character or a container.
// It reports whether it has, since a name of bare words would otherwise seem to go on.
func (r *request) offerHolders(command grammar.Node) bool {
	preposition, kind := "from", "container"
	switch command.(type) {
	case *grammar.GiveCmd:
		preposition, kind = "to", "character"
	case *grammar.PutCmd:
		preposition = "in"
	case *grammar.TakeCmd:
	default:
		return false
	}
	before, at := len(r.found), slices.IndexFunc(r.words, func(t grammar.Token) bool { return t.Is(preposition) })
	hasHolders := slices.ContainsFunc(r.symbols, func(s interp.Symbol) bool { return s.Kind == kind })
	if at > 1 {
		r.offerPhrases(at+1, kind)
	} else if item, ok := grammar.Join(r.words[min(1, len(r.words)-1):]); ok && hasHolders && len(r.words) > 1 && r.has("item", item) {
		r.offerKeywords(preposition)
	}
	return len(r.found) > before
}
