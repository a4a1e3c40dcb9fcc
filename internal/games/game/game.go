// Package game is the contract between the interpreter and the games.
//
// Start with [Game], one row in the table of games, and [Binding], which turns
// one script's syntax tree into a level, commands and facts of that game's
// engine. A binding reports mistakes and reads values through a [Site]. Files,
// includes, macros and scenarios are left to the interpreter.
package game

import (
	"time"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/picture"
)

// A Game is one row in the table of games.
type Game struct {
	Name    string
	Reasons []engine.Reason
	// New returns a binding for one script.
	New  func(Options) Binding
	View View
	// Seats is set for a game of several players, for whom the computer can play.
	Seats Seats
	// Default is the command that is played for a script that has none, or nil.
	Default grammar.Cmd
	// Beat is what one beat of its long commands is called, such as "turn". A game
	// without one has no long commands, and its steps' changes are always exact.
	Beat string
	// Forecasts names the facts that tell what is about to happen, not what has happened.
	Forecasts []string
	// Score names the fact that each player has, and that a diff leads with, or is "".
	Score string
	// Counters names the facts that merely tick. A diff shows them only if nothing else differs.
	Counters []string
	// Summary, if set, returns the line that a run ends with.
	Summary func(engine.State) string
	// Ending returns a condition that holds exactly when a state has the same outcome as this one.
	Ending func(engine.State) string
	// Executes says that playing runs programs from the script, and so needs --allow-exec.
	Executes bool
	// Remarks says that its events add to what a step's changes tell, and do not stand in for them.
	Remarks bool
	// Verbatim says that its facts hold exact text, in which letter case counts.
	Verbatim bool
	// Adopt, if set, reports whether a file is of a kind that the game takes in place of a script, and returns a script that names it.
	Adopt func(file *grammar.Source) (script string, ok bool)
	// SavedAs, if set, returns the spelling that a saved outcome may have for a command.
	SavedAs func(command string) string
}

// Language returns the grammar of the game's scripts.
func (g *Game) Language() grammar.Language { return grammar.Language(g.Name) }

// GoalFlag is the name of the source whose goal is only asked about, in place of the script's own.
const GoalFlag = "--goal"

// Options are chosen by the person who runs a script. The script cannot set them.
type Options struct {
	AllowExec bool
	Timeout   time.Duration // for one question to a solver; 0 is its default
	MaxMemory int64         // likewise, in bytes
}

// Bound ties a loaded program to its game and its binding. interp.Program embeds
// it, so that [Of] and [BindingOf] work on a program although these internal
// types are no part of its public interface.
type Bound struct {
	game    *Game
	binding Binding
	log     *Log
}

// Bind returns the tie for a program.
func Bind(g *Game, b Binding, log *Log) Bound { return Bound{g, b, log} }

func (b Bound) bound() Bound { return b }

// A Program is an *interp.Program, as the floor below interp can name it.
type Program interface{ bound() Bound }

// Of returns a program's game.
func Of(p Program) *Game { return p.bound().game }

// BindingOf returns the binding that a program was resolved with.
func BindingOf(p Program) Binding { return p.bound().binding }

// A View shows a game's states to people. Text is in whole lines, and stays
// short however large the level is.
type View interface {
	// Status is a few words on where things stand, for the prompt.
	Status(engine.State) string
	// Look describes the moment in a few lines.
	Look(engine.State) string
	// Inventory says what the player has.
	Inventory(engine.State) string
	// Map draws the state as text.
	Map(engine.State) string
	// Moves returns the commands that would be accepted, as a script spells them.
	Moves(engine.State) []string
	// Painter returns a painter for one run, given its first state.
	Painter(first engine.State, options picture.Options) picture.Painter
}

// A Narrator is a [View] of a game whose authors describe places and things.
type Narrator interface {
	// Place names where the player is.
	Place(engine.State) string
	// Surroundings is what a player is told on arriving there. It is "" in a level that has nothing to tell.
	Surroundings(engine.State) string
	// Directions has those in which an exit leads from where the player is.
	Directions(engine.State) []string
	// Examine describes the thing with a name.
	Examine(state engine.State, name string) (string, error)
}

// A Mapper is the [View] of a game whose board is a graph.
type Mapper interface {
	View
	// Graph returns the board's places, in the order of their declaration, and the ways between them.
	Graph(engine.State) picture.Graph
}
