// Package game is the contract between the interpreter and each game's binding.
//
// A binding joins a game's syntax to its engine. It is three tables, of
// declarations, verbs and facts, which feed resolving, help, completion, the
// formatter and the editor alike. The functions in them see tokens and a
// [Site]; positions, macros and includes are the interpreter's business.
package game

import (
	"context"
	"strings"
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
	// Advisor, if set, can reason about the game's levels.
	Advisor Advisor
	// Default is the command that a script with none of its own plays, or "".
	Default string
	// Beat is what one beat of its long commands is called, such as "turn". A game
	// without one has no long commands, and its steps' changes are always exact.
	Beat string
	// Forecasts are the keywords of its facts that tell what is about to happen, not what has.
	Forecasts []string
	// Ending returns a condition that holds in just the states that have this one's outcome.
	Ending func(engine.State) string
	// Executes says that play runs the script's own programs, and needs --allow-exec.
	Executes bool
	// Verbatim says that its facts hold exact text, in which letter case counts.
	Verbatim bool
}

// Options are what the person running a script, never the script itself, decides.
type Options struct {
	AllowExec bool
	Timeout   time.Duration // for one question to a solver; 0 is its default
	MaxMemory int64         // likewise, in bytes
}

// A Binding gathers one script's declarations into a level, and then resolves
// its commands and facts against that level.
type Binding interface {
	Declarations() []Declaration
	Verbs() []Verb
	Facts() []FactForm
	// Finish is called after the declarations' last pass, errors or not, and
	// before any verb or fact is bound. It reports what the level lacks with [Site.Lacks].
	Finish(*Site)
	// Start returns the first state. It is called only on a level with no
	// errors that lacks nothing, and only in order to play.
	Start(context.Context) (engine.State, error)
}

// Own is a binding whose levels add words of their own. Those win over the tables.
type Own interface {
	// Command returns the level's own command that these words spell, or nil.
	Command(site *Site, words []grammar.Token) engine.Command
	// Short returns what a short form stands for, such as "take Y" for PY, or nil.
	Short(word grammar.Token) []grammar.Token
	// Fact returns the level's own fact that these words name, or nil.
	Fact(site *Site, words []grammar.Token) *Fact
	// Expand returns the long form of a test, such as "at = 3" for "at 3".
	Expand(grammar.Test) grammar.Test
	// Review is called once the whole script is resolved, to warn of likely mistakes.
	Review(*Site)
	// Words returns the level's own commands and facts, for suggestions.
	Words() (commands, facts []string)
}

// A Form is the help for one row of a table. The lower-case words that open
// its Usage are the row's name: "go to" in "go to ROOM". A word in capitals
// that spells a kind of name, such as ROOM or ITEMS, is completed with those.
type Form struct {
	Usage string
	Help  string // one sentence
}

// Keywords returns the lower-case words that open a usage.
func Keywords(usage string) []string {
	words := strings.Fields(usage)
	for i, word := range words {
		if strings.Trim(word, "abcdefghijklmnopqrstuvwxyz_") != "" {
			return words[:i]
		}
	}
	return words
}

// Keyword returns the first word of the usage.
func (f Form) Keyword() string {
	word, _, _ := strings.Cut(f.Usage, " ")
	return word
}

// A Verb is a game command.
type Verb struct {
	Form
	Also []string // the usages of its synonyms
	// Bind resolves the words after the verb's own. It returns nil if it
	// reported an error, or if a word is a macro's parameter.
	Bind func(site *Site, args []grammar.Token) engine.Command
}

// A FactForm is a family of facts, such as "room R". Its facts are named by
// one keyword and then one word for each further word of the usage.
type FactForm struct {
	Form
	// Names is the kind of name that its values are, if they are: "room".
	Names string
	// Later marks a fact that the first release lacked. Scripts may have given
	// its name to a flag, an action or a macro, so that stays allowed.
	Later bool
	// Bind resolves the words after the keyword, of which there are as many as
	// the usage has. It returns nil in the same cases as [Verb.Bind].
	Bind func(site *Site, args []grammar.Token) *Fact
}

// A Fact is one fact of one level, ready to be read from its states.
type Fact struct {
	Kind    engine.Kind // of its value, which may also be none
	Ordered bool        // a list whose order counts
	// Read returns the value. It may spend from the step's budget.
	Read func(engine.State, *engine.Step) (engine.Value, error)
	// Word resolves a name that the fact is compared with, to its spelling in
	// values. Words and lists need it.
	Word func(site *Site, word grammar.Token) (string, bool)
	// Respell, if set, turns what Word gave for a list into its spelling in one
	// state's value, where that depends on how the game has gone.
	Respell func(state engine.State, word string) string
	// Has, if set, prepares to answer "has" for a word without making the whole list.
	Has func(word string) func(engine.State) bool
	// Evidence, if set, shows why the fact is as it is when an expectation fails.
	Evidence func(state engine.State, step *engine.Step, want engine.Value) string
}

// Reader adapts a plain function of a game's own state to [Fact.Read].
func Reader[S engine.State](read func(S) engine.Value) func(engine.State, *engine.Step) (engine.Value, error) {
	return func(state engine.State, _ *engine.Step) (engine.Value, error) { return read(state.(S)), nil }
}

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
	// Moves returns the commands that would be accepted.
	Moves(engine.State) []string
	// Painter returns a function that draws the states of one run, given its first.
	Painter(first engine.State) func(engine.State) []picture.Shape
}
