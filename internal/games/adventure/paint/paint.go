// Package paint draws an adventure's states as a map: a card for each room, with
// what lies there, and a line for each door, with what it takes.
//
// Start with [New]. rooms.go draws the cards, doors.go the lines, and moves.go says what a click on them plays.
// fog.go says how much of that a player has seen.
package paint

import (
	"fmt"
	"strconv"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/picture"
)

type painter struct {
	level *rules.Level
	sight *rules.Sight // nil if there is no fog
	goal  string       // in words
	board *picture.Board
	card  picture.Point // the size of a room
	gap   picture.Point // the space between two
	rooms []room
	links []link
	// holders has the containers, and then the characters.
	holders []holderLook
	// corridor is the way that joins all rooms of a level that has no doors, or nil.
	corridor *picture.Group
}

// New returns a painter for a run that begins in a state.
func New(first *rules.State, options picture.Options) picture.Painter {
	l := first.Level()
	p := &painter{level: l, goal: prose.Clip(l.Describe(l.Goal), 300), rooms: roomsOf(l), links: linksOf(l)}
	p.holders = make([]holderLook, l.Places()-len(l.Rooms))
	if options.Fog {
		p.sight = rules.NewSight(first)
	}
	for _, r := range goalRooms(l, !options.Fog) {
		p.rooms[r].isGoal = true
	}
	var cells []picture.Point
	if l.HasCorridor() {
		cells = corridorCells(len(l.Rooms))
	} else {
		cells = options.Atlas.Place(graphOf(l, p.links))
	}
	for i := range p.links {
		p.links[i].label(cells)
	}
	p.card, p.gap = p.cardSize(), p.gapSize()
	p.board = picture.NewBoard(cells, p.card, p.gap)
	if l.HasCorridor() {
		p.corridor = p.drawCorridor()
	}
	return p
}

func (p *painter) Paint(state engine.State, _ engine.Command) picture.Scene {
	s := state.(*rules.State)
	if p.sight != nil {
		p.sight.See(s)
	}
	p.lookAtHolders(s)
	groups := make([]*picture.Group, 0, len(p.rooms)+len(p.links)+1)
	for r := range p.rooms {
		if p.isOnMap(rules.Room(r)) {
			groups = append(groups, p.paintRoom(s, rules.Room(r)))
		}
	}
	for i := range p.links {
		groups = append(groups, p.paintLink(s, &p.links[i]))
	}
	if p.corridor != nil {
		groups = append(groups, p.corridor)
	}
	place := p.level.RoomTitle(s.At())
	if p.corridor != nil {
		place = corridorName
	}
	return picture.Scene{Groups: groups, Focus: p.board.Centre(int(s.At())), Place: place, Trays: p.trays(s)}
}

func (p *painter) trays(s *rules.State) []picture.Tray {
	l := p.level
	bag := picture.Tray{Title: "Bag"}
	if s.Capacity() != rules.Unlimited {
		bag.Meters = append(bag.Meters, picture.Meter{Name: "load", Value: s.Load(), Most: s.Capacity()})
	}
	for item, design := range l.Items {
		if design.Counter == nil || p.sight != nil && !p.sight.KnowsItems(rules.Item(item)) {
			continue
		}
		meter := picture.Meter{Name: design.Name, Value: s.Count(rules.Inventory, rules.Item(item))}
		if other := design.Counter.Cap; other != nil {
			meter.Most = s.Count(rules.Inventory, *other)
		} else if design.Counter.Max != rules.Unlimited {
			meter.Most = design.Counter.Max
		}
		bag.Meters = append(bag.Meters, meter)
	}
	for item, count := range s.Items(rules.Inventory) {
		token := picture.Token{Text: p.itemText(item, count), Style: picture.Warn, Target: itemTarget(rules.Inventory, item)}
		bag.Tokens = append(bag.Tokens, token)
	}
	goal := picture.Token{Text: p.goal, Style: picture.Muted}
	if s.Won() {
		goal.Style = picture.Good
	}
	trays := append([]picture.Tray{bag, {Title: "Goal", Tokens: []picture.Token{goal}, IsPinned: true}}, p.holderTrays(s)...)
	if text := l.Rooms[s.At()].Description; text != "" {
		trays = append(trays, picture.Tray{Title: l.RoomTitle(s.At()), Text: text, IsPinned: p.sight != nil})
	}
	flags := picture.Tray{Title: "Flags"}
	for flag, title := range l.Flags {
		if s.IsSet(rules.Flag(flag)) {
			flags.Tokens = append(flags.Tokens, picture.Token{Text: title, Style: actionStyle})
		}
	}
	if len(flags.Tokens) > 0 && p.sight == nil {
		trays = append(trays, flags)
	}
	return trays
}

func (p *painter) itemText(item rules.Item, count int) string {
	if count > 1 {
		return p.level.Items[item].Name + " ×" + prose.Number(count)
	}
	return p.level.Items[item].Name
}

// actionStyle is the colour of the level's own actions, and of the flags that they set.
var actionStyle = picture.Team(2)

func (p *painter) Legend() []picture.Key {
	return append([]picture.Key{
		picture.NewKey(picture.Pin, picture.Accent, picture.Player, "", "the player"),
		picture.NewKey(picture.Pin, picture.Good, picture.Goal, "", "the goal"),
		picture.NewKey(picture.Chip, picture.Warn, picture.NoIcon, "key", "an item"),
		picture.NewKey(picture.Chip, actionStyle, picture.Action, "", "something to do here"),
		picture.NewKey(picture.Line, picture.Plain, picture.NoIcon, "", "a door"),
		picture.NewKey(picture.Arrow, picture.Plain, picture.NoIcon, "", "one way of a door"),
		picture.NewKey(picture.Chip, picture.Bad, picture.Locked, "", "shut, and what it takes"),
		picture.NewKey(picture.Chip, picture.Good, picture.Unlocked, "", "can be passed now"),
	}, p.holderKeys()...)
}

// corridorName is the place that all doors leave, in a level that has a corridor.
const corridorName = "the corridor"

// The names by which moves know shapes.

func roomTarget(room rules.Room) string   { return "room " + strconv.Itoa(int(room)) }
func actionTarget(room rules.Room) string { return "actions " + strconv.Itoa(int(room)) }
func restTarget(room rules.Room) string   { return "rest " + strconv.Itoa(int(room)) }

func doorTarget(a, b rules.Room) string { return fmt.Sprint("door ", min(a, b), max(a, b)) }

func itemTarget(place rules.Room, item rules.Item) string { return fmt.Sprint("item ", place, item) }
