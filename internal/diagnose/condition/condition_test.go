package condition_test

import (
	"testing"

	"github.com/latch/latch/internal/diagnose/condition"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search/symbolic"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/internal/testkit/levels"
)

func spaceOf(t *testing.T, text string) (*task.Task, *symbolic.Space, error) {
	level := task.Compile(levels.Start(t, text))
	space, err := symbolic.Explore(budget.New(t.Context(), budget.Limits{}).Within(100*budget.Millisecond), level, symbolic.Detail{})
	return level, space, err
}

func TestTheConditionOnAOneWayDoor(t *testing.T) {
	const rooms = "door a -> b; room a: axe, key, rope; room b; room c; goal at c; guard drop: false\n"
	for rest, want := range map[string]string{
		"door b -> c if has key":                                   "has key",
		"door b -> c if has key and has rope":                      "has key and has rope",
		"door b -> c if has key or has rope":                       "has key or has rope",
		"door b -> c if has key and (has rope or has axe)":         "has key and (has axe or has rope)",
		"define ready: has key and has rope; door b -> c if ready": "ready",
		"stack coin; room a: 5 coin; door b -> c costs 3 coin":     "count coin >= 3",
		"action flip if at a toggles lit; door b -> c if not lit":  "not lit",
		"action light if at a sets lit; door b -> c if lit":        "lit",
	} {
		level, space, err := spaceOf(t, rooms+rest)
		if err != nil {
			t.Fatal(err)
		}
		keeps, loses := space.Outcomes(level.Rules[0], task.NoRoom)
		if f := condition.Separate(condition.Words(level, space), keeps, loses, 8); f == nil {
			t.Errorf("%s: found none", rest)
		} else if got := level.Describe(f); got != want {
			t.Errorf("%s: got %s, want %s", rest, got, want)
		}
	}
}

func TestConditionsSeparate(t *testing.T) {
	asked, found := 0, 0
	for seed := range uint64(60) {
		level, space, err := spaceOf(t, levels.Any(seed))
		if err != nil || !space.IsExact() {
			continue
		}
		words := condition.Words(level, space)
		for _, o := range level.Rules {
			keeps, loses := space.Outcomes(o, task.NoRoom)
			if keeps.IsEmpty() || loses.IsEmpty() {
				continue
			}
			f := condition.Separate(words, keeps, loses, 12)
			if asked++; f == nil || space.Err() != nil {
				continue
			}
			isHidden := func(test *task.Formula) bool { return test.Kind == task.IsSet && level.IsHidden(test.Flag) }
			if found++; !keeps.Where(f.Not()).IsEmpty() || !loses.Where(f).IsEmpty() || f.HasTest(isHidden) {
				t.Errorf("seed %d: %s is wrong for %s", seed, level.Describe(f), o.Command)
			}
		}
	}
	if found < max(5, asked/2) {
		t.Errorf("only %d of %d conditions were found", found, asked)
	}
}
