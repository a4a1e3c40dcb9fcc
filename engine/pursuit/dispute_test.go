package pursuit

import (
	"slices"
	"testing"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/dispute"
)

// Each level is a corridor, in which one dispute decides a fact.
func TestOverruleGivesTheOtherReading(t *testing.T) {
	at := func(column int) Cell { return Cell{0, column} }
	meeting := func(d *Detective, l *Level, kind RobotKind, bag ...Item) {
		d.Rule, d.Bag, l.Robots = "R", bag, []Robot{{kind, d.At.plus(right)}}
	}
	cases := []struct {
		setUp             func(*Level)
		turns             Turn
		fact, ours, other string
	}{
		dispute.RestsWithoutEXP: {func(l *Level) { l.Sherlock.Rule, l.Sherlock.EXP = "R", 0 }, 2, "at sherlock", "(0,0)", "(0,1)"},
		dispute.MeetsWithoutMoving: {func(l *Level) { l.Robots = []Robot{{RobotS, at(0)}} },
			2, "exp sherlock", "360", "400"},
		dispute.CatchEndsMeetings: {func(l *Level) {
			meeting(&l.Sherlock, l, RobotS)
			l.Criminal, l.Maze.Columns, l.Watson.At = at(2), 3, at(0)
		},
			2, "exp sherlock", "400", "360"},
		dispute.NoBirthAtTheEnd: {func(l *Level) { l.Criminal, l.Maze.Columns, l.Watson.At, l.Watson.Rule = at(2), 3, at(0), "LR" },
			7, "robots", "0", "1"},
		dispute.CardAlwaysSpent: {func(l *Level) { meeting(&l.Sherlock, l, RobotW, ExcemptionCard) },
			2, "bag sherlock", "MagicBook", "MagicBook, ExcemptionCard"},
		dispute.RecoversWithoutFight: {func(l *Level) { meeting(&l.Watson, l, RobotS, EnergyDrink) }, 3, "hp watson", "120", "100"},
		dispute.ItemWhenEluded:       {func(l *Level) { meeting(&l.Sherlock, l, RobotC) }, 2, "bag sherlock", "MagicBook", "none"},
		dispute.NoItemOnCapture: {func(l *Level) { meeting(&l.Sherlock, l, RobotC); l.Sherlock.EXP = 501 },
			2, "bag sherlock", "none", "MagicBook"},
		dispute.TakingSwaps: {func(l *Level) { meeting(&l.Watson, l, RobotS, MagicBook, ExcemptionCard, FirstAid) },
			3, "bag watson", "ExcemptionCard, MagicBook", "MagicBook, ExcemptionCard"},
		dispute.WallHidesFakeWall: {func(l *Level) { l.Sherlock.Rule = "R"; l.Maze.Add(at(1), Wall); l.Maze.Add(at(1), FakeWall) },
			2, "at sherlock", "(0,0)", "(0,1)"},
		dispute.FullBagLosesCards: {func(l *Level) {
			l.Sherlock.Bag, l.Watson.At = []Item{PassingCard}, at(0)
			l.Watson.Bag = append(slices.Repeat([]Item{MagicBook}, watsonBagSize-1), ExcemptionCard)
		}, 2, "bag sherlock", "ExcemptionCard", "ExcemptionCard, PassingCard"},
	}
	for _, rule := range dispute.All() {
		c := cases[rule]
		l := &Level{
			Maze: Maze{Rows: 1, Columns: 20}, Criminal: at(10), Movers: 9, Rounds: 9,
			Sherlock: Detective{At: at(0), HP: 301, EXP: 400}, Watson: Detective{At: at(4), HP: 100, EXP: 400},
		}
		c.setUp(l)
		ours, other := start(t, l), start(t, l)
		do(t, other, dispute.Overrule{Rule: rule}, &engine.Step{})
		read := func(s *State) string {
			do(t, s, c.turns, &engine.Step{})
			facts := s.Facts()
			return facts[slices.IndexFunc(facts, func(f engine.Fact) bool { return f.Name == c.fact })].Value.String()
		}
		if a, b := read(ours), read(other); a != c.ours || b != c.other {
			reading, _ := rule.Readings()
			t.Errorf("%s: %s is %s and %s, want %s and %s", reading, c.fact, a, b, c.ours, c.other)
		}
	}
}
