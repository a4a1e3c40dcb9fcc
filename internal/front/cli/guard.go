package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/analysis"
)

// Ctrl-C counts as a spent budget: the answer is unknown.
var (
	errInterrupted = engine.OverBudget("interrupted")
	errOutOfMemory = engine.OverBudget("the memory budget ran out; raise --max-memory")
)

// A guard stops a command at Ctrl-C, or when the command as a whole is over a budget.
//
// It first cancels the command's context, so that the command can clean up and say
// what it has found. But some work cannot look at a context, such as loading a
// script or waiting on a pipe. So if the command has not returned a moment later,
// the process ends without waiting for it.
type guard struct {
	ctx      context.Context
	cancel   context.CancelCauseFunc
	catching sync.Once
	// atPrompt says that a person is at the REPL. Ctrl-C then stops only the line that they typed,
	// and no budget ends their session.
	atPrompt atomic.Bool
}

func newGuard() *guard {
	g := &guard{}
	g.ctx, g.cancel = context.WithCancelCause(context.Background())
	return g
}

// run returns a command's exit code, or the reason for which it did not wait for the command.
func (g *guard) run(command func() int) (int, error) {
	defer g.cancel(nil)
	// Catching signals starts threads, which takes as long as running a small script. So that waits until the work proves to be long.
	defer time.AfterFunc(10*time.Millisecond, g.catchSignals).Stop()
	done := make(chan int, 1)
	go func() {
		growStack(cap(done))
		done <- command()
	}()
	select {
	case code := <-done:
		return code, nil
	case <-g.ctx.Done():
	}
	cause, grace := context.Cause(g.ctx), 600*time.Millisecond
	if errors.Is(cause, errOutOfMemory) {
		grace = 50 * time.Millisecond // the command may still be allocating
	}
	select {
	case code := <-done:
		return code, nil
	case <-time.After(grace):
		return exitUnknown, cause
	}
}

// growStack has the runtime enlarge the goroutine's stack while that is shallow. To enlarge it from deep within the
// parser, the runtime must page in the tables of every function on the way, which costs a small script a tenth of its time.
//
//go:noinline
func growStack(i int) byte {
	var frame [48 << 10]byte
	frame[i] = 1 // an index that the compiler cannot know keeps the array
	return frame[0]
}

// catchSignals makes the first signal stop the command instead of the process. A second one kills the process.
// A command calls it before it starts on anything that must be cleaned up.
func (g *guard) catchSignals() {
	g.catching.Do(func() {
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
		if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
			signal.Notify(signals, syscall.SIGHUP)
		}
		go g.awaitSignal(signals)
	})
}

func (g *guard) awaitSignal(signals chan os.Signal) {
	for {
		select {
		case <-g.ctx.Done():
			return
		case received := <-signals:
			if received != os.Interrupt || !g.atPrompt.Load() {
				g.cancel(errInterrupted)
				signal.Stop(signals)
				return
			}
		}
	}
}

// limitTime gives the command as a whole a time budget, from now on.
func (g *guard) limitTime(timeout time.Duration) {
	time.AfterFunc(timeout, func() { g.cancel(analysis.OutOfTime(timeout)) })
}

// leastMemory is what the process may always take, however small its budget.
const leastMemory = 32 << 20

// collectWithin has the collector work to stay within a memory budget. Its limit is soft:
// the last third is for an array that grows before the collector has run.
func collectWithin(bytes int64) { debug.SetMemoryLimit(max(bytes/3*2, leastMemory)) }

// collectBySize has the collector leave a small heap alone, as that saves time, and keep a large one close to what is in use.
// It looks again after each collection.
var collectBySize = sync.OnceFunc(paceCollector)

func paceCollector() {
	const slack = 48 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(400, max(40, 100*slack/(live[0].Value.Uint64()+1)))))
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}

// limitMemory gives the command as a whole a memory budget. The solver counts its
// own memory, and stops first; this limit is for everything else.
func (g *guard) limitMemory(bytes int64) {
	most := uint64(max(bytes, leastMemory*3/2))
	go func() {
		memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		for g.ctx.Err() == nil && !g.atPrompt.Load() {
			metrics.Read(memory)
			if memory[0].Value.Uint64()-memory[1].Value.Uint64() > most {
				g.cancel(errOutOfMemory)
			}
			time.Sleep(10 * time.Millisecond)
		}
	}()
}
