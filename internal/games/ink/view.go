package ink

import (
	"cmp"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/ink"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

// view shows stories as text.
type view struct{}

// mostLines is how many lines of a turn are shown. They are the last, which have the choices.
const mostLines = 200

func (view) Status(state engine.State) string {
	s := state.(*rules.State)
	if s.Offered() == 0 {
		return s.Outcome().Name
	}
	return prose.Clip(cmp.Or(s.Story().Name(s.Place()), "top"), 40)
}

func (view) Look(state engine.State) string {
	told := state.(*rules.State).Telling()
	if len(told) > mostLines {
		told = append([]string{"…"}, told[len(told)-mostLines:]...)
	}
	return strings.Join(told, "\n") + "\n"
}

// Map is the page that the player reads, since a story has no board.
func (v view) Map(state engine.State) string { return v.Look(state) }

// variables returns the facts of those that are not false, 0 or empty.
func variables(s *rules.State) []engine.Fact {
	return slices.DeleteFunc(s.Facts()[len(rules.OwnFacts):], func(f engine.Fact) bool { return !isTrue(f.Value) })
}

func (view) Inventory(state engine.State) string {
	var lines []string
	for _, f := range variables(state.(*rules.State)) {
		lines = append(lines, f.Name+" = "+prose.Clip(f.Value.String(), 200))
	}
	return cmp.Or(strings.Join(prose.Few(lines, mostLines), "\n"), "No variable is set.") + "\n"
}

// Moves names each choice by its text where that tells it from the others, so that a saved game outlives an edit of the story.
func (view) Moves(state engine.State) (moves []string) {
	texts := state.(*rules.State).ChoiceTexts()
	for i, text := range texts {
		isPlain := text != "" && len(text) <= 200 && name.Display(text) == text && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' })
		if isPlain && slices.Index(texts, text) == i && !slices.Contains(texts[i+1:], text) {
			moves = append(moves, rules.ChooseText(text).String())
		} else {
			moves = append(moves, rules.Choose(i+1).String())
		}
	}
	return moves
}
