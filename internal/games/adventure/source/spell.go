package source

import (
	"slices"
	"strings"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

// Spell returns commands as a script must write them. An action that is named
// like a built-in command hides it, so that one is written with its name in quotes.
func Spell(l *adventure.Level, commands ...*adventure.Command) []string {
	actions := make(map[string]bool, len(l.Actions))
	for _, action := range l.Actions {
		actions[name.Key(action.Name)] = true
	}
	texts := make([]string, len(commands))
	for i, cmd := range commands {
		texts[i] = cmd.String()
		if cmd.Verb != adventure.Act && actions[name.Key(texts[i])] && !strings.ContainsAny(texts[i], `"+`) {
			last := strings.LastIndexByte(texts[i], ' ') + 1
			texts[i] = texts[i][:last] + name.String(texts[i][last:])
		}
	}
	return texts
}

// Line writes commands as one line of a script.
func Line(l *adventure.Level, commands []*adventure.Command) string {
	return prose.Clip(strings.Join(Spell(l, commands...), "; "), 2000)
}

// Hidden returns the built-in command that an action's name hides, or nil.
func Hidden(l *adventure.Level, action string) *adventure.Command {
	verb, rest, _ := strings.Cut(name.Key(action), " ")
	if name.Quote(rest) != rest {
		return nil
	}
	room := slices.IndexFunc(l.Rooms, func(r adventure.RoomDesign) bool { return verb == "go" && name.Key(r.Name) == rest })
	item := adventure.Item(slices.IndexFunc(l.Items, func(i adventure.ItemDesign) bool { return name.Key(i.Name) == rest }))
	isItsRecipe := func(r adventure.Recipe) bool { return slices.Equal(r.Inputs, []adventure.Item{item}) }
	switch {
	case room >= 0:
		return l.Go(adventure.Room(room))
	case item >= 0 && verb == "take":
		return l.Take(item)
	case item >= 0 && verb == "drop":
		return l.Drop(item)
	case item >= 0 && verb == "combine" && slices.ContainsFunc(l.Recipes, isItsRecipe):
		return l.Combine(item)
	}
	return nil
}
