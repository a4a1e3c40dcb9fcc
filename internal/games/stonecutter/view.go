package stonecutter

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/stonecutter"
	"github.com/latch/latch/internal/base/prose"
)

// view shows entries as text.
type view struct{}

// mostLanguages is how many languages of a cycle are drawn at once.
const mostLanguages = 16

// page returns the part of the cycle that is drawn: the whole, or of a long one that which has the present language.
func page(s *rules.State) (from, to int) {
	from = s.At() - s.At()%mostLanguages
	return from, min(from+mostLanguages, len(s.Cycle()))
}

func present(s *rules.State) string { return prose.Clip(s.Cycle()[s.At()].Name, 40) }

func (view) Status(state engine.State) string {
	s := state.(*rules.State)
	if s.Proved() || refusal(s) != nil {
		return present(s) + ", " + s.Outcome().Name
	}
	return present(s) + ", lap " + prose.Number(s.Laps()+1)
}

func (view) Look(state engine.State) string {
	s := state.(*rules.State)
	return heading(s) + ":\n" + listing(s, 8) + "The entry is " + s.Verdict() + ".\n"
}

// Inventory shows the program, which is all that an entry has.
func (view) Inventory(state engine.State) string {
	s := state.(*rules.State)
	return heading(s) + ":\n" + listing(s, 200)
}

func heading(s *rules.State) string {
	return fmt.Sprintf("The %s program, %s", present(s), prose.Count(utf8.RuneCountInString(s.Program()), "character"))
}

func listing(s *rules.State, most int) string {
	var b strings.Builder
	for _, row := range rules.Excerpt(s.Program(), most) {
		b.WriteString("  " + row.Text + "\n")
	}
	return b.String()
}

// Map draws the cycle as a loop, with the present language in brackets, and the program below it.
func (view) Map(state engine.State) string {
	s := state.(*rules.State)
	from, to := page(s)
	var names []string
	if from > 0 {
		names = append(names, "…")
	}
	for i := from; i < to; i++ {
		if i == s.At() {
			names = append(names, "["+present(s)+"]")
		} else {
			names = append(names, prose.Clip(s.Cycle()[i].Name, 40))
		}
	}
	if to < len(s.Cycle()) {
		names = append(names, "…")
	}
	chain := "→ " + strings.Join(names, " → ") + " ─"
	return "┌" + chain + "┐\n└" + strings.Repeat("─", prose.Width(chain)) + "┘\n" + listing(s, 12)
}

// Moves does not run the program to find out: it offers a wish unless that is known to be refused.
func (view) Moves(state engine.State) []string {
	if refusal(state.(*rules.State)) != nil {
		return nil
	}
	return []string{rules.Wish(1).String(), rules.DefaultLaps.String()}
}
