package pursuit

import (
	"slices"
	"testing"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/rulebook"
)

// Each level is a corridor, in which one dispute decides a fact.
func TestAnotherBookGivesTheOtherReading(t *testing.T) {
	at := func(column int) Cell { return Cell{0, column} }
	meeting := func(d *Detective, l *Level, kind RobotKind, bag ...Item) {
		d.Rule, d.Bag, l.Robots = "R", bag, []Robot{{kind, d.At.plus(right)}}
	}
	book := rulebook.Standard()
	cases := map[*bool]struct {
		setUp             func(*Level)
		turns             Turn
		fact, ours, other string
	}{
		&book.Sherlock.NeedsEXP: {func(l *Level) { l.Sherlock.Rule, l.Sherlock.EXP = "R", 0 }, 2, "at sherlock", "(0,0)", "(0,1)"},
		&book.MeetsWithoutMoving: {func(l *Level) { l.Robots = []Robot{{RobotS, at(0)}} },
			2, "exp sherlock", "360", "400"},
		&book.CatchEndsMeetings: {func(l *Level) {
			meeting(&l.Sherlock, l, RobotS)
			l.Criminal, l.Maze.Columns, l.Watson.At = at(2), 3, at(0)
		},
			2, "exp sherlock", "400", "360"},
		&book.BirthAtTheEnd: {func(l *Level) { l.Criminal, l.Maze.Columns, l.Watson.At, l.Watson.Rule = at(2), 3, at(0), "LR" },
			7, "robots", "0", "1"},
		&book.CardAlwaysSpent: {func(l *Level) { meeting(&l.Sherlock, l, RobotW, ExcemptionCard) },
			2, "bag sherlock", "MagicBook", "MagicBook, ExcemptionCard"},
		&book.RecoversWithoutFight: {func(l *Level) { meeting(&l.Watson, l, RobotS, EnergyDrink) }, 3, "hp watson", "120", "100"},
		&book.ItemWhenEluded:       {func(l *Level) { meeting(&l.Sherlock, l, RobotC) }, 2, "bag sherlock", "MagicBook", "none"},
		&book.ItemOnCapture: {func(l *Level) { meeting(&l.Sherlock, l, RobotC); l.Sherlock.EXP = 501 },
			2, "bag sherlock", "none", "MagicBook"},
		&book.TakingSwaps: {func(l *Level) { meeting(&l.Watson, l, RobotS, MagicBook, ExcemptionCard, FirstAid) },
			3, "bag watson", "ExcemptionCard, MagicBook", "MagicBook, ExcemptionCard"},
		&book.WallHidesFakeWall: {func(l *Level) { l.Sherlock.Rule = "R"; l.Maze.Add(at(1), Wall); l.Maze.Add(at(1), FakeWall) },
			2, "at sherlock", "(0,0)", "(0,1)"},
		&book.FullBagLosesCards: {func(l *Level) {
			l.Sherlock.Bag, l.Watson.At = []Item{PassingCard}, at(0)
			l.Watson.Bag = append(slices.Repeat([]Item{MagicBook}, BagSize(Watson)-1), ExcemptionCard)
		}, 2, "bag sherlock", "ExcemptionCard", "ExcemptionCard, PassingCard"},
	}
	for choice, c := range cases {
		*choice = !*choice
		l := &Level{
			Maze: Maze{Rows: 1, Columns: 20}, Criminal: at(10), Movers: 9, Rounds: 9,
			Sherlock: Detective{At: at(0), HP: 301, EXP: 400}, Watson: Detective{At: at(4), HP: 100, EXP: 400},
		}
		c.setUp(l)
		ours, other := start(t, l), start(t, l)
		do(t, other, rulebook.Restart{Book: book}, &engine.Step{})
		read := func(s *State) string {
			do(t, s, c.turns, &engine.Step{})
			facts := s.Facts()
			return facts[slices.IndexFunc(facts, func(f engine.Fact) bool { return f.Name == c.fact })].Value.String()
		}
		if a, b := read(ours), read(other); a != c.ours || b != c.other {
			t.Errorf("%s is %s and %s, want %s and %s", c.fact, a, b, c.ours, c.other)
		}
		*choice = !*choice
	}
}
