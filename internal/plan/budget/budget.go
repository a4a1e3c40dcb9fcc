// Package budget keeps a search within its time and memory.
//
// Start with [New]. A search calls [Budget.Spend] as it works, and stops when
// that reports false. Work is also counted, in units of roughly ten
// nanoseconds, so that a search can be given a fixed effort, or take turns with
// another, and still give the same answer on every machine.
//
// The deadline is kept by reading the clock and not by a timer, because under
// WebAssembly no timer fires while a search runs.
package budget

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/latch/latch/engine"
)

// Limits bound one question. The zero Limits allow a minute and 2 GiB.
type Limits struct {
	Timeout   time.Duration
	MaxMemory int64
	// Progress, if set, is called many times a second.
	Progress func(Progress)
	// Notice, if set, takes a sentence for the user about a fault in Latch that has not changed the answer.
	Notice func(string)
}

// Progress is how far a question has got.
type Progress struct {
	States int // looked at so far
	Bound  int // no win is shorter
	Best   int // the length of the best win found, or 0
	Traps  int // how many fatal commands have been found
}

// ErrEffort is the error of a budget that has done the work that [Budget.Within] allowed it.
var ErrEffort = engine.OverBudget("the search gave up")

// GaveUp returns the error of a search that has stopped for a reason of its own. It wraps [ErrEffort], as more time or memory would not help.
func GaveUp(why string) error { return reworded{why, ErrEffort} }

// These are wrapped by the errors of budgets that have run out.
var (
	ErrTime   = engine.OverBudget("the time ran out")
	ErrMemory = engine.OverBudget("the memory ran out")
)

// A reworded error says more than the one that it wraps.
type reworded struct {
	text string
	kind error
}

func (e reworded) Error() string { return e.text }
func (e reworded) Unwrap() error { return e.kind }

// Graver returns the failure that tells a user more: running out of time or memory comes before a search's giving up.
func Graver(first, second error) error {
	gravity := func(err error) int {
		return slices.Index([]bool{err == nil, err == ErrEffort, errors.Is(err, ErrEffort), true}, true)
	}
	if gravity(second) > gravity(first) {
		return second
	}
	return first
}

// OutOfTime is the error of a question that has used up its time.
func OutOfTime(timeout time.Duration) error {
	return reworded{"the time budget of " + timeout.String() + " ran out; raise --timeout", ErrTime}
}

// A Budget is what is left for a question, or for one part of it. It is for one goroutine.
type Budget struct {
	*question
	parent   *Budget
	deadline time.Time
	effort   int // work that is left
	spent    int
	held     int64 // bytes
	err      error
	turn     int         // work since the last yield, in a race
	yield    func() bool // set in a race
}

// question is what all parts of a budget share.
type question struct {
	Limits
	ctx      context.Context
	progress Progress
	unseen   int // work since the last look at the clock
	// allHeld counts the bytes of all parts, on any core.
	allHeld *atomic.Int64
	// report, if set, is told of the work at each look at the clock.
	report func()
}

// Amounts of work.
const (
	// Millisecond is about a millisecond of work.
	Millisecond = 100_000
	lookEvery   = Millisecond / 4
	turnLength  = Millisecond
)

// New starts the clock.
func New(ctx context.Context, limits Limits) *Budget {
	limits.Timeout, limits.MaxMemory = cmp.Or(limits.Timeout, time.Minute), cmp.Or(limits.MaxMemory, 2<<30)
	b := &Budget{question: &question{Limits: limits, ctx: ctx, allHeld: new(atomic.Int64)}, deadline: time.Now().Add(limits.Timeout), effort: math.MaxInt}
	if deadline, ok := ctx.Deadline(); ok && deadline.Before(b.deadline) {
		b.deadline = deadline
	}
	b.err = context.Cause(ctx)
	return b
}

// Part returns a budget for one search. The caller must call [Budget.Release] on it.
func (b *Budget) Part() *Budget { return b.Within(math.MaxInt) }

// Within is like [Budget.Part], but the part ends with [ErrEffort] after so much work.
func (b *Budget) Within(effort int) *Budget {
	return &Budget{question: b.question, parent: b, deadline: b.deadline, effort: effort, err: b.err}
}

// Share is like [Budget.Part], but the part has only a fraction of the time that is left.
func (b *Budget) Share(fraction float64) *Budget {
	part := b.Part()
	part.Hurry(fraction)
	return part
}

// Hurry leaves a part only a fraction of the time that it has.
func (b *Budget) Hurry(fraction float64) {
	b.deadline = time.Now().Add(time.Duration(fraction * float64(time.Until(b.deadline))))
}

// Divide gives each of some parts of a question a share of the time that is left, so that one that is hard does not starve
// the others. Those that run out of time then share what the others have left, again and again, so that none is said
// to have run out while there is some. It returns the error of each.
func (b *Budget) Divide(parts ...func(*Budget) error) []error {
	errs := slices.Repeat([]error{ErrTime}, len(parts))
	for isFirst := true; isFirst || time.Until(b.deadline) > b.Timeout/50 && b.Spend(lookEvery); isFirst = false {
		var open []int
		for i, err := range errs {
			if errors.Is(err, ErrTime) {
				open = append(open, i)
			}
		}
		if len(open) == 0 {
			break
		}
		for n, i := range open {
			share := 2 / float64(len(open)-n+1) // all, if it is the last
			errs[i] = parts[i](b.Share(max(share, 0.5)))
		}
	}
	return errs
}

// Spent returns the work that has been done.
func (b *Budget) Spent() int { return b.spent }

// Limit leaves a part only so much more work.
func (b *Budget) Limit(effort int) { b.effort = min(b.effort, effort) }

// Fail ends a budget with the error of one of its parts. A nil error does nothing.
func (b *Budget) Fail(err error) { b.end(err) }

// Release gives back the memory that a part held.
func (b *Budget) Release() { b.Hold(0) }

// Err returns why the budget has ended, or nil.
func (b *Budget) Err() error { return b.err }

// Spend counts some work, and reports whether the search may go on.
func (b *Budget) Spend(work int) bool {
	b.unseen += work
	look := b.unseen >= lookEvery
	if look {
		b.unseen = 0
		if b.Progress != nil {
			b.Progress(b.progress)
		}
		if b.report != nil {
			b.report()
		}
	}
	b.spend(work, look)
	return b.err == nil
}

func (b *Budget) spend(work int, look bool) {
	if b.parent != nil {
		b.parent.spend(work, look)
		b.end(b.parent.err)
	}
	b.effort, b.spent = b.effort-work, b.spent+work
	if b.effort < 0 {
		b.end(ErrEffort)
	}
	if look {
		b.end(context.Cause(b.ctx))
		if time.Now().After(b.deadline) {
			b.end(OutOfTime(b.Timeout))
		}
	}
	if b.yield != nil && b.err == nil {
		b.turn += work
		if b.turn >= turnLength {
			b.turn = 0
			if !b.yield() {
				b.end(ErrEffort)
			}
		}
	}
}

func (b *Budget) end(err error) {
	if b.err == nil {
		b.err = err
	}
}

// Hold says how many bytes this part's search has now. If all parts together have too many, it ends this one, unless that has few of them.
func (b *Budget) Hold(bytes int64) {
	growth := bytes - b.held
	b.held = bytes
	// An array that grows is there twice for a moment, and the collector leaves as much again lying about.
	if most, total := b.MaxMemory/3, b.allHeld.Add(growth); growth > 0 && total > most && (bytes > most/8 || total > most+most/8) {
		b.end(reworded{fmt.Sprintf("the memory budget of %d MiB ran out; raise --max-memory", b.MaxMemory>>20), ErrMemory})
	}
}

// Keep adds to the bytes that this part holds.
func (b *Budget) Keep(bytes int) { b.Hold(b.held + int64(bytes)) }

// CountState counts a state that a search has looked at.
func (b *Budget) CountState() { b.progress.States++ }

// Report tells the user of a length that no win is shorter than, and of the best win found.
// A zero leaves that figure as it was.
func (b *Budget) Report(bound, best int) {
	b.progress.Bound, b.progress.Best = cmp.Or(bound, b.progress.Bound), cmp.Or(best, b.progress.Best)
}

// ReportTraps tells the user how many fatal commands have been found.
func (b *Budget) ReportTraps(n int) { b.progress.Traps = n }
