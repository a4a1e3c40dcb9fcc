package adventure

import (
	"slices"

	"github.com/latch/latch/engine"
)

// An Effect is what a rule does.
type Effect struct {
	Spends, Gives []Item
	Sets, Clears  []Flag // a flag in both ends up clear
	Goes          Room   // or NoRoom
	Toggles       []Flag // a flag that is also set or cleared is not toggled
	Puts          []Put
	// Removes has items, not counters, that are taken from wherever they are: after what is spent, and before what is given or put.
	Removes []Item
	Moves   []Move // of two for one item, or two Sends for one character, the last counts
	Sends   []Send
	Says    string // the author's sentence, or ""
}

// A Put makes one new item in a room.
type Put struct {
	Item Item
	Room Room
}

// drains reports whether an effect of EveryGo does nothing but spend counters, and perhaps speak.
// Such a one takes what there is of each, down to 0.
func (d *Design) drains(e Effect) bool {
	isItem := func(item Item) bool { return d.Items[item].Counter == nil }
	others := len(e.Gives) + len(e.Sets) + len(e.Clears) + len(e.Toggles) + len(e.Puts) + len(e.Removes) + len(e.Moves) + len(e.Sends)
	return others == 0 && len(e.Spends) > 0 && !slices.ContainsFunc(e.Spends, isItem)
}

// prepare works out once what each use of a rule would have to.
func (l *Level) prepare(r Rule) *Rule {
	if len(r.Toggles) > 0 {
		isDecided := func(flag Flag) bool { return slices.Contains(r.Sets, flag) || slices.Contains(r.Clears, flag) }
		r.Toggles = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(r.Toggles))), isDecided)
	}
	r.Removes = slices.Compact(slices.Sorted(slices.Values(r.Removes)))
	r.Moves = lastOfEach(r.Moves, func(m Move) Item { return m.Item })
	r.Sends = lastOfEach(r.Sends, func(s Send) Character { return s.Who })
	l.comparesFacts = l.comparesFacts || len(r.Moves) > 0
	var spends, gives, net pile
	for _, item := range r.Spends {
		spends.add(item, 1)
		net.add(item, -1)
	}
	for _, item := range r.Gives {
		gives.add(item, 1)
		net.add(item, 1)
	}
	r.spends, r.gives = spends.heaps, gives.heaps
	for _, h := range l.byName(net.heaps) {
		r.growth += int(h.count) * l.weights[h.item]
		switch {
		case l.isCounter(h.item):
		case h.count > 0:
			r.added = append(r.added, slices.Repeat(l.nameOf(h.item), int(h.count))...)
		default:
			r.removed = append(r.removed, slices.Repeat(l.nameOf(h.item), int(-h.count))...)
		}
	}
	for _, put := range r.Puts {
		net.add(put.Item, 1)
	}
	for _, h := range net.heaps {
		if h.count > 0 {
			l.makers[h.item] = append(l.makers[h.item], &r)
		}
	}
	return &r
}

// growth returns by how much a rule would make the bag heavier.
func (s *State) growth(r *Rule) int {
	growth := r.growth + s.movedInto(Inventory, r)
	for _, item := range r.Removes {
		growth -= (s.bag.count(item) - (&pile{heaps: r.spends}).count(item)) * s.level.weights[item]
	}
	return growth
}

// wouldChange reports whether a rule would do more than move the player.
func (s *State) wouldChange(r *Rule) bool {
	isClear := func(flag Flag) bool { return !s.flags[flag] && !slices.Contains(r.Clears, flag) }
	return len(r.Spends)+len(r.Gives)+len(r.Toggles)+len(r.Puts) > 0 ||
		slices.ContainsFunc(r.Sets, isClear) || slices.ContainsFunc(r.Clears, s.IsSet) || slices.ContainsFunc(r.Removes, s.exists) || s.wouldMove(r)
}

// exists reports whether an item is in any place.
func (s *State) exists(item Item) bool {
	return s.bag.count(item) > 0 || slices.ContainsFunc(s.rooms, func(room pile) bool { return room.count(item) > 0 })
}

// carry moves one item from the room into the bag, or with n = -1 back.
func (s *State) carry(item Item, n int32, step *engine.Step) {
	s.bag.add(item, n)
	s.rooms[s.at].add(item, -n)
	s.load += int(n) * s.level.weights[item]
	if step.Detail < engine.Changes {
		return
	}
	added, removed := s.level.nameOf(item), []string(nil)
	if n < 0 {
		added, removed = removed, added
	}
	step.Changes = append(step.Changes,
		engine.Change{Fact: "inventory", Added: added, Removed: removed},
		engine.Change{Fact: s.level.roomFacts[s.at], Added: removed, Removed: added})
}

// carryOut does a command that is not refused, by its rule if it has one, and then the rules that it sets off.
func (s *referee) carryOut(cmd *Command, rule *Rule, step *engine.Step) {
	first, mayRepeat := len(step.Changes), rule != nil && (len(rule.Puts) > 1 || len(rule.Removes) > 0)
	switch cmd.Verb {
	case Take:
		s.carry(cmd.Items[0], 1, step)
	case Drop:
		s.carry(cmd.Items[0], -1, step)
	case Give, PutIn:
		s.shift(Inventory, cmd.Items[0], -1)
		s.shift(cmd.Room, cmd.Items[0], 1)
	case TakeFrom:
		s.shift(cmd.Room, cmd.Items[0], -1)
		s.shift(Inventory, cmd.Items[0], 1)
	case Switch:
		who, _ := s.level.Owner(cmd.Room)
		s.switchTo(who)
	default:
		s.apply(rule, step)
	}
	for _, next := range s.level.AfterGo {
		var why refusal
		if !next.On.Follows(cmd, rule != nil && rule.Goes != NoRoom) {
			continue
		} else if s.follows(next, &why) {
			s.apply(next, step)
			mayRepeat = true
		} else if why.reason == NotHeld || why.reason == Full {
			step.Tell(func() string { return s.leftOut(why) })
		}
	}
	if step.Detail < engine.Changes {
		return
	}
	if mayRepeat {
		step.Changes = append(step.Changes[:first], netChanges(step.Changes[first:])...)
	}
	for _, before := range s.counted {
		if now := s.counters.count(before.item); now != int(before.count) {
			step.Changes = append(step.Changes, engine.Change{Fact: s.level.counterFact(before.item), Value: engine.Number(now)})
		}
	}
}

// follows reports whether a rule of AfterGo happens now. One that drains does while any of its counters is above 0.
func (s *referee) follows(rule *Rule, why *refusal) bool {
	if !rule.drains {
		return s.tryRules([]*Rule{rule}, why) != nil
	}
	s.effort += len(rule.spends)
	isLeft := func(h heap) bool { return s.counters.count(h.item) > 0 }
	return s.failing(rule.If) == nil && slices.ContainsFunc(rule.spends, isLeft)
}

func (s *referee) apply(rule *Rule, step *engine.Step) {
	s.effort += len(rule.added) + len(rule.gives) + len(rule.Puts) +
		len(rule.Sets)*(1+len(rule.Clears)/8) + len(rule.Clears) + len(rule.Toggles)
	record := step.Detail >= engine.Changes
	if rule.Goes != NoRoom && rule.Goes != s.at {
		s.at = rule.Goes
		if record {
			step.Changes = append(step.Changes, engine.Change{Fact: "at", Value: engine.Word(s.level.Rooms[s.at].Name)})
		}
	}
	for _, h := range rule.spends {
		s.gain(h.item, -int(h.count))
	}
	for _, item := range rule.Removes {
		s.removeAll(item, step)
	}
	s.move(rule)
	for _, h := range rule.gives {
		s.gain(h.item, int(h.count))
	}
	s.cut()
	if record && len(rule.added)+len(rule.removed) > 0 {
		step.Changes = append(step.Changes, engine.Change{Fact: "inventory", Added: rule.added, Removed: rule.removed})
	}
	for _, put := range rule.Puts {
		s.rooms[put.Room].add(put.Item, 1)
		s.items++
		if record {
			step.Changes = append(step.Changes, engine.Change{Fact: s.level.roomFacts[put.Room], Added: s.level.nameOf(put.Item)})
		}
	}
	for _, flag := range rule.Toggles {
		s.setFlag(flag, !s.flags[flag], step)
	}
	for _, flag := range rule.Sets {
		s.setFlag(flag, !slices.Contains(rule.Clears, flag), step)
	}
	for _, flag := range rule.Clears {
		s.setFlag(flag, false, step)
	}
	say(rule.Says, step)
}

// cut brings each counter that another caps down to that one's value.
func (s *referee) cut() {
	for _, item := range s.level.Capped {
		if excess := s.counters.count(item) - s.counters.count(*s.level.Items[item].Counter.Cap); excess > 0 {
			s.gain(item, -excess)
		}
	}
}

// removeAll takes an item out of every place.
func (s *referee) removeAll(item Item, step *engine.Step) {
	record := func(fact string, n int) {
		if step.Detail >= engine.Changes {
			step.Changes = append(step.Changes, engine.Change{Fact: fact, Removed: slices.Repeat(s.level.nameOf(item), n)})
		}
	}
	if n := s.bag.count(item); n > 0 {
		s.gain(item, -n)
		record("inventory", n)
	}
	s.effort += len(s.rooms)
	for room := range s.rooms {
		if n := s.rooms[room].count(item); n > 0 {
			s.rooms[room].add(item, int32(-n))
			s.items -= n
			record(s.level.roomFacts[room], n)
		}
	}
}

// gain adds new items to the bag or to a counter, or with a negative number uses them up.
func (s *referee) gain(item Item, n int) {
	if !s.level.isCounter(item) {
		s.bag.add(item, int32(n))
		s.items += n
		s.load += n * s.level.weights[item]
		return
	}
	before := s.counters.count(item)
	if !slices.ContainsFunc(s.counted, func(h heap) bool { return h.item == item }) {
		s.counted = append(s.counted, heap{item, int32(before)})
	}
	now := max(0, min(before+n, s.level.Items[item].Counter.Max))
	s.counters.add(item, int32(now-before))
	if now > MaxNumber && s.level.Items[item].Counter.Cap == nil {
		s.overflow = "the counter " + s.level.itemNames[item]
	}
}

func (s *State) setFlag(flag Flag, to bool, step *engine.Step) {
	if s.flags[flag] != to && step.Detail >= engine.Changes && int(flag) < len(s.level.Flags) {
		step.Changes = append(step.Changes, engine.Change{Fact: s.level.Flags[flag], Value: engine.Bool(to)})
	}
	s.flags[flag] = to
}

func say(sentence string, step *engine.Step) {
	if sentence != "" {
		step.Tell(func() string { return sentence })
	}
}

// netChanges makes one change of all those to each fact, and leaves out what cancels.
func netChanges(changes []engine.Change) (net []engine.Change) {
	var facts []string
	byFact := map[string][]engine.Change{}
	for _, c := range changes {
		if byFact[c.Fact] == nil {
			facts = append(facts, c.Fact)
		}
		byFact[c.Fact] = append(byFact[c.Fact], c)
	}
	for _, fact := range facts {
		own := byFact[fact]
		if !own[0].IsList() {
			if len(own)%2 == 1 { // only a flag can change twice, and then it is as it was
				net = append(net, own[len(own)-1])
			}
			continue
		}
		var added, removed []string
		for _, c := range own {
			added, removed = append(added, c.Added...), append(removed, c.Removed...)
		}
		if change, differs := engine.Diff(fact, engine.Sorted(removed...), engine.Sorted(added...)); differs {
			net = append(net, change)
		}
	}
	return net
}
