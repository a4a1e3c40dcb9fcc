package repair

import (
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/plan/task"
)

// Rules are a designer's limits on the edits.
type Rules struct {
	// Only, if it has any, has the kinds that may be used.
	Only []Kind
	// Keep names what must stay as it is: an action, an item, a counter, a door as "a -> b", or a room with its doors and items.
	Keep []string
}

// resolve returns the parts that are kept. For an item that is its take guard, and for a room its lock.
func (r Rules) resolve(l *adventure.Level) (map[task.Origin]bool, error) {
	for _, kind := range r.Only {
		if !slices.Contains(kinds, kind) {
			return nil, fmt.Errorf("there is no kind of edit %s; the kinds are %s", kind, strings.Trim(fmt.Sprint(kinds), "[]"))
		}
	}
	parts := map[string][]task.Origin{}
	add := func(text string, kind task.Statement, index int) {
		parts[name.Key(text)] = append(parts[name.Key(text)], task.Origin{Kind: kind, Index: index})
	}
	for i, action := range l.Actions {
		add(action.Name, task.Action, i)
	}
	for i, item := range l.Items {
		add(item.Name, task.TakeGuard, i)
	}
	for i, room := range l.Rooms {
		add(room.Name, task.Lock, i)
	}
	for i, door := range l.Doors {
		from, to := l.Rooms[door.From].Name, l.Rooms[door.To].Name
		for _, text := range []string{from, to, from + "->" + to, from + "<->" + to, to + "<->" + from} {
			add(text, task.Door, i)
		}
		if door.BothWays {
			add(to+"->"+from, task.Door, i)
		}
	}
	kept := map[task.Origin]bool{}
	for _, text := range r.Keep {
		found := parts[name.Key(text)]
		for _, arrow := range []string{"<->", "->"} {
			if from, to, isDoor := strings.Cut(text, arrow); isDoor && found == nil {
				found = parts[name.Key(strings.TrimSpace(from)+arrow+strings.TrimSpace(to))]
			}
		}
		if found == nil {
			return nil, fmt.Errorf(`the level has no action, item, room or door %s to keep; a door is written "a -> b"`, name.Quote(text))
		}
		for _, part := range found {
			kept[part] = true
		}
	}
	return kept, nil
}

// allows reports whether an edit is within the rules, and has a place in the text.
func (s *search) allows(e Edit) bool {
	touched := []task.Origin{e.Part}
	item := func(i int) task.Origin { return task.Origin{Kind: task.TakeGuard, Index: i} }
	room := func(r task.Room) task.Origin { return task.Origin{Kind: task.Lock, Index: int(r)} }
	switch e.Kind {
	case MoveItem:
		touched = append(touched, item(int(e.Item)), room(e.Room), room(e.Part.Place))
	case AddItem:
		touched = append(touched, item(int(e.Item)), room(e.Room))
	case RaiseCounter, RaiseCap:
		touched = append(touched, item(int(e.Item)))
	}
	for i := 0; i < len(s.level.Items) && e.Part.Kind == task.DropGuard; i++ {
		if e.Part.Index == i || e.Part.Index == everyItem {
			touched = append(touched, item(i))
		}
	}
	for i := 0; i < len(s.level.Doors) && e.Part.Kind == task.Lock; i++ {
		if door := s.level.Doors[i]; room(door.To) == e.Part || door.BothWays && room(door.From) == e.Part {
			touched = append(touched, task.Origin{Kind: task.Door, Index: i})
		}
	}
	isKept := slices.ContainsFunc(touched, func(part task.Origin) bool { return s.kept[part] })
	return !isKept && (len(s.Only) == 0 || slices.Contains(s.Only, e.Kind)) && s.script.canEdit(e)
}
