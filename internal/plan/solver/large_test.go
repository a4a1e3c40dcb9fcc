package solver_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/testkit/levels"
)

// These levels are far too large for brute force, and their answers are known from how they are made.

func names(prefix string, n int) string {
	return strings.Join(strings.Fields(levels.Repeat(n, prefix+"$i")), ", ")
}

// star is a hall with a gem at the end of each of n passages. To bring them all back takes 4n moves.
func star(n int) string {
	return "room hall\n" + levels.Repeat(n, "room way$i; room cave$i: gem$i; door hall <-> way$i; door way$i <-> cave$i") +
		"goal at hall and has " + names("gem", n) + "\n"
}

func TestLargeLevelsAreDecided(t *testing.T) {
	const (
		safe = iota
		hasTraps
		winnable // with no claim about traps
		unwinnable
	)
	for _, c := range []struct {
		name, text string
		want       int
	}{
		{"treasures along a corridor, two at a time", "capacity 2\nroom r0\n" + levels.Repeat(30, "room r$i: t$i; door r$h <-> r$i") +
			"goal room r0 has " + names("t", 30), safe},
		{"a chain of locked doors", "room r0\n" +
			levels.Repeat(1000, "room r$i; room r$h: k$i; door r$h <-> r$i if has k$i") + "goal at r1000", safe},
		{"one small key too few", "stack key\nroom r0: 39 key\n" + levels.Repeat(40, "room r$i; door r$h <-> r$i spends key") + "goal at r40", unwinnable},
		{"a side door that wastes a key", "stack key\nroom r0: 40 key\n" + levels.Repeat(40, "room r$i; door r$h <-> r$i spends key") +
			"room closet; door r20 <-> closet spends key\ngoal at r40", hasTraps},
		{"any 20 of 40", "room r0\n" + levels.Repeat(40, "room r$i: t$i; door r0 <-> r$i") + "goal has 20 of " + names("t", 40), safe},
		{"any 20 of 40 in a bag for 19", "capacity 19\nroom r0\n" + levels.Repeat(40, "room r$i: t$i; door r0 <-> r$i") +
			"goal has 20 of " + names("t", 40), unwinnable},
		{"a price of 9,000", "counter gold: 0\nroom r0\n" +
			levels.Repeat(30, `room r$i; door r0 <-> r$i; action "dig $i" if at r$i once gives 300 gold`) +
			"action buy once spends 9000 gold sets bought\ngoal bought", safe},
		{"a price of 9,001", "counter gold: 0\nroom r0\n" +
			levels.Repeat(30, `room r$i; door r0 <-> r$i; action "dig $i" if at r$i once gives 300 gold`) +
			"action buy once spends 9001 gold sets bought\ngoal bought", unwinnable},
		{"chests that put keys out", "room r0\n" +
			levels.Repeat(40, `room r$i; door r$h <-> r$i if has k$i; action "open $i" if at r$h once puts k$i in r$h`) + "goal at r40", safe},
		{"every room visited", "room r0\n" + levels.Repeat(60, "room r$i; door r0 <-> r$i; every go if at r$i sets seen$i") +
			"goal 60 of " + names("seen", 60), safe},
		{"heavy treasures", "capacity 10\nroom r0\n" + levels.Repeat(25, "room r$i: t$i; weight t$i: 6; door r$h <-> r$i") +
			"goal room r0 has " + names("t", 25), safe},
		{"levers that go back", "room r0\n" + levels.Repeat(6, `room r$i; room east$i: e$i; room west$i: w$i; door r$h <-> r$i
			door r$i <-> east$i if on$i; door r$i <-> west$i if not on$i; action "pull $i" if at r$i toggles on$i`) +
			"capacity 2\ngoal room r0 has " + names("e", 6) + ", " + names("w", 6), safe},
		{"a lamp that can be filled", star(12) + "room hall: lamp\ncounter oil: 0 max 20\naction fill if at hall and has lamp gives 20 oil\n" +
			"lock " + names("cave", 12) + ": has lamp and count oil > 0\nevery go if has lamp spends oil\nguard drop lamp: at hall", safe},
		{"a lamp that just lasts", star(40) + "counter oil: 161\nevery go spends oil\nlose count oil = 0", winnable},
		{"a clock that just allows it", star(40) + "counter moves: 0\nevery go gives moves\nlose count moves > 160", winnable},
		{"a timer, and a gem too many", star(40) + "counter oil: 500\nevery go spends oil\nlose count oil = 0\ncapacity 39", unwinnable},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			x := solver.New(levels.Start(t, c.text))
			if c.want == unwinnable {
				if result, err := x.Any(effort(t, 2000)); result.Winnable || err != nil {
					t.Errorf("got %+v, %v", result, err)
				}
				return
			}
			mustWin(t, x, effort(t, 2000))
			if c.want != winnable {
				checkSafety(t, x, c.want == safe)
			}
		})
	}
}

// The search over regions declines a command with so many outcomes, and another answers.
func TestAnActionWithManyTogglesIsSolved(t *testing.T) {
	x := solver.New(levels.Start(t, "room a\naction flip toggles "+names("f", 12)+"\ngoal 12 of "+names("f", 12)))
	if win := mustWin(t, x, effort(t, 2000)); len(win) != 1 {
		t.Errorf("got %v", win)
	}
	checkSafety(t, x, true)
}

func TestADistantTrapSaysThatItMayNotBeShortest(t *testing.T) {
	x := solver.New(levels.Start(t, "room r0\n"+levels.Repeat(60, "room r$i: gem$i; door r$h <-> r$i")+
		"room pit; door r60 -> pit if has 30 of "+names("gem", 60)+"\ngoal at pit and has 31 of "+names("gem", 60)))
	found, err := x.Traps(effort(t, 2000), solver.TrapOptions{Most: 1})
	if err != nil || len(found.Traps) != 1 || found.Complete {
		t.Fatalf("got %+v, %v", found, err)
	}
	const shortest = 60 + 30 + 1
	trap := found.Traps[0]
	if end, _ := solver.Play(x.Start(), trap.Commands); end.Load() != 30 || trap.Shortest || found.Covered >= shortest {
		t.Errorf("got %+v, with a load of %d", found, end.Load())
	}
}

func TestTooLittleEffortClaimsNothing(t *testing.T) {
	x := solver.New(levels.Start(t, star(300)))
	found, err := x.Traps(effort(t, 1), solver.TrapOptions{Most: 1})
	if !errors.Is(err, engine.ErrBudget) || found.Complete || len(found.Traps) > 0 {
		t.Errorf("got %+v, %v", found, err)
	}
}

func TestAStateBesideAWalkthroughIsWonByItsRest(t *testing.T) {
	start := levels.Start(t, star(200)+"counter oil: 801\nevery go spends oil\nlose count oil = 0\naction whistle sets heard")
	l := start.Level()
	var walkthrough []*adventure.Command
	for gem := range adventure.Item(len(l.Items)) {
		if l.Items[gem].Counter == nil {
			cave := adventure.Room(slices.IndexFunc(l.Rooms, func(r adventure.RoomDesign) bool { return slices.Contains(r.Items, gem) }))
			walkthrough = append(walkthrough, l.Go(cave-1), l.Go(cave), l.Take(gem), l.Go(cave-1), l.Go(0))
		}
	}
	aside := levels.After(start, append(walkthrough[:7:7], l.Act("whistle"))...)

	x := solver.New(start)
	if _, err := x.From(aside).Any(effort(t, 10)); err == nil {
		t.Fatal("the level is too easy for this test")
	}
	x.Learn(start, walkthrough)
	if win, err := x.From(aside).Any(effort(t, 10)); err != nil || !levels.After(aside, win.Commands...).Won() {
		t.Errorf("got %d commands, %v", len(win.Commands), err)
	}
}
