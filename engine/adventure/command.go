package adventure

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/internal/base/name"
)

// Verb is the kind of a [Command].
type Verb int8

// The verbs.
const (
	Take Verb = iota
	Drop
	Combine
	Go
	Act
	Give
	PutIn
	TakeFrom
	Switch
)

// A Command is something to try. It is made by a [Level], for that level's states.
type Command struct {
	Verb  Verb
	Items []Item // what is taken, dropped, combined, given or put
	Room  Room   // where a go leads, or NoRoom if that depends on where it is given; or the place of the holder that it names
	// Direction is set on a go by the name of an exit.
	Direction string

	text       string
	rules      []*Rule
	isLostWalk bool
}

// String returns the command in its first form, with a recipe's inputs sorted.
func (c *Command) String() string { return c.text }

// key tells a combine from an action that is named like one.
func (c *Command) key() string { return string(rune('0'+c.Verb)) + c.text }

// Take returns the command that takes an item.
func (l *Level) Take(item Item) *Command {
	return &Command{Verb: Take, Items: []Item{item}, text: "take " + name.Quote(l.itemNames[item])}
}

// Drop returns the command that drops an item.
func (l *Level) Drop(item Item) *Command {
	return &Command{Verb: Drop, Items: []Item{item}, text: "drop " + name.Quote(l.itemNames[item])}
}

// Go returns the command that goes to a room.
func (l *Level) Go(room Room) *Command { return &l.goes[room] }

// Head returns the command that goes by the exit with a direction, as the design spells it.
func (l *Level) Head(direction string) *Command {
	text := name.Quote(direction)
	if !l.isRoomName[name.Key(direction)] {
		text = "go " + text
	}
	return &Command{Verb: Go, Room: NoRoom, Direction: direction, text: text}
}

// LostWalk returns the step that stands for a walk to a room to which there is no [State.Route]. It is always refused.
func (l *Level) LostWalk(room Room) *Command {
	return &Command{Verb: Go, Room: room, text: "walk to " + name.Quote(l.Rooms[room].Name), isLostWalk: true}
}

// Combine returns the command that combines items, given in any order.
func (l *Level) Combine(items ...Item) *Command {
	items = slices.SortedFunc(slices.Values(items), func(a, b Item) int { return cmp.Compare(l.itemKeys[a], l.itemKeys[b]) })
	return l.known(&Command{Verb: Combine, Items: items, text: "combine " + l.Sum(items)})
}

// Act returns the command that does the actions with this name, as the design spells it.
func (l *Level) Act(action string) *Command {
	return l.known(&Command{Verb: Act, text: name.Phrase(action)})
}

func (l *Level) known(cmd *Command) *Command {
	if same, ok := l.commands[cmd.key()]; ok {
		return same
	}
	return cmd
}

// Sum writes items as a recipe does: "A + B", or "3 coin + ore".
func (l *Level) Sum(items []Item) string { return l.list(items, " + ") }

func (l *Level) list(items []Item, separator string) string {
	var names []string
	for len(items) > 0 {
		text, n := name.Quote(l.itemNames[items[0]]), 1
		for l.Items[items[0]].Counted && n < len(items) && items[n] == items[0] {
			n++
		}
		if n > 1 {
			text = l.amount(n, items[0])
		}
		names, items = append(names, text), items[n:]
	}
	return strings.Join(names, separator)
}

// amount writes "3 coin". If an item has all of that as its name, the quotes in `3 "coin"` tell them apart.
func (l *Level) amount(n int, item Item) string {
	number := strconv.Itoa(n) + " "
	if slices.Contains(l.itemKeys, number+l.itemKeys[item]) {
		return number + name.String(l.itemNames[item])
	}
	return number + name.Quote(l.itemNames[item])
}
