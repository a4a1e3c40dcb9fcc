package live

import (
	"context"
	"errors"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/front/web"
	"github.com/latch/latch/interp"
)

// mostRows is how many rows a live run has at most, so that an endless loop in a script costs little.
const mostRows = 20_000

var errTooLong = errors.New("a live page shows only " + prose.Count(mostRows, "beat") + ", and latch run --html more")

// A cursor goes through a play, a row at a time.
type cursor struct {
	play    Play
	session *interp.Session
	row     int // the latest
	part    int // the one under way
	made    int // the rows that it has made
	began   int // the first row of the latest part
	isInto  bool
	// stopped is the error that has ended the session, or nil.
	stopped error
}

// A beat is what makes a row: a step, or else a typed text that has a mistake.
type beat struct {
	step    *interp.Step
	text    string
	mistake error
}

func newCursor(ctx context.Context, program *interp.Program, play Play, maxSteps int) (*cursor, error) {
	c := &cursor{play: play}
	run := program.Run(interp.Options{MaxSteps: maxSteps, Detail: engine.Words})
	var err error
	if start := play.start(program); start == "" {
		c.session, err = run.Blank(ctx)
	} else {
		c.session, err = run.Start(ctx, start)
	}
	return c, err
}

// next plays one row, and reports false at the end.
func (c *cursor) next(ctx context.Context) (beat, bool) {
	for parts := c.play.parts(); c.stopped == nil && c.part < len(parts); {
		if text := parts[c.part]; !c.isInto && text != "" {
			c.began = c.row + 1
			if err := c.session.Branch(text); err != nil {
				c.row, c.part = c.row+1, c.part+1
				return beat{text: text, mistake: err}, true
			}
		}
		c.isInto = true
		if step := c.step(ctx); step != nil {
			c.row, c.made = c.row+1, c.made+1
			return beat{step: step}, true
		}
		c.part, c.made, c.isInto = c.part+1, 0, false
	}
	return beat{}, false
}

// step returns the next step of the part under way, or nil.
func (c *cursor) step(ctx context.Context) (step *interp.Step) {
	step, c.stopped = c.session.NextBeat(ctx)
	switch {
	case ctx.Err() != nil:
		step, c.stopped = nil, context.Cause(ctx)
	case step != nil && c.row == mostRows:
		step, c.stopped = nil, errTooLong
	}
	return step
}

// message returns the text of an error, or of the first of several mistakes, without a position.
func message(err error) string {
	if mistakes, ok := errors.AsType[grammar.Errors](err); ok {
		return mistakes[0].Message
	}
	return web.Message(err)
}
