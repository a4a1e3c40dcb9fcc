package cli

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/diagnose/missable"
)

const verdictMissable = "missable"

type missableReport struct {
	Verdict string `json:"verdict"`
	// Missable is sorted by the length of the commands.
	Missable []missedJSON `json:"missable"`
	// Unknown has the things that are left undecided, and Complete says that there are none.
	Unknown  []thingJSON `json:"unknown"`
	Complete bool        `json:"complete"`
}

type thingJSON struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

type missedJSON struct {
	thingJSON
	Commands []string `json:"commands"`
}

// missable shows up to so many ways to miss something. JSON has them all.
func (x *solverRun) missable(most int) error {
	result, err := missable.Find(x.asker.Budget, x.asker.Solver)
	if err != nil && !errors.Is(err, engine.ErrBudget) {
		return err
	}
	report := missableReport{Verdict: missableVerdict(result, err), Missable: []missedJSON{}, Unknown: []thingJSON{}, Complete: err == nil}
	for _, loss := range result.Losses {
		for _, thing := range loss.Things {
			report.Missable = append(report.Missable, missedJSON{x.thingJSON(thing), x.texts(loss.Commands)})
		}
	}
	for _, thing := range result.Unknown {
		report.Unknown = append(report.Unknown, x.thingJSON(thing))
	}
	x.quiet()
	if x.json {
		x.printJSON(report)
	} else {
		x.printMissable(report.Verdict, result, most)
	}
	if cause := context.Cause(x.guard.ctx); errors.Is(cause, errInterrupted) {
		return cause
	}
	if report.Verdict == verdictMissable {
		return answer(false)
	}
	return cmp.Or(err, answer(report.Verdict == verdictSafe))
}

func missableVerdict(result missable.Result, err error) string {
	switch {
	case len(result.Losses) > 0:
		return verdictMissable
	case err != nil:
		return verdictUnknown
	case !result.Winnable:
		return verdictUnwinnable
	}
	return verdictSafe
}

func (x *solverRun) thingJSON(thing missable.Thing) thingJSON {
	if thing.IsRoom() {
		return thingJSON{"room", thing.Name(x.start.Level())}
	}
	return thingJSON{"item", thing.Name(x.start.Level())}
}

func (x *solverRun) printMissable(verdict string, result missable.Result, most int) {
	const mostNames = 20
	l := x.start.Level()
	switch verdict {
	case verdictSafe:
		x.say("Nothing can be missed: while a win is left, so is every room and item that a player has not had.\n")
	case verdictUnwinnable:
		x.say("The level is unwinnable from the start; latch explain says why.\n")
	case verdictUnknown:
		x.say("It is unknown whether anything can be missed. Nothing was found.\n")
	}
	var unshown []missable.Thing
	for i, loss := range result.Losses {
		if i >= most {
			unshown = append(unshown, loss.Things...)
			continue
		}
		if i > 0 {
			x.say("\n")
		}
		x.say("# Lost for good, with a win still left: %s.\n", analysis.DescribeThings(l, loss.Things, mostNames))
		winnable := "winnable"
		if x.goal != "" {
			winnable = "can (" + x.goal + ")"
		}
		x.printScenario("miss"+strconv.Itoa(i+1), loss.Commands, winnable+" and not can ("+l.Describe(loss.Things[0].Cond())+")")
	}
	if len(unshown) > 0 {
		x.say("\n# Also missable: %s. --most N shows how.\n", analysis.DescribeThings(l, unshown, mostNames))
	}
	if len(result.Unknown) > 0 {
		x.say("\n# Undecided: %s.\n", analysis.DescribeThings(l, result.Unknown, mostNames))
	}
}
