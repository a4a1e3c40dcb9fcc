package live

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/analysis/complete"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/front/web"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/interp"
)

// mistakesOf returns findings as the viewer takes them. One that lies in no line of the script is shown at its start.
func mistakesOf(src *grammar.Source, findings []analysis.Finding) (mistakes []Mistake) {
	places := web.NewPlaces([]*grammar.Source{src})
	for _, f := range findings {
		if f.Span.Source != src {
			f.Span = grammar.Span{Source: src}
		}
		m := Mistake{Severity: f.Severity, Message: f.Message}
		m.Span, _ = places.Span(f.Span)
		m.Line, _ = f.Span.Position()
		line, _, _ := strings.Cut(src.Text[strings.LastIndexByte(src.Text[:f.Span.Offset], '\n')+1:], "\n")
		m.Excerpt = prose.Clip(strings.TrimSpace(line), 200)
		for _, fix := range f.Fixes {
			if converted, isPlaced := fixOf(places, fix); isPlaced {
				m.Fixes = append(m.Fixes, converted)
			}
		}
		mistakes = append(mistakes, m)
	}
	return mistakes
}

// fixOf converts a fix, and reports whether all of its edits lie among the places.
func fixOf(places *web.Places, fix game.Fix) (Fix, bool) {
	converted := Fix{Title: fix.Title, Edits: []Edit{}}
	for _, edit := range fix.Edits {
		span, isPlaced := places.Span(edit.Span)
		if !isPlaced {
			return converted, false
		}
		converted.Edits = append(converted.Edits, Edit{span, edit.NewText})
	}
	return converted, true
}

// vocabulary returns what may be typed at the cursor.
func (t *table) vocabulary() *complete.Vocabulary {
	v := complete.Of(t.program)
	v.Moves = game.Of(t.program).View.Moves(t.session.State())
	if t.isFoggy {
		v.Statements, v.Declarations, v.Facts = nil, nil, nil
	}
	return v
}

// completions returns the ways to go on with a line.
func completions(vocabulary *complete.Vocabulary, line string) (found []Completion) {
	for _, c := range vocabulary.Statement(line) {
		from := len(utf16.Encode([]rune(line[:c.Start])))
		found = append(found, Completion{Text: c.Text, From: from, Kind: c.Kind, Help: strings.TrimSpace(c.Form.Usage + "\n" + c.Form.Help)})
	}
	return found
}

// A transcript is the commands that have been played, as a script spells them.
type transcript struct {
	lines []string
	began int // the index of the first line of the latest command
	// partBegan is that of the first line of the play's latest part.
	partBegan int
}

// add notes a step. The beats of a long command are lines of their own only until it is complete.
func (t *transcript) add(program *interp.Program, step *interp.Step) {
	if step.Command == nil {
		return
	}
	if step.Beats.First <= 1 {
		t.began = len(t.lines)
	}
	if level, ok := game.BindingOf(program).(game.LevelVocabulary); ok {
		t.lines = append(t.lines, level.Spell(step.Command))
	} else if step.Beats.More || step.Beats.IsWhole() {
		t.lines = append(t.lines, step.Text)
	} else {
		t.lines = append(t.lines[:t.began], step.Beats.Of)
	}
}

// export returns a scenario that plays up to the cursor, and expects the outcome that there is now.
func (t *table) export() string {
	title := "played"
	isTitle := func(scenario string) bool { return name.Key(scenario) == title }
	for n := 2; slices.ContainsFunc(t.program.Scenarios(), isTitle); n++ {
		title = "played-" + strconv.Itoa(n)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "scenario %s {\n", strings.TrimSpace(title+" "+openingOf(t.program, t.play.start(t.program))))
	for _, line := range t.commands.lines {
		fmt.Fprintf(&text, "  %s\n", line)
	}
	fmt.Fprintf(&text, "  expect %s\n}\n", game.Of(t.program).Ending(t.session.State()))
	return text.String()
}

// answerQuestion answers "look" and "examine NAME", which take no step. Any other text has the mistake that it has as a command.
func (t *table) answerQuestion(text string, mistake error) (Reply, error) {
	verb, thing, _ := strings.Cut(strings.Join(strings.Fields(text), " "), " ")
	if !slices.Contains([]string{"look", "l", "examine", "x"}, name.Key(verb)) {
		return Reply{}, mistake
	}
	return Reply{Text: t.recorder.Look(strings.Trim(strings.TrimPrefix(thing, "at "), `"`))}, nil
}
