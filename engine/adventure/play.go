package adventure

import (
	"fmt"
	"slices"

	"github.com/latch/latch/engine"
)

// The reasons for which a command is refused.
const (
	GameOver engine.Reason = "game-over"
	NotHere  engine.Reason = "not-here"
	NotHeld  engine.Reason = "not-held"
	Guarded  engine.Reason = "guarded"
	Full     engine.Reason = "full"
	NoRecipe engine.Reason = "no-recipe"
	Unmet    engine.Reason = "unmet"
	NoDoor   engine.Reason = "no-door"
	Locked   engine.Reason = "locked"
)

// maxItems bounds what actions that give without end can pile up.
const maxItems = 10_000_000

// A refusal is why a command cannot be done. The zero refusal means that it can.
type refusal struct {
	reason engine.Reason
	check  *Check // the one that failed
	rule   *Rule  // the one that came nearest
	lack   heap   // the item that is missing, and how many it takes
}

// Do implements [engine.State]. Large conditions and effects spend from the step's budget.
func (s *State) Do(command engine.Command, step *engine.Step) error {
	cmd, ok := command.(*Command)
	if !ok {
		return fmt.Errorf("%s is not a command of the adventure", command)
	}
	r := referee{State: s}
	r.play(cmd, step)
	if s.items > maxItems {
		return engine.OverBudget("the level has outgrown the limit of 10,000,000 items")
	}
	if r.effort < effortPerWork {
		return nil
	}
	return step.Work(r.effort / effortPerWork)
}

func (s *referee) play(cmd *Command, step *engine.Step) {
	var why refusal
	rule := s.try(cmd, &why)
	switch {
	case why.reason != "":
		step.Refuse(why.reason, func() string { return s.explain(cmd, why) })
		return
	case cmd.Verb == Take:
		s.carry(cmd.Items[0], 1, step)
	case cmd.Verb == Drop:
		s.carry(cmd.Items[0], -1, step)
	default:
		s.apply(rule, step)
	}
	s.judge(step)
}

// try finds the rule that carries out a command, or fills in why none does.
func (s *referee) try(cmd *Command, why *refusal) *Rule {
	switch {
	case s.lost:
		why.reason = GameOver
	case cmd.Verb == Take:
		item := cmd.Items[0]
		if s.Count(Here, item) == 0 {
			why.reason = NotHere
		} else if why.check = s.failing(s.level.Items[item].Take); why.check != nil {
			why.reason = Guarded
		} else if s.bag.size >= s.level.Capacity {
			why.reason = Full
		}
	case cmd.Verb == Drop:
		item := cmd.Items[0]
		if s.bag.count(item) == 0 {
			why.reason, why.lack = NotHeld, heap{item, 1}
		} else if why.check = s.failing(s.level.Items[item].Drop); why.check != nil {
			why.reason = Guarded
		}
	case cmd.Verb == Go:
		return s.tryGo(cmd, why)
	case cmd.Verb == Combine:
		return s.tryCombine(cmd, why)
	default:
		return s.tryRules(cmd.rules, why)
	}
	return nil
}

func (s *referee) tryGo(cmd *Command, why *refusal) *Rule {
	rules := cmd.rules
	if s.level.doors != nil {
		if rules = s.level.doors[[2]Room{s.at, cmd.Room}]; rules == nil {
			why.reason = NoDoor
			return nil
		}
	}
	rule := s.tryRules(rules, why)
	if rule == nil {
		why.reason = Locked
	}
	return rule
}

func (s *referee) tryCombine(cmd *Command, why *refusal) *Rule {
	s.effort += len(cmd.Items)
	for rest := cmd.Items; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n] == rest[0] {
			n++
		}
		if s.bag.count(rest[0]) < n {
			why.reason, why.lack = NotHeld, heap{rest[0], int32(n)}
			return nil
		}
		rest = rest[n:]
	}
	if len(cmd.rules) == 0 {
		why.reason = NoRecipe
		return nil
	}
	first := max(0, slices.IndexFunc(cmd.rules, func(r *Rule) bool { return s.failing(r.If) == nil }))
	return s.tryRules(cmd.rules[first:first+1], why)
}

// tryRules returns the first rule that can be done. If none can, the refusal
// is that of the first which got furthest.
func (s *referee) tryRules(rules []*Rule, why *refusal) *Rule {
	why.reason = Unmet
	for _, rule := range rules {
		s.effort++
		if check := s.failing(rule.If); check != nil {
			if why.rule == nil {
				why.rule, why.check = rule, check
			}
		} else if lack := slices.IndexFunc(rule.spends, s.lacks); lack >= 0 {
			if why.reason == Unmet {
				*why = refusal{reason: NotHeld, rule: rule, lack: rule.spends[lack]}
			}
		} else if s.bag.size-len(rule.Spends)+len(rule.Gives) > s.level.Capacity {
			if why.reason != Full {
				*why = refusal{reason: Full, rule: rule}
			}
		} else {
			why.reason = ""
			return rule
		}
	}
	return nil
}

func (s *referee) lacks(h heap) bool {
	s.effort++
	return s.bag.count(h.item) < int(h.count)
}

// carry moves one item from the room into the bag, or with n = -1 back.
func (s *State) carry(item Item, n int32, step *engine.Step) {
	s.bag.add(item, n)
	s.rooms[s.at].add(item, -n)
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

func (s *referee) apply(rule *Rule, step *engine.Step) {
	s.effort += len(rule.Gives) + len(rule.Sets)*(1+len(rule.Clears)/8) + len(rule.Clears)
	record := step.Detail >= engine.Changes
	if rule.Goes != NoRoom && rule.Goes != s.at {
		s.at = rule.Goes
		if record {
			step.Changes = append(step.Changes, engine.Change{Fact: "at", Value: engine.Word(s.level.Rooms[s.at].Name)})
		}
	}
	for _, h := range rule.spends {
		s.bag.add(h.item, -h.count)
	}
	for _, item := range rule.Gives {
		s.bag.add(item, 1)
	}
	s.items += len(rule.Gives) - len(rule.Spends)
	if record && len(rule.added)+len(rule.removed) > 0 {
		step.Changes = append(step.Changes, engine.Change{Fact: "inventory", Added: rule.added, Removed: rule.removed})
	}
	for _, flag := range rule.Sets {
		s.setFlag(flag, !slices.Contains(rule.Clears, flag), step)
	}
	for _, flag := range rule.Clears {
		s.setFlag(flag, false, step)
	}
}

func (s *State) setFlag(flag Flag, to bool, step *engine.Step) {
	if s.flags[flag] != to && step.Detail >= engine.Changes && int(flag) < len(s.level.Flags) {
		step.Changes = append(step.Changes, engine.Change{Fact: s.level.Flags[flag], Value: engine.Bool(to)})
	}
	s.flags[flag] = to
}

// judge ends the game if it is lost, or marks it won. A win stands for good.
func (s *referee) judge(step *engine.Step) {
	if s.won {
		return
	}
	s.lost = s.meets(&s.level.Lose)
	s.won = !s.lost && s.meets(&s.level.Goal)
	if (s.won || s.lost) && step.Detail >= engine.Changes {
		step.Changes = append(step.Changes, engine.Change{Fact: s.Outcome().Name, Value: engine.Bool(true)})
	}
}

// Accepts reports whether a command would be carried out now.
func (s *State) Accepts(cmd *Command) bool {
	var why refusal
	(&referee{State: s}).try(cmd, &why)
	return why.reason == ""
}

// Moves returns every command that would be accepted now.
func (s *State) Moves() []*Command {
	l := s.level
	var moves []*Command
	seen := map[*Command]bool{}
	consider := func(cmd *Command) {
		if !seen[cmd] && s.Accepts(cmd) {
			moves = append(moves, cmd)
		}
		seen[cmd] = true
	}
	for item := range s.Items(Here) {
		consider(l.Take(item))
	}
	for _, rule := range l.exits[s.at] {
		consider(rule.Command)
	}
	for _, rule := range l.Rules {
		if rule.From == NoRoom {
			consider(rule.Command)
		}
	}
	for item := range s.Items(Inventory) {
		consider(l.Drop(item))
	}
	return moves
}
