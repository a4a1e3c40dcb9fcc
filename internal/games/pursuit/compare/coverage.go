package compare

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/pursuit/assignment"
)

// digest returns a hash of all that the output for a configuration shows. That is far quicker than printing it.
func (c Check) digest(config *assignment.Config) (sum uint64) {
	add := func(n int) {
		sum = (sum + uint64(n) + 1) * 0x9e3779b97f4a7c15
		sum ^= sum >> 32
	}
	s := c.start(config)
	for turns := 0; !s.Over() && turns < c.MaxTurns && c.Format != assignment.Settings; turns++ {
		round, shown := s.Round(), pursuit.FirstRobot
		assignment.Advance(s, 1)
		if c.Format == assignment.Plain && !s.Stopped() {
			continue
		}
		add(round)
		if c.Format == assignment.Trace {
			shown = pursuit.Who(s.Movers())
			for _, who := range [...]pursuit.Who{pursuit.Sherlock, pursuit.Watson} {
				add(s.HP(who))
				add(s.EXP(who))
				for _, item := range s.Bag(who) {
					add(int(item[0])<<8 | int(item[1]))
				}
			}
		}
		for who := range shown {
			at := s.At(who)
			add(at.Row)
			add(at.Column)
			if who >= pursuit.FirstRobot {
				add(int(s.Robot(who).Kind))
			}
		}
	}
	return sum
}

// digestUpTo is like digest for so many turns.
func (c Check) digestUpTo(config *assignment.Config, turns int) uint64 {
	c.MaxTurns = turns
	return c.digest(config)
}

// catches reports whether a program that follows a reading fails a test.
func (t *Tests) catches(test *Test, r reading) bool {
	if test.Err != nil {
		return false
	}
	digest := func(key string, c Check) uint64 {
		if _, known := test.digests[key]; !known {
			test.digests[key] = c.digest(test.config)
		}
		return test.digests[key]
	}
	return digest("", t.check) != digest(r.text, t.check.with(r))
}

// A Coverage says which of the readings that Latch knows would pass all the tests.
type Coverage struct {
	Tests    int     `json:"tests"`
	Readings int     `json:"readings"`
	Untried  []Cause `json:"untried"`
}

// Coverage plays the tests by every other reading of the rules.
func (t *Tests) Coverage(ctx context.Context) (Coverage, error) {
	readings := t.check.otherReadings()
	c := Coverage{Tests: len(t.All), Readings: len(readings), Untried: []Cause{}}
	for _, r := range readings {
		if !slices.ContainsFunc(t.All, func(test *Test) bool { return ctx.Err() != nil || t.catches(test, r) }) {
			c.Untried = append(c.Untried, r.cause())
		}
	}
	return c, context.Cause(ctx)
}

// Summary says in a line how many readings the tests catch.
func (c Coverage) Summary() string {
	caught := fmt.Sprint(c.Readings-len(c.Untried), " of the")
	if len(c.Untried) == 0 {
		caught = "all"
	}
	return fmt.Sprintf("%s, catching %s %d other readings of the rules that Latch knows.\n", prose.Count(c.Tests, "test"), caught, c.Readings)
}

// Report lists what is untried, rule by rule, and sums up.
func (c Coverage) Report() string {
	var rules []string
	texts := map[string][]string{}
	for _, cause := range c.Untried {
		if texts[cause.Rule] == nil {
			rules = append(rules, cause.Rule)
		}
		texts[cause.Rule] = append(texts[cause.Rule], cause.Reading)
	}
	for i, name := range rules {
		rules[i] = capitalize(name) + ": " + strings.Join(texts[name], "; ") + "."
	}
	var b strings.Builder
	writeList(&b, "Untried, as a program passes every test even if it plays like this", rules)
	return c.Summary() + b.String()
}
