package game

import (
	"context"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
)

// A Binding builds a level from one script's declarations, and then resolves
// the script's commands and facts against that level. The interpreter calls
// its methods in the order in which they are listed.
type Binding interface {
	// Facts returns the game's facts.
	Facts() []FactForm
	// Slots returns what a declaration sets that a level has only one of.
	Slots(grammar.Decl) []Slot
	// Passes returns the steps that build the level. Every declaration goes through
	// the first pass, then every one through the second, and so on. That lets a
	// declaration use a name that a later one introduces.
	Passes() []Pass
	// Finish completes the level, even after errors. It reports what is missing with [Site.Lacks].
	Finish(*Site)
	// Command resolves a built-in command. It returns nil if it has reported an
	// error, or if the command holds a macro's parameter.
	Command(*Site, grammar.Cmd) engine.Command
	// Declarations returns all that a level without errors says, so that it can be compared with another.
	Declarations() []Declaration
	// Start returns the first state. It is called only in order to play, and only
	// on a level that has no errors and lacks nothing.
	Start(context.Context) (engine.State, error)
}

// A Pass applies one declaration to the level, if that pass has a use for it.
type Pass func(*Site, grammar.Decl)

// A Slot is something that a level has only one of, such as its goal. Filling it
// twice in a script is an error. A declaration typed at the prompt replaces the earlier one.
type Slot struct {
	Name string
	// Unchecked leaves it to the binding to report a slot that a script fills twice.
	Unchecked bool
}

// OneSlot returns the slots of a declaration that fills just one.
func OneSlot(name string) []Slot { return []Slot{{Name: name}} }

// LevelVocabulary is implemented by the bindings of games whose levels define
// commands or facts. Those take precedence over the built-in ones.
type LevelVocabulary interface {
	// Action returns the level's own command that these words name, or nil.
	Action(site *Site, words []grammar.Token) engine.Command
	// Shorthand returns the command that these words stand for, such as "north" for "go north", or nil.
	// Unlike an action, it gives way to a macro.
	Shorthand(site *Site, words []grammar.Token) engine.Command
	// Spell writes a command so that a script on this level reads it back as the same command.
	Spell(engine.Command) string
	// ShortForm returns the command that a word abbreviates in this level, such as PY for "take Y", or nil.
	ShortForm(word grammar.Token) grammar.Cmd
	// Flag returns the level's own fact that these words name, or nil.
	Flag(site *Site, words []grammar.Token) *Fact
	// Factor resolves a part of a condition that is more than a test of one fact,
	// such as "at cave, pit". It reports false for any other.
	Factor(site *Site, f *grammar.Factor) (Test, bool)
	// Expand returns the long form of a test, such as "at = 3" for "at 3".
	Expand(grammar.Test) grammar.Test
	// Words returns the names of the level's own commands and facts, for suggestions.
	Words() (commands, facts []string)
}

// An Opener is a binding whose scenarios may start elsewhere than the level does.
type Opener interface {
	// Open returns the state in which such a scenario starts, or nil if the script has errors.
	Open(*Site, *grammar.Opening) engine.State
}

// A Plan is a command that stands for others, which depend on the state. Each of them is a step.
type Plan interface {
	engine.Command
	Commands(engine.State, *engine.Step) ([]engine.Command, error)
}

// A Reviewer is a binding that warns of likely mistakes once the whole script is resolved.
type Reviewer interface {
	Review(*Site)
}
