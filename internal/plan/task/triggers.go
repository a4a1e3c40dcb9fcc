package task

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// IsTrigger reports whether the operator is one of its task's triggers.
func (o *Operator) IsTrigger() bool { return o.Origin.Kind == EveryGo || o.Origin.Kind == Counter }

// addTriggers adds the level's triggers. Before them, and after each that may call for it, come those that cut counters to their caps.
func (c compiler) addTriggers() {
	c.addCuts()
	isCapping := func(item Item) bool {
		return slices.ContainsFunc(c.Level.Capped, func(capped Item) bool { return capped == item || *c.Items[capped].Cap == item })
	}
	for i, r := range c.Level.AfterGo {
		c.Triggers = c.appendRule(c.Triggers, r, Origin{Kind: EveryGo, Index: i})
		if slices.ContainsFunc(r.Spends, isCapping) || slices.ContainsFunc(r.Gives, isCapping) {
			c.addCuts()
		}
	}
}

func (c compiler) addCuts() {
	for _, item := range c.Level.Capped {
		c.Triggers = append(c.Triggers, &Operator{
			Command: &adventure.Command{Verb: adventure.Act}, Origin: Origin{Kind: Counter, Index: int(item)}, From: NoRoom, Price: Always,
			Checks: []Check{{Formula: c.leads(item, *c.Items[item].Cap, 1)}}, Effects: []Effect{{Cut, CountOf(Inventory, item), 0}},
		})
	}
}

// followsMoves reports whether a trigger follows just the operators that move the player.
func followsMoves(o *Operator) bool { return o.Origin.Kind == EveryGo && o.On.Event == adventure.OnGo }

// followersOf returns the triggers that an operator sets off. A cut is among them only if what comes before can call for it.
func (t *Task) followersOf(o *Operator) (followers []*Operator) {
	for _, trigger := range t.Triggers {
		follows := !o.isMarker && trigger.On.Follows(o.Command, o.To != NoRoom && !o.isSent)
		if trigger.Origin.Kind == Counter {
			capped := Item(trigger.Origin.Index)
			changes := func(before *Operator) bool {
				return slices.ContainsFunc(before.Effects, func(e Effect) bool {
					return e.Var == CountOf(Inventory, capped) || e.Var == CountOf(Inventory, *t.Items[capped].Cap)
				})
			}
			follows = changes(o) || slices.ContainsFunc(followers, changes)
		}
		if follows {
			followers = append(followers, trigger)
		}
	}
	if len(followers) == len(t.Triggers) {
		return t.Triggers // which saves memory
	}
	return followers
}
