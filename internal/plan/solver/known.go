package solver

import (
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
)

// A scenario is commands that have been carried out from a state.
type scenario struct {
	from, to *adventure.State // to may be nil
	commands []*adventure.Command
	wins     bool
}

// Learn shows the solver commands that have been played, refused ones too, from its start or from the end of others that it has been shown.
// If they win, that proves each state on their way winnable. Either way they are the first place to look for traps.
func (x *Solver) Learn(from *adventure.State, commands []*adventure.Command) {
	var done []*adventure.Command
	if !puzzle.Same(from, x.start) {
		i := slices.IndexFunc(x.scenarios, func(sc scenario) bool { return sc.to != nil && puzzle.Same(sc.to, from) })
		if i < 0 {
			return
		}
		done = slices.Clone(x.scenarios[i].commands)
	}
	s := from.Clone().(*adventure.State)
	for _, cmd := range commands {
		if rule := s.RuleFor(cmd); rule != nil {
			cmd = rule.Command // for a go by its direction, the one by its room
		}
		var step engine.Step
		if s.Won() || s.Do(cmd, &step) != nil {
			break
		}
		if step.Reason == "" {
			done = append(done, cmd)
		}
	}
	if len(done) > 0 && len(x.scenarios) < mostScenarios {
		x.scenarios = append(x.scenarios, scenario{x.start, s, done, s.Won()})
	}
}

const mostScenarios = 100

// remember keeps a win that a search has found. Only the last few from states other than the start are kept.
func (x *Solver) remember(from *adventure.State, win []*adventure.Command) {
	const most = 4
	if from == x.start {
		x.scenarios = append(x.scenarios, scenario{from, nil, win, true})
		return
	}
	x.recent = append(x.recent[max(0, len(x.recent)-most+1):], scenario{from.Clone().(*adventure.State), nil, win, true})
}

// knownWin returns the shortest win that is known from a state, and that never holds certain items.
func (x *Solver) knownWin(b *budget.Budget, s *adventure.State, without []adventure.Item) (best []*adventure.Command, known bool) {
	for _, sc := range slices.Concat(x.scenarios, x.recent) {
		win, ok := sc.restFrom(b, s)
		if ok && !holdsAny(s, win, without) && (!known || len(win) < len(best)) {
			best, known = win, true
		}
	}
	return best, known
}

// restFrom returns the rest of a winning scenario, from the last time that it passes through a state.
func (sc scenario) restFrom(b *budget.Budget, s *adventure.State) (rest []*adventure.Command, ok bool) {
	if !sc.wins {
		return nil, false
	}
	at := sc.from.Clone().(*adventure.State)
	for i, cmd := range sc.commands {
		if at.At() == s.At() && b.Spend(len(s.Level().Items)) && puzzle.Same(at, s) {
			rest, ok = sc.commands[i:], true
		}
		at.Do(cmd, &engine.Step{}) // it has been played before
	}
	b.Spend(8 * len(sc.commands))
	return rest, ok
}

// rejoin looks for a win from a state that is near a winning scenario. From each point at which the scenario is in the same
// room, it plays the rest and leaves out what is refused or forbidden. It returns nil if none of those wins, which proves nothing.
func (x *Solver) rejoin(b *budget.Budget, s *adventure.State, without []adventure.Item) []*adventure.Command {
	for _, sc := range slices.Concat(x.scenarios, x.recent) {
		if !sc.wins || sc.from.Level() != s.Level() {
			continue
		}
		at := sc.from.Clone().(*adventure.State)
		for i, cmd := range sc.commands {
			if at.At() == s.At() {
				if !b.Spend(100 * (len(sc.commands) - i)) {
					return nil
				}
				if win := playWhatFits(s, sc.commands[i:], without); win != nil && !holdsAny(s, win, without) {
					return win
				}
			}
			at.Do(cmd, &engine.Step{}) // it has been played before
		}
	}
	return nil
}

// playWhatFits returns those of some commands that are carried out, if they win. It does not try to take certain items.
func playWhatFits(start *adventure.State, commands []*adventure.Command, without []adventure.Item) (done []*adventure.Command) {
	s := start.Clone().(*adventure.State)
	for _, cmd := range commands {
		if cmd.Verb == adventure.Take && slices.Contains(without, cmd.Items[0]) {
			continue
		}
		var step engine.Step
		if err := s.Do(cmd, &step); err != nil || s.Lost() {
			return nil
		}
		if step.Reason == "" {
			done = append(done, cmd)
		}
		if s.Won() {
			return done
		}
	}
	return nil
}

// holdsAny reports whether one of some items is held at some time while commands are played.
func holdsAny(start *adventure.State, commands []*adventure.Command, items []adventure.Item) bool {
	if len(items) == 0 {
		return false
	}
	held := heldDuring(start, commands)
	return slices.ContainsFunc(items, func(item adventure.Item) bool { return held[item] })
}

// heldDuring says of each item whether it is held at some time while commands are played. A counter is not.
func heldDuring(start *adventure.State, commands []*adventure.Command) []bool {
	held := make([]bool, len(start.Level().Items))
	s := start.Clone().(*adventure.State)
	note := func(items ...adventure.Item) {
		for _, item := range items {
			held[item] = held[item] || s.Count(adventure.Inventory, item) > 0 && s.Level().Items[item].Counter == nil
		}
	}
	for item := range s.Items(adventure.Inventory) {
		note(item)
	}
	for _, cmd := range commands {
		rule := s.RuleFor(cmd)
		s.Do(cmd, &engine.Step{}) // it has been played before
		note(cmd.Items...)
		if rule != nil {
			note(rule.Gives...)
		}
		for _, after := range s.Level().AfterGo {
			note(after.Gives...)
		}
	}
	return held
}
