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
	// Keep names what must stay as it is: an action, a recipe's command, an item, a counter, a door as "a -> b", or a room with its doors and items.
	Keep []string
}

// resolve returns the parts that are kept. For an item that is its take guard, and for a room its lock.
func (r Rules) resolve(t *task.Task) (map[task.Origin]bool, error) {
	for _, kind := range r.Only {
		if !slices.Contains(kinds, kind) {
			return nil, fmt.Errorf("there is no kind of edit %s; the kinds are %s", kind, strings.Trim(fmt.Sprint(kinds), "[]"))
		}
	}
	l, parts := t.Level, map[string][]task.Origin{}
	add := func(part task.Origin, texts ...string) {
		for _, text := range texts {
			parts[name.Key(text)] = append(parts[name.Key(text)], part)
		}
	}
	for i, item := range l.Items {
		add(task.Origin{Kind: task.TakeGuard, Index: i}, item.Name)
	}
	for i, room := range l.Rooms {
		add(task.Origin{Kind: task.Lock, Index: i}, room.Name)
	}
	for _, o := range t.Rules {
		if o.Origin.Kind == task.Door {
			from, to := l.Rooms[o.From].Name, l.Rooms[o.To].Name
			add(o.Origin, from, to, from+"->"+to, from+"<->"+to, to+"<->"+from)
		} else {
			add(o.Origin, o.Command.String())
		}
	}
	kept := map[task.Origin]bool{}
	for _, text := range r.Keep {
		found := slices.Concat(parts[name.Key(text)], parts[name.Key(name.Phrase(text))])
		for _, arrow := range []string{"<->", "->"} {
			if from, to, isDoor := strings.Cut(text, arrow); isDoor && len(found) == 0 {
				found = parts[name.Key(strings.TrimSpace(from)+arrow+strings.TrimSpace(to))]
			}
		}
		if len(found) == 0 {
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
	hasOwnBag := func(c adventure.CharacterDesign) bool { return c.Capacity != nil }
	isCapped := (e.Kind == RaiseCounter || e.Kind == RaiseCap) && s.root.Task().Items[e.Item].Cap != nil
	if isCapped || e.Kind == RaiseCapacity && slices.ContainsFunc(s.level.Characters, hasOwnBag) {
		return false // the limit is not the number that these edits change
	}
	return (len(s.Only) == 0 || slices.Contains(s.Only, e.Kind)) && s.script.canEdit(e) && !s.touchesKept(e)
}

func (s *search) touchesKept(e Edit) bool {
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
	for _, o := range s.root.Task().Rules {
		if o.Origin.Kind == task.Door && room(o.To) == e.Part { // a lock would change the doors that lead there
			touched = append(touched, o.Origin)
		}
	}
	return slices.ContainsFunc(touched, func(part task.Origin) bool { return s.kept[part] })
}
