package pursuit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/picture"
)

// The picture has the maze on the left, and beside it a card for each detective.
const (
	paintedRows, paintedColumns = 20, 24
	boardWidth, boardHeight     = 640, 540 // at most
	largestCell                 = 56
	cardWidth, cardHeight       = 232, 164
	gap                         = 16
)

func (view) Painter(engine.State) func(engine.State) []picture.Shape {
	return func(state engine.State) []picture.Shape {
		s := state.(*rules.State)
		c := canvas{s: s, window: windowOn(s, paintedRows, paintedColumns)}
		c.side = min(largestCell, boardWidth/c.columns.count, boardHeight/c.rows.count)
		c.board()
		c.rulers()
		c.intent()
		c.strays()
		x := c.columns.count*c.side + 2*gap
		c.banner(x)
		for i, who := range detectives {
			c.card(who, x, bannerHeight+gap+i*(cardHeight+gap))
		}
		return c.shapes
	}
}

// A canvas is one state's picture in the making. The window's top left corner is at 0, 0.
type canvas struct {
	s *rules.State
	window
	side   int // of a cell
	shapes []picture.Shape
}

func (c *canvas) add(kind picture.Kind, style picture.Style, x, y, w, h int, text string) {
	c.shapes = append(c.shapes, picture.Shape{Kind: kind, Style: style, X: int32(x), Y: int32(y), W: int32(w), H: int32(h), Text: text})
}

func (c *canvas) label(style picture.Style, x, y int, text string) {
	c.add(picture.Label, style, x, y, 0, 0, text)
}

// square adds a square shape that is centred on a point.
func (c *canvas) square(kind picture.Kind, style picture.Style, x, y, side int, text string) {
	c.add(kind, style, x-side/2, y-side/2, side, side, text)
}

func (c *canvas) centre(cell rules.Cell) (x, y int) {
	return (cell.Column-c.columns.first)*c.side + c.side/2, (cell.Row-c.rows.first)*c.side + c.side/2
}

func styleOf(who rules.Who) picture.Style {
	switch who {
	case rules.Criminal:
		return picture.Bad
	case rules.Sherlock:
		return picture.Team(0)
	case rules.Watson:
		return picture.Team(2)
	}
	return picture.Team(3)
}

// board paints each cell of the window, and those who are on it.
func (c *canvas) board() {
	maze, crowds := &c.s.Level().Maze, c.crowds(c.s)
	for row := c.rows.first; row <= c.rows.last(); row++ {
		for column := c.columns.first; column <= c.columns.last(); column++ {
			cell := rules.Cell{Row: row, Column: column}
			x, y := c.centre(cell)
			crowd, occupied := crowds[cell]
			style, text := picture.Muted, ""
			switch tile := maze.At(cell); {
			case cell == c.s.At(rules.Criminal) && c.s.Outcome().Success:
				style = picture.Good
			case tile == rules.Wall:
				style = picture.Solid
			case tile == rules.FakeWall:
				if style = picture.Warn; !occupied {
					text = c.toll(cell)
				}
			}
			c.square(picture.Panel, style, x, y, c.side-3, text)
			c.tokens(crowd, x, y)
		}
	}
}

// toll returns what is written on a fake wall: the EXP that Watson must exceed, if that fits.
func (c *canvas) toll(cell rules.Cell) string {
	if text := ">" + strconv.Itoa(rules.Threshold(cell)); c.side > (len(text)+1)*picture.CharWidth {
		return text
	}
	return "~"
}

// tokens paints a crowd: a disc for each character, and one square for its robots.
func (c *canvas) tokens(crowd crowd, x, y int) {
	size, spread := c.side*3/4, 0
	if len(crowd.characters)+min(crowd.robots, 1) > 1 {
		size, spread = max(17, c.side/2-3), c.side/4-1
	}
	corners := [][2]int{{-1, -1}, {1, 1}, {1, -1}, {-1, 1}}
	place := func(i int) (int, int) { return x + corners[i][0]*spread, y + corners[i][1]*spread }
	for i, who := range crowd.characters {
		x, y := place(i)
		c.add(picture.Disc, styleOf(who), x, y, size, 0, initial(who))
	}
	if crowd.robots > 0 {
		text := strings.ToLower(crowd.kind.String())
		if crowd.robots > 99 {
			text = "99+"
		} else if crowd.robots > 1 {
			text = "×" + strconv.Itoa(crowd.robots)
		}
		x, y := place(len(crowd.characters))
		c.square(picture.Box, styleOf(rules.FirstRobot), x, y, max(size*5/6, 20), text)
	}
}

// rulers numbers the rows and columns, as closely as the numbers fit.
func (c *canvas) rulers() {
	rowWidth := len(strconv.Itoa(c.s.Level().Maze.Rows-1)) * picture.CharWidth
	for row := c.rows.first; row <= c.rows.last(); row++ {
		_, y := c.centre(rules.Cell{Row: row})
		c.label(picture.Muted, -8-rowWidth/2, y, strconv.Itoa(row))
	}
	every := len(strconv.Itoa(c.columns.last()))*picture.CharWidth/(c.side-4) + 1
	for column := c.columns.first; column <= c.columns.last(); column++ {
		if x, _ := c.centre(rules.Cell{Column: column}); column%every == 0 {
			c.label(picture.Muted, x, -12, strconv.Itoa(column))
		}
	}
}

// intent points from the mover whose turn it is to where it will go.
func (c *canvas) intent() {
	who := c.s.Due()
	if to, goes := c.s.Next(who); goes && !c.s.Over() && to != c.s.At(who) && c.shows(to) && c.shows(c.s.At(who)) {
		x, y := c.centre(c.s.At(who))
		toX, toY := c.centre(to)
		c.add(picture.Arrow, styleOf(who), x, y, toX-x, toY-y, "")
	}
}

// strays says, under a window, what it shows and who is beyond it.
func (c *canvas) strays() {
	caption := c.caption(&c.s.Level().Maze)
	if caption == "" {
		return
	}
	var beyond []string
	for _, who := range detectives {
		if !c.shows(c.s.At(who)) {
			beyond = append(beyond, who.Title())
		}
	}
	x, y := c.columns.count*c.side/2, c.rows.count*c.side+gap
	c.label(picture.Muted, x, y, caption)
	if beyond != nil {
		c.label(picture.Muted, x, y+gap+2, "out of view: "+prose.And(beyond))
	}
}

const bannerHeight = 56

// banner says how the chase stands.
func (c *canvas) banner(x int) {
	s := c.s
	style, headline := picture.Muted, "Next: "+s.Due().Title()
	if who, caught := s.Catcher(); caught {
		style, headline = picture.Good, who.Title()+" caught the criminal"
	} else if s.Over() {
		style, headline = picture.Bad, "The criminal escaped"
	}
	c.add(picture.Panel, style, x, 0, cardWidth, bannerHeight, "")
	c.label(picture.Plain, x+cardWidth/2, 18, headline)
	c.label(picture.Muted, x+cardWidth/2, 38, fmt.Sprintf("round %d · %s", s.Round(), prose.Count(s.Robots(), "robot")))
}

// card shows a detective's cell, HP, EXP and bag.
func (c *canvas) card(who rules.Who, x, y int) {
	const inset, barX, barWidth, barHeight = 14, 50, 130, 10
	s, style := c.s, styleOf(who)
	c.add(picture.Panel, picture.Muted, x, y, cardWidth, cardHeight, "")
	c.add(picture.Disc, style, x+inset+12, y+24, 24, 0, initial(who))
	c.add(picture.Code, style, x+barX, y+24, 0, 0, prose.Clip(who.Title()+" "+s.At(who).String(), 22))

	bar := func(y int, title string, value, most int) {
		c.add(picture.Code, picture.Muted, x+inset, y, 0, 0, title)
		c.add(picture.Panel, picture.Muted, x+barX, y-barHeight/2, barWidth, barHeight, "")
		if value > 0 {
			c.add(picture.Box, style, x+barX, y-barHeight/2, max(2, barWidth*value/most), barHeight, "")
		}
		c.add(picture.Code, picture.Plain, x+barX+barWidth+12, y, 0, 0, fmt.Sprintf("%3d", value))
	}
	bar(y+54, "HP", s.HP(who), rules.MaxHP)
	bar(y+76, "EXP", s.EXP(who), rules.MaxEXP)

	const slot, slotsPerRow = 26, 8
	bag := s.Bag(who)
	for i := range rules.BagSize(who) {
		slotX, slotY := x+inset+slot/2-2+i%slotsPerRow*slot, y+110+i/slotsPerRow*slot
		if i < len(bag) {
			c.square(picture.Box, style, slotX, slotY, slot-2, capitals(bag[i]))
		} else {
			c.square(picture.Panel, picture.Muted, slotX, slotY, slot-2, "")
		}
	}
}

// capitals shortens MagicBook to MB.
func capitals(item string) string {
	return string(slices.DeleteFunc([]rune(item), unicode.IsLower))
}
