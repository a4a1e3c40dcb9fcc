package assignment

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/base/prose"
)

// A Format is one of the things that the assignment's program can print.
type Format int8

// The formats.
const (
	Plain   Format = iota // the Step line of the turn that stopped the chase, and the result
	Verbose               // a Step line after every turn, and the result
	Trace                 // the whole state after every turn
)

// Run plays a level to its end and prints it. A chase that takes more than
// maxTurns is an error that wraps [engine.ErrBudget].
func Run(w io.Writer, level *pursuit.Level, format Format, maxTurns int) error {
	s, err := level.Start()
	if err != nil {
		return err
	}
	var step engine.Step
	var out []byte
	for turns := 0; !s.Over(); turns++ {
		if turns == maxTurns {
			return engine.OverBudget(fmt.Sprintf("the chase has spent its budget of %s, in round %s; lower NUM_STEPS, or raise --max-steps",
				prose.Count(maxTurns, "turn"), prose.Number(s.Round())))
		}
		round, who := s.Round(), s.Due()
		if err := s.Do(pursuit.Turn(1), &step); err != nil {
			return err
		}
		switch {
		case format == Trace:
			out = appendBlock(out[:0], s, round, who)
		case format == Verbose || s.Stopped():
			out = fmt.Appendf(out[:0], "Step: %04d--%s--|--%s--|--%s\n",
				round, describe(s, pursuit.Sherlock), describe(s, pursuit.Watson), describe(s, pursuit.Criminal))
		default:
			continue
		}
		if _, err := w.Write(out); err != nil {
			return err
		}
	}
	if format != Trace {
		_, err = fmt.Fprintln(w, result(s))
	}
	return err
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
