package pursuit

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/testkit"
)

// anyStart draws a small, crowded level, in which meetings are common.
func anyStart(t *rapid.T) *State {
	l := &Level{
		Maze:   Maze{Rows: rapid.IntRange(2, 9).Draw(t, "rows"), Columns: rapid.IntRange(2, 9).Draw(t, "columns")},
		Movers: 12 - rapid.IntRange(0, 12).Draw(t, "fewer movers"),
		Rounds: 40 - rapid.IntRange(0, 40).Draw(t, "fewer rounds"),
		Stop:   StopRule(rapid.IntRange(0, 2).Draw(t, "stop")),
	}
	cell := rapid.Custom(func(t *rapid.T) Cell {
		return Cell{rapid.IntRange(0, l.Maze.Rows-1).Draw(t, "row"), rapid.IntRange(0, l.Maze.Columns-1).Draw(t, "column")}
	})
	for _, tile := range []Tile{Wall, FakeWall} {
		for _, c := range rapid.SliceOfN(cell, 0, 6).Draw(t, "walls") {
			l.Maze.Add(c, tile)
		}
	}
	l.Criminal = Cell{l.Maze.Rows - 1, l.Maze.Columns - 1}
	for _, d := range []*Detective{&l.Sherlock, &l.Watson} {
		*d = Detective{
			At:   cell.Draw(t, "at"),
			Rule: rapid.StringOfN(rapid.RuneFrom([]rune(Directions)), 0, 6, -1).Draw(t, "rule"),
			HP:   300 + rapid.IntRange(-320, 220).Draw(t, "hp"),
			EXP:  400 + rapid.IntRange(-420, 520).Draw(t, "exp"),
			Bag: rapid.SliceOfN(rapid.SampledFrom([]Item{PassingCard, ExcemptionCard, MagicBook, EnergyDrink, FirstAid}),
				0, 13).Draw(t, "bag"),
		}
	}
	for _, c := range rapid.SliceOfN(cell, 0, max(0, l.Movers-3)).Draw(t, "robots") {
		l.Robots = append(l.Robots, Robot{RobotKind(rapid.IntRange(0, 3).Draw(t, "kind")), c})
	}
	s, err := l.Start()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

var anyCommands = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) engine.Command {
	n := rapid.IntRange(1, 30).Draw(t, "n")
	steer := Steer{Sherlock + Who(n%2), Direction(Directions[n/2%4])}
	return rapid.SampledFrom([]engine.Command{Turn(1), Turn(1), steer, Turn(n), Round(1),
		Round(n/6 + 1), Turn(1), Play{}}).Draw(t, "command")
}), 10, 40)

func do(t rapid.TB, s engine.State, cmd engine.Command, step *engine.Step) {
	t.Helper()
	if err := s.Do(cmd, step); err != nil {
		t.Fatal(err)
	}
}

func TestChangesAreTheFactsThatDiffer(t *testing.T) {
	testkit.Check(t, testkit.Size(200, 500), func(t *rapid.T) {
		s := anyStart(t)
		for _, cmd := range anyCommands.Draw(t, "commands") {
			before := map[string]engine.Value{}
			for _, fact := range s.Facts() {
				before[fact.Name] = fact.Value
			}
			got, want := engine.Step{Detail: engine.Changes}, engine.Step{}
			do(t, s, cmd, &got)
			for _, fact := range s.Facts()[1:] { // the round merely ticks
				want.Compare(fact.Name, before[fact.Name], fact.Value)
			}
			if !reflect.DeepEqual(got.Changes, want.Changes) || len(got.Events) > 0 {
				t.Fatalf("%s reported %v and %q, want %v and no events", cmd, got.Changes, got.Events, want.Changes)
			}
		}
	})
}

func TestClonesAreExactAndRefusalsChangeNothing(t *testing.T) {
	testkit.Check(t, testkit.Size(100, 300), func(t *rapid.T) {
		s := anyStart(t)
		for _, cmd := range anyCommands.Draw(t, "commands") {
			clone, facts, over := s.Clone(), s.Facts(), s.Over()
			step := engine.Step{Detail: engine.Words}
			do(t, s, cmd, &step)
			switch {
			case over != (step.Reason == GameOver) || over == (len(step.Events) > 0):
				t.Fatalf("with over %v, %s gave reason %q and events %q", over, cmd, step.Reason, step.Events)
			case over && !reflect.DeepEqual(clone, s):
				t.Fatalf("%s was refused, but changed the state", cmd)
			case !reflect.DeepEqual(clone.Facts(), facts):
				t.Fatalf("%s changed a clone", cmd)
			}
			do(t, clone, cmd, &engine.Step{})
			if !reflect.DeepEqual(clone, s) {
				t.Fatalf("%s took a clone to %v, not %v", cmd, clone.Facts(), s.Facts())
			}
		}
	})
}

func TestAPausedCommandIsItsTwoParts(t *testing.T) {
	testkit.Check(t, testkit.Size(100, 300), func(t *rapid.T) {
		whole := anyStart(t)
		paused, replayed := whole.Clone(), whole.Clone()
		beats, every := 0, rapid.IntRange(1, 7).Draw(t, "every")
		for _, cmd := range anyCommands.Draw(t, "commands") {
			do(t, whole, cmd, &engine.Step{})
			for cmd != nil {
				step := engine.Step{Pause: func() bool { beats++; return beats%every == 0 }}
				do(t, paused, cmd, &step)
				if step.Done != nil {
					cmd = step.Done
				}
				do(t, replayed, cmd, &engine.Step{})
				cmd = step.Rest
				if !reflect.DeepEqual(paused, replayed) {
					t.Fatalf("%v did not do just as much as the command that paused", step.Done)
				}
			}
			if !reflect.DeepEqual(paused, whole) {
				t.Fatalf("with pauses the state is %v, not %v", paused.Facts(), whole.Facts())
			}
		}
	})
}

func TestEveryTurnKeepsTheInvariants(t *testing.T) {
	testkit.Check(t, testkit.Size(100, 300), func(t *rapid.T) {
		s := anyStart(t)
		for l := s.Level(); !s.Over(); {
			who := s.Due()
			from := s.At(who)
			want, goes := s.Next(who)
			if !goes {
				want = from
			}
			do(t, s, Turn(1), &engine.Step{})
			led := who == Sherlock && s.At(who) == s.At(Criminal)
			if to := s.At(who); to != want && !led || to != from && !led && l.Maze.At(to) == Wall {
				t.Fatalf("%s went from %s to %s, and next was %s", who, from, to, want)
			}
			for _, d := range []Who{Sherlock, Watson} {
				if s.HP(d) < 0 || s.HP(d) > MaxHP || s.EXP(d) < 0 || s.EXP(d) > MaxEXP || len(s.Bag(d)) > BagSize(d) {
					t.Fatalf("%s is out of bounds: %v", d, s.Facts())
				}
			}
			if s.Robots() > max(0, l.Movers-3) || s.Round() > l.Rounds {
				t.Fatalf("too many robots or rounds: %v", s.Facts())
			}
		}
	})
}

// endless returns a level in which the criminal is walled off, and nobody gives up.
func endless(side, movers, rounds int) *Level {
	l := &Level{
		Maze:     Maze{Rows: side, Columns: side},
		Criminal: Cell{side - 1, side - 1},
		Sherlock: Detective{Rule: "RDLU", HP: 250, EXP: 300},
		Watson:   Detective{At: Cell{2, 2}, Rule: "DRUL", HP: 300, EXP: 350},
		Movers:   movers,
		Rounds:   rounds,
	}
	for i := range 4 {
		l.Maze.Add(Cell{side - 4, side - 1 - i}, Wall)
		l.Maze.Add(Cell{side - 1 - i, side - 4}, Wall)
	}
	for i := range movers - 3 {
		l.Robots = append(l.Robots, Robot{RobotS + RobotKind(i%3), Cell{i % 5, 4}})
	}
	return l
}

func start(t testing.TB, l *Level) *State {
	t.Helper()
	s, err := l.Start()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestPlaySpendsATurnAndHeedsItsContext(t *testing.T) {
	spent := 0
	do(t, start(t, endless(10, 7, 100)), Play{}, &engine.Step{Spend: func(n int) error { spent += n; return nil }})
	if spent != 700 {
		t.Errorf("100 rounds of 7 movers spent %d", spent)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := start(t, endless(10, 7, 1<<30)).Do(Play{}, &engine.Step{Context: ctx}); !errors.Is(err, context.Canceled) {
		t.Errorf("with a cancelled context, got %v", err)
	}
}

func TestBadLevelsAndCommandsAreErrors(t *testing.T) {
	for name, spoil := range map[string]func(*Level){
		"no rows":      func(l *Level) { l.Maze.Rows = 0 },
		"too wide":     func(l *Level) { l.Maze.Columns = MaxSide + 1 },
		"movers":       func(l *Level) { l.Movers = MaxMovers + 1 },
		"crowded":      func(l *Level) { l.Movers = 3 },
		"rounds":       func(l *Level) { l.Rounds = -1 },
		"stop":         func(l *Level) { l.Stop = 3 },
		"criminal":     func(l *Level) { l.Criminal.Row = -1 },
		"robot's cell": func(l *Level) { l.Robots[0].At.Column = 10 },
		"robot's kind": func(l *Level) { l.Robots[0].Kind = 4 },
		"start":        func(l *Level) { l.Watson.At.Row = 10 },
		"rule":         func(l *Level) { l.Sherlock.Rule = "UxD" },
		"bag":          func(l *Level) { l.Sherlock.Bag = slices.Repeat([]Item{FirstAid}, 14) },
		"item":         func(l *Level) { l.Watson.Bag = []Item{5} },
	} {
		l := endless(10, 5, 5)
		spoil(l)
		if _, err := l.Start(); err == nil {
			t.Errorf("%s: the level started", name)
		}
	}
	for _, cmd := range []engine.Command{Steer{Criminal, Up}, Steer{Watson, 'x'}, Cell{}} {
		if err := start(t, endless(10, 5, 5)).Do(cmd, &engine.Step{}); err == nil {
			t.Errorf("%v was carried out", cmd)
		}
	}
}

func benchmarkTurns(b *testing.B, l *Level, detail engine.Detail) {
	s, step := start(b, l), engine.Step{Detail: detail}
	for b.Loop() {
		step.Reset()
		if err := s.Do(Turn(1), &step); err != nil || step.Reason != "" {
			b.Fatal(err, step.Reason)
		}
	}
}

func BenchmarkTurn(b *testing.B) {
	for _, side := range []int{10, 1000, MaxSide} {
		b.Run(fmt.Sprint("side=", side), func(b *testing.B) { benchmarkTurns(b, endless(side, 10, 1<<30), engine.Reasons) })
	}
}

func BenchmarkTurnWithChanges(b *testing.B) {
	for _, movers := range []int{10, MaxMovers} {
		b.Run(fmt.Sprint("movers=", movers), func(b *testing.B) { benchmarkTurns(b, endless(10, movers, 1<<30), engine.Changes) })
	}
}

func BenchmarkPlay(b *testing.B) {
	for _, rounds := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint("rounds=", rounds), func(b *testing.B) {
			l := endless(100, 10, rounds)
			for b.Loop() {
				s := start(b, l)
				do(b, s, Play{}, &engine.Step{})
				if s.Round() != rounds {
					b.Fatal(s.Ending())
				}
			}
		})
	}
}
