package picture

import (
	_ "embed"
	"fmt"
	"html"
	"math/cmplx"
	"slices"
	"strings"
	"unicode"
)

// CSS styles the shapes. It keeps to what every program that reads SVG knows.
//
//go:embed picture.css
var CSS string

const pinSize = 26

// iconPaths are drawn with a line, within 6 units of the origin.
var iconPaths = [...]string{
	Player:   "M0-5.5a2.5 2.5 0 100 5a2.5 2.5 0 100-5M-5 5.5a5 4 0 0110 0",
	Goal:     "M-4 6V-5.5h9l-2.5 3l2.5 3h-9",
	Locked:   "M-4-1h8v6h-8zM-2.5-1v-2a2.5 2.5 0 015 0v2",
	Unlocked: "M-5-1h8v6h-8zM1-1v-2a2.5 2.5 0 015 0v1",
	Action:   "M1-5.5L-4 1h4l-1 4.5L4-1H0z",
}

// escape makes a text safe in XML and HTML, neither of which can hold control characters.
func escape(text string) string {
	return html.EscapeString(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' || r == 0xFFFE || r == 0xFFFF {
			return unicode.ReplacementChar
		}
		return r
	}, text))
}

// SVG returns the elements that draw the shape, in a group. All of its text is escaped.
func (s Shape) SVG() string { return s.svg("") }

func (s Shape) svg(tip string) string {
	var b strings.Builder
	text := func(class string, x, y int32) {
		if s.Text != "" {
			fmt.Fprintf(&b, "<text class='%s' x='%d' y='%d'>%s</text>", class, x, y+4, escape(s.Text))
		}
	}
	icon := func(x, y int32) {
		fmt.Fprintf(&b, "<path class='icon' transform='translate(%d %d)' d='%s'/>", x, y, iconPaths[s.Icon])
	}
	rect := func(radius int32) {
		fmt.Fprintf(&b, "<rect x='%d' y='%d' width='%d' height='%d' rx='%d'/>", s.X, s.Y, s.W, s.H, radius)
	}
	fmt.Fprintf(&b, "<g class='shape %s'>", s.Style)
	if tip != "" {
		b.WriteString("<title>" + escape(tip) + "</title>")
	}
	switch s.Kind {
	case Panel, Box:
		rect(min(s.W, s.H, 60) / 6)
		text("inside", s.X+s.W/2, s.Y+s.H/2)
	case Chip:
		rect(s.H / 2)
		if s.Icon == NoIcon {
			text("small", s.X+s.W/2, s.Y+s.H/2)
			break
		}
		icon(s.X+11, s.Y+s.H/2)
		text("small", s.X+s.W/2+7, s.Y+s.H/2)
	case Line, Arrow:
		b.WriteString(s.path())
	case Disc:
		fmt.Fprintf(&b, "<circle cx='%d' cy='%d' r='%d'/>", s.X, s.Y, s.W/2)
		text("inside", s.X, s.Y)
	case Label:
		text("label", s.X, s.Y)
	case Note:
		text("small", s.X, s.Y)
	case Code:
		text("code", s.X, s.Y)
	case Pin:
		fmt.Fprintf(&b, "<g transform='translate(%d %d)'><g class='pin'><circle r='%d'/>", s.X, s.Y, pinSize/2)
		icon(0, 0)
		b.WriteString("</g></g>")
	}
	return b.String() + "</g>"
}

// curve returns a line as a quadratic Bézier curve: its start, its control point and its end, each as x + yi.
func (s Shape) curve() (from, control, to complex128) {
	from, way := complex(float64(s.X), float64(s.Y)), complex(float64(s.W), float64(s.H))
	right := cmplx.Rect(1, cmplx.Phase(way)) * 1i
	return from, from + way/2 + right*complex(2*float64(s.Bend), 0), from + way
}

// Along returns the point that lies some part of the way along a line, from 0 to 1.
func (s Shape) Along(part float64) Point {
	from, control, to := s.curve()
	t := complex(part, 0)
	return nearestPoint((1-t)*(1-t)*from + 2*t*(1-t)*control + t*t*to)
}

func (s Shape) path() string {
	_, control, to := s.curve()
	end := fmt.Sprintf("%d %d", s.X+s.W, s.Y+s.H)
	path := fmt.Sprintf("<path class='line' d='M%d %dL%s'/>", s.X, s.Y, end)
	if s.Bend != 0 {
		path = fmt.Sprintf("<path class='line' d='M%d %dQ%.0f %.0f %s'/>", s.X, s.Y, real(control), imag(control), end)
	}
	if s.Kind == Arrow {
		back := cmplx.Rect(8, cmplx.Phase(control-to))
		left, right := to+back*(1+0.6i), to+back*(1-0.6i)
		path += fmt.Sprintf("<path d='M%.1f %.1fL%sL%.1f %.1f'/>", real(left), imag(left), end, real(right), imag(right))
	}
	return path
}

// Document returns an SVG file of a scene at its natural size, with its legend below it.
func Document(scene Scene, legend []Key) string {
	const margin = 32
	shapes := scene.Shapes()
	var frame Frame
	for _, s := range shapes {
		frame = frame.Union(s.Frame())
	}
	for _, s := range legendBelow(frame, legend) {
		shapes, frame = append(shapes, s), frame.Union(s.Frame())
	}
	slices.SortStableFunc(shapes, func(a, b Shape) int { return int(a.Kind - b.Kind) })

	var b strings.Builder
	x, y, w, h := frame.Left-margin, frame.Top-margin, frame.Right-frame.Left+2*margin, frame.Bottom-frame.Top+2*margin
	fmt.Fprintf(&b, "<svg xmlns='http://www.w3.org/2000/svg' width='%[3]d' height='%[4]d' viewBox='%[1]d %[2]d %[3]d %[4]d'>\n", x, y, w, h)
	fmt.Fprintf(&b, "<style>\n%s</style>\n<rect class='board' x='%d' y='%d' width='%d' height='%d'/>\n", CSS, x, y, w, h)
	for _, s := range shapes {
		b.WriteString(s.svg(s.Tip) + "\n")
	}
	return b.String() + "</svg>\n"
}

// legendBelow sets a legend in rows under a frame.
func legendBelow(frame Frame, legend []Key) (shapes []Shape) {
	const sampleWidth, rowHeight = 44, 32
	x, y := frame.Left, frame.Bottom+48
	for _, key := range legend {
		width := TextWidth(key.Meaning, Note)
		if x > frame.Left && x+sampleWidth+width > max(frame.Right, frame.Left+480) {
			x, y = frame.Left, y+rowHeight
		}
		sample := key.Sample
		sample.X, sample.Y = sample.X+x+sampleWidth/2, sample.Y+y
		shapes = append(shapes, sample, Shape{Kind: Note, Style: Muted, X: x + sampleWidth + width/2, Y: y, Text: key.Meaning})
		x += sampleWidth + width + 16
	}
	return shapes
}

// NewKey returns an entry of a legend, with a sample of a kind of shape. The text and the icon may be empty.
func NewKey(kind Kind, style Style, icon Icon, text, meaning string) Key {
	sample := Shape{Kind: kind, Style: style, Icon: icon, Text: text}
	switch kind {
	case Panel, Box:
		sample.X, sample.Y, sample.W, sample.H = -12, -10, 24, 20
	case Line, Arrow:
		sample.X, sample.W = -15, 30
	case Disc:
		sample.W = 22
	case Chip:
		sample = NewChip(Point{}, style, icon, text, 40)
	}
	return Key{sample, meaning}
}
