package story

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/ink"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/inkjs"
)

func open(t testing.TB, text string) *ink.State {
	story, err := ink.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	s, err := (&ink.Setup{Story: story}).Start()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func ample(t testing.TB) *budget.Budget {
	return budget.New(t.Context(), budget.Limits{Timeout: time.Hour})
}

// A plain search tries every choice and every roll as a script would, and merges nothing.
type plain struct {
	goal      ink.Goal
	stops     map[Stop]int // the fewest choices to each
	visited   map[ink.Place]bool
	offered   map[ink.Point]bool
	depth     int // up to which it has seen every play
	isAllSeen bool
}

// outcomes returns the states that a command can lead to, or with nil the openings. No die of a random story goes above 3.
func outcomes(t *testing.T, s *ink.State, cmd engine.Command, rolls ink.Roll) (all []*ink.State) {
	next, step := s.Clone().(*ink.State), &engine.Step{}
	var commands []engine.Command
	if len(rolls) > 0 && s.Turns() == 0 && cmd != nil {
		commands = append(commands, ink.Roll(slices.Concat(s.Drawn(), rolls)))
	} else if len(rolls) > 0 {
		commands = append(commands, rolls)
	}
	if cmd != nil {
		commands = append(commands, cmd)
	}
	for _, cmd := range commands {
		if err := next.Do(cmd, step); err != nil {
			t.Fatal(err)
		} else if step.Reason != "" {
			return nil
		}
	}
	if len(next.Drawn()) == len(rolls) {
		return []*ink.State{next}
	}
	for n := range 4 {
		all = append(all, outcomes(t, s, cmd, append(slices.Clone(rolls), n))...)
	}
	return all
}

func searchPlainly(t *testing.T, start *ink.State, goal ink.Goal) *plain {
	const mostStates = 4000
	p := &plain{goal: goal, stops: map[Stop]int{}, visited: map[ink.Place]bool{}, offered: map[ink.Point]bool{}}
	places := start.Story().Places()
	for layer, seen := outcomes(t, start, nil, nil), 0; ; p.depth++ {
		var next []*ink.State
		seen += len(layer)
		for _, s := range layer {
			for _, place := range places {
				p.visited[place] = p.visited[place] || s.Visits(place) > 0
			}
			for _, choice := range s.Choices() {
				p.offered[choice.Point] = true
			}
			stop := stopOf(s, goal.Holds(s))
			if _, isKnown := p.stops[stop]; stop.Kind != Open && !isKnown {
				p.stops[stop] = p.depth
			}
			for i := 0; stop.Kind == Open && i < s.Offered() && seen < mostStates && p.depth < 40; i++ {
				next = append(next, outcomes(t, s, ink.Choose(i+1), nil)...)
			}
		}
		if layer = next; len(next) == 0 {
			p.isAllSeen = seen < mostStates && p.depth < 40
			return p
		}
	}
}

// goalFor returns any ending, an ending with some value, or a visit with no ending.
func goalFor(st *ink.Story, seed uint64) ink.Goal {
	a := slices.Index(st.Globals(), "a")
	places := st.Places()
	place := places[slices.IndexFunc(places, func(p ink.Place) bool { return st.Name(p) == "k2.hub" })]
	switch seed % 5 {
	case 0:
		return ink.Goal{Holds: func(s *ink.State) bool { return s.Ended() && s.Global(a).Number() >= 2 }, Globals: map[int]int{a: 2}}
	case 1:
		return ink.Goal{Holds: func(s *ink.State) bool { return s.Visits(place) > 1 }, Visits: map[ink.Place]int{place: 2}}
	}
	return Ended()
}

func TestProofsMatchAPlainSearch(t *testing.T) {
	var sources []string
	for seed := range testkit.Seeds(40, 250) {
		sources = append(sources, inkjs.RandomStory(seed, seed%2 == 0))
	}
	tally := map[string]int{}
	for i, text := range inkjs.Compile(t, sources...) {
		seed := testkit.First() + uint64(i)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			start := open(t, text)
			matchPlainSearch(t, start, goalFor(start.Story(), seed), tally)
			if t.Failed() {
				t.Log(sources[i])
			}
		})
	}
	if t.Log(tally); len(sources) >= 40 && (tally["whole"] < len(sources)/4 || tally["safe"] == 0 || tally["refined"] == 0) {
		t.Errorf("the stories test too little: %v", tally)
	}
}

func matchPlainSearch(t *testing.T, start *ink.State, goal ink.Goal, tally map[string]int) {
	p, x, st := searchPlainly(t, start, goal), New(start, goal), start.Story()
	x.grow(ample(t).Within(100*budget.Millisecond), func() bool { return false })
	depth := p.depth // up to which both know every play
	if !x.isComplete() {
		depth = min(depth, x.covered())
	}
	want, got := maps.Clone(p.stops), map[Stop]int{}
	maps.DeleteFunc(want, func(_ Stop, choices int) bool { return choices > depth })
	all, _, _ := x.found(ample(t), 1000, Win, Error, Missed, Loop)
	for _, f := range all {
		states := Play(start, f.Way.Commands(start))
		end := states[len(states)-1]
		if f.Kind == Loop {
			tally["loops"]++
			if beyond := searchPlainly(t, end.Clone().(*ink.State), goal); end.Turns() > 0 && (len(beyond.stops) > 0 || beyond.isAllSeen) {
				t.Errorf("%v leads to no loop", f)
			}
			continue
		} else if stopOf(end, goal.Holds(end)) != f.Stop {
			t.Errorf("%v comes to %v", f, stopOf(end, goal.Holds(end)))
		}
		if f.Way.Choices() <= depth || p.isAllSeen && x.isComplete() {
			got[f.Stop] = f.Way.Choices()
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("up to %d choices the stops are\n%v, and should be\n%v", depth, got, want)
	}
	if x.restarts > 0 {
		tally["refined"]++
	}
	if !x.isComplete() {
		return
	}
	tally["finished"]++
	survey, _ := x.Survey(ample(t))
	for place, isVisited := range p.visited {
		isVisited = isVisited || slices.ContainsFunc(st.Places(), func(q ink.Place) bool { return p.visited[q] && st.Knot(q) == place })
		if reaches := survey.Reaches(place); st.Knot(place) == place && reaches != isVisited && (p.isAllSeen || isVisited) {
			t.Errorf("%s is reached: %v", st.Name(place), reaches)
		}
	}
	for _, choice := range st.Choices() {
		if offers := survey.Offers(choice); !st.IsFallback(choice) && offers != p.offered[choice] && (p.isAllSeen || !offers) {
			t.Errorf("the choice at %d is offered: %v", choice, offers)
		}
	}
	if !p.isAllSeen {
		return
	}
	tally["whole"]++
	shortest, isSafe := -1, true
	for stop, choices := range p.stops {
		if isSafe = isSafe && stop.Kind == Win; stop.Kind == Win && (shortest < 0 || choices < shortest) {
			shortest = choices
		}
	}
	if isSafe {
		tally["safe"]++
	}
	if safety, err := New(start, goal).Traps(ample(t), 1, true); err != nil || (len(safety.Traps) == 0) != isSafe {
		t.Errorf("traps: %v, %v; but safe is %v", safety, err, isSafe)
	}
	if best, err := New(start, goal).Shortest(ample(t)); err != nil || len(best.Way)-1 != shortest {
		t.Errorf("shortest: %v, %v; want %d", best, err, shortest)
	}
}

// No compiler writes these stories, so the guess of what is live is often wrong. The proofs must hold even so, and nothing may panic.
func TestProofsHoldForDamagedStories(t *testing.T) {
	var sources []string
	for seed := range uint64(8) {
		sources = append(sources, inkjs.RandomStory(seed, false))
	}
	stories, tally := inkjs.Compile(t, sources...), map[string]int{}
	instruction := regexp.MustCompile(`[,\[](\{"[^{}\[\]]*\}|"[^"]*"|[0-2]),`)
	for seed := range testkit.Seeds(150, 600) {
		r := rand.New(rand.NewPCG(seed, 3))
		text := stories[r.IntN(len(stories))]
		for range 1 + r.IntN(4) {
			all := instruction.FindAllStringSubmatchIndex(text, -1)
			from, to := all[r.IntN(len(all))], all[r.IntN(len(all))]
			text = text[:to[2]] + text[from[2]:from[3]] + text[to[3]:]
		}
		story, err := ink.Parse(text)
		if err != nil {
			continue
		}
		start, err := (&ink.Setup{Story: story}).Start()
		if err != nil {
			continue
		}
		x := New(start, Ended())
		if x.grow(ample(t).Within(20*budget.Millisecond), func() bool { return false }) != nil {
			continue // it may run on without a choice
		}
		x.sample(ample(t), func() bool { return x.games >= 100 })
		for stop, play := range x.sampled {
			if n := x.stops[stop]; n == 0 || len(x.wayTo(n)) > len(play.way) {
				t.Errorf("seed %d: the search lacks %v", seed, play.way)
			}
		}
		all, _, _ := x.found(ample(t), 1000, Win, Error)
		for _, f := range all {
			if states := Play(start, f.Way.Commands(start)); stopOf(states[len(states)-1], f.Kind == Win) != f.Stop {
				t.Errorf("seed %d: %v does not play so", seed, f)
			}
		}
		tally["finished"]++
		tally["restarts"] += x.restarts
	}
	if t.Log(tally); tally["finished"] == 0 {
		t.Error("no story has been searched")
	}
}

func TestALoopWithManyWaysInIsOneTrap(t *testing.T) {
	start := open(t, inkjs.Compile(t, `
VAR n = 0
- (top)
+ [wait]
  ~ n++
  -> top
+ {n > 1} [jump] -> pit
+ [leave] -> END
== pit
+ [climb] {n > 5 && pit % 2: Nearly.} -> pit
`)[0])
	safety, err := New(start, Ended()).Traps(ample(t), 5, true)
	if err != nil || !safety.IsComplete || len(safety.Traps) != 1 || safety.Traps[0].Kind != Loop || safety.Traps[0].Way.Choices() != 3 {
		t.Errorf("%v, %v", safety, err)
	}
}

func openSample(t testing.TB, sample string) *ink.State {
	text, err := os.ReadFile(testkit.Shared(t, "ink/"+sample+".ink.json"))
	if err != nil {
		t.Fatal(err)
	}
	return open(t, string(text))
}

// checkIntercept proves all that is known of The Intercept.
func checkIntercept(t testing.TB) *Search {
	start := openSample(t, "the-intercept/TheIntercept")
	x, st := New(start, Ended()), start.Story()
	if safety, err := x.Traps(ample(t), 5, false); err != nil || !safety.IsComplete || len(safety.Traps) > 0 {
		t.Fatalf("%v, %v", safety, err)
	}
	best, _ := x.Shortest(ample(t))
	survey, _ := x.Survey(ample(t))
	var unreachable []string
	for _, place := range st.Places() {
		if st.Knot(place) == place && !survey.Reaches(place) {
			unreachable = append(unreachable, st.Name(place))
		}
	}
	never := slices.DeleteFunc(st.Choices(), survey.Offers)
	if got := fmt.Sprint(best.Way.Choices(), unreachable, len(never), len(st.Choices())); got != "20 [here_at_bletchley_diversion] 24 343" {
		t.Errorf("the shortest ending, the unreachable knots, the choices never offered and all choices are %s", got)
	}
	return x
}

func TestTheIntercept(t *testing.T) { checkIntercept(t) }

// checkTraps finds so many errors of a sample, each of which must strike when it is played.
func checkTraps(t testing.TB, sample string, want int) (*Search, Safety) {
	start := openSample(t, sample)
	x := New(start, Ended())
	safety, err := x.Traps(ample(t), 5, false)
	if err != nil || len(safety.Traps) != want {
		t.Fatalf("%v, %v", safety, err)
	}
	for _, trap := range safety.Traps {
		if states := Play(start, trap.Way.Commands(start)); trap.Kind != Error || states[len(states)-1].Fault() != trap.Fault {
			t.Errorf("%v does not play so", trap)
		}
	}
	return x, safety
}

func TestErrorsOfLargeStoriesAreFoundEarly(t *testing.T) {
	if _, safety := checkTraps(t, "crime-scene/crime-scene", 1); safety.Traps[0].Way.Choices() != 9 || !safety.IsComplete {
		t.Errorf("the shortest takes 9 choices: %v", safety)
	}
	if _, safety := checkTraps(t, "ld41-emoji/emoji", 2); safety.Traps[0].Fault == safety.Traps[1].Fault {
		t.Errorf("there are two kinds of error: %v", safety)
	}
}

func TestRandomPlaysMeetNothingThatAFinishedSearchLacks(t *testing.T) {
	for _, sample := range []string{"crime-scene/crime-scene", "the-intercept/TheIntercept"} {
		x := New(openSample(t, sample), Ended())
		if _, err := x.Survey(ample(t)); err != nil {
			t.Fatal(err)
		}
		unoffered := func() int { return len(slices.DeleteFunc(x.start.Story().Choices(), x.Coverage().Offers)) }
		before := unoffered()
		x.sample(ample(t), func() bool { return x.games >= uint64(testkit.Size(1000, 5000)) })
		for stop, play := range x.sampled {
			if n := x.stops[stop]; n == 0 || len(x.wayTo(n)) > len(play.way) {
				t.Errorf("%s: the search lacks %v", sample, play.way)
			}
		}
		if unoffered() != before {
			t.Errorf("%s: a choice is offered that the search has not met", sample)
		}
	}
}

// BenchmarkProofs takes in reading and parsing the story. Its memory is all that the process has had from the system, so run one at a time.
func BenchmarkProofs(b *testing.B) {
	run := func(title string, prove func(*testing.B) *Search) {
		b.Run(title, func(b *testing.B) {
			var x *Search
			began := testkit.ProcessorTime()
			for b.Loop() {
				x = prove(b)
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric((testkit.ProcessorTime()-began).Seconds()/float64(b.N), "cpu-s")
			b.ReportMetric(float64(memory.Sys>>20), "MiB")
			b.ReportMetric(float64(x.States()), "states")
			b.ReportMetric(float64(x.restarts), "restarts")
		})
	}
	run("intercept", func(b *testing.B) *Search { return checkIntercept(b) })
	run("crime-scene", func(b *testing.B) *Search { x, _ := checkTraps(b, "crime-scene/crime-scene", 1); return x })
	run("emoji", func(b *testing.B) *Search { x, _ := checkTraps(b, "ld41-emoji/emoji", 2); return x })
}
