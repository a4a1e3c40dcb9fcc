package bot_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/fungorium"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/fungorium/board"
	"github.com/latch/latch/internal/games/fungorium/bot"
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
	slowest             time.Duration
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
			sum.slowest = max(sum.slowest, time.Since(began))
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
