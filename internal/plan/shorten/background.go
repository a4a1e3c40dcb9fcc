package shorten

import (
	"runtime"
	"sync"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
)

// A Background is a shortener that runs on another core. It notes after how much
// work it found each win, so that a caller who must not depend on timing can
// ask for the win as it was after a given amount.
type Background struct {
	mu        sync.Mutex
	advanced  sync.Cond
	finds     []Find
	work      int
	isStopped bool
}

// A Find is a win, and the work after which it was the best.
type Find struct {
	Win  []*adventure.Command
	Work int
}

// slice is the work between two looks at whether to stop.
const slice = budget.Millisecond

// Start runs a shortener, which the caller must not use again, until [Background.Stop] or until it has nothing more to try.
func Start(x *Shortener) *Background {
	g := &Background{finds: []Find{{Win: x.Win()}}}
	g.advanced.L = &g.mu
	go func() {
		for goesOn := true; goesOn; {
			hasMore := x.Run(slice)
			goesOn = g.note(x, hasMore)
			runtime.Gosched() // under WebAssembly nothing else would interrupt it
		}
	}()
	return g
}

func (g *Background) note(x *Shortener, hasMore bool) (goesOn bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.work = x.Work()
	if len(x.Win()) < len(g.finds[len(g.finds)-1].Win) {
		g.finds = append(g.finds, Find{x.Win(), g.work})
	}
	g.isStopped = g.isStopped || !hasMore
	g.advanced.Broadcast()
	return !g.isStopped
}

// After waits until so much work has been done, and returns what had been found by then.
func (g *Background) After(work int) Find {
	g.mu.Lock()
	defer g.mu.Unlock()
	for g.work < work && !g.isStopped {
		g.advanced.Wait()
	}
	i := len(g.finds) - 1
	for g.finds[i].Work > work {
		i--
	}
	return g.finds[i]
}

// Latest returns the best win so far.
func (g *Background) Latest() []*adventure.Command {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.finds[len(g.finds)-1].Win
}

// Stop tells the shortener to end, and does not wait for it.
func (g *Background) Stop() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.isStopped = true
}
