// Package search is the contract between the solver and the searches, which are in the folders below.
//
// A search knows a task and nothing of any other search. It says which queries it takes, and declines a task with a
// feature that it does not know. What it answers is proved, except that the solver replays each win and trap.
package search

import (
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/task"
)

// A Search is made for one task, which must cost next to nothing, and may keep what it learns from one query to the next.
type Search interface {
	// Supports reports whether the search takes a query about its task.
	Supports(Query) bool
	// Run answers a query. If it cannot, there is an error, and the result has what was proved on the way.
	Run(*budget.Budget, Query) (Result, error)
}

// A Preparer is a search that does one long piece of work for its task, and then answers many queries quickly.
type Preparer interface {
	Search
	// IsReady reports whether that work has been done for a query.
	IsReady(Query) bool
	// Prepare does it. It touches nothing that another search has, so it can run on another core.
	Prepare(*budget.Budget, Query) error
}

// A Question is a kind of query.
type Question int8

// The questions.
const (
	Winnable    Question = iota // whether there is a win; its commands are not wanted
	AnyWin                      // a plan of any length
	ShortestWin                 // an optimal plan
	Traps                       // the ways into a dead end, from a state that is known to be winnable
	LeastLoad                   // the least weight that a win must carry at one time, as the result's Bound; the state is known to be winnable
)

// A Query is a question about a state in which play has not ended, and which follows from the task's start.
type Query struct {
	Question Question
	From     *task.State
	// Without has items that a win may not hold at any time. From holds none of them.
	Without []task.Item
	// TrapOptions is set for Traps.
	*TrapOptions
}

// Features returns those of a task that bear on the query. Whether a death is fair matters only for traps.
func (q Query) Features(t *task.Task) task.Features {
	if q.Question == Traps {
		return t.Features
	}
	return t.Features &^ task.FairDeaths
}

// TrapOptions says how to look for traps, and takes them as they are found.
type TrapOptions struct {
	// Drops, if set, has the player drop things only with cause. The win that must be left may use any drop.
	Drops *props.Drops
	// Plays are commands that are carried out from the query's state. They are the first place to look.
	Plays [][]*adventure.Command
	// OnlyShortest says that the fatal commands are known, and that what is wanted is the shortest ways to them.
	OnlyShortest bool
	// Found takes a trap, and reports whether to look for more.
	Found func(Trap) bool
	// Covered is told each length up to which every trap has been found, and reports whether to go on.
	Covered func(length int) bool
	// Judge, if set, asks other searches whether a state can be won.
	Judge func(*budget.Budget, *task.State) Verdict
}

// A Trap is commands that are carried out, and after which no win is left. They do not end in a fair death.
type Trap struct {
	Commands []*adventure.Command
	// EndsFatally says that a win is left before the last command. Otherwise it may have gone earlier.
	EndsFatally bool
	// IsShortest says that no fewer commands lead to the same fatal command in the same room.
	IsShortest bool
}

// A Verdict says whether there is a win.
type Verdict int8

// The verdicts.
const (
	Unknown Verdict = iota
	Solvable
	Unsolvable
)

// A Result is what a search has proved.
type Result struct {
	Verdict Verdict
	// Commands is a win, and may go on past it.
	Commands []*adventure.Command
	// Bound is a length that no win is shorter than.
	Bound int
	// IsComplete says that every fatal command, in every room, has been found. With none, the state is safe.
	IsComplete bool
	// Fatalities is how many operators are fatal, each counted once for each room, if that is known, and else 0.
	Fatalities int
	// Detours counts the single steps off the plays that have been tried for a trap.
	Detours int
}
