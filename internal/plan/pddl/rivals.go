package pddl

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// rivals are the rules of one command. They are tried in order, so each needs those
// before it to fail. Two that are for different rooms never compete, and leaving
// those out keeps a command such as north, with a rule for every room, from a quadratic size.
type rivals struct {
	rules    []*adventure.Rule
	anywhere []int                    // the indexes of the rules that are tied to no room,
	in       map[adventure.Room][]int // and of those for each room
}

// add takes the next rule, and returns the earlier ones that could be used in its place.
func (v *rivals) add(r *adventure.Rule) (earlier []*adventure.Rule) {
	index := len(v.rules)
	v.rules = append(v.rules, r)
	checks := adventure.Cond{Op: adventure.All}
	for _, check := range r.If {
		checks.Args = append(checks.Args, check.Cond)
	}
	rooms, tied := roomsFor(checks)
	if !tied {
		v.anywhere = append(v.anywhere, index)
		return v.rules[:index]
	}
	indexes := slices.Clone(v.anywhere)
	for _, room := range slices.Compact(slices.Sorted(slices.Values(rooms))) {
		indexes = append(indexes, v.in[room]...)
		v.in[room] = append(v.in[room], index)
	}
	slices.Sort(indexes)
	for _, i := range slices.Compact(indexes) {
		earlier = append(earlier, v.rules[i])
	}
	return earlier
}

// roomsFor reports whether a condition can hold only while the player is in certain rooms, and returns those.
func roomsFor(c adventure.Cond) (rooms []adventure.Room, tied bool) {
	switch c.Op {
	case adventure.At:
		return []adventure.Room{c.Place}, c.Place >= 0
	case adventure.All:
		for _, arg := range c.Args {
			if rooms, tied := roomsFor(arg); tied {
				return rooms, true
			}
		}
	case adventure.Any:
		for _, arg := range c.Args {
			more, tied := roomsFor(arg)
			if !tied {
				return nil, false
			}
			rooms = append(rooms, more...)
		}
		return rooms, true
	}
	return nil, false
}
