package adventure

import (
	"fmt"
	"testing"
)

func TestNewLevelValidates(t *testing.T) {
	ifs := func(c Cond) []Check { return []Check{{Cond: c}} }
	doors := func(more ...Door) func(*Design) { return func(d *Design) { d.Doors = append(d.Doors, more...) } }
	act := func(e Effect) func(*Design) {
		return func(d *Design) { d.Actions = []Action{{Name: "wait", Effect: e}} }
	}
	for _, c := range []struct {
		edit func(*Design)
		want string
	}{
		{func(*Design) {}, "<nil>"},
		{func(d *Design) { *d = Design{} }, "start: there is no room 0"},
		{func(d *Design) { d.Rooms[1].Name = "Hall" }, "room 1: an earlier room has the name Hall too"},
		{func(d *Design) { d.Items[1].Name = "key" }, "item 1: an earlier item has the name key too"},
		{func(d *Design) { d.Flags = []string{"lit", "lit"} }, "flag 1: an earlier flag has the name lit too"},
		{func(d *Design) { d.Rooms[0].Items = []Item{2} }, "room 0: there is no item 2"},
		{func(d *Design) { d.Rooms[0].Items = []Item{1} }, "room 0: the counter oil cannot lie in a room"},
		{func(d *Design) { d.Rooms[1].Locks = ifs(Cond{Op: IsSet, Flag: 1}) }, "room 1: there is no flag 1"},
		{func(d *Design) { d.Items[0].Drop = ifs(Cond{Op: At, Place: Here}) }, "item 0: there is no room -3"},
		{func(d *Design) { d.Items[0].Weight = new(-1) }, "item 0: the weight is -1, but must be from 0 to 1000000000"},
		{func(d *Design) { d.Items[1].Counter.Start = 4 }, "item 1: the counter's start is 4, but must be from 0 to 3"},
		{func(d *Design) { d.Capacity = -1 }, "start: the capacity is -1, but must be from 0 to 1000000000"},
		{func(d *Design) { d.Holding = []Item{0, 1} }, "<nil>"},
		{func(d *Design) { d.Holding = []Item{0, 0} }, "start: the weight that is held is 2, but must be from 0 to 1"},
		{func(d *Design) { d.Holding = []Item{-1} }, "start: there is no item -1"},
		{func(d *Design) { d.Goal = Cond{Op: Not} }, "goal: a Not has 0 operands, and takes one"},
		{func(d *Design) { d.Lose = Cond{Op: 99}.Negated() }, "lose: there is no operator 99"},
		{func(d *Design) { d.Endings = []Ending{{If: Cond{Op: Has, Place: Here, Item: 7}}} }, "ending 0: there is no item 7"},
		{func(d *Design) { d.Recipes = []Recipe{{Outputs: []Item{0}}} }, "recipe 0: it has no input"},
		{func(d *Design) { d.EveryGo = []Action{{Effect: Effect{Toggles: []Flag{3}}}} }, "every go 0: there is no flag 3"},
		{act(Effect{Goes: 2}), "action 0: there is no room 2"},
		{act(Effect{Puts: []Put{{Item: 0, Room: Inventory}}}), "action 0: there is no room -2"},
		{act(Effect{Removes: []Item{1}}), "action 0: the counter oil cannot be removed"},
		{doors(Door{To: 5}), "door 1: there is no room 5"},
		{doors(Door{From: 1, Toll: []Item{9}}), "door 1: there is no item 9"},
		{doors(Door{To: 1}), "door 1: a go cannot tell it from door 0"},
		{doors(Door{From: 1, BothWays: true, Direction: "up"}), "door 1: a go cannot tell it from door 0"},
		{doors(Door{To: 1, Direction: "up"}, Door{To: 1}), "door 2: a go cannot tell it from door 0"},
		{doors(Door{To: 1, Direction: "up"}, Door{To: 0, Direction: "up"}), "door 2: a go cannot tell it from door 1"},
		{doors(Door{To: 1, Direction: "up"}, Door{To: 1, Direction: "down"}, Door{From: 1}), "<nil>"},
	} {
		d := Design{
			Rooms: []RoomDesign{{Name: "hall"}, {Name: "vault"}},
			Items: []ItemDesign{{Name: "key"}, {Name: "oil", Counter: &Counter{Max: 3}}},
			Flags: []string{"lit"}, Doors: []Door{{To: 1}}, Capacity: 1,
		}
		c.edit(&d)
		if level, err := NewLevel(d); fmt.Sprint(err) != c.want || (level == nil) != (err != nil) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestNewLevelReadsADefinitionOnce(t *testing.T) {
	goal := Cond{Op: At, Place: 1}
	for range 100 {
		goal = Cond{Op: All, Name: "twice", Args: []Cond{{Op: Any, Args: []Cond{goal, goal}}}}
	}
	if _, err := NewLevel(Design{Rooms: []RoomDesign{{Name: "hall"}}, Goal: goal}); fmt.Sprint(err) != "goal: there is no room 1" {
		t.Errorf("got %v", err)
	}
}
