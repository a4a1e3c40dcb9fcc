package adventure

import (
	"slices"

	"github.com/latch/latch/internal/base/name"
)

// A Rule is one way to carry out a go, a combine or an action. Of a command's
// rules the first that can be done is used: its checks hold, what it spends is
// held, and what it gives fits. For a combine, the first whose checks hold is
// the only one tried.
type Rule struct {
	Command *Command
	From    Room // the room that the player must be in, or NoRoom
	If      []Check
	Effect

	spends         []heap   // Spends, counted
	added, removed []string // what it does to the inventory, tools aside
}

// A Level is a design made ready to play. It never changes, and may be shared.
type Level struct {
	Design
	// Rules has every rule, those of one command in the order in which they are tried.
	Rules []*Rule
	// AllFlags counts the design's flags and, after them, one for each toll, set once it is paid.
	AllFlags int

	itemNames []string
	itemKeys  []string
	roomFacts []string
	goes      []Command
	exits     [][]*Rule           // by the room that they leave
	doors     map[[2]Room][]*Rule // nil on the corridor
	commands  map[string]*Command // combines and actions, by their text
	makers    [][]*Rule           // by the item that they give
}

// NewLevel prepares a design, whose indexes must be in range, for play.
func NewLevel(d Design) *Level {
	l := &Level{
		Design:   d,
		AllFlags: len(d.Flags),
		exits:    make([][]*Rule, len(d.Rooms)),
		commands: map[string]*Command{},
		makers:   make([][]*Rule, len(d.Items)),
	}
	for _, item := range d.Items {
		l.itemNames = append(l.itemNames, item.Name)
		l.itemKeys = append(l.itemKeys, name.Key(item.Name))
	}
	for r, room := range d.Rooms {
		l.roomFacts = append(l.roomFacts, "room "+room.Name)
		l.goes = append(l.goes, Command{Verb: Go, Room: Room(r), text: "go " + name.Quote(room.Name)})
	}
	l.addWays()
	for _, r := range d.Recipes {
		cmd := l.register(l.Combine(r.Inputs...))
		cmd.rules = append(cmd.rules, l.add(Rule{Command: cmd, From: NoRoom, If: r.If, Effect: Effect{Spends: cmd.Items, Gives: r.Outputs, Goes: NoRoom}}))
	}
	for _, a := range d.Actions {
		cmd := l.register(l.Act(a.Name))
		cmd.rules = append(cmd.rules, l.add(Rule{Command: cmd, From: NoRoom, If: a.If, Effect: a.Effect}))
	}
	return l
}

func (l *Level) register(cmd *Command) *Command {
	l.commands[cmd.key()] = cmd
	return cmd
}

// addWays adds the rules for go. A toll door has two: one for when it is paid, and one that pays.
func (l *Level) addWays() {
	if len(l.Doors) == 0 {
		for r, room := range l.Rooms {
			cmd := &l.goes[r]
			cmd.rules = []*Rule{l.add(Rule{Command: cmd, From: NoRoom, If: room.Locks, Effect: Effect{Goes: Room(r)}})}
		}
		return
	}
	l.doors = make(map[[2]Room][]*Rule, 2*len(l.Doors))
	for _, door := range l.Doors {
		paid := Flag(l.AllFlags)
		if len(door.Toll) > 0 {
			l.AllFlags++
		}
		l.addWay(door, door.From, door.To, paid)
		if door.BothWays && door.From != door.To {
			l.addWay(door, door.To, door.From, paid)
		}
	}
}

func (l *Level) addWay(door Door, from, to Room, paid Flag) {
	walk := Rule{Command: &l.goes[to], From: from, If: slices.Concat(door.If, l.Rooms[to].Locks), Effect: Effect{Goes: to}}
	ways := []Rule{walk}
	if len(door.Toll) > 0 {
		ways = append(ways, walk)
		ways[0].If = slices.Concat(walk.If, []Check{{Cond: Cond{Op: IsSet, Flag: paid}}})
		ways[1].Spends, ways[1].Sets = door.Toll, []Flag{paid}
	}
	for _, way := range ways {
		rule := l.add(way)
		l.doors[[2]Room{from, to}] = append(l.doors[[2]Room{from, to}], rule)
		l.exits[from] = append(l.exits[from], rule)
	}
}

func (l *Level) add(r Rule) *Rule {
	var net pile
	for _, item := range r.Spends {
		net.add(item, -1)
	}
	for _, h := range net.heaps {
		r.spends = append(r.spends, heap{h.item, -h.count})
	}
	for _, item := range r.Gives {
		net.add(item, 1)
	}
	for _, h := range l.byName(net.heaps) {
		if h.count > 0 {
			r.added = append(r.added, slices.Repeat(l.nameOf(h.item), int(h.count))...)
			l.makers[h.item] = append(l.makers[h.item], &r)
		} else {
			r.removed = append(r.removed, slices.Repeat(l.nameOf(h.item), int(-h.count))...)
		}
	}
	l.Rules = append(l.Rules, &r)
	return &r
}

// nameOf returns a list of one name, without allocating.
func (l *Level) nameOf(item Item) []string { return l.itemNames[item : item+1 : item+1] }

// Makers returns the rules that leave more of an item than there was.
func (l *Level) Makers(item Item) []*Rule { return l.makers[item] }

// Ways returns the rules for a go from a room: its doors, or else the whole corridor.
func (l *Level) Ways(from Room) []*Rule {
	if l.doors == nil {
		return l.Rules[:len(l.Rooms)]
	}
	return l.exits[from]
}
