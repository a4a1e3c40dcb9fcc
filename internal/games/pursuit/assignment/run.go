package assignment

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/rulebook"
)

// A Format is one of the things that the assignment's program can print.
type Format int8

// The formats.
const (
	Plain    Format = iota // the Step line of the turn that stopped the chase, and the result
	Verbose                // a Step line after every turn, and the result
	Trace                  // the whole state after every turn
	Settings               // the configuration string; nothing is played
)

// Run prints what the assignment's program prints for a configuration. A chase
// that takes more than maxTurns is an error that wraps [engine.ErrBudget].
func Run(w io.Writer, c *Config, stop pursuit.StopRule, book *rulebook.Book, format Format, maxTurns int) error {
	if format == Settings {
		_, err := io.WriteString(w, c.String())
		return err
	}
	s, err := c.Start(stop, book)
	if err != nil {
		return err
	}
	var out []byte
	for turns := 0; !s.Over(); turns++ {
		if turns == maxTurns {
			return OutOfTurns(s, turns)
		}
		out = format.PlayTurn(out[:0], s)
		if _, err := w.Write(out); err != nil {
			return err
		}
	}
	_, err = w.Write(format.AppendResult(out[:0], s))
	return err
}

// OutOfTurns returns the error for a chase that is not over after the most turns that it may take.
func OutOfTurns(s *pursuit.State, turns int) error {
	return engine.OverBudget(fmt.Sprintf("the chase has spent its budget of %s, in round %s; lower NUM_STEPS, or raise --max-steps",
		prose.Count(turns, "turn"), prose.Number(s.Round())))
}

// Advance plays so many turns, or fewer if the chase ends.
func Advance(s *pursuit.State, turns int) {
	s.Do(pursuit.Turn(turns), &engine.Step{}) // turns fail only on a budget, and the step has none
}

// PlayTurn plays one turn, and appends the lines that the format prints after it, if any.
func (f Format) PlayTurn(out []byte, s *pursuit.State) []byte {
	round, who := s.Round(), s.Due()
	Advance(s, 1)
	switch {
	case f == Trace:
		return appendBlock(out, s, round, who)
	case f == Verbose || s.Stopped():
		return fmt.Appendf(out, "Step: %04d--%s--|--%s--|--%s\n",
			round, describe(s, pursuit.Sherlock), describe(s, pursuit.Watson), describe(s, pursuit.Criminal))
	}
	return out
}

// AppendResult appends the line that the format prints when the chase is over, if any.
func (f Format) AppendResult(out []byte, s *pursuit.State) []byte {
	if f == Trace {
		return out
	}
	return fmt.Appendln(out, result(s))
}

func result(s *pursuit.State) string {
	if who, caught := s.Catcher(); caught {
		return who.Title() + " caught the criminal"
	}
	return "The criminal escaped"
}

// appendBlock appends the state after a turn, as a trace shows it.
func appendBlock(out []byte, s *pursuit.State, round int, who pursuit.Who) []byte {
	out = fmt.Appendf(out, "\n*************AFTER MOVE*************\nROUND : %d - TURN : %d\n", round, int(who))
	out = fmt.Appendf(out, "ArrayMovingObject[count=%d;capacity=%d;]\n", s.Movers(), s.Level().Movers)
	for mover := range pursuit.Who(s.Movers()) {
		out = fmt.Appendf(out, "\t%s\n", describe(s, mover))
	}
	detectives := [...]pursuit.Who{pursuit.Sherlock, pursuit.Watson}
	for _, d := range detectives {
		out = fmt.Appendf(out, "%s HP_%d EXP_%d\n", d.Title(), s.HP(d), s.EXP(d))
	}
	for _, d := range detectives {
		bag := s.Bag(d)
		out = fmt.Appendf(out, "%sBag : Bag[count=%d;%s]\n", d.Title(), len(bag), strings.Join(bag, ","))
	}
	return out
}

// describe returns a mover as the assignment prints it.
func describe(s *pursuit.State, who pursuit.Who) string {
	at := s.At(who)
	switch who {
	case pursuit.Criminal:
		return fmt.Sprintf("Criminal[index=0;pos=%s]", at)
	case pursuit.Sherlock:
		return fmt.Sprintf("Sherlock[index=1;pos=%s;moving_rule=%s]", at, s.Level().Sherlock.Rule)
	case pursuit.Watson:
		return fmt.Sprintf("Watson[index=2;pos=%s;moving_rule=%s]", at, s.Level().Watson.Rule)
	}
	kind, distance := s.Robot(who).Kind, ""
	switch toSherlock, toWatson := at.Distance(s.At(pursuit.Sherlock)), at.Distance(s.At(pursuit.Watson)); kind {
	case pursuit.RobotS:
		distance = strconv.Itoa(toSherlock)
	case pursuit.RobotW:
		distance = strconv.Itoa(toWatson)
	case pursuit.RobotSW:
		distance = strconv.Itoa(toSherlock + toWatson)
	}
	return fmt.Sprintf("Robot[pos=%s;type=%s;dist=%s]", at, kind, distance)
}
