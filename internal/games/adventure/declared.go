package adventure

import (
	"fmt"
	"slices"

	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/games/game"
)

// Declarations writes each part of the level twice: for people, and in canonical form for its meaning.
func (b *binding) Declarations() (all []game.Declaration) {
	l := b.level
	plain, canonical := speller{l, false}, speller{l, true}
	// add leaves out what has no text. It returns what it has added.
	add := func(subject string, spell func(speller) string) []game.Declaration {
		n := len(all)
		if text := spell(plain); text != "" {
			all = append(all, game.Declaration{Subject: subject, Text: text, Meaning: spell(canonical)})
		}
		return all[n:]
	}
	addInOrder := func(subject string, spell func(speller) string) { add(subject, spell)[0].Sequence = subject }

	if l.Capacity != rules.Unlimited {
		all = append(all, game.Declare("capacity", " %d", l.Capacity))
	}
	for i, room := range l.Rooms {
		r := rules.Room(i)
		key := canonical.room(r)
		add("room "+key, func(s speller) string { return "room " + s.room(r) + tail(": ", s.items(room.Items, ", ")) })
		add("lock "+key, func(s speller) string { return tail("lock "+s.room(r)+": ", s.checks(room.Locks)) })
		add("describe room "+key, func(s speller) string { return tail("describe room "+s.room(r)+": ", sentence(room.Description)) })
	}
	for i, item := range l.Items {
		it := rules.Item(i)
		key, title := canonical.item(it), plain.item(it)
		switch c := item.Counter; {
		case c != nil && c.Cap != nil:
			add("counter "+key, func(s speller) string {
				return fmt.Sprintf("counter %s: %d max %s", s.item(it), c.Start, s.item(*c.Cap))
			})
		case c != nil && c.Max != rules.Unlimited:
			add("counter "+key, func(s speller) string { return fmt.Sprintf("counter %s: %d max %d", s.item(it), c.Start, c.Max) })
		case c != nil:
			add("counter "+key, func(s speller) string { return fmt.Sprintf("counter %s: %d", s.item(it), c.Start) })
		case b.isCountable(it):
			all = append(all, game.Declare("stack "+title, ""))
		}
		if item.Weight != nil && *item.Weight != 1 {
			all = append(all, game.Declare("weight "+title, ": %d", *item.Weight))
		}
		add("guard "+key, func(s speller) string { return tail("guard "+s.item(it)+": ", s.checks(item.Take)) })
		add("guard drop "+key, func(s speller) string { return tail("guard drop "+s.item(it)+": ", s.checks(item.Drop)) })
		add("guard give "+key, func(s speller) string { return tail("guard give "+s.item(it)+": ", s.checks(item.Give)) })
		add("describe item "+key, func(s speller) string { return tail("describe item "+s.item(it)+": ", sentence(item.Description)) })
	}
	for i, c := range l.Characters {
		add("character "+canonical.name(c.Name), func(s speller) string { return s.character(c, i == 0) })
	}
	for _, c := range l.Containers {
		add("container "+canonical.name(c.Name), func(s speller) string { return s.container(c) })
	}
	add("guard switch", func(s speller) string { return tail("guard switch: ", s.checks(l.Design.Switch)) })
	for _, def := range b.definitions.all {
		add("define "+canonical.name(def.Name), func(s speller) string { return "define " + s.name(def.Name) + ": " + s.cond(def.cond.Args[0]) })
	}
	if l.HasCorridor() {
		all = append(all, game.Declare("corridor", ""))
	}
	for _, doors := range byRooms(l.Doors) {
		ends := []string{canonical.room(doors[0].From), canonical.room(doors[0].To)}
		add("door "+canonical.list(ends, " "), func(s speller) string { return s.doors(doors) })
	}
	for _, r := range l.Recipes {
		addInOrder("recipe "+canonical.items(r.Inputs, " + "), func(s speller) string {
			return "recipe " + s.items(r.Inputs, " + ") + " -> " + s.items(r.Outputs, " + ") + tail(" if ", s.checks(r.If))
		})
	}
	for _, a := range l.Actions {
		addInOrder("action "+canonical.name(a.Name), func(s speller) string { return "action " + s.name(a.Name) + s.action(a) })
	}
	for _, a := range l.EveryGo {
		addInOrder("every go", func(s speller) string {
			return a.On.Event.String() + tail(" ", s.items(a.On.Items, ", ")) + s.action(a)
		})
	}
	if len(l.Rooms) > 0 {
		add("start", func(s speller) string {
			return "start " + s.room(l.Design.Start) + tail(" with ", s.items(l.Holding, ", ")) + tail(" sets ", s.flags(l.Set))
		})
	}
	fair := func(c rules.Cond) string {
		if slices.ContainsFunc(l.Fair, func(i int) bool { return canonical.cond(l.Lose.Args[i]) == canonical.cond(c) }) {
			return " fair"
		}
		return ""
	}
	goalSays, isSaid := "", map[string]bool{}
	for _, e := range l.Endings {
		if e.Won {
			goalSays = sentence(e.Says)
			continue
		}
		addInOrder("lose", func(s speller) string { return "lose " + s.cond(e.If) + fair(e.If) + tail(" says ", sentence(e.Says)) })
		isSaid[canonical.cond(e.If)] = true
	}
	for _, line := range l.Lose.Args {
		if isSaid[canonical.cond(line)] {
			continue
		}
		for _, c := range operands(rules.Any, line) {
			add("lose", func(s speller) string { return "lose " + s.cond(c) + fair(line) })
		}
	}
	if b.origins.goal.File != nil || !b.hasNamedRoom {
		add("goal", func(s speller) string { return "goal " + s.cond(l.Goal) + tail(" says ", goalSays) })
	}
	return all
}

// byRooms groups the doors that join the same two rooms.
func byRooms(doors []rules.Door) (groups [][]rules.Door) {
	index := map[[2]rules.Room]int{}
	for _, d := range doors {
		ends := [2]rules.Room{min(d.From, d.To), max(d.From, d.To)}
		if _, known := index[ends]; !known {
			index[ends], groups = len(groups), append(groups, nil)
		}
		groups[index[ends]] = append(groups[index[ends]], d)
	}
	return groups
}
