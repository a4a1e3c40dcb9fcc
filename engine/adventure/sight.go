package adventure

import (
	"fmt"
	"slices"

	"github.com/latch/latch/engine"
)

// A Sight is what a player has learnt of a level by playing it: the goal, the rooms that they have been in and those
// that doors lead to from there, what has lain before them or been theirs, and the actions that they could have done.
type Sight struct {
	level               *Level
	visited, glimpsed   []bool
	rooms, items, flags []bool // whose names are known; holders count as rooms
	definitions         map[string]bool
	directions          map[string]bool
	actions             map[*Command]bool
	offered             [][]*Rule       // by room, the rules of actions that could be done there
	sentences           map[string]bool // all of the author's
}

// NewSight returns what a player knows in the first state of a run.
func NewSight(first *State) *Sight {
	l := first.level
	v := &Sight{
		level: l, visited: make([]bool, len(l.Rooms)), glimpsed: make([]bool, len(l.Rooms)), offered: make([][]*Rule, len(l.Rooms)),
		rooms: make([]bool, l.Places()), items: make([]bool, len(l.Items)), flags: make([]bool, len(l.Flags)),
		definitions: map[string]bool{}, directions: map[string]bool{}, actions: map[*Command]bool{}, sentences: map[string]bool{},
	}
	for _, rule := range slices.Concat(l.Rules, l.AfterGo) {
		v.sentences[rule.Says] = true
	}
	for _, ending := range l.Endings {
		v.sentences[ending.Says] = true
	}
	for who := range Character(len(l.Characters)) {
		v.rooms[l.Bag(who)] = true
	}
	v.learn(l.Goal)
	v.See(first)
	return v
}

// learn notes the names with which [Level.Describe] writes a condition.
func (v *Sight) learn(c Cond) {
	if c.Name != "" {
		v.definitions[c.Name] = true
		return
	}
	if (c.Op == At || c.Op == IsIn || c.Op == Has || c.Op == Holds) && c.Place >= 0 {
		v.rooms[c.Place] = true
	}
	if c.Op == Has {
		v.items[c.Item] = true
	}
	if c.Op == Leads {
		v.items[c.Item], v.items[c.Other] = true, true
	}
	if c.Op == IsSet {
		v.flags[c.Flag] = true
	}
	for _, arg := range c.Args {
		v.learn(arg)
	}
}

// See takes in a state. It must be shown each state of the run.
func (v *Sight) See(s *State) {
	l := v.level
	if !v.visited[s.at] {
		v.visited[s.at], v.glimpsed[s.at], v.rooms[s.at] = true, true, true
		for _, way := range l.Ways(s.at) {
			v.glimpsed[way.Goes], v.rooms[way.Goes] = true, true
		}
		for exit := range l.headings {
			v.directions[exit.direction] = v.directions[exit.direction] || exit.from == s.at
		}
	}
	for _, h := range slices.Concat(s.bag.heaps, s.counters.heaps, s.rooms[s.at].heaps) {
		v.items[h.item] = v.items[h.item] || h.count > 0
	}
	for place := l.Inside(0); int(place) < l.Places(); place++ {
		v.rooms[place] = v.rooms[place] || s.IsPresent(place)
		for item := range s.Items(place) {
			v.items[item] = v.items[item] || s.IsPresent(place) && (l.ContainerOf(place) == nil || s.IsOpen(place))
		}
	}
	for _, rule := range l.Rules {
		if rule.Command.Verb == Act && !slices.Contains(v.offered[s.at], rule) && s.RuleFor(rule.Command) == rule {
			v.actions[rule.Command], v.offered[s.at] = true, append(v.offered[s.at], rule)
		}
	}
}

// HasVisited reports whether the player has been in a room.
func (v *Sight) HasVisited(room Room) bool { return v.visited[room] }

// HasGlimpsed reports whether the player has been in a room, or before a door to it.
func (v *Sight) HasGlimpsed(room Room) bool { return v.glimpsed[room] }

// KnowsRoom reports whether the player has learnt the name of a room or a holder.
func (v *Sight) KnowsRoom(room Room) bool { return v.rooms[room] }

// KnowsItems reports whether the player has learnt the names of all these items and counters.
func (v *Sight) KnowsItems(items ...Item) bool {
	return !slices.ContainsFunc(items, func(item Item) bool { return !v.items[item] })
}

// KnowsDirection reports whether the player has seen an exit with a direction, as the design spells it.
func (v *Sight) KnowsDirection(direction string) bool { return v.directions[direction] }

// KnowsAction reports whether the player could have done an action at some time.
func (v *Sight) KnowsAction(action *Command) bool { return v.actions[action] }

// Offered returns the rules of the actions that the player could have done in a room. The caller must not change the list.
func (v *Sight) Offered(room Room) []*Rule { return v.offered[room] }

// Understands reports whether a condition is only about what the player knows and can look at.
func (v *Sight) Understands(c Cond) bool {
	switch {
	case c.Name != "" && !v.definitions[c.Name],
		(c.Op == At || c.Op == IsIn) && !v.rooms[c.Place],
		c.Op == Leads && !v.KnowsItems(c.Item, c.Other),
		c.Op == Has && !v.items[c.Item],
		(c.Op == Has || c.Op == Holds) && c.Place >= 0,
		c.Op == IsSet && int(c.Flag) < len(v.flags) && !v.flags[c.Flag]:
		return false
	}
	return !slices.ContainsFunc(c.Args, func(arg Cond) bool { return !v.Understands(arg) })
}

// Route is like [State.Route], but leads only through rooms that the player has been in.
// It may end in another, and does not foresee what comes of that last step, beyond its price.
func (v *Sight) Route(s *State, to Room) (commands []*Command, found bool) {
	return s.route(to, func(r *referee, way *Rule) bool {
		if v.visited[way.Goes] {
			return r.onlyMoves(way)
		}
		return way.Goes == to && len(way.Spends) == 0
	})
}

// Witness takes in the step that has led to a state, and leaves in it only what the player can tell.
func (v *Sight) Witness(cmd *Command, s *State, step *engine.Step) {
	if step.Reason != "" {
		if cmd.Verb == Take && step.Reason == Locked {
			step.Reason = NotHere
		}
		step.Refuse(step.Reason, func() string { return v.explain(cmd, s) })
		return
	}
	v.See(s)
	step.Changes = slices.DeleteFunc(step.Changes, func(c engine.Change) bool { return !v.notices(s, c.Fact) })
	step.Events = slices.DeleteFunc(step.Events, func(event string) bool { return !v.sentences[event] })
	if len(step.Changes)+len(step.Events) == 0 {
		say("You notice no change.", step)
	}
}

// notices reports whether the player can tell that a fact has changed.
func (v *Sight) notices(s *State, fact string) bool {
	l := v.level
	if flag := slices.Index(l.Flags, fact); flag >= 0 {
		return v.flags[flag]
	}
	if place := Room(slices.Index(l.roomFacts, fact)); l.ContainerOf(place) != nil {
		return s.IsOpen(place)
	} else if place >= l.Bag(0) {
		return s.IsPresent(place)
	}
	for who, c := range l.Characters {
		if fact == c.Name+" at" {
			return s.RoomOf(Character(who)) == s.at
		}
	}
	isCounter := func(item Item) bool { return v.items[item] && fact == l.counterFact(item) }
	return slices.Contains([]string{"at", "inventory", "playing", "won", "lost", l.roomFacts[s.at]}, fact) || slices.ContainsFunc(l.counters, isCounter)
}

// explain words a refusal as [State.explain] does, if that takes only names that the player knows, and else without them.
func (v *Sight) explain(cmd *Command, s *State) string {
	var why refusal
	if meant := s.reading(cmd); meant != cmd && s.IsOpen(meant.Room) { // what a locked container has is not to be told
		cmd = meant
	}
	(&referee{State: s}).try(cmd, &why)
	isObscure := why.check != nil && why.check.Else == "" && !v.Understands(why.check.Cond) ||
		why.lack.count > 0 && !v.items[why.lack.item]
	switch l := v.level; {
	case isObscure && why.reason == Locked && why.rule == nil:
		return l.PlaceName(cmd.Room) + " is locked"
	case why.full != nil && !s.IsPresent(*why.full):
		return "this cannot be done now"
	case isObscure && why.reason == Locked:
		return "the way to " + l.RoomTitle(why.rule.Goes) + " is shut"
	case isObscure:
		return "this cannot be done now"
	case why.reason == NoWay:
		return fmt.Sprintf("you know no open way from %s to %s that would use up and change nothing", l.RoomTitle(s.at), l.RoomTitle(cmd.Room))
	case why.reason == Full && why.rule != nil && !v.KnowsItems(why.rule.Gives...):
		return fmt.Sprintf("what this gives would not fit: the capacity is %d", s.Capacity())
	}
	foggy := *s
	foggy.isFoggy = true
	return foggy.explain(cmd, why)
}

// aside returns some words and then an item's [State.Whereabouts], or nothing for a player in the fog.
func (s *State) aside(words string, item Item) string {
	if s.isFoggy {
		return ""
	}
	return words + s.Whereabouts(item)
}
