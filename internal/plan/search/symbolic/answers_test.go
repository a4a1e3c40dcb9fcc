package symbolic_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/search/symbolic"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/internal/testkit/levels"
)

// These levels have too many states to list, or no end of them. Their answers follow from how they are made.

// judge returns "unwinnable", "safe", or the fatal commands, each with its room. It plays each win and trap.
// A search that gives up leaves "unknown", unless it has claimed to know of a fatal command.
func judge(t *testing.T, text string) string {
	level := task.Compile(levels.Start(t, text))
	x, b := symbolic.New(level), budget.New(t.Context(), budget.Limits{})
	win, err := x.Run(b, search.Query{Question: search.AnyWin, From: level.Start})
	if errors.Is(err, budget.ErrEffort) && win.Verdict == search.Unknown {
		return "unknown"
	} else if win.Verdict == search.Unsolvable {
		return "unwinnable"
	} else if end, _ := level.Play(level.Start, win.Commands); err != nil || !level.IsWon(end) {
		t.Fatalf("%v does not win: %v", win.Commands, err)
	}
	var fatal []string
	found := func(trap search.Trap) bool {
		end, done := level.Play(level.Start, trap.Commands)
		if done < len(trap.Commands) || level.IsWon(end) {
			t.Errorf("%v is no trap", trap.Commands)
		}
		before, _ := level.Play(level.Start, trap.Commands[:done-1])
		fatal = append(fatal, fmt.Sprintf("%v in %s", trap.Commands[done-1], level.Level.Rooms[before.At].Name))
		return true
	}
	result, err := x.Run(b, search.Query{Question: search.Traps, From: level.Start, TrapOptions: &search.TrapOptions{Found: found}})
	switch {
	case result.Fatalities != len(fatal):
		t.Errorf("%d commands are said to be fatal, but %v are shown", result.Fatalities, fatal)
	case err != nil || !result.IsComplete:
		return "unknown"
	case len(fatal) == 0:
		return "safe"
	}
	slices.Sort(fatal)
	return strings.Join(fatal, ", ")
}

func TestLevelsBeyondBruteForce(t *testing.T) {
	const (
		pairs = "room hall\ncounter n: 0\naction up gives 2 n\naction down spends 2 n\n"
		mine  = "stack coin\nroom town\nroom mine\ndoor town <-> mine\naction dig if at mine gives coin\n"
		farm  = "stack seed corn\nroom field: seed\naction sow spends seed gives 2 corn\naction thresh spends corn gives seed\n"
	)
	keys := "room r0\n" + levels.Repeat(20, "room r$i; room r0: k$i; door r$h <-> r$i spends k$i") + "goal at r20\n"
	levers := "room hall\nroom vault\n" + levels.Repeat(30, `action "pull $i" if at hall toggles on$i; lock vault: on$i`) + "door hall -> vault\ngoal at vault\n"
	for _, c := range []struct {
		name, text, want string
		mayGiveUp        bool
	}{
		{"an odd number by twos", pairs + "goal count n = 7", "unwinnable", false},
		{"an even number by twos", pairs + "goal count n = 8", "safe", false},
		{"a step that spoils the parity", pairs + "action slip once gives n\ngoal count n = 8", "slip in hall", true},
		{"a count that only rises", "room hall\ncounter n: 0\naction up gives 3 n\naction stop if count n = 9 sets done\ngoal done", "up in hall", false},
		{"an endless stack", mine + "action buy if at town spends 5 coin sets rich\ngoal rich", "safe", false},
		{"an endless stack in a small bag", mine + "capacity 4\naction buy if at town spends 5 coin sets rich\ngoal rich", "unwinnable", false},
		{"a ferry that leaves the mine behind", mine + "room isle\ndoor town -> isle\naction buy if at isle spends 3 coin sets rich\ngoal rich", "go isle in town", false},
		{"farming", farm + "goal count corn >= 10", "safe", false},
		{"eating the seed corn", farm + "action eat spends corn\ngoal count corn >= 10", "eat in field", false},
		{"many levers", levers, "safe", false},
		{"a lever that jams", levers + "action kick if at hall sets jammed\nlock vault: not jammed", "kick in hall", false},
		{"many keys", keys, "safe", false},
		{"a key that fits two doors", keys + "room closet\ndoor r5 <-> closet spends k17", "go closet in r5", false},
		// Seven coins or more stay on the floor, so the thief always takes one of the two in the bag.
		{"a heap that draws a thief", `stack coin
			capacity 2
			room hall; room vault
			guard drop coin: false
			action heap puts 9 coin in hall
			door hall -> vault
			every go if room hall has coin spends coin
			goal at vault and count coin >= 2`, "unwinnable", false},
		// With a maximum the remainder is not taken to last, so the search cannot tell that no play comes to 1.
		{"a fatal count that is never reached", "room hall\ncounter n: 0 max 100000\naction up gives 2 n\naction down spends 2 n\n" +
			"action leap if count n = 1 sets fallen\naction rest sets done\ngoal done and not fallen", "safe", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := judge(t, c.text); got != c.want && (got != "unknown" || !c.mayGiveUp) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
