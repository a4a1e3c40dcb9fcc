package missable

import (
	"slices"

	"github.com/latch/latch/internal/plan/search/symbolic"
	"github.com/latch/latch/internal/plan/task"
)

// byDiagrams decides every thing, if the level's states, before a win and after it, can be worked out as diagrams with some effort.
// Those merge the rooms between which a player can walk at will. Where that leaves a room in doubt, a second round keeps it apart.
func (s *search) byDiagrams(effort int) {
	b := s.budget.Within(effort)
	defer b.Release()
	t := s.task
	detail := symbolic.Detail{Items: true, Rooms: []*task.Formula{t.Goal}}
	for round := 0; round < 2 && len(s.open) > 0; round++ {
		space, err := symbolic.Explore(b, t.PlayOn(task.Never), detail)
		if err != nil || !space.IsExact() {
			return
		}
		playing := space.Leading(task.And(t.Goal, t.Lose.Not())).Where(t.Goal.Not())
		if won := task.FlagIs(t.Won, false); space.Knows(won) {
			playing = playing.Where(won)
		}
		for _, thing := range slices.Clone(s.open) {
			s.decideIn(space, playing, thing)
		}
		for _, thing := range s.open {
			detail.Rooms = append(detail.Rooms, thing.test)
		}
	}
}

// decideIn tries to decide one thing, given the states in which a win is left and has not come yet.
func (s *search) decideIn(space *symbolic.Space, playing symbolic.States, thing Thing) {
	start, canHave := space.Only(s.task.Start), space.Leading(thing.test)
	lost := playing.Except(canHave)
	isRuledOut := lost.IsEmpty() || start.And(canHave).IsEmpty()
	if !isRuledOut {
		without := start.Onward(playing.Except(playing.Where(thing.test)))
		if commands, ok := space.Way(without.And(lost), without); ok && space.Err() == nil {
			s.lose(thing, commands)
			return
		}
		isRuledOut = without.And(lost).IsEmpty() && space.Knows(thing.test)
	}
	if isRuledOut && space.Err() == nil {
		s.decide(thing)
	}
}
