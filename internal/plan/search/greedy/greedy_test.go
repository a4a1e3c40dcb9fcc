package greedy_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/search/greedy"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

func effort(t testing.TB, milliseconds int) *budget.Budget {
	return budget.New(t.Context(), budget.Limits{Timeout: time.Hour}).Within(milliseconds * budget.Millisecond)
}

// win returns what the search finds, once it has been played on the engine, or nil if the search gives up.
func win(t *testing.T, b *budget.Budget, start *adventure.State, question search.Question, without ...task.Item) []*adventure.Command {
	t.Helper()
	compiled := task.Compile(start)
	result, err := greedy.New(compiled).Run(b, search.Query{Question: question, From: compiled.Start, Without: without})
	if errors.Is(err, budget.ErrEffort) && result.Verdict == search.Unknown {
		return nil
	}
	s := start
	for _, cmd := range result.Commands {
		s = levels.After(s, cmd)
		if slices.ContainsFunc(without, func(item task.Item) bool { return s.Count(task.Inventory, item) > 0 }) {
			t.Fatalf("%v holds one of %v", result.Commands, without)
		}
	}
	if err != nil || result.Verdict != search.Solvable || !s.Won() {
		t.Fatalf("got %+v, %v", result, err)
	}
	return result.Commands
}

// shuffled returns a level with its lines in another order. Those whose order has a meaning keep it:
// the first room, the triggers, and the actions of one name.
func shuffled(text string, seed uint64) string {
	var lines []string
	open := 0
	for line := range strings.Lines(text) {
		if open > 0 {
			lines[len(lines)-1] += line
		} else {
			lines = append(lines, line)
		}
		open += strings.Count(line, "{") - strings.Count(line, "}")
	}
	first := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "room ") })
	result := lines[first]
	lines = slices.Delete(lines, first, first+1)
	group := func(line string) string {
		head, _, _ := strings.Cut(line, " if ")
		return head
	}
	groups := map[string][]string{}
	for _, line := range lines {
		groups[group(line)] = append(groups[group(line)], line)
	}
	for _, i := range rand.New(rand.NewPCG(seed, 1)).Perm(len(lines)) {
		name := group(lines[i])
		result, groups[name] = result+groups[name][0], groups[name][1:]
	}
	return result
}

// lighthouse misleads a relaxed plan in three ways. The lens does not fit through the hatch, so the tunnel must be drained,
// which no relaxed plan needs. The repair takes more than the bag holds. And the candle burns down as the player walks.
const lighthouse = `capacity 3
room quay: crate net oar bucket
room lane: apple boots
room inn: candle flint mug dice
room yard: crank rake
room chapel: bell hymnal
room cliff: feather
room hatch
room store: lens rope tar
room tunnel1; room tunnel2; room tunnel3
room smithy: tongs bolts
room tower
door quay <-> lane; door lane <-> inn; door lane <-> yard; door yard <-> chapel; door chapel <-> cliff
door cliff <-> hatch if not has lens
door hatch <-> store
door store <-> tunnel1 if drained
door tunnel1 <-> tunnel2; door tunnel2 <-> tunnel3; door tunnel3 <-> quay
door inn <-> smithy if paid
door cliff <-> tower
lock store, tunnel1, tunnel2, tunnel3: has candle and lit
counter wax: 60
every go if lit spends wax
lose count wax = 0
lose at tower and not has boots
action light if has candle, flint and not lit sets lit
action snuff if lit clears lit
action gamble if at inn and has dice once gives coin
action pay if at inn spends coin sets paid
action drink if at inn spends coin sets merry
action pump if at quay and has crank, bucket sets drained
action repair if at tower and here has lens, rope and has tongs spends bolts sets shining
goal shining and room quay has bell
`

func TestAGameIsWonHoweverItsLinesAreOrdered(t *testing.T) {
	for seed := range testkit.Seeds(8, 25) {
		text := shuffled(lighthouse, seed)
		if win(t, effort(t, 1000), levels.Start(t, text), search.Winnable) == nil {
			t.Errorf("seed %d: no win of\n%s", seed, text)
		}
	}
}

func TestAWinIsTrimmed(t *testing.T) {
	start := levels.Start(t, lighthouse)
	found, trimmed := win(t, effort(t, 1000), start, search.Winnable), win(t, effort(t, 1000), start, search.AnyWin)
	if len(trimmed) == 0 || len(trimmed) >= len(found) {
		t.Errorf("a win of %d commands is trimmed to %d", len(found), len(trimmed))
	}
}

func TestSmallLevelsAreWonIfTheyCanBe(t *testing.T) {
	winnable, missed := 0, 0
	for seed := range testkit.Seeds(300, 1500) {
		start := levels.Start(t, levels.Any(seed))
		g := levels.Explore(start)
		if g == nil || start.Won() || start.Lost() {
			continue
		}
		distance, without := g.Distances()[0], []task.Item(nil)
		if items := start.Level().Items; seed%3 == 0 && len(items) > 0 {
			if item := task.Item(int(seed/3) % len(items)); items[item].Counter == nil && start.Count(task.Inventory, item) == 0 {
				distance, without = g.DistancesWithout(item)[0], []task.Item{item}
			}
		}
		isWon := win(t, effort(t, 50), start, search.Winnable, without...) != nil
		if distance > 0 {
			if winnable++; !isWon {
				missed++
				t.Logf("seed %d is missed", seed)
			}
		}
	}
	if winnable == 0 || missed > winnable/100 {
		t.Errorf("%d of %d wins are missed", missed, winnable)
	}
}

func TestItGivesUpOnceItHasSeenEveryState(t *testing.T) {
	b := effort(t, 1000)
	start := levels.Start(t, "room a: coin\naction tea spends coin sets had-tea\naction bun spends coin sets had-bun\ngoal had-tea and had-bun")
	if got := win(t, b, start, search.AnyWin); got != nil || b.Spent() > budget.Millisecond {
		t.Errorf("got %v, after %d units of work", got, b.Spent())
	}
}

func TestWorkDoesNotGrowWithAnAmount(t *testing.T) {
	start := levels.Start(t, "stack c\nroom a\nroom b\naction mint once gives 50000 c\ndoor a -> b costs 50000 c\ngoal at b")
	if got := win(t, effort(t, 1), start, search.Winnable); len(got) != 2 {
		t.Errorf("got %v", got)
	}
}

// BenchmarkPorts has the whole portfolio win each game in several orders of its lines, and reports the worst.
func BenchmarkPorts(b *testing.B) {
	dir := testkit.Shared(b, "real/ports")
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(dir, name+".latch"))
		if err != nil {
			b.Fatal(err)
		}
		return string(text)
	}
	for _, game := range []struct {
		name   string
		orders uint64
	}{{"pirate-nodeath", 8}, {"pirate", 8}, {"kq5", 1}, {"mansion", 1}} {
		b.Run(game.name, func(b *testing.B) {
			text := strings.Replace(read(game.name), `include "pirate-world.latch"`, read("pirate-world"), 1)
			starts := []*adventure.State{levels.Start(b, text)}
			for seed := range game.orders - 1 {
				starts = append(starts, levels.Start(b, shuffled(text, seed)))
			}
			var worst time.Duration
			for b.Loop() {
				for i, start := range starts {
					began := time.Now()
					if result, err := solver.New(start).Any(effort(b, 60_000)); !result.Winnable {
						b.Fatalf("order %d: %v", i, err)
					}
					worst = max(worst, time.Since(began))
				}
			}
			b.ReportMetric(worst.Seconds(), "worst-s")
		})
	}
}
