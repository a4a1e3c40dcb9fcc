package pursuit

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	rules "github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// Slots returns what a declaration sets that a level has only one of.
func (b *binding) Slots(decl grammar.Decl) []game.Slot {
	switch d := decl.(type) {
	case *grammar.MapDecl:
		return game.OneSlot("map")
	case *grammar.DetectiveDecl:
		return game.OneSlot(detectiveOf(d).String())
	case *grammar.CriminalDecl:
		return game.OneSlot("criminal")
	case *grammar.BagDecl:
		return game.OneSlot("bag " + d.Detective.Key())
	case *grammar.SettingDecl:
		return game.OneSlot("set " + d.Name.Key())
	}
	return nil
}

// Passes returns the steps that build the level: the maze's size, then its walls, and then those who stand in it.
func (b *binding) Passes() []game.Pass {
	return []game.Pass{b.addSizesAndSettings, b.addTiles, b.addMovers}
}

func (b *binding) addSizesAndSettings(site *game.Site, decl grammar.Decl) {
	b.addNames(site)
	switch d := decl.(type) {
	case *grammar.MapDecl:
		b.size(site, d)
	case *grammar.RowDecl:
		b.measure(site, d)
	case *grammar.BagDecl:
		b.bag(site, d)
	case *grammar.SettingDecl:
		b.set(site, d)
	}
}

func (b *binding) addTiles(site *game.Site, decl grammar.Decl) {
	switch d := decl.(type) {
	case *grammar.WallDecl:
		b.walls(site, d)
	case *grammar.RowDecl:
		b.draw(site, d)
	}
}

func (b *binding) addMovers(site *game.Site, decl grammar.Decl) {
	switch d := decl.(type) {
	case *grammar.DetectiveDecl:
		b.traits(site, d)
	case *grammar.CriminalDecl:
		b.criminal(site, d)
	case *grammar.RobotDecl:
		b.robot(site, d)
	}
}

func (b *binding) size(site *game.Site, d *grammar.MapDecl) {
	if b.firstRow.Source != nil {
		site.Conflictf(game.Whole, b.firstRow, "a maze has either a map or rows, not both")
		return
	}
	b.mapAt = site.Stmt
	rows, columns, ok := sides(d)
	if !ok {
		site.Errorf(d.Rows, "a map has two sides, as in `map 10 x 10`")
		return
	}
	b.level.Maze.Rows, _ = site.Number(rows, "the number of rows", 1, rules.MaxSide)
	b.level.Maze.Columns, _ = site.Number(columns, "the number of columns", 1, rules.MaxSide)
}

// sides returns a map's two numbers, also where the x touches them, as in "10x10" or "10x 10".
func sides(d *grammar.MapDecl) (rows, columns grammar.Token, ok bool) {
	rows, columns = d.Rows, d.Rows
	if d.Columns == nil {
		rows.Text, columns.Text, ok = strings.Cut(d.Rows.Key(), "x")
		return rows, columns, ok && rows.Text != "" && columns.Text != ""
	}
	columns = *d.Columns
	if text := strings.TrimSuffix(rows.Key(), "x"); name.IsDigits(text) {
		rows.Text = text
	}
	if text := strings.TrimPrefix(columns.Key(), "x"); name.IsDigits(text) {
		columns.Text = text
	}
	return rows, columns, true
}

// measure grows the maze by a drawn row.
func (b *binding) measure(site *game.Site, d *grammar.RowDecl) {
	if b.mapAt.Source != nil {
		site.Conflictf(game.Whole, b.mapAt, "a maze has either a map or rows, not both")
		return
	}
	text, ok := site.Text(d.Tiles, "a row")
	maze, width := &b.level.Maze, utf8.RuneCountInString(text)
	if b.firstRow.Source == nil {
		b.firstRow, maze.Columns = site.Stmt, width
	}
	maze.Rows++
	switch {
	case !ok:
	case width == 0:
		site.Errorf(d.Tiles, "a row needs at least one cell")
	case width > rules.MaxSide || maze.Rows == rules.MaxSide+1:
		site.Errorf(d.Tiles, "the maze is larger than the limit of %s a side", prose.Count(rules.MaxSide, "cell"))
	case width != maze.Columns && maze.Columns > 0:
		site.Conflictf(d.Tiles, b.firstRow, "this row has %s, but the first has %s", prose.Count(width, "cell"), prose.Number(maze.Columns))
	}
}

// tiles has the character that draws each tile.
const tiles = ".~#"

func (b *binding) draw(site *game.Site, d *grammar.RowDecl) {
	cell := rules.Cell{Row: b.rowsDrawn}
	b.rowsDrawn++
	for i, r := range d.Tiles.Text {
		if tile := strings.IndexRune(tiles, r); tile >= 0 {
			b.level.Maze.Add(cell, rules.Tile(tile))
		} else if who := strings.IndexRune("CSW", unicode.ToUpper(r)); who >= 0 {
			b.start(site, character(site, d.Tiles, i), rules.Who(who), cell)
		} else {
			site.Errorf(character(site, d.Tiles, i),
				"unexpected %q in a row; draw with . for a path, # for a wall, ~ for a fake wall, and S, W and C", r)
			return
		}
		cell.Column++
	}
}

// character returns a token that places the character at an index of a token's text.
func character(site *game.Site, t grammar.Token, i int) grammar.Token {
	start := strings.Index(site.Span(t).Text(), t.Text)
	if start < 0 {
		return t // it has escapes
	}
	_, size := utf8.DecodeRuneInString(t.Text[i:])
	t.Offset += start + i
	t.End = t.Offset + size
	return t
}

// cell reads a cell, and says what is wrong with it if it is outside a maze whose size is known.
func (b *binding) cell(site *game.Site, t grammar.Token) (c rules.Cell, outside string, ok bool) {
	c.Row, c.Column, ok = site.Cell(t)
	if maze := &b.level.Maze; ok && maze.Rows > 0 && maze.Columns > 0 && !maze.Contains(c) {
		last := rules.Cell{Row: maze.Rows - 1, Column: maze.Columns - 1}
		outside = fmt.Sprintf("%s is outside the map, whose cells go from (0,0) to %s", c, last)
	}
	return c, outside, ok
}

func (b *binding) walls(site *game.Site, d *grammar.WallDecl) {
	tile := rules.Wall
	if d.Fake {
		tile = rules.FakeWall
	}
	for _, t := range d.Cells {
		if cell, outside, ok := b.cell(site, t); outside != "" {
			site.Report(&grammar.Error{Span: site.Span(t), Code: game.CodeIgnored, Message: outside + ", so it is ignored", Warning: true})
		} else if ok {
			b.level.Maze.Add(cell, tile)
		}
	}
}

// startCell reads the cell on which a mover starts.
func (b *binding) startCell(site *game.Site, t grammar.Token) rules.Cell {
	cell, outside, _ := b.cell(site, t)
	if outside != "" {
		site.Errorf(t, "%s", outside)
	}
	return cell
}

// start puts a character on his first cell.
func (b *binding) start(site *game.Site, t grammar.Token, who rules.Who, cell rules.Cell) {
	if earlier := b.starts[who]; earlier.Source != nil {
		site.Conflictf(t, earlier, "%s has a cell to start on already", who.Title())
		return
	}
	b.starts[who] = site.Span(t)
	if who == rules.Criminal {
		b.level.Criminal = cell
	} else {
		b.detectiveAtStart(who).At = cell
	}
}

// detectiveAtStart returns the level's Sherlock or Watson.
func (b *binding) detectiveAtStart(who rules.Who) *rules.Detective {
	if who == rules.Watson {
		return &b.level.Watson
	}
	return &b.level.Sherlock
}

func (b *binding) criminal(site *game.Site, d *grammar.CriminalDecl) {
	if d.At != nil {
		b.start(site, *d.At, rules.Criminal, b.startCell(site, *d.At))
	}
}

func detectiveOf(d *grammar.DetectiveDecl) rules.Who {
	if d.Watson {
		return rules.Watson
	}
	return rules.Sherlock
}

func (b *binding) traits(site *game.Site, d *grammar.DetectiveDecl) {
	who := detectiveOf(d)
	detective, given := b.detectiveAtStart(who), map[string]grammar.Span{}
	once := func(what string, t grammar.Token) grammar.Token {
		if earlier, twice := given[what]; twice {
			site.Conflictf(t, earlier, "%s's %s is given twice", who.Title(), what)
		}
		given[what] = site.Span(t)
		return t
	}
	for _, t := range d.Traits {
		switch {
		case t.NoRule:
			once("rule", game.Whole)
		case t.Rule != nil:
			detective.Rule = rule(site, once("rule", *t.Rule))
		case t.HP != nil:
			detective.HP, _ = site.Number(once("HP", *t.HP), "HP", 0, rules.MaxHP)
		case t.EXP != nil:
			detective.EXP, _ = site.Number(once("EXP", *t.EXP), "EXP", 0, rules.MaxEXP)
		case t.At.Kind == grammar.Cell:
			b.start(site, *t.At, who, b.startCell(site, *t.At))
		default:
			site.Expected(*t.At, "a cell such as (1,3), rule, hp or exp")
			return
		}
	}
}

func rule(site *game.Site, t grammar.Token) string {
	isOther := func(r rune) bool { return !strings.ContainsRune(rules.Directions, unicode.ToUpper(r)) }
	if i := strings.IndexFunc(t.Text, isOther); i >= 0 {
		site.Errorf(character(site, t, i), "a rule is made of the letters U, D, L and R, so it cannot be %s", game.Show(t))
	}
	return strings.ToUpper(t.Text)
}

func (b *binding) bag(site *game.Site, d *grammar.BagDecl) {
	var items []rules.Item
	for _, t := range d.Items {
		item, _ := resolve[rules.Item](site, &b.items, t)
		items = append(items, item)
	}
	who, ok := b.detective(site, d.Detective)
	if !ok {
		return
	}
	if size := rules.BagSize(who); len(items) > size {
		site.Errorf(game.Through(d.Items[size:]), "%s's bag holds only %d items, not %s", who.Title(), size, prose.Number(len(items)))
	}
	b.detectiveAtStart(who).Bag = items
}

func (b *binding) robot(site *game.Site, d *grammar.RobotDecl) {
	t := d.Kind
	if short, ok := strings.CutPrefix(t.Key(), "robot"); ok && b.kinds.Find(short) != nil {
		t.Text = short // as the assignment names them: RobotSW
	}
	kind, _ := resolve[rules.RobotKind](site, &b.kinds, t)
	b.level.Robots = append(b.level.Robots, rules.Robot{Kind: kind, At: b.startCell(site, d.At)})
	b.robotAt = append(b.robotAt, site.Stmt)
}

func (b *binding) set(site *game.Site, d *grammar.SettingDecl) {
	switch d.Name.Key() {
	case "movers":
		if n, ok := site.Number(d.Value, "the number of movers", 0, rules.MaxMovers); ok {
			b.level.Movers = n
		}
	case "rounds":
		b.level.Rounds, _ = site.Number(d.Value, "the number of rounds", 0, math.MaxInt)
	case "stop":
		b.level.Stop, _ = resolve[rules.StopRule](site, &b.values, d.Value)
	default:
		site.Expected(d.Name, prose.Or(slices.Collect(b.settings.All())))
	}
}
