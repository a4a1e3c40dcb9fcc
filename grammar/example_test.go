package grammar_test

import (
	"fmt"

	"github.com/latch/latch/grammar"
)

func ExampleParseScript() {
	file, errs := grammar.ParseScript(&grammar.Source{Name: "a.latch", Text: "take lamp\nrepeat 2 { go 1 }\nexpect (won"})
	for stmt, body := range file.Block.All() {
		fmt.Printf("line %d: %T with %d inside\n", stmt.Line(), file.Node(stmt), len(body))
	}
	fmt.Println(errs)
	// Output:
	// line 1: *grammar.TakeCmd with 0 inside
	// line 2: *grammar.Repeat with 1 inside
	// line 3: *grammar.Bad with 0 inside
	// a.latch:3:8: this ( is never closed
}
