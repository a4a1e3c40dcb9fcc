// Package complete says what may be typed next in a statement, for the REPL and for editors.
package complete

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/interp"
)

// A Candidate is one way to go on. Its Text replaces the line from Start.
type Candidate struct {
	Text  string
	Start int
	Kind  string // "keyword", "fact", or a kind of name such as "room"
	Form  game.Form
}

// The kinds of candidate that are not names.
const (
	Keyword = "keyword"
	Fact    = "fact"
)

// Statements are the forms that every game has.
var Statements = []game.Form{
	{Usage: "expect COND", Help: "Checks a condition. A failure shows what was wanted and what is so."},
	{Usage: "repeat N { … }", Help: "Plays a block so many times."},
	{Usage: "while COND { … }", Help: "Plays a block for as long as a condition holds."},
	{Usage: "if COND { … } else { … }", Help: "Plays one block or the other."},
	{Usage: "macro NAME(a, b) { … }", Help: "Names a block, in which $a and $b stand for the arguments."},
	{Usage: "commands { … }", Help: "The scenario named main."},
	{Usage: "scenario NAME [ after SCENARIO ] { … }", Help: "Another run of the level, from its start or from where another ended."},
	{Usage: `include "FILE"`, Help: "Takes another file's declarations and macros."},
	{Usage: "game GAME", Help: "Says which game the script is for."},
}

// A Vocabulary is the words of one script.
type Vocabulary struct {
	Declarations []game.Form
	Verbs        []game.Verb
	Facts        []game.FactForm
	// Moves, if set, are the commands that would be accepted now. Their names are offered first.
	Moves []string

	symbols []interp.Symbol
	own     game.Own
}

// Of returns a script's vocabulary.
func Of(program *interp.Program) *Vocabulary {
	g := games.Named(program.Game())
	binding := g.New(game.Options{})
	v := &Vocabulary{Verbs: binding.Verbs(), Facts: slices.Clip(binding.Facts()), symbols: program.Symbols()}
	v.own, _ = binding.(game.Own)
	for _, decl := range binding.Declarations() {
		v.Declarations = append(v.Declarations, decl.Form)
	}
	for _, form := range game.CommonFacts {
		v.Facts = append(v.Facts, game.FactForm{Form: form, Names: form.Usage})
	}
	for _, reason := range g.Reasons {
		v.symbols = append(v.symbols, interp.Symbol{Kind: "reason", Name: string(reason)})
	}
	for _, title := range games.Names() {
		v.symbols = append(v.symbols, interp.Symbol{Kind: "game", Name: title})
	}
	return v
}

// Forms returns the help for each statement and fact that opens with a word.
func (v *Vocabulary) Forms(word string) (forms []game.Form) {
	all := slices.Concat(Statements, v.Declarations)
	for _, verb := range v.Verbs {
		for _, usage := range append([]string{verb.Usage}, verb.Also...) {
			all = append(all, game.Form{Usage: usage, Help: verb.Help})
		}
	}
	for _, fact := range v.Facts {
		all = append(all, fact.Form)
	}
	return slices.DeleteFunc(all, func(f game.Form) bool { return f.Keyword() != name.Key(word) })
}

// token matches what completion takes for a word: a string, closed or not, a name, or a sign.
var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"?|[^\s"(){};:,+<>=!#]+|[^\s]`)
})

// A request is a statement as far as it has been typed.
type request struct {
	*Vocabulary
	line   string
	words  []string // those that are finished, folded and without quotes
	starts []int    // of each of those, and of the word in hand
	found  []Candidate
}

func (v *Vocabulary) request(line string) *request {
	r := &request{Vocabulary: v, line: line}
	start := len(line)
	for _, at := range token().FindAllStringIndex(line, -1) {
		switch word := line[at[0]:at[1]]; {
		case word == "#":
			return nil
		case strings.Contains("{};", word):
			r.words, r.starts = nil, nil
		case at[1] == len(line) && !strings.Contains("():,+<>=!", word):
			start = at[0]
		case !strings.Contains(":,+<>=!-", word):
			r.words, r.starts = append(r.words, fold(word)), append(r.starts, at[0])
		}
	}
	r.starts = append(r.starts, start)
	return r
}

func fold(word string) string { return name.Key(strings.Trim(word, `"`)) }

// Statement returns the ways to go on with the last statement of a line.
func (v *Vocabulary) Statement(line string) []Candidate {
	r := v.request(line)
	if r == nil {
		return nil
	}
	r.names(0, true, "action")
	if len(r.words) == 0 {
		r.opening()
	} else if !r.command() {
		for _, form := range slices.Concat(Statements, v.Declarations) {
			if form.Keyword() == r.words[0] || form.Keyword() == "if" && r.words[0] == "else" {
				r.form(form.Usage)
				return r.found
			}
		}
		if slices.ContainsFunc(v.symbols, func(s interp.Symbol) bool { return s.Kind == "macro" && name.Key(s.Name) == r.words[0] }) {
			r.names(len(r.words), false, "")
		}
	}
	return r.found
}

// Condition returns the ways to go on with a line that ends in a condition, which follows its first word.
func (v *Vocabulary) Condition(line string) []Candidate {
	r := v.request(line)
	if r == nil || len(r.words) == 0 {
		return nil
	}
	r.condition(1)
	return r.found
}

// offer adds a candidate that begins at the word numbered from, if what is typed there fits it.
func (r *request) offer(from int, text, kind string, form game.Form) {
	c := Candidate{text, r.starts[from], kind, form}
	same := func(other Candidate) bool { return other.Text == text && other.Start == c.Start }
	const most = 500
	if len(r.found) < most && strings.HasPrefix(name.Key(text), name.Key(r.line[c.Start:])) && !slices.ContainsFunc(r.found, same) {
		r.found = append(r.found, c)
	}
}

// offerName offers a name. In a command it may be typed without its quotes, as several words.
func (r *request) offerName(from int, bare bool, text, kind string) {
	if bare {
		r.offer(from, name.Phrase(text), kind, game.Form{})
	}
	if strings.HasPrefix(r.line[r.starts[from]:], `"`) {
		r.offer(from, name.String(text), kind, game.Form{})
	} else if !bare {
		r.offer(from, name.Quote(text), kind, game.Form{})
	}
}

// names offers the names of one kind, or with "" of any that can be a value.
func (r *request) names(from int, bare bool, kind string) {
	for _, sym := range r.symbols {
		if sym.Kind == kind || kind == "" && !slices.Contains([]string{"macro", "action", "scenario", "reason", "game"}, sym.Kind) {
			r.offerName(from, bare, sym.Name, sym.Kind)
		}
	}
}

func (r *request) opening() {
	for _, verb := range r.Verbs {
		r.offer(0, verb.Keyword(), Keyword, verb.Form)
	}
	r.names(0, false, "macro")
	for _, form := range slices.Concat(Statements, r.Declarations) {
		r.offer(0, form.Keyword(), Keyword, form)
	}
}

// kind returns the kind of name that a word of a usage stands for, or "".
func (r *request) kind(placeholder string) string {
	kind := strings.TrimSuffix(strings.ToLower(placeholder), "s")
	if slices.ContainsFunc(r.symbols, func(s interp.Symbol) bool { return s.Kind == kind }) {
		return kind
	}
	return ""
}

// parts returns the words of a usage, without its signs.
func parts(usage string) []string {
	return strings.FieldsFunc(usage, func(r rune) bool { return !name.IsLetter(r) })
}

func isKeyword(part string) bool { return part == strings.ToLower(part) }

// command completes the arguments of a verb, and reports whether the words open with one.
func (r *request) command() bool {
	var verb game.Verb
	usage, opener := "", 0
	for _, v := range r.Verbs {
		for _, u := range append([]string{v.Usage}, v.Also...) {
			if words := game.Keywords(u); len(words) > opener && len(words) <= len(r.words) && slices.Equal(words, r.words[:len(words)]) {
				verb, usage, opener = v, u, len(words)
			}
		}
	}
	if opener == 0 {
		return false
	}
	before := len(r.found)
	r.moves(verb, opener)
	if typing := r.starts[len(r.words)] < len(r.line); len(r.found) == before && (r.Moves == nil || typing) {
		r.form(usage)
	}
	return true
}

// moves offers the next name of each move that fits the arguments so far, in order or else in any.
func (r *request) moves(verb game.Verb, opener int) {
	last, before := len(r.words), len(r.found)
	typed := r.words[opener:]
	for _, ordered := range []bool{true, false} {
		for _, move := range r.Moves {
			words := slices.DeleteFunc(token().FindAllString(move, -1), func(w string) bool { return w == "+" || w == "," })
			if words[0] != verb.Keyword() {
				continue
			}
			args := words[min(len(words), len(game.Keywords(verb.Usage))):]
			if ordered && len(args) == 1 {
				r.offerName(opener, true, unquote(args[0]), Keyword)
				continue
			}
			rest := slices.Clone(args)
			for _, word := range typed {
				if i := slices.IndexFunc(rest, func(arg string) bool { return fold(arg) == word }); i == 0 || i > 0 && !ordered {
					rest = slices.Delete(rest, i, i+1)
				}
			}
			for i, arg := range rest {
				if len(rest) == len(args)-len(typed) && (i == 0 || !ordered) {
					r.offerName(last, false, unquote(arg), Keyword)
				}
			}
		}
		if len(r.found) > before {
			return
		}
	}
}

func unquote(word string) string {
	if text, err := strconv.Unquote(word); err == nil {
		return text
	}
	return word
}

// form completes a statement by its usage: with what follows the last keyword typed, and the keywords still to come.
func (r *request) form(usage string) {
	all, last := parts(usage), len(r.words)
	at, from := 1, 1 // in the usage, and in the words
	for i := 1; i < last; i++ {
		if j := slices.Index(all[at:], r.words[i]); j >= 0 {
			at, from = at+j+1, i+1
		}
	}
	for at < len(all) && isKeyword(all[at]) && from == last {
		r.offer(last, all[at], Keyword, game.Form{})
		at++
	}
	slots := all[at:]
	if end := slices.IndexFunc(slots, isKeyword); end >= 0 {
		slots = slots[:end]
	}
	if len(slots) > 0 {
		colon := strings.LastIndexByte(r.line, ':')
		slot := slots[min(last-from, len(slots)-1)]
		if strings.Contains(usage, ":") && colon > r.starts[min(1, last)] {
			slot = slots[len(slots)-1]
			from, _ = slices.BinarySearch(r.starts, colon)
		} else if strings.Contains(usage, ":") {
			slot = slots[0]
		}
		if slot == "COND" {
			r.condition(from)
		} else if !slices.Contains([]string{"N", "NAME", "FILE", "TEXT", "CELL", "CELLS", "ROWS", "COLUMNS"}, slot) {
			r.names(last, false, r.kind(slot))
		}
	}
	for _, part := range all[at:] {
		if isKeyword(part) && last > from && strings.Contains(usage, "[ "+part) {
			r.offer(last, part, Keyword, game.Form{})
		}
	}
}

// condition completes a condition that starts at the word numbered from.
func (r *request) condition(from int) {
	last := len(r.words)
	for i := from; i < last; i++ {
		if slices.Contains([]string{"and", "or", "not", "(", "if"}, r.words[i]) {
			from = i + 1
		}
	}
	test := r.words[from:]
	if len(test) == 0 {
		for _, fact := range r.Facts {
			r.offer(last, fact.Keyword(), Fact, fact.Form)
		}
		r.names(last, false, "flag")
		r.offer(last, "not", Keyword, game.Form{})
		if r.own != nil {
			r.offer(last, "has", Keyword, game.Form{})
		}
		return
	}
	if test[0] == "has" && r.own != nil {
		if long := r.own.Expand(grammar.Test{Op: "has", Values: make([]grammar.Term, 1)}); len(long.Fact) > 0 {
			test = append([]string{long.Fact[0].Text}, test...)
		}
	}
	for _, fact := range r.Facts {
		if slots := parts(fact.Usage); fact.Keyword() != test[0] {
			continue
		} else if len(test) < len(slots) {
			r.names(last, false, r.kind(slots[len(test)]))
			return
		} else if fact.Names != "" {
			r.names(last, false, fact.Names)
		}
	}
	for _, word := range []string{"has", "and", "or", "none"} {
		if r.starts[last] < len(r.line) {
			r.offer(last, word, Keyword, game.Form{})
		}
	}
}
