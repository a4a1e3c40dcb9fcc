package story

import (
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/ink"
)

// A Way is a play from a search's start. Its first move is no choice, but has the rolls that have led to the start.
type Way []Move

// A Move is a choice, from 1, with the random results that follow it.
type Move struct {
	Choice int
	Rolls  []int
}

// Choices returns how many choices a way has.
func (w Way) Choices() int { return max(0, len(w)-1) }

func (w Way) split() (choices []int, rolls [][]int) {
	for _, move := range w {
		choices, rolls = append(choices, move.Choice), append(rolls, move.Rolls)
	}
	return choices, rolls
}

// with returns a way with the same choices and other rolls.
func (w Way) with(rolls [][]int) Way {
	w = slices.Clone(w)
	for i := range rolls {
		w[i].Rolls = rolls[i]
	}
	return w
}

// clip is for a way whose last turn does not finish. It drops the rolls that only go round the loop.
func (w Way) clip() {
	const mostRolls = 100
	last := &w[len(w)-1]
	last.Rolls = last.Rolls[:min(len(last.Rolls), mostRolls)]
}

// SeedNote returns a remark if a way has rolls other than those that the story's own seed gives, and else "".
func (w Way) SeedNote(from *ink.State) string {
	if from.Story().SetsSeed() && slices.ContainsFunc(Play(from, w.Commands(from)), func(s *ink.State) bool { return s.Overruled() > from.Overruled() }) {
		return "The story's SEED_RANDOM gives other rolls in Latch, but may give these in Inky or Unity."
	}
	return ""
}

// Commands returns what a script plays to follow a way from a state.
func (w Way) Commands(from *ink.State) (commands []engine.Command) {
	for i, move := range w {
		rolls := move.Rolls
		switch {
		case i == 0 && (!from.IsOpen() || len(w) > 1 && len(w[1].Rolls) > 0):
			rolls = nil
		case i == 1 && from.Turns() == 0 && len(rolls) > 0: // before the first choice, rolls count from the story's start
			rolls = slices.Concat(w[0].Rolls, rolls)
		}
		if len(rolls) > 0 {
			commands = append(commands, ink.Roll(rolls))
		}
		if i > 0 {
			commands = append(commands, ink.Choose(move.Choice))
		}
	}
	return commands
}

// mostPlayWork is more of a script's steps than any turn takes that a search has finished.
const mostPlayWork = 100_000

// Play returns the state after each of some commands, behind the one before them. It stops at a turn that does not finish.
func Play(from *ink.State, commands []engine.Command) []*ink.State {
	states := []*ink.State{from}
	for _, cmd := range commands {
		left := mostPlayWork
		spend := func(work int) error {
			if left -= work; left < 0 {
				return ink.ErrEndless
			}
			return nil
		}
		if from = from.Clone().(*ink.State); from.Do(cmd, &engine.Step{Spend: spend}) != nil {
			break
		}
		states = append(states, from)
	}
	return states
}
