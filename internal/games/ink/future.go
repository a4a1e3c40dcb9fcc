package ink

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/ink"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/story"
)

// futureFacts are those that the solver works out.
func (b *binding) futureFacts() []game.FactForm {
	form := func(title, help string, kind engine.Kind, q question) game.FactForm {
		return game.FactForm{Name: title, Help: help, Bind: game.Always(b.futureFact(title, kind, b.Goal, q))}
	}
	return []game.FactForm{
		form("winnable", "Whether some choices and rolls lead to a winning ending.", engine.KindBool, askWinnable),
		form("shortest", "How many choices the nearest win takes, or none.", engine.KindNumber, askShortest),
		form("safe", "Whether a win is left, and no choices or rolls can change that.", engine.KindBool, askSafe),
		// The grammar reads "can (…)" as a factor of its own, so this row serves only for help and for errors.
		{Name: "can", Args: []string{"(cond)"}, Help: "Whether some choices and rolls make a condition hold.", Bind: func(site *game.Site, args []grammar.Token) *game.Fact {
			site.Errorf(args[0], "the condition after can goes in round brackets")
			return nil
		}},
	}
}

// A question is about a search's start.
type question func(*budget.Budget, *story.Search) (finding, error)

// A finding is a fact's value, and a way that shows it.
type finding struct {
	value engine.Value
	label string
	way   story.Way
}

func askWinnable(b *budget.Budget, x *story.Search) (finding, error) {
	isWinnable, err := x.Winnable(b)
	return finding{engine.Bool(isWinnable), "a way: ", x.Best(b).Way}, err
}

func askShortest(b *budget.Budget, x *story.Search) (finding, error) {
	best, err := x.Shortest(b)
	if best.Way == nil {
		return finding{}, err
	}
	return finding{engine.Number(best.Way.Choices()), "", best.Way}, err
}

func askSafe(b *budget.Budget, x *story.Search) (finding, error) {
	safety, err := x.Traps(b, 1, false)
	if len(safety.Traps) > 0 {
		return finding{engine.Bool(false), "a trap: ", safety.Traps[0].Way}, nil
	}
	return finding{value: engine.Bool(true)}, err
}

func (b *binding) futureFact(title string, kind engine.Kind, goal func() rules.Goal, q question) *game.Fact {
	ask := func(state engine.State, step *engine.Step) (finding, error) {
		ctx, s := cmp.Or(step.Context, context.Background()), state.(*rules.State)
		if game.IsDeferring(ctx) {
			return finding{}, game.ErrDeferred
		} else if err := step.Work(500); err != nil || game.IsUnaided(ctx) {
			return finding{}, err
		}
		return b.memo.recall(title+" "+s.Fingerprint(), func() (finding, error) {
			found, err := q(budget.New(ctx, budget.Limits{Timeout: b.options.Timeout, MaxMemory: b.options.MaxMemory}), story.New(s, goal()))
			if err != nil {
				return finding{}, fmt.Errorf("%s is unknown: %w", title, err)
			}
			return found, nil
		})
	}
	return &game.Fact{
		Kind: kind,
		Read: func(state engine.State, step *engine.Step) (engine.Value, error) {
			found, err := ask(state, step)
			return found.value, err
		},
		Evidence: func(state engine.State, step *engine.Step, _ engine.Value) string {
			found, _ := ask(state, step) // it has just been read
			var texts []string
			for _, cmd := range found.way.Commands(state.(*rules.State)) {
				texts = append(texts, cmd.String())
			}
			if len(texts) == 0 {
				return state.(*rules.State).Fault()
			}
			if note := found.way.SeedNote(state.(*rules.State)); note != "" {
				texts[len(texts)-1] += " # " + note
			}
			return found.label + strings.Join(texts, "; ")
		},
	}
}

// A memo keeps recent findings, since loops, watches and replays ask the same again.
type memo struct {
	mutex sync.Mutex
	found map[string]finding
}

func (m *memo) recall(key string, ask func() (finding, error)) (finding, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if found, ok := m.found[key]; ok {
		return found, nil
	}
	found, err := ask()
	if m.found == nil || len(m.found)*len(key) > 16<<20 {
		m.found = map[string]finding{}
	}
	if err == nil {
		m.found[key] = found
	}
	return found, err
}
