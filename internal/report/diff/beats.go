package diff

import (
	"cmp"
	"context"
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/report/outcome"
)

// A Parting is the first beat at which the same command goes differently in two runs.
type Parting struct {
	Number int    // within the command, from 1
	Noun   string // what the game calls a beat, or "" if the command has only the one
	// A and B are the beat on each side, or nil where the command has ended before it.
	A, B *outcome.Beat
}

// compareBeats goes through both runs again, side by side. Two steps may have come to
// the same changes by different ways, and are then marked as changed.
func (c *comparer) compareBeats(ctx context.Context, p *Pair) error {
	a, errA := newCursor(ctx, p.A.Beats)
	b, errB := newCursor(ctx, p.B.Beats)
	if err := cmp.Or(errA, errB); err != nil {
		return err
	}
	var stretches []Stretch
	number, parted := 0, false // the beat at which the runs first part
	for _, s := range p.Stretches {
		switch s.Op {
		case Same:
			for k := range s.A1 - s.A0 {
				step := Stretch{Op: Same, A0: s.A0 + k, A1: s.A0 + k + 1, B0: s.B0 + k, B1: s.B0 + k + 1}
				if beat := c.partingBeat(a, b, step.A0, step.B0); beat > 0 {
					step.Op, step.Detour = Changed, true
					if !parted {
						number, parted = beat, true
					}
				}
				stretches = extend(stretches, step)
			}
			continue
		case Changed:
			if !parted && (p.A.Long || p.B.Long) {
				number = c.partingBeat(a, b, s.A0, s.B0)
			}
		}
		stretches, parted = append(stretches, s), true
	}
	p.Stretches = stretches
	if err := cmp.Or(a.err, b.err); err != nil || number == 0 {
		return err
	}
	return c.describeParting(ctx, p, number)
}

// extend adds a stretch, and joins it to the last one if they are of a kind.
func extend(stretches []Stretch, s Stretch) []Stretch {
	if last := len(stretches) - 1; last >= 0 && stretches[last].Op == s.Op && stretches[last].Detour == s.Detour {
		stretches[last].A1, stretches[last].B1 = s.A1, s.B1
		return stretches
	}
	return append(stretches, s)
}

// partingBeat returns the number of the beat at which a step of A and one of B part, or 0 if they do not.
//
// A forecast, such as where a mover will go next, differs before anything has
// happened differently. So it gives the answer only if nothing else does.
func (c *comparer) partingBeat(a, b *cursor, stepA, stepB int) (number int) {
	for n := 1; ; n++ {
		x, y := a.next(stepA, engine.Changes), b.next(stepB, engine.Changes)
		switch {
		case x == nil && y == nil:
			return number
		case x == nil || y == nil:
			return n
		case c.sameChanges(x.Changes, y.Changes):
		case c.sameChanges(c.withoutForecasts(x.Changes), c.withoutForecasts(y.Changes)):
			number = cmp.Or(number, n)
		default:
			return n
		}
	}
}

func (c *comparer) sameChanges(a, b []engine.Change) bool {
	return slices.EqualFunc(a, b, engine.Change.Equal) || slices.Equal(c.spell(a), c.spell(b))
}

func (c *comparer) withoutForecasts(changes []engine.Change) []engine.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(change engine.Change) bool {
		return slices.Contains(c.Game.Forecasts, keyword(change.Fact))
	})
}

// describeParting plays both runs up to a beat of their first differing step, to have that beat in words.
func (c *comparer) describeParting(ctx context.Context, p *Pair, number int) error {
	i := slices.IndexFunc(p.Stretches, func(s Stretch) bool { return s.Op != Same })
	first := p.Stretches[i]
	a, moreA, errA := beatInWords(ctx, p.A.Beats, first.A0, number)
	b, moreB, errB := beatInWords(ctx, p.B.Beats, first.B0, number)
	if isLong := number > 1 || moreA || moreB; isLong {
		p.Beat = &Parting{Number: number, Noun: c.Game.Beat, A: a, B: b}
	} else if first.Detour {
		p.Beat = &Parting{Number: number, A: a, B: b}
	}
	return cmp.Or(errA, errB)
}

// beatInWords returns one beat of a step, or nil, and reports whether the step has more after it.
func beatInWords(ctx context.Context, trail outcome.Trail, step, number int) (beat *outcome.Beat, more bool, err error) {
	c, err := newCursor(ctx, trail)
	if err != nil {
		return nil, false, err
	}
	for range number - 1 {
		c.next(step, engine.Reasons)
	}
	if found := c.next(step, engine.Words); found != nil {
		beat = &outcome.Beat{Step: step, Changes: slices.Clone(found.Changes), Events: slices.Clone(found.Events)}
	}
	return beat, c.next(step, engine.Reasons) != nil, c.err
}

// A cursor reads a run's beats, step by step. After an error it has no more.
type cursor struct {
	read  outcome.NextBeat
	ahead *outcome.Beat // read already, but of a later step
	err   error
}

func newCursor(ctx context.Context, trail outcome.Trail) (*cursor, error) {
	read, err := trail(ctx)
	return &cursor{read: read}, err
}

// next returns the next beat of a step, or nil if that has no more. It passes over the beats of earlier steps.
func (c *cursor) next(step int, detail engine.Detail) *outcome.Beat {
	for c.err == nil && (c.ahead == nil || c.ahead.Step < step) {
		c.ahead, c.err = c.read(detail)
		if c.ahead == nil {
			break
		}
	}
	beat := c.ahead
	if beat == nil || beat.Step != step {
		return nil
	}
	c.ahead = nil
	return beat
}
