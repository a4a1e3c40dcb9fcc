package paint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

// Describe tells only of the player's room and of what is at hand there, so the fog has nothing to hide.
func (p *painter) Describe(state engine.State, thing string) string {
	s, l := state.(*rules.State), p.level
	here := heapsIn(s, s.At())
	for _, h := range slices.Concat(here, heapsIn(s, rules.Inventory)) {
		if item := l.Items[h.item]; name.Key(item.Name) == name.Key(thing) {
			return cmp.Or(item.Description, "You see nothing special about "+item.Name+".")
		}
	}
	if thing != "" && thing != "around" && name.Key(thing) != name.Key(l.Rooms[s.At()].Name) {
		return "You see no such thing here."
	}
	text := strings.TrimSpace("You are in " + l.RoomTitle(s.At()) + ".\n" + l.Rooms[s.At()].Description)
	var items, exits []string
	for _, h := range here {
		items = append(items, p.itemText(h.item, h.count))
	}
	for i := range p.links {
		for _, way := range p.links[i].seenPassages() {
			if way.from == s.At() && len(way.directions) > 0 {
				exits = append(exits, way.directions[0]+" to "+l.RoomTitle(way.to))
			} else if way.from == s.At() && way.action == "" || way.from == rules.NoRoom && way.to != s.At() {
				exits = append(exits, l.RoomTitle(way.to))
			}
		}
	}
	if len(items) > 0 {
		text += "\nYou see " + prose.And(items) + "."
	}
	return text + "\nExits: " + cmp.Or(prose.And(exits), "none") + "."
}
