package paint

import (
	"slices"
	"strconv"
	"strings"

	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/games/picture"
)

// A card's measures.
const (
	narrowest, widest = 104, 172
	cardHeight        = 78
	inset             = 6
	titleHeight       = 17
	chipPitch         = picture.ChipHeight + 3
)

// A room is what is known of a room's card.
type room struct {
	isGoal  bool
	actions []string // that are done here

	look  roomLook
	drawn *picture.Group // in that look
}

// A roomLook is all that can change on a card.
type roomLook struct {
	style     picture.Style
	hasPlayer bool
	holders   []rules.Room
	items     []heap
	actions   []string
}

func (a roomLook) equal(b roomLook) bool {
	return a.style == b.style && a.hasPlayer == b.hasPlayer && slices.Equal(a.items, b.items) && slices.Equal(a.actions, b.actions) &&
		slices.Equal(a.holders, b.holders)
}

type heap struct {
	item  rules.Item
	count int
}

func roomsOf(l *rules.Level) []room {
	rooms := make([]room, len(l.Rooms))
	for _, action := range l.Actions {
		for _, r := range action.Rooms() {
			if !slices.Contains(rooms[r].actions, action.Name) {
				rooms[r].actions = append(rooms[r].actions, action.Name)
			}
		}
	}
	return rooms
}

// goalRooms returns the rooms that the goal names. If it names none, it may infer those in which its flags are set and its items lie.
func goalRooms(l *rules.Level, mayInfer bool) []rules.Room {
	var named, implied []rules.Room
	for test, wanted := range l.Goal.Tests() {
		switch {
		case !wanted:
		case test.Op == rules.At, test.Op == rules.IsIn, (test.Op == rules.Has || test.Op == rules.Holds) && l.IsRoom(test.Place):
			named = append(named, test.Place)
		case test.Op == rules.IsSet:
			for _, action := range l.Actions {
				if slices.Contains(action.Sets, test.Flag) {
					implied = append(implied, action.Rooms()...)
				}
			}
		case test.Op == rules.Has:
			for r, design := range l.Rooms {
				if slices.Contains(design.Items, test.Item) {
					implied = append(implied, rules.Room(r))
				}
			}
		}
	}
	if len(named) > 0 || !mayInfer {
		return named
	}
	return implied
}

// cardSize returns the size of all cards: as small as nine in ten rooms allow. A longer name is set in two lines.
func (p *painter) cardSize() picture.Point {
	widths := make([]int32, len(p.rooms))
	for r := range widths {
		widths[r] = picture.TextWidth(p.level.RoomTitle(rules.Room(r)), picture.Label) + 4*inset
		for _, item := range p.level.Rooms[r].Items {
			widths[r] = max(widths[r], picture.TextWidth(p.level.Items[item].Name, picture.Chip)+4*inset)
		}
		if actions := p.rooms[r].actions; len(actions) == 1 {
			widths[r] = max(widths[r], picture.TextWidth(actions[0], picture.Chip)+7*inset)
		}
		if len(p.level.Rooms[r].Items)+len(p.rooms[r].actions) > 3 {
			widths[r] = max(widths[r], (narrowest+widest)/2)
		}
	}
	slices.Sort(widths)
	return picture.Point{X: min(max(widths[len(widths)*9/10], narrowest), widest) &^ 1, Y: cardHeight}
}

func (p *painter) paintRoom(s *rules.State, r rules.Room) *picture.Group {
	room := &p.rooms[r]
	look := roomLook{style: picture.Plain, hasPlayer: r == s.At(), holders: p.holdersIn(s, r), actions: p.actionsIn(r)}
	switch {
	case look.hasPlayer && s.Won():
		look.style = picture.Good
	case look.hasPlayer && s.Lost():
		look.style = picture.Bad
	case look.hasPlayer:
		look.style = picture.Accent
	case !p.isExplored(r):
		look.style = picture.Muted
	}
	if p.sight != nil && !look.hasPlayer {
		look.items = room.look.items // as the player left them
	} else if s.Meets(&rules.Cond{Op: rules.Holds, Place: r, N: 1}) {
		look.items = heapsIn(s, r)
	}
	if !look.equal(room.look) {
		room.look, room.drawn = look, p.drawRoom(r, look)
	}
	return room.drawn
}

func heapsIn(s *rules.State, r rules.Room) (heaps []heap) {
	for item, count := range s.Items(r) {
		heaps = append(heaps, heap{item, count})
	}
	return heaps
}

func (p *painter) drawRoom(r rules.Room, look roomLook) *picture.Group {
	g, title, isKnown := &picture.Group{}, p.level.RoomTitle(r), look.style != picture.Muted
	card := p.board.Card(int(r), look.style)
	card.Name, card.Tip, card.Target = title, title, roomTarget(r)
	var chips []picture.Shape
	if isKnown {
		chips = p.chips(r, look)
		card.Tip = strings.TrimSpace(title + "\n" + p.level.Rooms[r].Description)
	}
	g.Add(card)

	lines := picture.Wrap(title, card.W-2*inset)
	rows := arrange(chips, card.W-2*inset, 3-len(lines), restTarget(r))
	height := int32(len(lines)*titleHeight + len(rows)*chipPitch)
	y := card.Y + (card.H-height)/2
	for _, line := range lines {
		g.Add(picture.Shape{Kind: picture.Label, Style: look.style, X: card.X + card.W/2, Y: y + titleHeight/2, Text: line})
		y += titleHeight
	}
	for _, row := range rows {
		x := card.X + (card.W-rowWidth(row))/2
		for _, chip := range row {
			chip.X, chip.Y = x, y+chipPitch-chip.H
			g.Add(chip)
			x += chip.W + chipGap
		}
		y += chipPitch
	}

	pin := picture.Shape{Kind: picture.Pin, X: card.X + 2, Y: card.Y + 2}
	if look.hasPlayer {
		pin.Style, pin.Icon, pin.Tip = look.style, picture.Player, "The player is here."
		g.Add(pin)
	}
	if p.rooms[r].isGoal && isKnown {
		pin.X += card.W - 4
		pin.Style, pin.Icon, pin.Name = picture.Good, picture.Goal, "goal"
		pin.Tip = "Goal: " + p.goal
		g.Add(pin)
	}
	return g
}

// chips returns a chip for each holder and item in a room, and one for its actions.
func (p *painter) chips(r rules.Room, look roomLook) (chips []picture.Shape) {
	width := p.card.X - 2*inset
	for _, place := range look.holders {
		chips = append(chips, p.holderChip(place, width))
	}
	for _, h := range look.items {
		text := p.itemText(h.item, h.count)
		chip := picture.NewChip(picture.Point{}, picture.Warn, picture.NoIcon, text, width)
		chip.Name, chip.Target = p.level.Items[h.item].Name, itemTarget(r, h.item)
		chip.Tip = strings.TrimSpace(text + "\n" + p.level.Items[h.item].Description)
		chips = append(chips, chip)
	}
	if actions := look.actions; len(actions) > 0 {
		text := actions[0]
		if len(actions) > 1 {
			text = strconv.Itoa(len(actions))
		}
		chip := picture.NewChip(picture.Point{}, actionStyle, picture.Action, text, width)
		chip.Name, chip.Target = strings.Join(actions, "\n"), actionTarget(r)
		chip.Tip = chip.Name
		chips = append(chips, chip)
	}
	return chips
}

const chipGap = 3

func rowWidth(row []picture.Shape) int32 {
	width := int32(-chipGap)
	for _, chip := range row {
		width += chip.W + chipGap
	}
	return width
}

// arrange sets chips in rows. Those that do not fit become one chip that counts and names them, and has the target rest.
func arrange(chips []picture.Shape, width int32, most int, rest string) (rows [][]picture.Shape) {
	for i, chip := range chips {
		if last := len(rows) - 1; last >= 0 && rowWidth(rows[last])+chipGap+chip.W <= width {
			rows[last] = append(rows[last], chip)
			continue
		}
		if len(rows) < most {
			rows = append(rows, []picture.Shape{chip})
			continue
		}
		last := &rows[len(rows)-1]
		for len(*last) > 0 && rowWidth(*last)+chipGap+summary(chips[i:], rest).W > width {
			*last, i = (*last)[:len(*last)-1], i-1
		}
		*last = append(*last, summary(chips[i:], rest))
		break
	}
	return rows
}

func summary(chips []picture.Shape, target string) picture.Shape {
	var names []string
	for _, chip := range chips {
		names = append(names, chip.Name)
	}
	chip := picture.NewChip(picture.Point{}, picture.Muted, picture.NoIcon, "+"+strconv.Itoa(len(chips)), widest)
	chip.Name, chip.Target = strings.Join(names, "\n"), target
	chip.Tip = chip.Name
	return chip
}
