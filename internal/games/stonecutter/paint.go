package stonecutter

import (
	"fmt"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/stonecutter"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/picture"
)

// The picture's measures.
const (
	pad        = 14
	rowHeight  = 20
	nodeHeight = 34
	laneGap    = 44 // between the two lanes of the cycle
	mostRows   = 26 // of a wish's stages
)

type painter struct{}

func (view) Painter(engine.State, picture.Options) picture.Painter { return painter{} }

// Paint draws the cycle as a track, and below it the last wish, stage by stage, and the program that it made.
func (painter) Paint(state engine.State, _ engine.Command) picture.Scene {
	s := state.(*rules.State)
	c := canvas{width: rules.RowWidth*picture.CharWidth + 2*pad}
	c.track(s)
	c.score(s)
	if last := s.Last(); last != nil {
		c.attempt(s, last)
	}
	style := picture.Accent
	if refusal(s) != nil {
		style = picture.Bad
	}
	c.caption(style, heading(s))
	c.panel(picture.Plain, func() { c.rows(rules.Excerpt(s.Program(), 8), picture.Plain) })
	return picture.Scene{Groups: []*picture.Group{{Shapes: c.shapes}}, Focus: c.focus}
}

// Moves lets a click on the next language wish for it.
func (painter) Moves(state engine.State) (moves []picture.Move) {
	for _, command := range (view{}).Moves(state) {
		moves = append(moves, picture.Move{Command: command})
	}
	if len(moves) > 0 {
		moves[0].Targets = []string{nextTarget}
	}
	return moves
}

const nextTarget = "next"

func (painter) Legend() []picture.Key {
	return []picture.Key{
		picture.NewKey(picture.Box, picture.Accent, picture.NoIcon, "", "the present language"),
		picture.NewKey(picture.Box, picture.Muted, picture.NoIcon, "", "not reached yet"),
		picture.NewKey(picture.Box, picture.Good, picture.NoIcon, "", "proved"),
		picture.NewKey(picture.Box, picture.Bad, picture.NoIcon, "", "refused"),
		picture.NewKey(picture.Box, picture.Team(0), picture.NoIcon, "ab", "text that a pair wrote"),
	}
}

// A canvas is filled from the top down.
type canvas struct {
	shapes   []picture.Shape
	width, y int
	focus    picture.Point // the present language
}

func (c *canvas) add(kind picture.Kind, style picture.Style, x, y, w, h int, text string) {
	c.shapes = append(c.shapes, picture.Shape{Kind: kind, Style: style, X: int32(x), Y: int32(y), W: int32(w), H: int32(h), Text: text})
}

// track draws the languages in two lanes: out along the top, and back along the bottom.
func (c *canvas) track(s *rules.State) {
	from, to := page(s)
	n := to - from
	columns := max(2, (n+1)/2)
	pitch := min(200, (c.width+28)/columns)
	nodeWidth := min(128, pitch-28)
	left := (c.width - (columns-1)*pitch - nodeWidth) / 2
	place := func(i int) (x, y int) {
		if i < columns {
			return left + i*pitch, 0
		}
		// The bottom lane is spread over the same width, so that both ends meet the top's.
		back, lane := n-1-i, n-columns
		if lane == 1 {
			return left + (columns-1)*pitch/2, nodeHeight + laneGap
		}
		return left + back*(columns-1)*pitch/(lane-1), nodeHeight + laneGap
	}
	for i := range n {
		x, y := place(i)
		node, arrow := styles(s, from+i)
		c.add(picture.Box, node, x, y, nodeWidth, nodeHeight, prose.Clip(s.Cycle()[from+i].Name, nodeWidth/picture.CharWidth))
		box := &c.shapes[len(c.shapes)-1]
		box.Name, box.Tip = s.Cycle()[from+i].Name, s.Cycle()[from+i].Name
		switch from + i {
		case s.At():
			c.focus = picture.Point{X: box.X + box.W/2, Y: box.Y + box.H/2}
		case (s.At() + 1) % len(s.Cycle()):
			box.Target = nextTarget
		}
		if i == n-1 && n < len(s.Cycle()) {
			break
		}
		const gap = 5
		switch toX, toY := place((i + 1) % n); {
		case toY > y:
			c.add(picture.Arrow, arrow, x+nodeWidth/2, y+nodeHeight+gap, toX-x-(toX-x)/3, laneGap-2*gap, "")
		case toY < y:
			c.add(picture.Arrow, arrow, x+nodeWidth/2+(toX-x)/3, y-gap, toX-x-(toX-x)/3, 2*gap-laneGap, "")
		default:
			if y += nodeHeight / 2; n == 2 {
				y += 14*i - 7 // the way there and the way back lie side by side
			}
			if toX > x {
				c.add(picture.Arrow, arrow, x+nodeWidth+gap, y, toX-x-nodeWidth-2*gap, 0, "")
			} else {
				c.add(picture.Arrow, arrow, x-gap, y, toX-x+nodeWidth+2*gap, 0, "")
			}
		}
	}
	if c.y = nodeHeight; n > 2 {
		c.y += laneGap + nodeHeight
	}
}

// styles returns how a language looks, and the arrow that leaves it.
func styles(s *rules.State, i int) (node, arrow picture.Style) {
	switch {
	case s.Proved():
		node, arrow = picture.Good, picture.Good
	case i < s.Wishes():
		node, arrow = picture.Plain, picture.Plain
	default:
		node, arrow = picture.Muted, picture.Muted
	}
	switch {
	case i == s.At() && refusal(s) != nil:
		return picture.Bad, picture.Bad
	case i == s.At():
		return picture.Accent, arrow
	case (i+1)%len(s.Cycle()) == s.At() && s.Wishes() > 0 && refusal(s) == nil:
		return node, picture.Accent
	}
	return node, arrow
}

func (c *canvas) score(s *rules.State) {
	style := picture.Muted
	switch {
	case refusal(s) != nil:
		style = picture.Bad
	case s.Proved():
		style = picture.Good
	case s.Laps() > 0:
		style = picture.Warn
	}
	text := fmt.Sprintf("%s  ·  %s  ·  period %d  ·  size %s", s.Outcome().Name, prose.Count(s.Laps(), "lap"), len(s.Cycle()), prose.Number(s.Size()))
	c.add(picture.Label, style, c.width/2, c.y+26, 0, 0, text)
	c.y += 40
}

func (c *canvas) attempt(s *rules.State, a *rules.Attempt) {
	number := s.Wishes()
	if a.Refusal != nil {
		number++
	}
	c.caption(picture.Plain, fmt.Sprintf("Wish %s: %s", prose.Number(number), a.Summary()))
	c.panel(picture.Muted, func() {
		top := c.y
		for i, stage := range a.Stages {
			if c.y-top > (mostRows-len(stage.Rows))*rowHeight {
				c.text(picture.Muted, "… and "+prose.Count(len(a.Stages)-i, "more pair"))
				break
			}
			if i > 0 {
				c.y += rowHeight / 2
			}
			c.text(picture.Team(i), stage.Summary())
			c.rows(stage.Rows, picture.Team(i))
		}
		if a.Refusal != nil {
			c.text(picture.Bad, string(a.Refusal.Reason)+": "+a.Refusal.Message)
			c.rows(a.Refusal.Complaint, picture.Bad)
		}
	})
}

func (c *canvas) caption(style picture.Style, text string) {
	c.y += pad
	c.text(style, text)
	c.y += 4
}

// panel puts a backdrop behind whatever fill draws.
func (c *canvas) panel(style picture.Style, fill func()) {
	backdrop, top := len(c.shapes), c.y
	c.add(picture.Panel, style, 0, top, c.width, 0, "")
	c.y += pad / 2
	fill()
	c.y += pad / 2
	c.shapes[backdrop].H = int32(c.y - top)
}

// text writes a line of our own, on as many rows as it takes.
func (c *canvas) text(style picture.Style, text string) {
	for _, row := range rules.Excerpt(text, 3) {
		c.row(style, row.Text)
	}
}

// rows writes part of a program, with what changed highlighted.
func (c *canvas) rows(rows []rules.Row, highlight picture.Style) {
	for _, row := range rows {
		for _, mark := range row.Marks {
			c.add(picture.Box, highlight, pad+mark.Start*picture.CharWidth-1, c.y+1, (mark.End-mark.Start)*picture.CharWidth+2, rowHeight-2, "")
		}
		c.row(picture.Plain, row.Text)
	}
}

func (c *canvas) row(style picture.Style, text string) {
	c.add(picture.Code, style, pad, c.y+rowHeight/2, 0, 0, text)
	c.y += rowHeight
}
