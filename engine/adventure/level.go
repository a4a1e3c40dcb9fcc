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
	// Index is that of its door, recipe or action in the design.
	Index int
	// On is what sets off a rule of AfterGo.
	On Trigger
	// drains says that the rule takes what there is of the counters that it spends, down to 0. See [Design.drains].
	drains bool

	spends, gives  []heap   // Spends and Gives, counted
	growth         int      // of the weight that is held
	added, removed []string // what it does to the inventory, tools and counters aside
}

// Price returns what must be held for the rule to be used: what it spends, unless it drains.
func (r *Rule) Price() []Item {
	if r.drains {
		return nil
	}
	return r.Spends
}

// A Level is a design made ready to play. It never changes, and may be shared.
type Level struct {
	Design
	// Rules has every rule, those of one command in the order in which they are tried.
	Rules []*Rule
	// AfterGo has the rules of the design's EveryGo. Each follows the commands that set it off.
	AfterGo []*Rule
	// AllFlags counts the design's flags and, after them, one for each toll, set
	// once it is paid, then one for each action that can be done only once, and then one for each character.
	AllFlags int
	// Capped has the counters that another caps, each after that one.
	Capped []Item

	firstPlaying Flag
	transfers    map[transfer]*Command
	// comparesFacts says that a command can change so much that a step finds its changes by comparing all the facts.
	comparesFacts bool

	itemNames  []string
	itemKeys   []string
	roomFacts  []string // by place
	weights    []int
	counters   []Item
	isRoomName map[string]bool // by key; filled only if doors have directions
	headings   map[heading][]*Rule
	goes       []Command
	exits      [][]*Rule           // by the room that they leave
	doors      map[[2]Room][]*Rule // nil on the corridor
	commands   map[string]*Command // combines and actions, by their text
	makers     [][]*Rule           // by the item that they give
}

// NewLevel prepares a design for play. It is an error if an index or a number is out of range, if two rooms, items or
// flags share a name, if a counter lies in a room, if the start does not fit the capacity, or if a go cannot tell two doors apart.
func NewLevel(d Design) (*Level, error) {
	if err := d.validate(); err != nil {
		return nil, err
	}
	l := &Level{
		Design:   d,
		AllFlags: len(d.Flags),
		exits:    make([][]*Rule, len(d.Rooms)),
		commands: map[string]*Command{},
		makers:   make([][]*Rule, len(d.Items)),
	}
	for i, item := range d.Items {
		l.itemNames = append(l.itemNames, item.Name)
		l.itemKeys = append(l.itemKeys, name.Key(item.Name))
		l.weights = append(l.weights, item.weight())
		if item.Counter != nil {
			l.counters = append(l.counters, Item(i))
		}
	}
	for r, room := range d.Rooms {
		l.roomFacts = append(l.roomFacts, "room "+room.Name)
		l.goes = append(l.goes, Command{Verb: Go, Room: Room(r), text: "go " + name.Quote(room.Name)})
	}
	if err := l.addWays(); err != nil {
		return nil, err
	}
	for i, r := range d.Recipes {
		cmd := l.register(l.Combine(r.Inputs...))
		effect := Effect{Spends: cmd.Items, Gives: r.Outputs, Goes: NoRoom}
		cmd.rules = append(cmd.rules, l.add(Rule{Command: cmd, From: NoRoom, If: r.If, Effect: effect, Index: i}))
	}
	for i, a := range d.Actions {
		cmd := l.register(l.Act(a.Name))
		rule := Rule{Command: cmd, From: NoRoom, If: a.If, Effect: a.Effect, Index: i}
		if a.Once {
			rule = firstTime(rule, l.newFlag())
		}
		cmd.rules = append(cmd.rules, l.add(rule))
	}
	l.addHolders()
	l.comparesFacts = l.comparesFacts || l.Places() > len(l.Rooms)
	for _, item := range l.counters {
		l.addCapped(item)
	}
	var titles [OnDrop + 1]Command
	for i, a := range d.EveryGo {
		titles[a.On.Event] = Command{Verb: Act, text: a.On.Event.String()}
		a.Goes = NoRoom
		rule := Rule{Command: &titles[a.On.Event], From: NoRoom, If: a.If, Effect: a.Effect, Index: i, On: a.On, drains: d.drains(a.Effect)}
		l.AfterGo = append(l.AfterGo, l.prepare(rule))
	}
	return l, nil
}

func (l *Level) addCapped(counter Item) {
	if other := l.Items[counter].Counter.Cap; other != nil && !slices.Contains(l.Capped, counter) {
		l.addCapped(*other)
		l.Capped = append(l.Capped, counter)
	}
}

func (d ItemDesign) weight() int {
	switch {
	case d.Counter != nil:
		return 0
	case d.Weight != nil:
		return *d.Weight
	}
	return 1
}

// Weight returns how much of the capacity one of an item takes.
func (l *Level) Weight(item Item) int { return l.weights[item] }

func (l *Level) isCounter(item Item) bool { return len(l.counters) > 0 && l.Items[item].Counter != nil }

// newFlag returns a flag that the design does not name.
func (l *Level) newFlag() Flag {
	l.AllFlags++
	return Flag(l.AllFlags - 1)
}

// firstTime returns a rule that also sets a flag, and that the flag bars.
func firstTime(r Rule, done Flag) Rule {
	r.If = slices.Concat([]Check{{Cond: Cond{Op: IsSet, Flag: done}.Negated()}}, r.If)
	r.Sets = slices.Concat([]Flag{done}, r.Sets)
	return r
}

func (l *Level) register(cmd *Command) *Command {
	l.commands[cmd.key()] = cmd
	return cmd
}

func (l *Level) add(r Rule) *Rule {
	rule := l.prepare(r)
	l.Rules = append(l.Rules, rule)
	return rule
}

// nameOf returns a list of one name, without allocating.
func (l *Level) nameOf(item Item) []string { return l.itemNames[item : item+1 : item+1] }

// Makers returns the rules that leave more of an item than there was.
func (l *Level) Makers(item Item) []*Rule { return l.makers[item] }
