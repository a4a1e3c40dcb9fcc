package ink_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/ink"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/inkjs"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func start(story *ink.Story, seed uint64) *ink.State {
	return must((&ink.Setup{Story: story, Seed: seed}).Start())
}

func choose(t testing.TB, s *ink.State, n int) {
	var step engine.Step
	if err := s.Do(ink.Choose(n), &step); err != nil || step.Reason != "" {
		t.Fatalf("choose %d: %v %s", n, err, step.Reason)
	}
}

func TestConformance(t *testing.T) {
	cases := 0
	for line := range strings.Lines(string(must(os.ReadFile(testkit.Shared(t, "ink/conformance.jsonl"))))) {
		var c struct {
			Name, Story, Transcript string
			Choices                 []int
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		cases++
		t.Run(c.Name, func(t *testing.T) {
			var got strings.Builder
			for s := start(must(ink.Parse(c.Story)), 0); ; c.Choices = c.Choices[1:] {
				for _, line := range s.Lines() {
					got.WriteString(line.Text + "\n")
					if len(line.Tags) > 0 {
						got.WriteString("# tags: " + strings.Join(line.Tags, ", ") + "\n")
					}
				}
				if s.Offered() == 0 {
					got.WriteString(s.Fault())
					break
				}
				got.WriteString("\n")
				for i, text := range s.ChoiceTexts() {
					fmt.Fprintf(&got, "%d: %s\n", i+1, text)
				}
				if got.WriteString("?> "); len(c.Choices) == 0 {
					break
				}
				choose(t, s, c.Choices[0])
			}
			// A transcript does not tell whether its last line has a break.
			if strings.TrimRight(got.String(), "\n") != strings.TrimRight(c.Transcript, "\n") {
				t.Errorf("got\n%q, want\n%q", got.String(), c.Transcript)
			}
		})
	}
	if cases != 133 {
		t.Errorf("there are %d cases", cases)
	}
}

// playAtRandom plays a game of up to so many choices, and writes it down as the peer does.
func playAtRandom(story *ink.Story, seed uint64, most int) (game inkjs.Game, transcript string) {
	var text strings.Builder
	for s, r := start(story, seed), rand.New(rand.NewPCG(seed, 1)); ; {
		if !story.SetsSeed() { // which a test's story does before it rolls, so that inkjs makes its own
			game.Rolls = append(game.Rolls, s.Drawn()...)
		}
		told := s.Telling()
		if s.Fault() != "" {
			told[len(told)-1] = "Error"
		}
		for _, line := range told {
			text.WriteString(line)
			text.WriteByte('\n')
		}
		if s.Offered() == 0 || len(game.Choices) == most {
			return game, text.String()
		}
		n, work := 1+r.IntN(s.Offered()), 0
		err := s.Do(ink.Choose(n), &engine.Step{Spend: func(more int) error {
			if work += more; work > 10_000 {
				return engine.ErrBudget
			}
			return nil
		}})
		if err != nil { // the roguelike can loop for ever, which inkjs would do too
			return game, text.String()
		}
		game.Choices = append(game.Choices, n)
	}
}

// compare plays each story here and on inkjs. The titles say which went wrong.
func compare(t *testing.T, titles, stories []string, games int, most func(seed uint64) int) {
	var plays []inkjs.Play
	var ours [][]string
	for _, text := range stories {
		story, play, transcripts := must(ink.Parse(text)), inkjs.Play{Story: text}, []string{}
		for seed := range uint64(games) {
			game, transcript := playAtRandom(story, seed, most(seed))
			play.Games, transcripts = append(play.Games, game), append(transcripts, transcript)
		}
		plays, ours = append(plays, play), append(ours, transcripts)
	}
	for i, result := range inkjs.Run(t, plays...) {
		for seed, got := range ours[i] {
			if want := result.Transcripts[seed]; got != want {
				same := 0
				for same < min(len(got), len(want)) && got[same] == want[same] {
					same++
				}
				t.Fatalf("%s\nseed %d, %v: after\n%q\nLatch has\n%.200q\nand inkjs\n%.200q",
					titles[i], seed, plays[i].Games[seed], got[max(0, same-200):same], got[same:], want[same:])
			}
		}
	}
}

var samples = []string{"the-intercept/TheIntercept", "crime-scene/crime-scene", "ld41-emoji/emoji", "roguelike/ink_roguelike"}

// lengthFor says how many choices a game may have. A turn of the roguelike is so slow on inkjs that most of its games are short.
func lengthFor(sample string) func(seed uint64) int {
	return func(seed uint64) int {
		if strings.HasPrefix(sample, "roguelike") && seed%50 != 20 {
			return 2
		}
		return 200
	}
}

func readSample(t testing.TB, sample string) string {
	return string(must(os.ReadFile(testkit.Shared(t, "ink/"+sample+".ink.json"))))
}

func TestSamplesPlayAsOnInkjs(t *testing.T) {
	for _, sample := range samples {
		t.Run(sample, func(t *testing.T) {
			compare(t, []string{sample}, []string{readSample(t, sample)}, testkit.Size(10, 50), lengthFor(sample))
		})
	}
}

func TestRandomStoriesPlayAsOnInkjs(t *testing.T) {
	var sources []string
	for seed := range testkit.Seeds(40, 150) {
		sources = append(sources, inkjs.RandomStory(seed, true))
	}
	compare(t, sources, inkjs.Compile(t, sources...), 10, lengthFor(""))
}

func TestSeededStoriesRollAsOnInkjs(t *testing.T) {
	const rolls = `
LIST Coins = (penny), (crown), (mark)
-> путь.path
== путь
= path
{RANDOM(1, 6)} {RANDOM(-2000000000, 2000000000)} {~a|b|c|d|e|f|g} {LIST_RANDOM(LIST_INVERT(crown) + crown)}
{shuffle once:
- x
- y
} {shuffle stopping:
- p
- q
- r
}
+ [{~on|onwards}] -> path
+ [seed] {SEED_RANDOM(RANDOM(-99, 99))} -> path
`
	var sources []string
	for _, seed := range []int{0, 1, -1, 235, 2147483647, -2147483646, -2147483647} {
		sources = append(sources, fmt.Sprintf("~ SEED_RANDOM(%d)%s", seed, rolls))
	}
	for seed := range testkit.Seeds(20, 150) {
		sources = append(sources, inkjs.SeededStory(seed, true))
	}
	compare(t, sources, inkjs.Compile(t, sources...), 5, func(uint64) int { return 40 })
}

// BenchmarkPlay plays the same random games here and on inkjs, text and all. The peer's time leaves out starting Node and loading the story.
func BenchmarkPlay(b *testing.B) {
	for _, sample := range samples {
		b.Run(sample, func(b *testing.B) {
			text, games := readSample(b, sample), max(30, lengthFor(sample)(0))
			story, play := must(ink.Parse(text)), inkjs.Play{Story: text, Games: make([]inkjs.Game, games)}
			began := testkit.ProcessorTime()
			for b.Loop() {
				for seed := range play.Games {
					play.Games[seed], _ = playAtRandom(story, uint64(seed), lengthFor(sample)(uint64(seed)))
				}
			}
			ours := (testkit.ProcessorTime() - began).Seconds() / float64(b.N)
			b.ReportMetric(ours*1e6/float64(games), "cpu-µs/game")
			b.ReportMetric(inkjs.Run(b, play)[0].Seconds/ours, "times-inkjs")
		})
	}
}
