package solver

import (
	"iter"
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// A play is commands that have been carried out from a state.
type play struct {
	from, to *task.State
	commands []*adventure.Command
	wins     bool
}

const mostPlays, mostRecent = 100, 4

// Learn shows the solver commands that have been played, refused ones too, from its start or from the end of others that it has been shown.
// If they win, that proves each state on their way winnable. Either way they are the first place to look for traps.
func (x *Solver) Learn(from *adventure.State, commands []*adventure.Command) {
	if len(commands) == 0 || len(x.plays) >= mostPlays {
		return
	}
	var done []*adventure.Command
	if opening := task.StateOf(from); !opening.Equal(x.root().Start) {
		i := slices.IndexFunc(x.plays, func(p play) bool { return p.to != nil && p.to.Equal(opening) })
		if i < 0 {
			return
		}
		done = slices.Clone(x.plays[i].commands)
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
	if len(done) > 0 {
		x.plays = append(x.plays, play{x.root().Start, task.StateOf(s), done, s.Won()})
	}
}

// remember keeps a win that a search has found. Only the last few from later states are kept.
func (x *Solver) remember(win []*adventure.Command) {
	p := play{from: x.task.Start, commands: win, wins: true}
	if p.from.Equal(x.root().Start) {
		x.plays = append(x.plays, p)
	} else {
		x.recent = append(x.recent[max(0, len(x.recent)-mostRecent+1):], p)
	}
}

// endings yields each end of a known win that begins in the solver's room, with the state there. That is good only until the next.
func (x *Solver) endings(b *budget.Budget) iter.Seq2[*task.State, []*adventure.Command] {
	return func(yield func(*task.State, []*adventure.Command) bool) {
		for _, p := range slices.Concat(x.plays, x.recent) {
			if !p.wins {
				continue
			} else if p.from.At == x.task.Start.At && !yield(p.from, p.commands) {
				return
			}
			b.Spend(20 * len(p.commands))
			rest := p.commands
			for _, s := range x.task.Trace(p.from, p.commands) {
				if rest = rest[1:]; len(rest) > 0 && s.At == x.task.Start.At && !yield(s, rest) {
					return
				}
			}
		}
	}
}

// knownWin returns the shortest win that is known and that never holds certain items, or nil.
func (x *Solver) knownWin(b *budget.Budget, without []task.Item) (best []*adventure.Command) {
	for s, win := range x.endings(b) {
		if s.Equal(x.task.Start) && (best == nil || len(win) < len(best)) && x.winsWithout(win, without) {
			best = win
		}
	}
	return best
}

// rejoin looks for a win from a state that is near a known one. From each point at which that is in the same room,
// it plays the rest, and leaves out what is refused or forbidden. It returns nil if none of those wins, which proves nothing.
func (x *Solver) rejoin(b *budget.Budget, without []task.Item) []*adventure.Command {
	for _, rest := range x.endings(b) {
		if !b.Spend(100 * len(rest)) {
			break
		}
		var done []*adventure.Command
		s := x.task.Start.Clone()
		for _, cmd := range rest {
			o := x.task.OperatorFor(s, cmd)
			if o == nil || cmd.Verb == adventure.Take && slices.Contains(without, o.Item()) {
				continue
			}
			x.task.Apply(s, o)
			if done = append(done, cmd); s.HoldsAny(without) || x.task.IsLost(s) {
				break
			} else if x.task.IsWon(s) {
				return done
			}
		}
	}
	return nil
}

// winsWithout reports whether commands win, and never hold certain items.
func (x *Solver) winsWithout(commands []*adventure.Command, without []task.Item) bool {
	end := x.task.Start
	for _, end = range x.task.Trace(end, commands) {
		if end.HoldsAny(without) {
			return false
		}
	}
	return x.task.IsWon(end)
}

// heldDuring says of each item whether it is held at some time while commands are played from a task's start. A counter is not.
func heldDuring(t *task.Task, commands []*adventure.Command) []bool {
	held := make([]bool, len(t.Items))
	note := func(s *task.State) {
		for item, n := range s.Held {
			held[item] = held[item] || n > 0 && !t.Items[item].IsCounter
		}
	}
	note(t.Start)
	for o, s := range t.Trace(t.Start, commands) {
		if !o.IsWalk() || len(t.Triggers) > 0 {
			note(s)
		}
	}
	return held
}
