package adventure

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/picture"
)

// The picture's measures.
const (
	roomWidth, roomHeight = 132, 84
	chipHeight            = 20
	mostPainted           = 48 // rooms; of a larger level, those nearest to the player
)

// A painter draws the rooms in fixed places, and moves its window only when the player leaves it.
type painter struct {
	rooms  []rules.Room
	centre map[rules.Room]picture.Point
	frame  picture.Frame
}

func (view) Painter(engine.State) func(engine.State) []picture.Shape {
	var p painter
	return func(state engine.State) []picture.Shape {
		s := state.(*rules.State)
		if _, shown := p.centre[s.At()]; !shown {
			p.arrange(s.Level(), s.At())
		}
		var shapes []picture.Shape
		for _, room := range p.rooms {
			shapes = p.ways(p.room(shapes, s, room), s, room)
		}
		return p.bag(shapes, s)
	}
}

func (p *painter) arrange(l *rules.Level, around rules.Room) {
	p.rooms, p.centre, p.frame = nearest(l, around, mostPainted), map[rules.Room]picture.Point{}, picture.Frame{}
	var doors [][2]int
	for i, room := range p.rooms {
		for _, to := range exits(l, room) {
			if j := slices.Index(p.rooms, to); j >= 0 && len(l.Doors) > 0 {
				doors = append(doors, [2]int{i, j})
			}
		}
	}
	points := picture.Layout(len(p.rooms), doors, 190)
	for i, room := range p.rooms {
		at := picture.Point{X: points[i].X * 5 / 4, Y: points[i].Y * 9 / 10}
		if perRow := max(min(len(p.rooms), 5), len(p.rooms)/6); len(l.Doors) == 0 {
			at = picture.Point{X: int32(i%perRow) * (roomWidth + 14), Y: int32(i/perRow) * (roomHeight + 110)}
		}
		p.centre[room] = at
		p.frame.Include(picture.Shape{X: at.X - roomWidth/2, Y: at.Y - roomHeight/2, W: roomWidth, H: roomHeight})
	}
	if len(l.Doors) == 0 && (p.frame.Bottom+roomHeight/2)/(roomHeight+110)%2 == 0 {
		p.frame.Bottom += 70 // the corridor runs below the last row
	}
}

func (p *painter) room(shapes []picture.Shape, s *rules.State, room rules.Room) []picture.Shape {
	at, style := p.centre[room], picture.Plain
	x, y := at.X-roomWidth/2, at.Y-roomHeight/2
	if room == s.At() {
		if style = picture.Accent; s.Won() {
			style = picture.Good
		} else if s.Lost() {
			style = picture.Bad
		}
		shapes = append(shapes, picture.Shape{Kind: picture.Disc, Style: style, X: x, Y: y, W: 24, Text: "@"})
	}
	shapes = append(shapes,
		picture.Shape{Kind: picture.Panel, Style: style, X: x, Y: y, W: roomWidth, H: roomHeight},
		picture.Shape{Kind: picture.Label, Style: style, X: at.X, Y: y + 15, Text: prose.Clip(s.Level().RoomTitle(room), 16)})
	return chips(shapes, names(s, room), x+6, y+31, roomWidth-12, 2)
}

// chips draws items in rows, and counts those that do not fit.
func chips(shapes []picture.Shape, items []string, left, top, width, rows int32) []picture.Shape {
	x, row := int32(0), int32(0)
	for i, item := range items {
		chip := picture.Shape{Kind: picture.Box, Style: picture.Warn, H: chipHeight, Text: prose.Clip(item, 14)}
		if chip.W = int32(prose.Width(chip.Text))*7 + 14; x+chip.W > width && row < rows-1 {
			x, row = 0, row+1
		}
		chip.X, chip.Y = left+x, top+row*(chipHeight+4)
		if spare := min(int32(len(items)-1-i), 1) * 34; row == rows-1 && x+chip.W+spare > width && x > 0 {
			chip.Style, chip.W, chip.Text = picture.Muted, 30, "+"+strconv.Itoa(len(items)-i)
			return append(shapes, chip)
		}
		shapes, x = append(shapes, chip), x+chip.W+4
	}
	return shapes
}

// lockStyle shows whether a way could be taken with what the player has now.
func lockStyle(s *rules.State, way *rules.Rule) picture.Style {
	for _, check := range way.If {
		if !s.Meets(&check.Cond) {
			return picture.Muted
		}
	}
	if len(way.Spends) > 0 && s.Count(rules.Inventory, way.Spends[0]) == 0 {
		return picture.Muted
	} else if len(way.If)+len(way.Spends) > 0 {
		return picture.Good
	}
	return picture.Plain
}

func (p *painter) ways(shapes []picture.Shape, s *rules.State, room rules.Room) []picture.Shape {
	l, from := s.Level(), p.centre[room]
	sign := func(way *rules.Rule) string { return prose.Clip(strings.TrimPrefix(price(l, way), "has "), 22) }
	if len(l.Doors) == 0 {
		way, down := l.Ways(room)[room], int32(1-2*(from.Y/(roomHeight+110)%2))
		return append(shapes,
			picture.Shape{Kind: picture.Line, Style: lockStyle(s, way), X: from.X, Y: from.Y + down*roomHeight/2, H: down * 55, Text: sign(way)},
			picture.Shape{Kind: picture.Line, Style: picture.Plain, X: from.X - roomWidth/2 - 7, Y: from.Y + down*(roomHeight/2+55), W: roomWidth + 14})
	}
	for _, next := range exits(l, room) {
		to, shown := p.centre[next]
		way, back := present(s, room, next), present(s, next, room)
		if !shown || back != nil && (len(price(l, back)) > len(price(l, way)) || len(price(l, back)) == len(price(l, way)) && next < room) {
			continue // of the two ways through a door, the one that asks more is drawn
		}
		line := picture.Shape{Kind: picture.Line, Style: lockStyle(s, way), Text: sign(way)}
		if back == nil || price(l, back) != price(l, way) {
			line.Kind = picture.Arrow
		}
		// The line runs between the rooms' edges.
		dx, dy := float64(to.X-from.X), float64(to.Y-from.Y)
		inside := min(0.5, (roomWidth/2+2)/math.Abs(dx), (roomHeight/2+2)/math.Abs(dy))
		line.X, line.Y, line.W, line.H = from.X+int32(dx*inside), from.Y+int32(dy*inside), int32(dx*(1-2*inside)), int32(dy*(1-2*inside))
		if shapes = append(shapes, line); line.Kind == picture.Arrow && back != nil {
			shapes[len(shapes)-1].Kind, shapes[len(shapes)-1].Text = picture.Line, line.Text+" "+pointer(dx, dy)
		}
	}
	return shapes
}

// pointer returns the arrow that is nearest to a direction.
func pointer(dx, dy float64) string {
	return string([]rune("→↘↓↙←↖↑↗")[int(math.Round(math.Atan2(dy, dx)/(math.Pi/4))+8)%8])
}

// present returns the rule for a way as it stands now, a toll that has been paid left out, or nil.
func present(s *rules.State, from, to rules.Room) (way *rules.Rule) {
	for _, rule := range s.Level().Ways(from) {
		if rule.Goes == to && (len(rule.Sets) == 0 || !s.IsSet(rule.Sets[0])) {
			way = rule
		}
	}
	return way
}

func (p *painter) bag(shapes []picture.Shape, s *rules.State) []picture.Shape {
	l, title := s.Level(), "bag"
	if l.Capacity != rules.Unlimited {
		title = fmt.Sprintf("bag %d/%d", len(s.List(rules.Inventory).List()), l.Capacity)
	}
	width := max(420, p.frame.Right-p.frame.Left)
	x, y := (p.frame.Left+p.frame.Right-width)/2, p.frame.Bottom+24
	shapes = append(shapes,
		picture.Shape{Kind: picture.Panel, Style: picture.Muted, X: x, Y: y, W: width, H: 40},
		picture.Shape{Kind: picture.Label, Style: picture.Plain, X: x + 48, Y: y + 20, Text: title})
	shapes = chips(shapes, names(s, rules.Inventory), x+96, y+10, width-104, 1)
	var set []string
	for flag, title := range l.Flags[:min(len(l.Flags), 200)] {
		if s.IsSet(rules.Flag(flag)) {
			set = append(set, title)
		}
	}
	if len(set) > 0 {
		shapes = append(shapes, picture.Shape{Kind: picture.Label, Style: picture.Good, X: x + width/2, Y: y + 58, Text: prose.Clip("✓ "+strings.Join(set, "   ✓ "), int(width/picture.CharWidth))})
	}
	return shapes
}
