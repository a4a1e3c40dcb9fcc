package gen_test

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"
	"testing"

	"github.com/latch/latch/internal/testkit/clitest"
)

func TestLevelsMeetTheirRequests(t *testing.T) {
	for _, c := range []struct {
		flags         string
		length, seeds int
	}{
		{"--rooms 8", 20, 20},
		{"--rooms 12 --capacity 2 --safe", 25, 10},
		{"--rooms 2", 1, 3},
		{"--rooms 2 --capacity 2", 41, 3},
		{"--rooms 1000", 4, 1},
		{"--rooms 20 --capacity 0 --safe", 12, 3},
		{"--rooms 6 --capacity 1", 12, 3},
		{"--rooms 10 --one-way 3", 12, 3},
		{"--rooms 4 --one-way 1 --small-keys 2", 5, 3},
		{"--rooms 30 --one-way 4 --capacity 0", 12, 2},
		{"--rooms 16 --small-keys 5 --capacity 2", 34, 1},
		{"--rooms 20 --one-way 3 --small-keys 7 --safe", 40, 2},
		{"--classic", 2, 3},
		{"--classic --capacity 3", 25, 10},
		{"--classic --safe", 10, 5},
		{"--classic --safe", 9, 2},
	} {
		t.Run(c.flags, func(t *testing.T) {
			t.Parallel()
			seen := map[string]bool{}
			for seed := range c.seeds {
				args := strings.Fields(fmt.Sprintf("gen --timeout 1h --seed %d --length %d %s", seed, c.length, c.flags))
				made := clitest.Run("", args...)
				if made.Code != 0 || seed == 0 && clitest.Run("", args...) != made {
					t.Fatalf("%v fails or does not repeat itself: %s", args, made.Stderr)
				}
				// The script is read afresh, so this also shows that it says what was proved.
				check := fmt.Sprintf("scenario check { expect shortest = %d and (%t or safe) }", c.length, !strings.Contains(c.flags, "safe"))
				if got := clitest.Run(made.Stdout+check, "run", "--quiet", "--strict", "-"); got.Code != 0 {
					t.Errorf("%s%s%s", made.Stdout, got.Stdout, got.Stderr)
				}
				_, level, _ := strings.Cut(made.Stdout, "\n")
				seen[level] = true
			}
			if c.length > 5 && len(seen) < c.seeds {
				t.Errorf("%d seeds give only %d levels", c.seeds, len(seen))
			}
		})
	}
}

func TestImpossibleRequestsAreRefused(t *testing.T) {
	for flags, code := range map[string]int{
		"--classic --length 1":                   1,
		"--capacity 0 --rooms 5 --length 5":      1,
		"--rooms 1":                              2,
		"--classic --one-way 1":                  2,
		"--rooms 9 --one-way 3":                  2,
		"--rooms 9 --small-keys 5":               2,
		"--small-keys 1 --capacity 0 --length 3": 1,
		"--classic --rooms 11":                   2,
		"--classic --length 900 --timeout 0.2":   3,
		"--capacity 1 --rooms 2 --length 4":      3,
	} {
		if got := clitest.Run("", strings.Fields("gen "+flags)...); got.Code != code || got.Stdout != "" || got.Stderr == "" {
			t.Errorf("gen %s: got %+v, want exit %d", flags, got, code)
		}
	}
}

func TestALargeLevelHasTheDoorsAskedFor(t *testing.T) {
	made := clitest.Run("", strings.Fields("gen --timeout 1h --rooms 300 --length 200 --one-way 25 --small-keys 40 --safe")...)
	for pattern, want := range map[string]int{`(?m)^room `: 300, `(?m)^door \w+ -> `: 25, `spends small_key`: 40} {
		if got := len(regexp.MustCompile(pattern).FindAllString(made.Stdout, -1)); got != want {
			t.Errorf("%s is there %d times, want %d %s", pattern, got, want, made.Stderr)
		}
	}
	if got := clitest.Run(made.Stdout, "run", "--quiet", "--strict", "-"); got.Code != 0 || !strings.Contains(got.Stdout, "won after 200") {
		t.Errorf("got %+v", got)
	}
}

// People keep a level as its flags. The checksums are of the declarations that the first release prints.
func TestASeedKeepsItsLevel(t *testing.T) {
	for flags, want := range map[string]uint32{
		"--seed 1": 0xfbb35540,
		"--seed 7 --rooms 12 --length 30 --capacity 3":        0x213e51ef,
		"--seed 2 --rooms 12 --length 25 --capacity 2 --safe": 0x6d986859,
		"--seed 3 --classic":                                  0xc6708a2e,
		"--seed 4 --classic --safe --length 10":               0xd1ce19b4,
		"--seed 1 --rooms 300 --length 60":                    0x06d86e3d,
	} {
		level, _, _ := strings.Cut(clitest.Run("", strings.Fields("gen --timeout 1h "+flags)...).Stdout, "commands {")
		if crc32.ChecksumIEEE([]byte(level)) != want {
			t.Errorf("gen %s has changed to\n%s", flags, level)
		}
	}
}
