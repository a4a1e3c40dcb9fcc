package bot_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/fungorium"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/fungorium/board"
	"github.com/latch/latch/internal/games/fungorium/bot"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/interp"
)

func start(t testing.TB, script string) *rules.State {
	t.Helper()
	program, err := interp.Load(&grammar.Source{Name: "level.latch", Text: script}, interp.Config{})
	if err != nil {
		t.Fatal(err)
	}
	state, err := program.State()
	if err != nil {
		t.Fatal(err)
	}
	return state.(*rules.State)
}

// A tally sums up games.
type tally struct {
	games, wins         int // a shared win does not count
	keeperTurns, lively int // those that began with a move other than end
	moves               int // of the computer's
	thinking, slowest   time.Duration
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }

// play plays a game to its end. The players that are named pick among their moves at random, and the computer plays the others.
func (sum *tally) play(t testing.TB, s *rules.State, atRandom ...string) {
	random := rand.New(rand.NewPCG(s.Rules().Seed, 1))
	for fresh := true; s.Current() != nil; {
		moves := slices.Collect(s.Moves())
		if fresh && s.Current().Role == rules.Keeper {
			sum.keeperTurns++
			sum.lively += min(1, len(moves)-1)
		}
		move := moves[random.IntN(len(moves))]
		if !slices.Contains(atRandom, s.Current().Name) {
			began := time.Now()
			move = bot.Choose(s).Move
			took := time.Since(began)
			sum.moves++
			sum.thinking += took
			sum.slowest = max(sum.slowest, took)
		}
		var step engine.Step
		if err := s.Do(move, &step); err != nil || step.Reason != "" {
			t.Fatalf("seed %d, round %d: %s: %s %v", s.Rules().Seed, s.Round(), move, step.Reason, err)
		}
		fresh = move == rules.End{}
	}
	sum.games++
}

var rivals = [...][2]string{rules.Grower: {"Morel", "Inkcap"}, rules.Keeper: {"Ants", "Beetles"}}

// duel plays the computer against a random player of one role, on so many boards, once from each seat.
// The computer has both seats of the other role, unless they too are to play at random.
func duel(t testing.TB, role rules.Role, boards int, othersAtRandom bool) (sum tally) {
	for seed := range uint64(boards) {
		for seat, computer := range rivals[role] {
			atRandom := []string{rivals[role][1-seat]}
			if othersAtRandom {
				atRandom = append(atRandom, rivals[1-role][:]...)
			}
			s := start(t, board.Script(seed+1, 4))
			sum.play(t, s, atRandom...)
			if slices.Equal(s.Winners(role), []*rules.Player{s.Player(computer)}) {
				sum.wins++
			}
		}
	}
	return sum
}

func BenchmarkAgainstRandom(b *testing.B) {
	for _, role := range []rules.Role{rules.Grower, rules.Keeper} {
		for i, others := range []string{"computer", "random"} {
			b.Run(role.String()+"/others="+others, func(b *testing.B) {
				var sum tally
				for b.Loop() {
					sum = duel(b, role, 200, i == 1)
				}
				b.ReportMetric(percent(sum.wins, sum.games), "%won")
				b.ReportMetric(percent(sum.lively, sum.keeperTurns), "%keeper-turns-with-a-move")
				b.ReportMetric(sum.thinking.Seconds()*1000/float64(sum.moves), "ms/move")
				b.ReportMetric(sum.slowest.Seconds()*1000, "ms/slowest-move")
			})
		}
	}
}

// BenchmarkSeats shows how fair the boards are: with the computer in every seat, how often the first of each role wins.
func BenchmarkSeats(b *testing.B) {
	var sum tally
	var first, scores [2]float64
	for b.Loop() {
		for seed := range uint64(200) {
			s := start(b, board.Script(seed+1, 4))
			sum.play(b, s)
			for role, names := range rivals {
				winners := s.Winners(rules.Role(role))
				scores[role] += float64(winners[0].Score)
				if slices.Contains(winners, s.Player(names[0])) {
					first[role] += 1 / float64(len(winners))
				}
			}
		}
	}
	for role := range rivals {
		b.ReportMetric(100*first[role]/float64(sum.games), "%won-by-first-"+rules.Role(role).String())
		b.ReportMetric(scores[role]/float64(sum.games), "best-score/"+rules.Role(role).String())
	}
	b.ReportMetric(percent(sum.lively, sum.keeperTurns), "%keeper-turns-with-a-move")
}

func TestBeatsARandomPlayer(t *testing.T) {
	for _, role := range []rules.Role{rules.Grower, rules.Keeper} {
		sum := duel(t, role, 10, false)
		if won, lively := percent(sum.wins, sum.games), percent(sum.lively, sum.keeperTurns); won < 85 || lively < 80 {
			t.Errorf("the %s won %.0f%% of games, and keepers had a move in %.0f%% of turns", role, won, lively)
		}
	}
}

// tally.play fails at any move that is refused.
func TestPlaysToTheEndUnderAnyNumbers(t *testing.T) {
	testkit.Check(t, testkit.Size(15, 40), func(rt *rapid.T) {
		script := board.Script(rapid.Uint64().Draw(rt, "seed"), rapid.IntRange(board.MinPlayers, board.MaxPlayers).Draw(rt, "players"))
		for _, p := range new(rules.Rules).Parameters() {
			if p.Name == "rounds" || rapid.Bool().Draw(rt, "sets "+p.Name) {
				script += fmt.Sprintf("set %s %d\n", p.Name, rapid.IntRange(p.Least, 6).Draw(rt, p.Name))
			}
		}
		s := start(t, script)
		new(tally).play(t, s)
		if s.Round() != s.Rules().Rounds || bot.Choose(s).Move != nil {
			rt.Fatalf("the game ended in round %d\n%s", s.Round(), script)
		}
	})
}

func TestChoices(t *testing.T) {
	const land = "game fungorium; tecton A; tecton B; tecton C; tecton D; link A B C D\n"
	const growers = land + "grower F; keeper K; body F A\n"
	const keepers = land + "keeper K; keeper L; grower F; body F A; thread F B A C\n"
	for _, c := range []struct{ name, script, want string }{
		{"sprouts", growers + "thread F A B; spores B: plain plain plain", "sprout B"},
		{"reaches for spores", growers + "spores C: plain plain plain", "grow A C"},
		{"completes a heap", growers + "thread F A D; spores D: plain", "shoot A D"},
		{"devours", growers + "thread F A B; insect i K B stun", "devour i sprout"},
		{"keeps its last shot", land + "grower F; body F A shots 1; thread F B A C; thread F A D", "end"},
		{"takes the richer spore", keepers + "insect i K A; spores B: fast; spores C: slow", "move i C"},
		{"shuns a stun", keepers + "insect i K A; spores B: stun; spores C: fast", "move i C"},
		{"takes a stun in the last round", keepers + "set rounds 1; insect i K A; spores B: stun; spores C: fast", "move i B"},
		{"yields to an older insect", keepers + "insect j L C; insect i K A; spores B: fast; spores C: slow", "move i B"},
	} {
		s := start(t, c.script)
		if strings.HasPrefix(c.script, keepers) {
			s.Do(rules.End{}, &engine.Step{})
		}
		if got := bot.Choose(s); got.Move.String() != c.want {
			t.Errorf("%s: it plays %s (%s), want %s", c.name, got.Move, got.Why, c.want)
		}
	}
}
