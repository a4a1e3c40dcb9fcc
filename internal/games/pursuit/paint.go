package pursuit

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/picture"
)

// A maze of up to wholeSide cells each way is drawn whole. Of a larger one the picture has
// a window on whoever has just moved, and if the criminal is not in it, a small one on him.
const (
	wholeSide                 = 40
	windowRows, windowColumns = 9, 11
	insetSide                 = 5
	side                      = 44 // of a cell
)

type painter struct {
	due    stride // the turn that was to come in the state last drawn
	latest stride // the last that was played
	main   window // as last drawn
	mazes  map[pane]*picture.Group
}

// A stride is one mover's move.
type stride struct {
	round    int
	who      rules.Who
	from, to rules.Cell
	isOver   bool // the chase is, so there is no turn
}

func dueTurn(s *rules.State) stride {
	t := stride{round: s.Round(), who: s.Due(), from: s.At(s.Due()), to: s.At(s.Due()), isOver: s.Over()}
	if to, goes := s.Next(t.who); goes {
		t.to = to
	}
	return t
}

func (view) Painter(first engine.State, _ picture.Options) picture.Painter {
	s := first.(*rules.State)
	at := s.At(rules.Criminal)
	return &painter{due: dueTurn(s), latest: stride{from: at, to: at}, mazes: map[pane]*picture.Group{}}
}

func (p *painter) Paint(state engine.State, _ engine.Command) picture.Scene {
	s := state.(*rules.State)
	due := dueTurn(s)
	if due.round != p.due.round || due.who != p.due.who || due.isOver != p.due.isOver {
		p.latest = p.due
	}
	p.due = due

	maze := &s.Level().Maze
	switch {
	case maze.Rows <= wholeSide && maze.Columns <= wholeSide:
		p.main = window{extent{0, maze.Rows}, extent{0, maze.Columns}}
	case !p.main.shows(p.latest.from) || !p.main.shows(p.latest.to):
		p.main = windowRound(p.latest.to, maze, windowRows, windowColumns)
	}
	panes := []pane{{window: p.main}}
	if criminal := s.At(rules.Criminal); !p.main.shows(criminal) {
		panes = append(panes, pane{windowRound(criminal, maze, insetSide, insetSide), int32(p.main.columns.count+3) * side})
	}
	scene := picture.Scene{Focus: panes[0].centre(p.latest.to), Trays: trays(s)}
	if s.Outcome().Success {
		scene.Focus = panes[len(panes)-1].centre(s.At(rules.Criminal))
	}
	for _, pane := range panes {
		scene.Groups = append(scene.Groups, p.maze(pane, maze), p.movers(pane, s))
	}
	return scene
}

func windowRound(cell rules.Cell, maze *rules.Maze, rows, columns int) window {
	return window{extent{cell.Row, 1}.widened(rows, maze.Rows), extent{cell.Column, 1}.widened(columns, maze.Columns)}
}

// A pane is a window at its place in the picture.
type pane struct {
	window
	left int32
}

func (p pane) centre(cell rules.Cell) picture.Point {
	return picture.Point{X: p.left + int32(cell.Column-p.columns.first)*side + side/2, Y: int32(cell.Row-p.rows.first)*side + side/2}
}

// square returns a square shape in the middle of a cell.
func (p pane) square(kind picture.Kind, style picture.Style, cell rules.Cell, size int32) picture.Shape {
	at := p.centre(cell)
	return picture.Shape{Kind: kind, Style: style, X: at.X - size/2, Y: at.Y - size/2, W: size, H: size, Tip: cell.String()}
}

// maze draws the cells of a pane, and numbers its rows and columns.
func (p *painter) maze(pane pane, maze *rules.Maze) *picture.Group {
	const mostKept = 64
	if g := p.mazes[pane]; g != nil {
		return g
	}
	if len(p.mazes) == mostKept {
		clear(p.mazes)
	}
	g := &picture.Group{}
	note := func(x, y int32, text string) {
		g.Add(picture.Shape{Kind: picture.Note, Style: picture.Muted, X: x, Y: y, Text: text})
	}
	for row := pane.rows.first; row <= pane.rows.last(); row++ {
		number := strconv.Itoa(row)
		note(pane.left-8-picture.TextWidth(number, picture.Note)/2, pane.centre(rules.Cell{Row: row}).Y, number)
		for column := pane.columns.first; column <= pane.columns.last(); column++ {
			g.Add(pane.tile(rules.Cell{Row: row, Column: column}, maze))
		}
	}
	every := int(picture.TextWidth(strconv.Itoa(pane.columns.last()), picture.Note)/(side-4)) + 1
	for column := pane.columns.first; column <= pane.columns.last(); column++ {
		if column%every == 0 {
			note(pane.centre(rules.Cell{Column: column}).X, -12, strconv.Itoa(column))
		}
	}
	caption := pane.caption(maze)
	if pane.left > 0 {
		caption = "far off, round the criminal"
	}
	if caption != "" {
		note(pane.left+int32(pane.columns.count)*side/2, int32(pane.rows.count)*side+16, caption)
	}
	p.mazes[pane] = g
	return g
}

func (p pane) tile(cell rules.Cell, maze *rules.Maze) picture.Shape {
	tile := p.square(picture.Panel, picture.Muted, cell, side-4)
	tile.Tip = "" // an open cell is known by its row and column
	switch maze.At(cell) {
	case rules.Wall:
		tile.Style = picture.Solid
	case rules.FakeWall:
		tile.Style, tile.Text = picture.Warn, "~"
		tile.Tip = fmt.Sprintf("a fake wall at %s\nWatson needs more than %d EXP to pass it.", cell, rules.Threshold(cell))
	}
	return tile
}

// movers draws who is in a pane, the last move and the next.
func (p *painter) movers(pane pane, s *rules.State) *picture.Group {
	g, crowds := &picture.Group{}, pane.crowds(s)
	arrow := func(t stride, style picture.Style, part int32) {
		if t.from != t.to && pane.shows(t.from) && pane.shows(t.to) {
			from, to := pane.centre(t.from), pane.centre(t.to)
			g.Add(picture.Shape{Kind: picture.Arrow, Style: style, X: from.X, Y: from.Y, W: (to.X - from.X) * part / 10, H: (to.Y - from.Y) * part / 10})
		}
	}
	// A detective who has met the robot that trails the criminal is gone from the meeting at once, so he is drawn there too.
	if t := p.latest; pane.shows(t.to) && s.At(t.who) != t.to {
		crowd := crowds[t.to]
		crowd.characters = append(crowd.characters, t.who)
		crowds[t.to] = crowd
	}
	if crowd := crowds[p.latest.to]; len(crowd.characters)+crowd.robots > 1 && !onlyRobotsAndCriminal(crowd) {
		meeting := pane.square(picture.Box, picture.Accent, p.latest.to, side)
		meeting.Tip = "a meeting at " + meeting.Tip
		g.Add(meeting)
	}
	if at := s.At(rules.Criminal); s.Outcome().Success && pane.shows(at) {
		catch := pane.square(picture.Box, picture.Good, at, side)
		catch.Tip = s.Ending()
		g.Add(catch)
	}
	arrow(p.latest, styleOf(p.latest.who), 6)
	if !p.due.isOver {
		arrow(p.due, picture.Plain, 10)
	}
	for row := pane.rows.first; row <= pane.rows.last(); row++ {
		for column := pane.columns.first; column <= pane.columns.last(); column++ {
			if crowd, occupied := crowds[rules.Cell{Row: row, Column: column}]; occupied {
				pane.drawCrowd(g, crowd, rules.Cell{Row: row, Column: column})
			}
		}
	}
	for _, who := range detectives {
		for _, way := range []rules.Direction(rules.Directions) {
			if to := beside(s.At(who), way); pane.shows(to) && s.Level().Maze.At(to) != rules.Wall {
				step := pane.tile(to, &s.Level().Maze)
				step.Target = to.String()
				g.Add(step)
			}
		}
	}
	return g
}

func onlyRobotsAndCriminal(c crowd) bool {
	return len(c.characters) == 0 || len(c.characters) == 1 && c.characters[0] == rules.Criminal
}

func beside(cell rules.Cell, way rules.Direction) rules.Cell {
	switch way {
	case 'U':
		cell.Row--
	case 'D':
		cell.Row++
	case 'L':
		cell.Column--
	default:
		cell.Column++
	}
	return cell
}

// drawCrowd draws a disc for each character on a cell, and one square for its robots.
func (p pane) drawCrowd(g *picture.Group, crowd crowd, cell rules.Cell) {
	size, spread := int32(side*3/4), int32(0)
	if len(crowd.characters)+min(crowd.robots, 1) > 1 {
		size, spread = side/2, side/5
	}
	corners := []picture.Point{{X: -1, Y: -1}, {X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}}
	for i, who := range crowd.characters {
		at, corner := p.centre(cell), corners[i%len(corners)]
		g.Add(picture.Shape{
			Kind: picture.Disc, Style: styleOf(who), X: at.X + corner.X*spread, Y: at.Y + corner.Y*spread, W: size,
			Text: initial(who), Name: who.Title(), Tip: who.Title() + " at " + cell.String(),
		})
	}
	if crowd.robots == 0 {
		return
	}
	robots, corner := p.square(picture.Box, styleOf(rules.FirstRobot), cell, max(size*5/6, 22)), corners[len(crowd.characters)%len(corners)]
	robots.X, robots.Y = robots.X+corner.X*spread, robots.Y+corner.Y*spread
	robots.Text, robots.Name = strings.ToLower(crowd.kind.String()), "robot"
	robots.Tip = "a robot of kind " + crowd.kind.String() + " at " + cell.String()
	if crowd.robots > 1 {
		robots.Text, robots.Tip = "×"+strconv.Itoa(crowd.robots), prose.Count(crowd.robots, "robot")+" at "+cell.String()
	}
	if crowd.robots > 9 {
		robots.Text = "9+"
	}
	g.Add(robots)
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

// trays has each detective's cell, HP, EXP and bag.
func trays(s *rules.State) (all []picture.Tray) {
	for _, who := range detectives {
		tray := picture.Tray{Title: who.Title() + " at " + s.At(who).String(), Style: styleOf(who), Meters: []picture.Meter{
			{Name: "HP", Value: s.HP(who), Most: rules.MaxHP},
			{Name: "EXP", Value: s.EXP(who), Most: rules.MaxEXP},
		}}
		for _, item := range s.Bag(who) {
			tray.Tokens = append(tray.Tokens, picture.Token{Text: item, Style: styleOf(who)})
		}
		all = append(all, tray)
	}
	return all
}

// Moves lets a click on a cell beside a detective steer him there.
func (*painter) Moves(state engine.State) (moves []picture.Move) {
	s := state.(*rules.State)
	targets := map[string][]string{}
	for _, who := range detectives {
		for _, way := range []rules.Direction(rules.Directions) {
			targets[rules.Steer{Who: who, Way: way}.String()] = []string{beside(s.At(who), way).String()}
		}
	}
	for _, command := range (view{}).Moves(s) {
		moves = append(moves, picture.Move{Command: command, Targets: targets[command]})
	}
	return moves
}

func (*painter) Legend() []picture.Key {
	key := func(kind picture.Kind, style picture.Style, text, meaning string) picture.Key {
		return picture.NewKey(kind, style, picture.NoIcon, text, meaning)
	}
	return []picture.Key{
		key(picture.Disc, styleOf(rules.Criminal), "C", "the criminal"),
		key(picture.Disc, styleOf(rules.Sherlock), "S", "Sherlock"),
		key(picture.Disc, styleOf(rules.Watson), "W", "Watson"),
		key(picture.Box, styleOf(rules.FirstRobot), "s", "a robot, and its kind"),
		key(picture.Panel, picture.Solid, "", "a wall"),
		key(picture.Panel, picture.Warn, "~", "a fake wall"),
		key(picture.Arrow, styleOf(rules.Sherlock), "", "the last move"),
		key(picture.Arrow, picture.Plain, "", "the next move"),
		key(picture.Box, picture.Accent, "", "a meeting"),
		key(picture.Box, picture.Good, "", "the catch"),
	}
}
