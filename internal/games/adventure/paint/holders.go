package paint

import (
	"slices"
	"strconv"

	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/games/picture"
)

// A character who waits, and a fixed container, is a chip in a room. What each has is in a tray.

var characterStyle, containerStyle = picture.Team(1), picture.Team(3)

func holderTarget(place rules.Room) string { return "holder " + strconv.Itoa(int(place)) }

// A holderLook is what is shown of a holder: in the fog, what the player last saw.
type holderLook struct {
	isSeen bool
	room   rules.Room // of a character
	items  []heap
	load   int
}

// lookAtHolders brings their looks up to date.
func (p *painter) lookAtHolders(s *rules.State) {
	l := p.level
	for i := range p.holders {
		place, room := l.Inside(i), rules.NoRoom
		who, isBag := l.Owner(place)
		isInView := isBag && s.RoomOf(who) == s.At() || !isBag && s.IsOpen(place)
		if isBag {
			room = s.RoomOf(who)
		}
		if look := &p.holders[i]; p.sight == nil || isInView {
			*look = holderLook{true, room, heapsIn(s, place), s.Weight(place)}
		} else if look.room == s.At() { // they have gone from where they were seen
			look.room = rules.NoRoom
		}
	}
}

// holdersIn returns the fixed containers of a room, and the characters who wait there.
func (p *painter) holdersIn(s *rules.State, r rules.Room) (places []rules.Room) {
	for i, look := range p.holders {
		place := p.level.Inside(i)
		if c := p.level.ContainerOf(place); c != nil && slices.Contains(c.Rooms, r) || c == nil && look.isSeen && look.room == r && place != p.level.Bag(s.Playing()) {
			places = append(places, place)
		}
	}
	return places
}

func (p *painter) holderChip(place rules.Room, width int32) picture.Shape {
	style, icon, title := characterStyle, picture.Player, p.level.PlaceName(place)
	if p.level.ContainerOf(place) != nil {
		style, icon = containerStyle, picture.NoIcon
	}
	chip := picture.NewChip(picture.Point{}, style, icon, title, width)
	chip.Name, chip.Tip, chip.Target = title, title, holderTarget(place)
	return chip
}

// holderTrays returns a tray of the characters, and one for each holder but the player.
func (p *painter) holderTrays(s *rules.State) (trays []picture.Tray) {
	l, cast := p.level, picture.Tray{Title: "Characters"}
	for i, look := range p.holders {
		place := l.Inside(i)
		tray := picture.Tray{Title: l.PlaceName(place)}
		if who, isBag := l.Owner(place); isBag {
			token := picture.Token{Text: tray.Title, Style: characterStyle, Target: holderTarget(place)}
			if look.isSeen && look.room != rules.NoRoom {
				token.Text += " in " + l.RoomTitle(look.room)
			}
			if who == s.Playing() {
				token.Style, look.isSeen = picture.Accent, false // their things are in the bag
			}
			cast.Tokens = append(cast.Tokens, token)
		}
		if capacity := l.CapacityOf(place); capacity != rules.Unlimited {
			tray.Meters = []picture.Meter{{Name: "load", Value: look.load, Most: capacity}}
		}
		for _, h := range look.items {
			tray.Tokens = append(tray.Tokens, picture.Token{Text: p.itemText(h.item, h.count), Style: picture.Warn, Target: itemTarget(place, h.item)})
		}
		if look.isSeen {
			trays = append(trays, tray)
		}
	}
	if len(cast.Tokens) > 0 {
		trays = slices.Insert(trays, 0, cast)
	}
	return trays
}

// holderKeys returns the legend's keys for the kinds of holder that the level has. In the fog, a container may be a secret.
func (p *painter) holderKeys() (keys []picture.Key) {
	if len(p.level.Characters) > 0 {
		keys = append(keys, picture.NewKey(picture.Chip, characterStyle, picture.Player, "", "another character"))
	}
	if len(p.level.Containers) > 0 && p.sight == nil {
		keys = append(keys, picture.NewKey(picture.Chip, containerStyle, picture.NoIcon, "box", "a container"))
	}
	return keys
}
