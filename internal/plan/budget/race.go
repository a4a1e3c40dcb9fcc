package budget

import "iter"

// Wait lets the other searches of a race do so much work first, and reports whether this one may then begin.
func (b *Budget) Wait(work int) bool {
	for ; work > 0 && b.err == nil; work -= turnLength {
		if !b.yield() {
			b.end(ErrEffort)
		}
	}
	return b.err == nil
}

// Lag is like [Budget.Wait], and from then on the search has only one turn in so many.
func (b *Budget) Lag(work, turns int) bool {
	yield := b.yield
	if !b.Wait(work) {
		return false
	}
	b.yield = func() bool {
		for range turns {
			if !yield() {
				return false
			}
		}
		return true
	}
	return true
}

// Lead gives a search so many turns of a race in a row, until it has done some work.
func (b *Budget) Lead(work, turns int) {
	yield, taken := b.yield, 0
	b.yield = func() bool {
		taken++
		return b.spent < work && taken%turns != 0 || yield()
	}
}

// Race runs searches in turns, each for the same amount of work, until one reports true
// or all have ended, and reports whether one did. The others' budgets then end with [ErrEffort].
func (b *Budget) Race(searches ...func(*Budget) bool) (settled bool) {
	var running []func() (struct{}, bool)
	for _, search := range searches {
		next, stop := iter.Pull(func(yield func(struct{}) bool) {
			part := b.Part()
			defer part.Release()
			part.yield = func() bool { return yield(struct{}{}) }
			isSettled := search(part)
			settled = settled || isSettled
		})
		defer stop()
		running = append(running, next)
	}
	for len(running) > 0 && !settled {
		next := running[0]
		running = running[1:]
		if _, more := next(); more {
			running = append(running, next)
		}
	}
	return settled
}
