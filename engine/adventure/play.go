package adventure

import (
	"fmt"
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/prose"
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
	NoWay    engine.Reason = "no-way" // for a walk that has no [State.Route]
)

// MaxItems bounds what actions that give without end can pile up. A command that passes it is an error.
const MaxItems = 10_000_000

// A refusal is why a command cannot be done. The zero refusal means that it can.
type refusal struct {
	reason engine.Reason
	check  *Check // the one that failed
	rule   *Rule  // the one that came nearest
	lack   heap   // the item that is missing, and how many it takes
	full   *Room  // the holder that has no space, if it is not the player
}

// Do implements [engine.State]. Large conditions and effects spend from the step's budget.
func (s *State) Do(command engine.Command, step *engine.Step) error {
	cmd, ok := command.(*Command)
	if !ok {
		return fmt.Errorf("%s is not a command of the adventure", command)
	}
	r := referee{State: s}
	r.play(cmd, step)
	if r.overflow != "" {
		return engine.OverBudget(r.overflow + " would pass the limit of " + prose.Number(MaxNumber))
	}
	if s.items > MaxItems {
		return engine.OverBudget("the level has outgrown the limit of " + prose.Number(MaxItems) + " items")
	}
	if r.effort < effortPerWork {
		return nil
	}
	return step.Work(r.effort / effortPerWork)
}

func (s *referee) play(cmd *Command, step *engine.Step) {
	var why refusal
	cmd = s.reading(cmd)
	switch rule := s.try(cmd, &why); {
	case why.reason != "":
		step.Refuse(why.reason, func() string { return s.explain(cmd, why) })
		return
	case s.level.comparesFacts && step.Detail >= engine.Changes:
		before, first := s.Facts(), len(step.Changes)
		s.carryOut(cmd, rule, step)
		step.Changes = step.Changes[:first]
		s.recordSince(before, step)
	default:
		s.carryOut(cmd, rule, step)
	}
	if s.load > MaxNumber {
		s.overflow = "the weight that the player is carrying"
	}
	if s.overflow == "" {
		s.judge(step)
	}
}

// try finds the rule that carries out a command, or fills in why none does.
func (s *referee) try(cmd *Command, why *refusal) *Rule {
	switch {
	case s.lost:
		why.reason = GameOver
	case cmd.isLostWalk:
		why.reason = NoWay
	case cmd.Verb == Take:
		item := cmd.Items[0]
		if s.Count(Here, item) == 0 {
			why.reason = NotHere
		} else if why.check = s.failing(s.level.Items[item].Take); why.check != nil {
			why.reason = Guarded
		} else if !s.fits(s.level.weights[item]) {
			why.reason = Full
		}
	case cmd.Verb == Drop:
		item := cmd.Items[0]
		if s.bag.count(item) == 0 {
			why.reason, why.lack = NotHeld, heap{item, 1}
		} else if why.check = s.failing(s.level.Items[item].Drop); why.check != nil {
			why.reason = Guarded
		}
	case cmd.Verb == Switch:
		if why.check = s.failing(s.level.Design.Switch); why.check != nil {
			why.reason = Guarded
		}
	case cmd.Verb == Give || cmd.Verb == PutIn || cmd.Verb == TakeFrom:
		s.tryTransfer(cmd, why)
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
	rules := s.level.rulesOfGo(s.at, cmd)
	if rules == nil {
		why.reason = NoDoor
		return nil
	}
	rule := s.tryRules(rules, why)
	if rule == nil && why.reason != Full {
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
		if s.Count(Inventory, rest[0]) < n {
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
		} else if full := s.overfilled(rule); full != nil || !s.fits(s.growth(rule)) {
			if why.reason != Full {
				*why = refusal{reason: Full, rule: rule, full: full}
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
	return s.Count(Inventory, h.item) < int(h.count)
}

// fits reports whether the player can hold so much more weight.
func (s *State) fits(growth int) bool {
	capacity := s.Capacity()
	return s.load+growth <= capacity || capacity == Unlimited
}

// judge ends the game if it is lost, or marks it won. A win stands for good.
func (s *referee) judge(step *engine.Step) {
	if s.won {
		return
	}
	s.lost = s.meets(&s.level.Lose)
	s.won = !s.lost && s.meets(&s.level.Goal)
	if !s.won && !s.lost || step.Detail < engine.Changes {
		return
	}
	step.Changes = append(step.Changes, engine.Change{Fact: s.Outcome().Name, Value: engine.Bool(true)})
	applies := func(e Ending) bool { return e.Won == s.won && s.Meets(&e.If) }
	if i := slices.IndexFunc(s.level.Endings, applies); i >= 0 {
		say(s.level.Endings[i].Says, step)
	}
}

// Accepts reports whether a command would be carried out now.
func (s *State) Accepts(cmd *Command) bool {
	var why refusal
	(&referee{State: s}).try(s.reading(cmd), &why)
	return why.reason == ""
}

// RuleFor returns the rule that would carry out a go, a combine or an action now, or nil.
func (s *State) RuleFor(cmd *Command) *Rule { return (&referee{State: s}).try(cmd, &refusal{}) }

// Moves returns every command that would be accepted now, but for a switch to the one who is played.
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
	for _, cmd := range s.holderMoves() {
		consider(cmd)
	}
	for item := range s.Items(Inventory) {
		consider(l.Drop(item))
	}
	return moves
}
