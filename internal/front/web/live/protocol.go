// Package live answers the viewer while a level is played and edited. It knows no transport:
// package serve carries its requests over a socket, and the playground carries them to workers.
//
// Start with [Request]. A [Desk] answers those about play, quickly and in order. A [Prover] answers those
// for the solver, which may take long. Each loads the script for itself, so they can run side by side:
// a transport keeps one desk, and one prover for each kind of proof, where a new request cancels the one before.
package live

import (
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/front/web"
	"github.com/latch/latch/internal/games/picture"
)

// A Kind says what a request asks for.
type Kind string

// The requests for a [Desk].
const (
	Open     Kind = "open"     // load the script anew, and record Play on it
	Record   Kind = "record"   // all rows of Play
	Look     Kind = "look"     // the moves at a row
	Try      Kind = "try"      // branch off at a row with the commands in Text, and then let the computer move
	Export   Kind = "export"   // the commands up to a row, as a scenario
	Complete Kind = "complete" // the ways to go on with the line in Text; with At above -1, as a command at that row
)

// The requests for a [Prover].
const (
	Judge Kind = "judge" // whether a win is left at a row
	Check Kind = "check" // the pending expectations of Play, and its fatal step
	Traps Kind = "traps" // the level's traps, and then its repairs
	Needs Kind = "needs" // the level's chart, and the items that every win needs
)

// IsProof reports whether a [Prover] answers this kind of request.
func (k Kind) IsProof() bool { return k == Judge || k == Check || k == Traps || k == Needs }

// A Request is a question from the viewer. It gets any number of replies, and then one that is done.
type Request struct {
	ID   int  `json:"id"`
	Kind Kind `json:"kind"`
	Play Play `json:"play"`
	// At is a row of the play.
	At   int    `json:"at"`
	Text string `json:"text,omitempty"`
	// Computer names the players for whom the computer moves.
	Computer []string `json:"computer,omitempty"`
	// Fog opens the script for play only: no reply tells of its text, or of what the player has not seen.
	Fog bool `json:"fog,omitempty"`
}

// A Play says how to make a run: a scenario as it is written, or else some commands.
// The viewer keeps it, so it outlives an edit of the script.
type Play struct {
	// Scenario is the one at whose start it begins, or "" for the level's start.
	Scenario string `json:"scenario"`
	// Opening has the words that said where that starts, such as "after intro". They find it again if it is renamed.
	Opening string `json:"opening,omitempty"`
	// Commands take the place of the scenario's statements. Each is a text as it might be typed.
	Commands []string `json:"commands,omitempty"`
}

// A Reply has a part of an answer. Only the fields that belong to its kind of request are set.
type Reply struct {
	ID     int    `json:"id"`
	IsDone bool   `json:"isDone,omitempty"`
	Error  string `json:"error,omitempty"`
	// HasChanged is sent unasked, with no ID, when the script's files have been saved.
	HasChanged bool `json:"hasChanged,omitempty"`

	Mistakes []Mistake `json:"mistakes,omitempty"`
	// Level is missing if the script cannot be played. The desk then stays with the last version that could.
	Level *web.Level `json:"level,omitempty"`
	// Sheet has what the runs so far did not need. With a Level it starts anew.
	Sheet *web.Sheet `json:"sheet,omitempty"`
	// Run has the rows of Play. For Try it leaves out the first Kept, which are as they were, and Row is that of the move.
	Run  *web.Run `json:"run,omitempty"`
	Play *Play    `json:"play,omitempty"`
	Kept int      `json:"kept,omitempty"`
	Row  int      `json:"row,omitempty"`

	Moves []picture.Move `json:"moves,omitempty"`
	// Text is the scenario for Export, and for Try the answer to a question such as "look".
	Text        string       `json:"text,omitempty"`
	Completions []Completion `json:"completions,omitempty"`

	Verdict      *Judgement    `json:"verdict,omitempty"`
	Expectations []Expectation `json:"expectations,omitempty"`
	Result       *web.Result   `json:"result,omitempty"`
	Safety       *Safety       `json:"safety,omitempty"`
	Repairs      *Repairs      `json:"repairs,omitempty"`
	Chart        *Chart        `json:"chart,omitempty"`
	Items        *Items        `json:"items,omitempty"`
}

// A Mistake is an error or a warning in the script itself.
type Mistake struct {
	Span web.Span `json:"span"`
	// Line is the number of its line, and Excerpt the text there.
	Line     int               `json:"line"`
	Excerpt  string            `json:"excerpt"`
	Severity analysis.Severity `json:"severity"`
	Message  string            `json:"message"`
	Fixes    []Fix             `json:"fixes,omitempty"`
}

// A Fix is a change to the script that an editor can make.
type Fix struct {
	Title string `json:"title"`
	Edits []Edit `json:"edits"`
}

// An Edit replaces the text of a span.
type Edit struct {
	Span web.Span `json:"span"`
	Text string   `json:"text"`
}

// A Completion replaces a line from an offset, in UTF-16 units.
type Completion struct {
	Text string `json:"text"`
	From int    `json:"from"`
	Kind string `json:"kind"`
	Help string `json:"help,omitempty"`
}

// A Judgement says whether a win is left.
type Judgement struct {
	Outlook analysis.Verdict `json:"outlook"`
	// Win has the commands of the best win that is known.
	Win        []string `json:"win,omitempty"`
	IsShortest bool     `json:"isShortest,omitempty"`
	// Choices is how many of a story's commands are choices, and not rolls.
	Choices int `json:"choices,omitempty"`
	// Note says why the outlook is unknown.
	Note      string         `json:"note,omitempty"`
	Diagnosis *web.Diagnosis `json:"diagnosis,omitempty"`
}

// An Expectation is a row that has been decided.
type Expectation struct {
	Row  int      `json:"row"`
	Mark web.Mark `json:"mark"`
	Said []string `json:"said,omitempty"`
}

// Safety is what is known about getting stuck in the level.
type Safety struct {
	// Outlook is that of the level's start.
	Outlook analysis.Verdict `json:"outlook"`
	Traps   []Trap           `json:"traps"`
	// IsComplete says that there are no other traps.
	IsComplete bool `json:"isComplete"`
	// Reasons says why the level cannot be won, or why the search gave up.
	Reasons []string `json:"reasons,omitempty"`
}

// A Trap is a cause for which a player can get stuck. Its headline names the fatal commands.
type Trap struct {
	Headline string   `json:"headline"`
	Reasons  []string `json:"reasons,omitempty"`
	Commands []string `json:"commands"`
}

// Repairs has the proved ways to mend the level, the gentlest first.
type Repairs struct {
	Found []Repair `json:"found"`
	// Note says why there are none.
	Note string `json:"note,omitempty"`
}

// A Repair is a fix, with what it does to the puzzle.
type Repair struct {
	Fix          Fix      `json:"fix"`
	Consequences []string `json:"consequences"`
	Patch        string   `json:"patch"`
}

// A Chart is the picture of what leads to what.
type Chart struct {
	Shapes []web.Shape `json:"shapes"`
	Legend []web.Key   `json:"legend"`
}

// Items names what every win holds at some time, or for a story what no play meets.
type Items struct {
	Needed []string `json:"needed"`
	// Note says why that is not known.
	Note string `json:"note,omitempty"`
}
