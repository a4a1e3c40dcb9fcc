package story

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/ink"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/testkit"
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

// seedKnots has two traps, and functions that tell of each seed and each die, for [contradiction].
const seedKnots = `
== pit
Nothing.
== maze
+ [on] -> maze
== function sow(seed)
~ SEED_RANDOM(seed)
<seed {seed}>
== function die(sides)
~ temp n = RANDOM(1, sides)
<die {sides} {n}>
~ return n
== function throw(seed, sides)
~ sow(seed)
~ return die(sides)
== function card
{shuffle:
- ~ return 1
- ~ return 2
- ~ return 4
}
`

// contradiction reads the text of a play, and returns the first die that no number fits along with the earlier ones in its place.
func contradiction(start *ink.State, commands []engine.Command) string {
	const period = 60000 // a multiple of every die's sides
	var text string
	for i, s := range Play(start, commands) {
		if i == len(commands) || !strings.HasPrefix(commands[i].String(), "roll") {
			text += s.Text()
		}
	}
	var place [2]int // the seed, which is never 0, and the dice since
	dice := map[[2]int][][2]int{}
	for _, told := range regexp.MustCompile(`<(seed|die) (.*?)>`).FindAllStringSubmatch(text, -1) {
		var sides, n int
		if told[1] == "seed" {
			fmt.Sscan(told[2], &place[0])
			place[1] = 0
		} else if place[0] != 0 {
			fmt.Sscan(told[2], &sides, &n)
			place[1]++
			dice[place] = append(dice[place], [2]int{sides, n})
			for number := n - 1; slices.ContainsFunc(dice[place], func(d [2]int) bool { return number%d[0]+1 != d[1] }); number += sides {
				if number > period {
					return fmt.Sprint(place, dice[place])
				}
			}
		}
	}
	return ""
}

// answers puts each question to a new search after some commands, and checks each way that it is given.
func answers(t *testing.T, start *ink.State, before ...engine.Command) string {
	from := Play(start, before)[len(before)]
	check := func(way Way, arrives func(end *ink.State) bool) string {
		commands := slices.Concat(before, way.Commands(from))
		if states := Play(start, commands); !arrives(states[len(states)-1]) {
			t.Errorf("%v leads elsewhere", commands)
		} else if dice := contradiction(start, commands); dice != "" {
			t.Errorf("%v has different rolls after one seed: %s", commands, dice)
		}
		if way.SeedNote(from) != "" {
			return fmt.Sprint(way.Choices(), "*")
		}
		return fmt.Sprint(way.Choices())
	}
	isKnown := func(err error) bool {
		if err != nil && (!errors.Is(err, budget.ErrEffort) || !strings.Contains(err.Error(), "SEED_RANDOM")) {
			t.Error(err)
		}
		return err == nil
	}
	win, traps, endings := "unknown", "unknown", "unknown"
	best, err := New(from, Ended()).Shortest(ample(t))
	if best.Way != nil {
		if win = check(best.Way, (*ink.State).Ended); !isKnown(err) {
			win += " or fewer"
		}
	} else if isKnown(err) {
		win = "none"
	}
	x := New(from, Ended())
	if isWinnable, err := x.Winnable(ample(t)); isWinnable {
		check(x.Best(ample(t)).Way, (*ink.State).Ended)
	} else if isKnown(err) != (win == "none") {
		t.Errorf("winnable is false, %v", err)
	}
	if safety, err := New(from, Ended()).Traps(ample(t), 5, true); isKnown(err) {
		var all []string
		for _, trap := range safety.Traps {
			all = append(all, check(trap.Way, func(end *ink.State) bool { return end.Fault() == trap.Fault && end.Place() == trap.Place }))
		}
		if traps = fmt.Sprint(all); !safety.IsComplete {
			traps += " and maybe more"
		}
		if safety.IsUnwinnable != (win == "none") {
			t.Errorf("unwinnable is %v", safety.IsUnwinnable)
		}
	}
	survey, err := New(from, Ended()).Survey(ample(t))
	for _, ending := range survey.Endings {
		check(ending.Way, func(end *ink.State) bool { return end.Point() == ending.Point })
	}
	if isKnown(err) {
		endings = fmt.Sprint(len(survey.Endings))
	}
	return fmt.Sprintf("// win %s; traps %s; endings %s", win, traps, endings)
}

func TestNoAnswerNeedsDifferentRollsAfterOneSeed(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/seeds.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var sources []string
	for _, file := range archive.Files {
		sources = append(sources, string(file.Data)+seedKnots)
	}
	for i, text := range inkjs.Compile(t, sources...) {
		t.Run(archive.Files[i].Name, func(t *testing.T) {
			want, _, _ := strings.Cut(sources[i], "\n")
			if got := answers(t, open(t, text)); got != want {
				t.Errorf("got %s\nwant %s", got, want)
			}
		})
	}
}

func TestAWayAgreesWithTheRollsBeforeItsStart(t *testing.T) {
	start := open(t, inkjs.Compile(t, "+ [throw]\n{throw(7, 6)}\n-\n+ [again]\n{throw(7, 6) == 6: -> END} -> pit\n"+seedKnots)[0])
	prints := map[string]bool{}
	for roll, want := range map[int]string{2: "// win unknown; traps [1]; endings unknown", 6: "// win 1*; traps unknown; endings unknown"} {
		before := []engine.Command{ink.Roll{roll}, ink.Choose(1)}
		if got := answers(t, start, before...); got != want {
			t.Errorf("after a %d: got %s\nwant %s", roll, got, want)
		}
	}
	// Nothing but the history tells these apart.
	start = open(t, inkjs.Compile(t, "+ [throw]\n{SEED_RANDOM(7)}{RANDOM(1, 6)}\n-\n+ [wait]\n-\n+ [again] -> END\n")[0])
	for roll := range 2 {
		prints[Play(start, []engine.Command{ink.Roll{roll + 1}, ink.Choose(1), ink.Choose(1)})[3].Fingerprint()] = true
	}
	if len(prints) != 2 {
		t.Error("states with different rolls behind them have one fingerprint")
	}
}

// reseedingStory returns a story of a few scenes, whose paths depend on dice and on seeds that come again.
func reseedingStory(seed uint64) string {
	r := rand.New(rand.NewPCG(seed, 5))
	pick := func(all ...string) string { return all[r.IntN(len(all))] }
	roll := func() string {
		return pick("die(2)", "die(3)", "throw(1, 2)", "throw(1, 4)", "throw(1, 3)", "throw(2, 3)", "throw(last, 2)", "card()")
	}
	source := fmt.Sprintf("VAR last = 1\n~ last = %s\n-> s0\n", roll())
	for scene := range 3 {
		source += fmt.Sprintf("== s%d\n", scene)
		for range 1 + r.IntN(2) {
			source += fmt.Sprintf("+ [go]\n~ last = %s\n{%s %s %s: -> %s}\n-> s%d\n", roll(), roll(), pick("==", "!=", ">"), pick("last", "2"), pick("END", "pit", "maze", "s3"), scene+1)
		}
	}
	return source + "== s3\n-> " + pick("END", "pit") + seedKnots
}

func TestEveryWayIsConsistent(t *testing.T) {
	var sources []string
	for seed := range testkit.Seeds(25, 200) {
		sources = append(sources, reseedingStory(seed))
	}
	var all string
	for i, text := range inkjs.Compile(t, sources...) {
		start := open(t, text)
		if all += answers(t, start); t.Failed() {
			t.Fatal(sources[i])
		}
	}
	if len(sources) >= 25 && (!strings.Contains(all, "unknown") || !strings.Contains(all, "*")) {
		t.Errorf("the stories test too little: %s", all)
	}
}

// Play with the generator of inkjs is one of the ways in which chance can fall.
func TestSeededPlaysMeetNothingThatAFinishedSearchLacks(t *testing.T) {
	var sources []string
	for seed := range testkit.Seeds(25, 200) {
		sources = append(sources, reseedingStory(seed), inkjs.SeededStory(seed, false))
	}
	for i, text := range inkjs.Compile(t, sources...) {
		x, r := New(open(t, text), Ended()), rand.New(rand.NewPCG(uint64(i), 7))
		if x.grow(ample(t).Within(50*budget.Millisecond), func() bool { return false }) != nil {
			continue
		}
		for range 30 {
			s := x.start
			for turns := 0; s.Offered() > 0 && turns < 50; turns++ {
				s = Play(s, []engine.Command{ink.Choose(1 + r.IntN(s.Offered()))})[1]
			}
			if stop := stopOf(s, s.Ended()); stop.Kind != Open && x.stops[stop] == 0 {
				t.Fatalf("the search lacks %v in\n%s", stop, sources[i])
			}
		}
	}
}
