package grammar

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const ebnfPreface = `(* The grammar of Latch scripts, generated from the types in package grammar.
   After a change there, run: UPDATE=1 go test ./grammar

   A script is a series of statements, each ended by a line break or ";". Commands,
   Scenario, Macro, Repeat, While, If, Else and ForDecl are followed by a block of
   statements in { }. A statement that fits no form calls a macro or an action.
   Keywords ignore letter case, and a colon may follow a statement's first word.

   Token      a word that is not reserved, a number, "text", raw text, a cell or a $parameter
   Term       a Token, or none, true or false
   Name       a Token, or several bare words that together are one name
   <tail>     as, costs, fair, moves, once, puts, removes, says or toggles, unless an item or a flag has that name
   <counted>  a Token straight after a number
   (?= x)     x comes next          (?! x)  x does not come next
   ~x         any word but x        (x)!    x, which must not be empty *)
`

// ebnf returns the productions of every statement, each once, under the name of its game.
func ebnf() string {
	var out strings.Builder
	out.WriteString(ebnfPreface)
	var written []string
	write := func(productions string) {
		for line := range strings.SplitSeq(productions, "\n") {
			if !slices.Contains(written, line) {
				written = append(written, line)
				out.WriteString(line + "\n")
			}
		}
	}
	section := func(title, statement string, rules []*rule) {
		var types []string
		for _, r := range rules {
			types = append(types, reflect.TypeOf(r.Node).Elem().Name())
		}
		out.WriteString("\n(* " + title + " *)\n")
		write(statement + " = " + strings.Join(slices.Compact(types), " | ") + " .")
		for _, r := range rules {
			write(r.prepare().parser.String())
		}
	}
	section("Every game", "SharedStatement", sharedRules())
	write(strings.ReplaceAll(condParser().String(), "PlainCond", "Cond"))
	for _, l := range languages {
		title := strings.ToUpper(string(l[:1])) + string(l[1:])
		section(title, title+"Statement", l.syntax().rules)
	}
	return out.String()
}

func TestEBNFIsCurrent(t *testing.T) {
	const path = "../docs/grammar.ebnf"
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(path, []byte(ebnf()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if string(text) != ebnf() {
		t.Error("docs/grammar.ebnf is out of date; run UPDATE=1 go test ./grammar")
	}
}
