// Package picture is the small set of shapes in which games draw their states,
// for the viewer in the browser and for SVG files. A game says what is where;
// colours and fonts are here.
//
// Start with [Painter], which each game implements, and the [Scene] that it
// returns. An [Atlas] lays out the games whose boards are graphs.
package picture

import "github.com/latch/latch/engine"

// A Painter draws the states of one run, in the order in which they are played.
type Painter interface {
	// Paint draws a state, given the command that led to it: nil for the first.
	Paint(state engine.State, last engine.Command) Scene
	// Moves returns what a player may try in a state, and which shapes stand for it.
	Moves(engine.State) []Move
	// Legend explains the shapes.
	Legend() []Key
}

// A Describer is a [Painter] that can also tell in words what it draws, and no more than that in the fog.
type Describer interface {
	// Describe tells of the thing with a name in the state last drawn, or with "" of the player's surroundings.
	Describe(state engine.State, thing string) string
}

// Options are what the painters of one level share.
type Options struct {
	// Atlas keeps a board's layout from run to run, and from edit to edit. It may be nil.
	Atlas *Atlas
	// Fog hides what the player has not seen yet.
	Fog bool
}

// A Scene is the picture of one state.
type Scene struct {
	// Groups has the board. A painter returns the same *Group for as long as a part
	// does not change, so that a step costs what it changes, however large the board is.
	Groups []*Group
	// Focus is where the action is. The viewer keeps it in sight.
	Focus Point
	// Place is the Name of the shape where the player is, or "". The viewer lists its exits.
	Place string
	// Trays are shown beside the board, and do not move with it.
	Trays []Tray
}

// Shapes returns the shapes of all groups.
func (s Scene) Shapes() []Shape {
	var all []Shape
	for _, g := range s.Groups {
		all = append(all, g.Shapes...)
	}
	return all
}

// A Group is some shapes that change together. It must not change once it is in a [Scene].
type Group struct{ Shapes []Shape }

// Add appends shapes.
func (g *Group) Add(shapes ...Shape) { g.Shapes = append(g.Shapes, shapes...) }

// A Tray lists things that have no place on the board, such as a bag or the scores.
type Tray struct {
	Title  string  `json:"title"`
	Style  Style   `json:"style,omitempty"`
	Meters []Meter `json:"meters,omitempty"`
	Tokens []Token `json:"tokens,omitempty"`
	Text   string  `json:"text,omitempty"`
	// IsPinned puts it before all else, since a player needs it at every move.
	IsPinned bool `json:"isPinned,omitempty"`
}

// A Meter is a number in a [Tray]. It has a bar if Most is above 0.
type Meter struct {
	Name  string `json:"name"`
	Value int    `json:"value"`
	Most  int    `json:"most,omitempty"`
}

// A Token is one thing in a [Tray].
type Token struct {
	Text   string `json:"text"`
	Style  Style  `json:"style"`
	Target string `json:"target,omitempty"` // as in a [Shape]
}

// A Move is a command that a player may try.
type Move struct {
	Command string `json:"command"`
	// Targets names the shapes and tokens that offer the move when they are clicked.
	Targets []string `json:"targets,omitempty"`
	// Unlisted keeps it out of the list of moves: it would be refused, or it is one of very many.
	Unlisted bool `json:"unlisted,omitempty"`
}

// A Key is one entry of a legend: a sample, drawn round the origin, and what it means.
type Key struct {
	Sample  Shape
	Meaning string
}

// A Point is a place in a picture, or a cell of a layout. Y grows downwards.
type Point struct{ X, Y int32 }

// Kind is what a [Shape] is.
type Kind int8

// The kinds of shape, in the order in which they are painted.
const (
	Panel Kind = iota // a backdrop from X, Y, of size W by H, with its Text in the middle
	Line              // from X, Y, going W to the right and H down
	Arrow             // a Line with a head at its end
	Box               // like a Panel, above the lines
	Chip              // a small Box with an Icon, or small Text, or both; left out from afar
	Disc              // centred on X, Y, with diameter W and its Text in the middle
	Label             // Text centred on X, Y; left out from afar
	Note              // a Label in small type
	Code              // Text in a fixed-width font, starting at X and centred on Y
	Pin               // an Icon on a disc at X, Y, that stays large enough to see from afar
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
	Bad    Style = "bad" // a line is dashed
	Warn   Style = "warn"
)

// Team returns the style of the nth player, from 0. The colours repeat after six.
func Team(n int) Style { return teams[n%len(teams)] }

var teams = [...]Style{"t0", "t1", "t2", "t3", "t4", "t5"}

// Icon is a small drawing on a [Chip] or a [Pin].
type Icon int8

// The icons.
const (
	NoIcon Icon = iota
	Player
	Goal
	Locked
	Unlocked
	Action
)

// A Shape is one part of a picture. Its unit is a pixel, when the picture is shown at its natural size.
type Shape struct {
	Kind       Kind
	Style      Style
	X, Y, W, H int32
	// Bend is how far the middle of a line lies to the right of the straight way, as seen going along it.
	Bend int32
	Icon Icon
	Text string
	// Tip says in full what the shape is. It is shown when the shape is pointed at.
	Tip string
	// Name is what a search finds the shape by, or "".
	Name string
	// Target is what a [Move] calls the shape, or "".
	Target string
	// ExitOf has a line with the Name of each place that one can leave by this shape.
	ExitOf string
}

// IsDetail reports whether the shape may be left out when the picture is seen from afar.
func (s Shape) IsDetail() bool { return s.Kind == Chip || s.Kind == Label || s.Kind == Note }

// A Frame is a rectangle. The zero Frame holds nothing.
type Frame struct{ Left, Top, Right, Bottom int32 }

// Union returns the smallest frame that holds two.
func (f Frame) Union(g Frame) Frame {
	if f == (Frame{}) {
		return g
	}
	return Frame{min(f.Left, g.Left), min(f.Top, g.Top), max(f.Right, g.Right), max(f.Bottom, g.Bottom)}
}

// Frame returns the rectangle that holds the shape.
func (s Shape) Frame() Frame {
	around := func(w, h int32) Frame { return Frame{s.X - w/2, s.Y - h/2, s.X + w/2, s.Y + h/2} }
	switch s.Kind {
	case Disc:
		return around(s.W, s.W)
	case Pin:
		return around(pinSize, pinSize)
	case Label, Note:
		return around(TextWidth(s.Text, s.Kind), 16)
	case Code:
		return Frame{s.X, s.Y - 8, s.X + TextWidth(s.Text, Code), s.Y + 8}
	}
	f := Frame{min(s.X, s.X+s.W), min(s.Y, s.Y+s.H), max(s.X, s.X+s.W), max(s.Y, s.Y+s.H)}
	if s.Bend != 0 {
		middle := s.Along(0.5)
		f = f.Union(Frame{middle.X, middle.Y, middle.X, middle.Y})
	}
	return f
}
