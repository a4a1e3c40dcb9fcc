package ink

import (
	"strconv"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/ink"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/picture"
)

// The page's measures.
const (
	columns    = 60
	pad, gap   = 14, 8
	rowHeight  = 20
	pageWidth  = columns*picture.CharWidth + 2*pad
	mostTokens = 40
)

type painter struct{}

func (view) Painter(engine.State, picture.Options) picture.Painter { return painter{} }

// Paint draws the text since the last choice, and below it a box for each choice.
func (painter) Paint(state engine.State, _ engine.Command) picture.Scene {
	s := state.(*rules.State)
	p := page{}
	if text := s.Text(); text != "" {
		p.box(picture.Panel, picture.Plain, text, "")
	}
	focus := picture.Point{X: pageWidth / 2, Y: p.y}
	for i, text := range s.ChoiceTexts() {
		p.box(picture.Box, picture.Accent, strconv.Itoa(i+1)+". "+text, target(i))
	}
	switch {
	case s.Fault() != "":
		p.box(picture.Box, picture.Bad, "Error: "+s.Fault()+".", "")
	case s.Outcome().Success:
		p.box(picture.Box, picture.Good, "The end.", "")
	case s.Ended():
		p.box(picture.Box, picture.Warn, "The end, without the goal.", "")
	}
	return picture.Scene{Groups: []*picture.Group{&p.Group}, Focus: focus, Trays: trays(s)}
}

func target(choice int) string { return "choice " + strconv.Itoa(choice+1) }

func trays(s *rules.State) []picture.Tray {
	tray, all := picture.Tray{Title: "Variables"}, variables(s)
	for _, f := range all[:min(len(all), mostTokens)] {
		text := f.Name
		if f.Value.Kind() != engine.KindBool {
			text += " = " + prose.Clip(f.Value.String(), 60)
		}
		tray.Tokens = append(tray.Tokens, picture.Token{Text: text, Style: picture.Plain})
	}
	if len(all) > mostTokens {
		tray.Tokens = append(tray.Tokens, picture.Token{Text: prose.Number(len(all)-mostTokens) + " more", Style: picture.Muted})
	}
	if len(s.Story().Globals()) == 0 {
		return nil
	}
	return []picture.Tray{tray}
}

func (painter) Moves(state engine.State) (moves []picture.Move) {
	for i, command := range (view{}).Moves(state) {
		moves = append(moves, picture.Move{Command: command, Targets: []string{target(i)}})
	}
	return moves
}

func (painter) Legend() []picture.Key {
	return []picture.Key{
		picture.NewKey(picture.Box, picture.Accent, picture.NoIcon, "", "a choice"),
		picture.NewKey(picture.Box, picture.Good, picture.NoIcon, "", "an ending"),
		picture.NewKey(picture.Box, picture.Bad, picture.NoIcon, "", "an error"),
	}
}

// A page is filled from the top down.
type page struct {
	picture.Group
	y int32
}

func (p *page) box(kind picture.Kind, style picture.Style, text, target string) {
	top, paragraphs := p.y, strings.Split(text, "\n")
	p.y += pad / 2
	for _, paragraph := range paragraphs[max(0, len(paragraphs)-mostLines):] {
		for _, row := range prose.Wrap(strings.Fields(prose.Clip(paragraph, 4000)), columns) {
			p.Add(picture.Shape{Kind: picture.Code, Style: style, X: pad, Y: p.y + rowHeight/2, Text: row, Target: target})
			p.y += rowHeight
		}
		p.y += pad / 2
	}
	p.Add(picture.Shape{Kind: kind, Style: style, Y: top, W: pageWidth, H: p.y - top, Target: target})
	p.y += gap
}
