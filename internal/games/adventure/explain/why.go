package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/solver/puzzle"
)

// Why says why a state that has been proved unwinnable is so, in a few clauses.
// It follows the goal back to what is out of reach. If all seems within reach,
// it looks for one change to the level that would let it be won.
func (a *Asker) Why(s *adventure.State) []string {
	l := s.Level()
	if s.Lost() {
		return []string{"the level is lost: " + prose.Clip(l.Describe(l.Lose), 200)}
	}
	t := tracer{Reach: puzzle.ReachFrom(s), level: l, seen: map[string]bool{}}
	if test := t.Blocker([]adventure.Check{{Cond: l.Goal}}); test != nil {
		t.needs("the goal", test)
		return t.clauses
	}
	if least, ok, _ := a.Solver.LeastCapacity(a.Budget.Share(0.5), s); ok && least < l.Capacity {
		return []string{fmt.Sprintf("an action fits that should not: it could be won with capacity %d", least)}
	} else if ok {
		return []string{fmt.Sprintf("it needs capacity %d, and has %d", least, l.Capacity)}
	}
	for _, c := range changes(l) {
		if wins, err := a.Solver.WinsIf(a.Budget, s, c.edit); err != nil {
			break
		} else if wins {
			return []string{c.why}
		}
	}
	return []string{"each thing that it needs is within reach on its own, but no order of commands gets them all"}
}

// A tracer follows what is out of reach to its cause.
type tracer struct {
	*puzzle.Reach
	level   *adventure.Level
	seen    map[string]bool
	clauses []string
	key     string // the last item that was found lying out of reach
}

func (t *tracer) say(format string, args ...any) {
	t.clauses = append(t.clauses, fmt.Sprintf(format, args...))
}

// first reports whether the trace has not been at a thing before, and may go on.
func (t *tracer) first(kind string, index int32) bool {
	key := kind + strconv.Itoa(int(index))
	first := !t.seen[key] && len(t.clauses) < 40
	t.seen[key] = true
	return first
}

func (t *tracer) needs(subject string, test *adventure.Cond) {
	switch l := t.level; {
	case test.Op == adventure.At:
		t.say("%s needs you in %s", subject, l.RoomTitle(test.Place))
		t.room(test.Place)
	case test.Op == adventure.Has && t.Items[test.Item] == puzzle.Never:
		t.say("%s needs %s", subject, l.Items[test.Item].Name)
		t.item(test.Item)
	case test.Op == adventure.Has:
		t.say("%s needs %s in %s", subject, l.Items[test.Item].Name, l.RoomTitle(test.Place))
		t.room(test.Place)
	case test.Op == adventure.IsSet:
		t.say("%s needs %s", subject, l.Describe(*test))
		i := slices.IndexFunc(l.Rules, func(r *adventure.Rule) bool { return slices.Contains(r.Sets, test.Flag) })
		if i < 0 {
			t.say("nothing sets it")
		} else if t.first("flag", int32(test.Flag)) {
			t.rule(l.Rules[i].Command.String(), l.Rules[i])
		}
	default:
		t.say("%s needs `%s`, which can no longer come to hold", subject, l.Describe(*test))
	}
}

func (t *tracer) rule(subject string, r *adventure.Rule) {
	if i := slices.IndexFunc(r.Spends, func(item adventure.Item) bool { return t.Items[item] == puzzle.Never }); i >= 0 {
		t.needs(subject, &adventure.Cond{Op: adventure.Has, Place: adventure.Inventory, Item: r.Spends[i], N: 1})
	} else if test := t.Blocker(r.If); test != nil {
		t.needs(subject, test)
	}
}

func (t *tracer) item(item adventure.Item) {
	l := t.level
	title := l.Items[item].Name
	if !t.first("item", int32(item)) {
		if title == t.key {
			t.say("so %s lies behind the door that it opens", title)
			return
		}
		t.say("so %s is needed in order to get %[1]s", title)
		return
	}
	for room := range adventure.Room(len(l.Rooms)) {
		if t.State.Count(room, item) == 0 {
			continue
		}
		if t.Rooms[room] != puzzle.Never {
			t.needs("taking "+title, t.Blocker(l.Items[item].Take))
			return
		}
		t.say("%s lies in %s", title, l.RoomTitle(room))
		t.key = title
		t.room(room)
		return
	}
	makers := l.Makers(item)
	if len(makers) == 0 || t.State.Whereabouts(item) == "has been used up" {
		t.say("%s %s", title, t.State.Whereabouts(item))
		return
	}
	t.rule("making "+title, makers[len(makers)-1])
}

// room goes back from a room, through those that are out of reach, to a door at the edge of what is not.
func (t *tracer) room(room adventure.Room) {
	l := t.level
	into := make([][]*adventure.Rule, len(l.Rooms))
	for _, r := range slices.Backward(l.Rules) { // so that of a toll's two rules, the one that pays is first
		if r.Goes != adventure.NoRoom {
			into[r.Goes] = append(into[r.Goes], r)
		}
	}
	for todo := []adventure.Room{room}; len(todo) > 0; todo = todo[1:] {
		ways := into[todo[0]]
		into[todo[0]] = nil
		for _, r := range ways {
			if r.From != adventure.NoRoom && t.Rooms[r.From] == puzzle.Never {
				todo = append(todo, r.From)
				continue
			}
			if !t.first("room", int32(r.Goes)) {
				t.say("so %s lies behind the door that it %s", cmp.Or(t.key, "the way in"), t.opens(r))
			} else if r.Goes == room {
				t.rule(l.RoomTitle(room), r)
			} else {
				t.rule("the way there, through "+l.RoomTitle(r.Goes)+",", r)
			}
			return
		}
	}
	t.say("no way leads there from %s", l.RoomTitle(t.State.At()))
}

// opens says what the last item of the trace is to a door: its key, or a step towards that.
func (t *tracer) opens(door *adventure.Rule) string {
	if test := t.Blocker(door.If); test != nil && test.Op == adventure.Has && t.level.Items[test.Item].Name == t.key {
		return "opens"
	}
	return "helps to open"
}

// A change is a way to ease a level, and what it shows if the level can then be won.
type change struct {
	why  string
	edit func(*adventure.Design)
}

func changes(l *adventure.Level) (all []change) {
	add := func(why string, edit func(*adventure.Design)) {
		all = append(all, change{why, edit})
	}
	for item := range adventure.Item(len(l.Items)) {
		if !slices.ContainsFunc(l.Rules, func(r *adventure.Rule) bool { return puzzle.Net(r, item) < 0 }) {
			continue
		}
		add(l.Items[item].Name+" is used up too soon: it could be won if that never happened", func(d *adventure.Design) { keep(d, item) })
	}
	for i, door := range l.Doors {
		way := "the door from " + l.RoomTitle(door.From) + " to " + l.RoomTitle(door.To)
		if len(door.If) > 0 && isContrary(door.If[0].Cond) {
			add(way+" needs `"+l.Describe(door.If[0].Cond)+"`: it could be won without that", func(d *adventure.Design) { d.Doors[i].If = nil })
		} else if !door.BothWays {
			add(way+" is one way: it could be won if it led back", func(d *adventure.Design) { d.Doors[i].BothWays = true })
		}
	}
	for i, item := range l.Items {
		if len(item.Take)+len(item.Drop) > 0 {
			add("it could be won without the guard on "+item.Name, func(d *adventure.Design) { d.Items[i].Take, d.Items[i].Drop = nil, nil })
		}
	}
	if len(l.Lose.Args) > 0 {
		add("every way to the goal loses first", func(d *adventure.Design) { d.Lose = adventure.Cond{} })
	}
	for i, room := range l.Rooms {
		if len(room.Locks) > 0 {
			add(l.RoomTitle(adventure.Room(i))+" cannot be entered each time that it must: it could be won without that lock", func(d *adventure.Design) { d.Rooms[i].Locks = nil })
		}
	}
	return all
}

// keep makes all that uses an item up give it back.
func keep(d *adventure.Design, item adventure.Item) {
	copies := func(items []adventure.Item) []adventure.Item {
		return slices.DeleteFunc(slices.Clone(items), func(other adventure.Item) bool { return other != item })
	}
	for i, r := range d.Recipes {
		d.Recipes[i].Outputs = slices.Concat(r.Outputs, copies(r.Inputs))
	}
	for i, a := range d.Actions {
		d.Actions[i].Gives = slices.Concat(a.Gives, copies(a.Spends))
	}
	for i, door := range d.Doors {
		if slices.Contains(door.Toll, item) {
			held := adventure.Check{Cond: adventure.Cond{Op: adventure.Has, Place: adventure.Inventory, Item: item, N: 1}}
			d.Doors[i].Toll, d.Doors[i].If = nil, append(slices.Clip(door.If), held)
		}
	}
}

// isContrary reports whether a condition asks for something not to be so.
func isContrary(c adventure.Cond) bool {
	for _, wanted := range c.Tests() {
		if !wanted {
			return true
		}
	}
	return false
}
