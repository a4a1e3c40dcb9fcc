package cli

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/analysis"
)

type missableReport struct {
	Verdict analysis.Verdict `json:"verdict"`
	// Missable is sorted by the length of the commands.
	Missable []missedJSON `json:"missable"`
	// Unknown has the things that are left undecided, and Complete says that there are none.
	Unknown  []analysis.Thing `json:"unknown"`
	Complete bool             `json:"complete"`
}

type missedJSON struct {
	analysis.Thing
	Commands []string `json:"commands"`
}

// missable shows up to so many ways to miss something. JSON has them all.
func (x *solverRun) missable(most int) error {
	result, verdict, err := x.advisor.Missable(x.ctx, x.start)
	if err != nil && !errors.Is(err, engine.ErrBudget) {
		return err
	}
	report := missableReport{Verdict: verdict, Missable: []missedJSON{}, Unknown: append([]analysis.Thing{}, result.Unknown...), Complete: err == nil}
	for _, loss := range result.Losses {
		for _, thing := range loss.Things {
			report.Missable = append(report.Missable, missedJSON{thing, x.advisor.Spell(loss.Commands...)})
		}
	}
	x.show(report, func() { x.printMissable(report.Verdict, result, most) })
	if cause := context.Cause(x.guard.ctx); errors.Is(cause, errInterrupted) {
		return cause
	}
	if report.Verdict == analysis.Missable {
		return answer(false)
	}
	return cmp.Or(err, answer(report.Verdict == analysis.Safe))
}

func (x *solverRun) printMissable(verdict analysis.Verdict, result analysis.Missed, most int) {
	switch verdict {
	case analysis.Safe:
		x.say("Nothing can be missed: while a win is left, so is every room and item that a player has not had.\n")
	case analysis.Unwinnable:
		x.say("The level is unwinnable from the start; latch explain says why.\n")
	case analysis.Unknown:
		x.say("It is unknown whether anything can be missed. Nothing was found.\n")
	}
	var unshown []analysis.Thing
	for i, loss := range result.Losses {
		if i >= most {
			unshown = append(unshown, loss.Things...)
			continue
		}
		if i > 0 {
			x.say("\n")
		}
		x.say("# Lost for good, with a win still left: %s.\n", analysis.DescribeThings(loss.Things))
		winnable := "winnable"
		if x.goal != "" {
			winnable = "can (" + x.goal + ")"
		}
		x.printScenario("miss"+strconv.Itoa(i+1), loss.Commands, winnable+" and not can ("+loss.Things[0].Cond+")")
	}
	if len(unshown) > 0 {
		x.say("\n# Also missable: %s. --most N shows how.\n", analysis.DescribeThings(unshown))
	}
	if len(result.Unknown) > 0 {
		x.say("\n# Undecided: %s.\n", analysis.DescribeThings(result.Unknown))
	}
}
