package pursuit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/latch/latch/internal/testkit/clitest"
)

// Each detective walks onto a robot, on both sides of every threshold in the rules.
func TestMeetings(t *testing.T) {
	// What a robot that starts on each cell gives.
	const (
		book, drink, aid, excemption = "(1,1)", "(1,2)", "(1,4)", "(1,6)"
		passForAll, passForS         = "(1,8)", "(1,9)"
	)
	many := func(item string, n int) string { return strings.TrimSpace(strings.Repeat(item+" ", n)) }
	type kit struct {
		hp, exp int
		bag     string
	}
	for _, c := range []struct {
		who, robot, at string
		before, after  kit
	}{
		{"sherlock", "S", drink, kit{200, 401, "none"}, kit{200, 401, "EnergyDrink"}},
		{"sherlock", "S", drink, kit{200, 400, "none"}, kit{200, 360, "none"}},
		{"sherlock", "S", drink, kit{200, 1, "none"}, kit{200, 1, "none"}},
		{"sherlock", "W", excemption, kit{1, 1, "none"}, kit{1, 1, "ExcemptionCard"}},
		{"sherlock", "SW", drink, kit{336, 301, "none"}, kit{336, 301, "EnergyDrink"}},
		{"sherlock", "SW", drink, kit{335, 301, "none"}, kit{285, 256, "none"}},
		{"sherlock", "SW", drink, kit{336, 300, "none"}, kit{286, 255, "none"}},
		{"sherlock", "C", drink, kit{200, 500, "none"}, kit{200, 500, "EnergyDrink"}},
		{"sherlock", "C", drink, kit{200, 501, "none"}, kit{200, 501, "none"}},
		{"watson", "S", drink, kit{200, 900, "none"}, kit{200, 900, "none"}},
		{"watson", "W", drink, kit{351, 1, "none"}, kit{351, 1, "EnergyDrink"}},
		{"watson", "W", drink, kit{350, 1, "none"}, kit{333, 1, "none"}},
		{"watson", "SW", drink, kit{166, 601, "none"}, kit{166, 601, "EnergyDrink"}},
		{"watson", "SW", drink, kit{165, 601, "none"}, kit{141, 511, "none"}},
		{"watson", "SW", drink, kit{166, 600, "none"}, kit{142, 510, "none"}},
		{"watson", "C", passForS, kit{1, 1, "none"}, kit{1, 1, "PassingCard"}},

		// Cards: only one's own kind, at the right parity, and even on a sure win.
		{"sherlock", "SW", drink, kit{201, 200, "ExcemptionCard"}, kit{201, 200, "none"}},
		{"sherlock", "SW", drink, kit{200, 200, "ExcemptionCard PassingCard"}, kit{170, 170, "ExcemptionCard PassingCard"}},
		{"sherlock", "W", drink, kit{201, 200, "ExcemptionCard"}, kit{201, 200, "EnergyDrink"}},
		{"watson", "SW", drink, kit{200, 200, "PassingCard"}, kit{200, 200, "EnergyDrink"}},
		{"watson", "SW", drink, kit{201, 200, "ExcemptionCard PassingCard"}, kit{171, 170, "ExcemptionCard PassingCard"}},
		{"watson", "S", passForAll, kit{200, 200, "PassingCard"}, kit{200, 200, "none"}},

		// Recovery: the first usable item, one at most, rounded up and clamped.
		{"sherlock", "W", book, kit{200, 350, "none"}, kit{200, 438, "none"}},
		{"sherlock", "W", book, kit{200, 351, "none"}, kit{200, 351, "MagicBook"}},
		{"sherlock", "W", drink, kit{100, 900, "FirstAid"}, kit{120, 900, "FirstAid"}},
		{"sherlock", "W", drink, kit{101, 900, "FirstAid"}, kit{101, 900, "EnergyDrink FirstAid"}},
		{"sherlock", "W", aid, kit{400, 350, "none"}, kit{500, 350, "none"}},
		{"sherlock", "C", book, kit{99, 501, "FirstAid"}, kit{149, 501, "none"}},
		{"watson", "S", book, kit{99, 900, "ExcemptionCard MagicBook FirstAid PassingCard"},
			kit{149, 900, "MagicBook ExcemptionCard PassingCard"}},

		// Full bags.
		{"sherlock", "W", drink, kit{200, 900, many("MagicBook", 12)}, kit{200, 900, "EnergyDrink " + many("MagicBook", 12)}},
		{"sherlock", "W", drink, kit{200, 900, many("MagicBook", 13)}, kit{200, 900, many("MagicBook", 13)}},
		{"watson", "C", drink, kit{200, 900, many("MagicBook", 14)}, kit{200, 900, "EnergyDrink " + many("MagicBook", 14)}},
		{"watson", "C", drink, kit{200, 900, many("MagicBook", 15)}, kit{200, 900, many("MagicBook", 15)}},
		{"watson", "C", drink, kit{200, 900, many("PassingCard", 15)}, kit{200, 900, "EnergyDrink " + many("PassingCard", 14)}},
	} {
		other := map[string]string{"sherlock": "watson", "watson": "sherlock"}[c.who]
		script := strings.NewReplacer("WHO", c.who, "OTHER", other).Replace(fmt.Sprintf(`game pursuit
			map 20 x 20; criminal (19,19); OTHER (19,0)
			WHO %s rule D hp %d exp %d; bag WHO: %s
			robot %s %s
			turn 3
			expect hp WHO = %d and exp WHO = %d and bag WHO = %s
			expect caught = %v`,
			strings.Replace(c.at, "(1", "(0", 1), c.before.hp, c.before.exp, c.before.bag, c.robot, c.at,
			c.after.hp, c.after.exp, c.after.bag, c.who == "sherlock" && c.robot == "C" && c.before.exp > 500))
		if got := clitest.Run(script, "run", "-"); got.Code != 0 {
			t.Errorf("%+v\n%s%s", c, got.Stdout, got.Stderr)
		}
	}
}
