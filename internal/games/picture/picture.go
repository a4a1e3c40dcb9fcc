// Package picture is the small set of shapes in which games draw their states
// for the HTML replay. A game says what is where; colours and fonts are here.
package picture

import (
	_ "embed"
	"fmt"
	"html"
	"math"
	"strings"
)

// Kind is what a [Shape] is.
type Kind int8

// The kinds of shape, in the order in which they are painted.
const (
	Panel Kind = iota // a backdrop from X, Y, of size W by H
	Line              // from X, Y, going W to the right and H down
	Arrow             // a Line with a head at its end
	Box               // like a Panel, above the lines, with its Text in the middle
	Disc              // centred on X, Y, with diameter W and its Text in the middle
	Label             // Text centred on X, Y
	Code              // Text in a fixed-width font, starting at X and centred on Y
)

// Style is a shape's look.
type Style string

// The styles. Each works for every kind of shape, in light and dark.
const (
	Plain  Style = "plain"
	Muted  Style = "muted"  // faint; a line is dashed
	Solid  Style = "solid"  // dark, as a wall
	Accent Style = "accent" // where the action is
	Good   Style = "good"
	Bad    Style = "bad"
	Warn   Style = "warn"
)

// Team returns the style of the nth player, from 0. The colours repeat after six.
func Team(n int) Style { return teams[n%len(teams)] }

var teams = [...]Style{"t0", "t1", "t2", "t3", "t4", "t5"}

// CharWidth is the width of a character in Code, and an upper bound for most
// other text. Text is 13 units high. Pictures are scaled to fit, and read best
// at up to 900 by 600 units.
const CharWidth = 8

// A Shape is one part of a picture. A replay stores only the shapes that differ
// from the step before, so a picture should keep its shapes still where it can,
// and have no more than a few hundred.
type Shape struct {
	Kind       Kind
	Style      Style
	X, Y, W, H int32
	Text       string
}

// CSS styles the shapes.
//
//go:embed picture.css
var CSS string

// A Frame is the rectangle that holds a picture.
type Frame struct{ Left, Top, Right, Bottom int32 }

// Include grows the frame to hold a shape.
func (f *Frame) Include(s Shape) {
	x, y, w, h := s.X, s.Y, s.W, s.H
	width := int32(len([]rune(s.Text))) * CharWidth
	switch s.Kind {
	case Disc:
		x, y, h = x-w/2, y-w/2, w
	case Label:
		x, y, w, h = x-width/2, y-8, width, 16
	case Code:
		y, w, h = y-8, width, 16
	}
	if *f == (Frame{}) {
		*f = Frame{x, y, x, y}
	}
	*f = Frame{min(f.Left, x, x+w), min(f.Top, y, y+h), max(f.Right, x, x+w), max(f.Bottom, y, y+h)}
}

// ViewBox returns the frame, with a margin, as SVG's attribute of that name.
func (f Frame) ViewBox() string {
	const margin = 16
	return fmt.Sprintf("%d %d %d %d", f.Left-margin, f.Top-margin, f.Right-f.Left+2*margin, f.Bottom-f.Top+2*margin)
}

// SVG returns the shape as one SVG element.
func (s Shape) SVG() string {
	var b strings.Builder
	text := func(class string, x, y int32) {
		if s.Text != "" {
			fmt.Fprintf(&b, `<text class="%s" x="%d" y="%d">%s</text>`, class, x, y, html.EscapeString(s.Text))
		}
	}
	fmt.Fprintf(&b, `<g class="shape %s">`, s.Style)
	switch s.Kind {
	case Panel, Box:
		fmt.Fprintf(&b, `<rect x="%d" y="%d" width="%d" height="%d" rx="%d"/>`, s.X, s.Y, s.W, s.H, min(s.W, s.H, 48)/6)
		text("inside", s.X+s.W/2, s.Y+s.H/2)
	case Line, Arrow:
		fmt.Fprintf(&b, `<path d="M%d %dl%d %d%s"/>`, s.X, s.Y, s.W, s.H, s.head())
		text("label", s.X+s.W/2, s.Y+s.H/2)
	case Disc:
		fmt.Fprintf(&b, `<circle cx="%d" cy="%d" r="%d"/>`, s.X, s.Y, s.W/2)
		text("inside", s.X, s.Y)
	case Label:
		text("label", s.X, s.Y)
	case Code:
		text("code", s.X, s.Y)
	}
	return b.String() + "</g>"
}

// head returns the path of an arrow's head, going on from its tip.
func (s Shape) head() string {
	length := math.Hypot(float64(s.W), float64(s.H))
	if s.Kind != Arrow || length == 0 {
		return ""
	}
	dx, dy := 9*float64(s.W)/length, 9*float64(s.H)/length
	return fmt.Sprintf("m%.1f %.1fl%.1f %.1fl%.1f %.1f", -dx-dy/2, -dy+dx/2, dx+dy/2, dy-dx/2, -dx+dy/2, -dy-dx/2)
}
