package story

import (
	"testing"

	"github.com/latch/latch/internal/testkit/inkjs"
)

// A story that seeds its chance again can get the same rolls for ever, so a way out that takes luck may be none.
func TestSafetyDoesNotRestOnRollsThatASeedRepeats(t *testing.T) {
	const seed, try, again = "~ SEED_RANDOM(7)\n", "{RANDOM(1, 6) == 6: -> END}\n", "+ [again] -> door\n"
	cases := []struct {
		name, source string
		isSafe       bool
	}{
		{"in a loop of choices", "- (door)\n" + seed + try + again, false},
		{"in a loop with no choice", "+ [begin]\n- (door)\n" + seed + try + "-> door\n", false},
		{"a turn before the roll", "- (door)\n" + seed + "+ [try]\n-\n" + try + again, false},
		{"never", "- (door)\n" + try + again, true},
		{"at the start", seed + "- (door)\n" + try + again, true},
		{"at the start of a loop with no choice", "+ [begin]\n-\n" + seed + "- (door)\n" + try + "-> door\n", true},
		{"once after a choice", "+ [begin]\n-\n" + seed + "- (door)\n" + try + again, true},
		{"with a way out that takes no luck", "- (door)\n" + seed + try + again + "+ [leave]\n+ [run]\n-\n+ [on] -> END\n", true},
	}
	var sources []string
	for _, c := range cases {
		sources = append(sources, c.source)
	}
	for i, text := range inkjs.Compile(t, sources...) {
		safety, err := New(open(t, text), Ended()).Traps(ample(t), 5, true)
		if c := cases[i]; len(safety.Traps) > 0 || (err == nil) != c.isSafe || safety.IsComplete != c.isSafe {
			t.Errorf("seeded %s: %+v, %v", c.name, safety, err)
		}
	}
}
