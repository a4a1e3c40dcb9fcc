package ink

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

// The reasons for a refusal.
const (
	NoChoice engine.Reason = "no-choice"
	GameOver engine.Reason = "game-over"
	BadRoll  engine.Reason = "bad-roll"
)

// Choose takes the choice with a number, from 1.
type Choose int

// ChooseText takes the choice that has a text, or else the only one that starts with it.
type ChooseText string

// Roll gives the next random results, in place of any that are left over. Before the first choice they count from
// the story's start, which is played again. A result is the number that RANDOM returns, or counts from 1 among
// the parts of a shuffle, the items of LIST_RANDOM's list, or the values of an external function.
type Roll []int

func (c Choose) String() string     { return "choose " + strconv.Itoa(int(c)) }
func (c ChooseText) String() string { return "choose " + name.String(string(c)) }

func (r Roll) String() string {
	words := make([]string, len(r))
	for i, n := range r {
		words[i] = strconv.Itoa(n)
	}
	return "roll " + strings.Join(words, ", ")
}

// stepsPerWork is how many instructions count as one step of a script's budget.
const stepsPerWork = 32

// Do takes a [Choose], a [ChooseText] or a [Roll].
func (s *State) Do(cmd engine.Command, step *engine.Step) error {
	var before []engine.Fact
	if step.Detail >= engine.Changes {
		before = s.Facts()
	}
	var saved engine.State
	rolls, isRoll := cmd.(Roll)
	if len(s.rolls) > 0 || isRoll {
		saved = s.Clone()
	}
	limit := s.within(mostSteps)
	spend := func(steps int) error {
		if err := limit(steps); err != nil {
			return err
		}
		return step.Work(steps / stepsPerWork)
	}
	var err error
	isTold := true
	switch {
	case isRoll && s.turn == 0 && len(s.drawn) > 0:
		err = s.open(s.setup, s.setup.Seed, rolls, spend)
	case s.status != choosing:
		step.Refuse(GameOver, func() string { return "the story is over" })
		return nil
	case isRoll:
		s.rolls, isTold = rolls, false
	default:
		i, ok := s.find(cmd, step)
		if !ok {
			return nil
		}
		err = s.Take(i, spend)
	}
	if err != nil {
		return err
	}
	s.isPinned = s.isPinned || isRoll
	if message := s.fault; s.status == misrolled {
		*s = *saved.(*State)
		step.Refuse(BadRoll, func() string { return message })
		return nil
	}
	if before != nil {
		for i, fact := range s.Facts() {
			step.Compare(fact.Name, before[i].Value, fact.Value)
		}
	}
	if step.Detail >= engine.Words && isTold {
		for _, line := range s.Telling() {
			step.Tell(func() string { return line })
		}
	}
	return nil
}

// find returns the index of the choice that a command means, or refuses it.
func (s *State) find(cmd engine.Command, step *engine.Step) (index int, ok bool) {
	if n, isNumber := cmd.(Choose); isNumber && 1 <= n && int(n) <= len(s.choices) {
		return int(n) - 1, true
	}
	texts, problem := s.ChoiceTexts(), "there is no such choice"
	if want, isText := cmd.(ChooseText); isText {
		for _, fits := range []func(text, want string) bool{
			func(text, want string) bool { return text == want },
			strings.HasPrefix,
			func(text, want string) bool { return strings.HasPrefix(name.Key(text), name.Key(want)) },
		} {
			isMeant := func(text string) bool { return fits(text, string(want)) }
			if i := slices.IndexFunc(texts, isMeant); i >= 0 && !slices.ContainsFunc(texts[i+1:], isMeant) {
				return i, true
			} else if i >= 0 {
				problem = "that fits more than one choice"
				break
			}
		}
	}
	step.Refuse(NoChoice, func() string {
		for i, text := range texts {
			texts[i] = fmt.Sprintf("%d %s", i+1, name.String(prose.Clip(text, 40)))
		}
		return problem + "; the story offers " + prose.And(prose.Few(texts, 10))
	})
	return 0, false
}
