package adventure

import (
	"fmt"
	"slices"

	"github.com/latch/latch/internal/base/name"
)

// A heading is an exit of a room, by its direction.
type heading struct {
	from      Room
	direction string
}

// A way is one side of a door.
type way struct {
	heading
	to Room
}

func (d Door) ways() []way {
	ways := []way{{heading{d.From, d.Direction}, d.To}}
	if d.BothWays && d.From != d.To {
		ways = append(ways, way{heading{d.To, d.Back}, d.From})
	}
	return ways
}

// addWays adds the rules for go.
func (l *Level) addWays() error {
	if l.HasCorridor() {
		for r, room := range l.Rooms {
			cmd := &l.goes[r]
			cmd.rules = []*Rule{l.add(Rule{Command: cmd, From: NoRoom, If: room.Locks, Effect: Effect{Goes: Room(r)}})}
		}
		return nil
	}
	l.doors = make(map[[2]Room][]*Rule, 2*len(l.Doors))
	parallel := l.countDirected()
	for i, door := range l.Doors {
		var paid Flag
		if len(door.Toll) > 0 {
			paid = l.newFlag()
		}
		for _, w := range door.ways() {
			// Where several doors lead the same way, "go ROOM" does not say which. Each gets its direction for a command.
			cmd := &l.goes[w.to]
			if w.direction != "" && parallel[[2]Room{w.from, w.to}] > 1 {
				cmd = l.Head(w.direction)
				cmd.Room = w.to
			}
			if twin := l.twinOf(w); twin != nil {
				return fmt.Errorf("door %d: a go cannot tell it from door %d", i, twin.Index)
			}
			l.addWay(i, w, cmd, paid)
		}
	}
	return nil
}

// twinOf returns a rule of an earlier door that a player asks for just as for this way, or nil.
func (l *Level) twinOf(w way) *Rule {
	if w.direction != "" {
		if same := l.headings[w.heading]; len(same) > 0 {
			return same[0]
		}
	} else if same := l.doors[[2]Room{w.from, w.to}]; len(same) > 0 && same[0].Command.Direction == "" {
		return same[0]
	}
	return nil
}

// countDirected prepares for directions. If there are any, it returns how many doors lead from each room to each other.
func (l *Level) countDirected() map[[2]Room]int {
	if !slices.ContainsFunc(l.Doors, func(d Door) bool { return d.Direction != "" || d.Back != "" }) {
		return nil
	}
	l.headings, l.isRoomName = map[heading][]*Rule{}, map[string]bool{}
	for _, room := range l.Rooms {
		l.isRoomName[name.Key(room.Name)] = true
	}
	counts := map[[2]Room]int{}
	for _, door := range l.Doors {
		for _, w := range door.ways() {
			counts[[2]Room{w.from, w.to}]++
		}
	}
	return counts
}

// addWay adds one side of a door. A toll door has two rules: one for when it is paid, and one that pays.
func (l *Level) addWay(index int, w way, cmd *Command, paid Flag) {
	door := l.Doors[index]
	walk := Rule{Command: cmd, From: w.from, If: slices.Concat(door.If, l.Rooms[w.to].Locks), Effect: door.Each, Index: index}
	walk.Goes = w.to
	rules := []Rule{walk}
	if len(door.Toll) > 0 {
		pay := walk
		pay.Spends, pay.Sets = slices.Concat(door.Toll, walk.Spends), slices.Concat([]Flag{paid}, walk.Sets)
		if len(walk.Gives)+len(walk.Moves) > 0 {
			// A gift that does not fit must not make the player pay a second time, which would make room for it.
			pay.If = slices.Concat(walk.If, []Check{{Cond: Cond{Op: IsSet, Flag: paid}.Negated()}})
		}
		walk.If = slices.Concat(walk.If, []Check{{Cond: Cond{Op: IsSet, Flag: paid}}})
		rules = []Rule{walk, pay}
	}
	ends := [2]Room{w.from, w.to}
	for _, r := range rules {
		rule := l.add(r)
		l.exits[w.from] = append(l.exits[w.from], rule)
		if w.direction != "" {
			l.headings[w.heading] = append(l.headings[w.heading], rule)
		}
		// "Go ROOM" uses the doors that have no command of their own, and only if there are none the others.
		switch known := l.doors[ends]; {
		case len(known) == 0 || (known[0].Command.Direction == "") == (cmd.Direction == ""):
			l.doors[ends] = append(known, rule)
		case cmd.Direction == "":
			l.doors[ends] = []*Rule{rule}
		}
	}
}

// Ways returns the rules for a go from a room: its doors, or else the whole corridor.
func (l *Level) Ways(from Room) []*Rule {
	if l.doors == nil {
		return l.Rules[:len(l.Rooms)]
	}
	return l.exits[from]
}

// rulesOfGo returns the rules that a go may use from a room.
func (l *Level) rulesOfGo(from Room, cmd *Command) []*Rule {
	switch {
	case cmd.Direction != "":
		return l.headings[heading{from, cmd.Direction}]
	case l.doors != nil:
		return l.doors[[2]Room{from, cmd.Room}]
	}
	return cmd.rules
}

// Route returns the fewest go commands that lead to a room, and that use up and change nothing on the way.
// They never lose the level, but they may win it.
func (s *State) Route(to Room) (commands []*Command, found bool) {
	return s.route(to, (*referee).onlyMoves)
}

// route returns the fewest go commands that lead to a room by the open ways that a walk may take.
func (s *State) route(to Room, mayTake func(*referee, *Rule) bool) (commands []*Command, found bool) {
	type arrival struct {
		from Room
		by   *Command
	}
	arrivals := map[Room]arrival{s.at: {}}
	walker := *s // shares the piles and flags, which a walk only reads
	r := referee{State: &walker}
	for todo := []Room{s.at}; len(todo) > 0 && !s.lost; todo = todo[1:] {
		if todo[0] == to {
			for room := to; room != s.at; room = arrivals[room].from {
				commands = append(commands, arrivals[room].by)
			}
			slices.Reverse(commands)
			return commands, true
		}
		for _, way := range s.level.Ways(todo[0]) {
			walker.at = todo[0]
			_, isKnown := arrivals[way.Goes]
			if !isKnown && r.try(way.Command, &refusal{}) == way && mayTake(&r, way) {
				arrivals[way.Goes], todo = arrival{todo[0], way.Command}, append(todo, way.Goes)
			}
		}
	}
	return nil, false
}

// onlyMoves takes the player along a rule, and reports whether nothing else would come of it.
func (s *referee) onlyMoves(way *Rule) bool {
	s.at = way.Goes
	fires := func(rule *Rule) bool {
		return rule.On.Follows(way.Command, true) && s.wouldChange(rule) && s.follows(rule, &refusal{})
	}
	return !s.wouldChange(way) && !slices.ContainsFunc(s.level.AfterGo, fires) && (s.won || !s.meets(&s.level.Lose))
}
