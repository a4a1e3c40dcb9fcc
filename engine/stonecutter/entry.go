// Package stonecutter referees a program that rewrites itself from language to
// language, by the rules of the Code Golf challenge "Python: I wish I was PHP".
//
// The program prints regex replacements. Applied to its own text, they give a
// program in the cycle's next language, which does the same. [Entry.Start]
// returns a [State], which takes the commands [Wish] and [Verify].
//
// To read the rules, start with record.attempt in this file. It runs a program
// (interpreter.go), cuts its output into pairs (segment.go), and applies them (rewrite.go)
// with the entry's flavour of regexes (regexp2.go or flavour.go).
//
// The package runs an entry's programs on real interpreters, with the rights of
// the process that calls it. It limits their time and output, and is no sandbox.
// Of the environment it passes on only what a built-in language needs to find itself, such as
// PYENV_VERSION or RUSTUP_HOME. On macOS and BSD, a child that leaves its process group is not ended.
// Patterns reach a flavour's interpreter as data. Links and env do not disguise an interpreter.
//
// A wish that runs a program spends 1,000 units of work, and one more for every 32 bytes of it.
// A lap counts only if the program that it ends with runs, so its last wish also runs that program.
// If that fails, the entry is broken at once, and the next wish is refused.
package stonecutter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/prose"
)

// The reasons for which a wish is refused.
const (
	Failed      engine.Reason = "failed"       // the program did not compile, or exited non-zero
	Timeout     engine.Reason = "timeout"      // the program, its compiler or a regex was stopped
	TooLong     engine.Reason = "too-long"     // the output, or the rewritten text
	BadSegments engine.Reason = "bad-segments" // the output is not pairs of pattern and replacement
	Unchanged   engine.Reason = "unchanged"
)

// maxProgram is the most bytes that a program may have, at first and at any stage.
const maxProgram = 1 << 20

// maxOutput is the most characters that a program may print, by rule 1.
const maxOutput = 100

// An Entry is a first program and the languages that it is to go through.
type Entry struct {
	Program string
	Cycle   []Language
	Flavour Flavour // of its regexes; "" is the default one
	// FromFile says that Program is a file's text, whose closing newline does not count in its size.
	FromFile bool

	limits timeLimits
}

// timeLimits bound the time of each wish.
type timeLimits struct {
	Run     time.Duration // 0 is 10 s
	Compile time.Duration // 0 is 60 s
	Rewrite time.Duration // for all the regexes of one output; 0 is 2 s
}

// CheckProgram reports why a text cannot be a first program.
func CheckProgram(text string) error {
	switch {
	case len(text) > maxProgram:
		return errors.New("the program is larger than the limit of 1 MiB")
	case !utf8.ValidString(text):
		return errors.New("the program is not UTF-8; save it as UTF-8")
	}
	return nil
}

// Start looks up the cycle's interpreters, and returns the state before the
// first wish. If some cannot be run, the error is a [MissingError], and
// if the cycle breaks rule 6 a [*CycleError].
func (e Entry) Start(ctx context.Context) (*State, error) {
	if err := CheckProgram(e.Program); err != nil {
		return nil, err
	}
	if faults := CheckCycle(e.Cycle); faults != nil {
		return nil, faults[0]
	}
	e.Cycle, e.Flavour = slices.Clone(e.Cycle), cmp.Or(e.Flavour, DefaultFlavour)
	e.limits = timeLimits{
		Run:     cmp.Or(e.limits.Run, 10*time.Second),
		Compile: cmp.Or(e.limits.Compile, time.Minute),
		Rewrite: cmp.Or(e.limits.Rewrite, 2*time.Second),
	}
	runners, err := findAll(ctx, e.Cycle, e.limits)
	if err != nil {
		return nil, err
	}
	if err := checkLinks(e.Cycle); err != nil {
		return nil, err
	}
	s := e.start(runners)
	s.record.regexes, err = findFlavour(ctx, e.Flavour, e.limits)
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (e Entry) start(runners []runner) *State {
	first := &version{source: source{e.Program, 0}}
	scored := e.Program
	if e.FromFile {
		scored = chomp(scored)
	}
	r := &record{
		entry:    e,
		size:     utf8.RuneCountInString(scored),
		runners:  runners,
		busy:     make(chan struct{}, 1),
		versions: map[source]*version{first.source: first},
	}
	return &State{record: r, version: first}
}

// A record is all that an entry has been seen to do. A state and its clones
// share one, so each program is run once, and a replay cannot go differently.
type record struct {
	entry   Entry
	size    int
	runners []runner
	regexes *interpreter // that runs the flavour, or nil for the default

	busy     chan struct{} // a lock on running and on versions, for which one can stop waiting
	versions map[source]*version
}

// A source is a program in one of the cycle's languages.
type source struct {
	text     string
	language int
}

// A version is a source that the entry has taken. The versions make a chain, which
// may end in a refusal, or lead back into itself: that is the proof.
type version struct {
	source
	born    int // how many wishes first led here
	attempt atomic.Pointer[Attempt]
}

// An Attempt is what came of running one program. It must not be changed.
type Attempt struct {
	Stages  []Stage
	Refusal *Refusal // or nil

	language string
	// output is what was printed, less one closing newline. It is cut short if it is too long.
	output string
	next   *version
	length int  // of the whole output, in characters
	ran    bool // the program ran to its end, and exited with 0
}

// A Refusal says which rule or limit a program broke.
type Refusal struct {
	Reason  engine.Reason
	Message string
	// Complaint is how the interpreter's error message starts.
	Complaint []Row

	summary string // its most telling line
}

func refuse(reason engine.Reason, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// attempt returns what comes of a version, and runs it if that is not yet known.
func (r *record) attempt(ctx context.Context, f *version) (*Attempt, error) {
	if known := f.attempt.Load(); known != nil {
		return known, nil
	}
	select {
	case r.busy <- struct{}{}:
		defer func() { <-r.busy }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if known := f.attempt.Load(); known != nil {
		return known, nil
	}
	output, refusal, err := r.runners[f.language](ctx, f.text)
	if err != nil {
		return nil, err
	}
	a := &Attempt{language: r.entry.Cycle[f.language].Name, Refusal: refusal, ran: refusal == nil}
	if refusal == nil {
		if err := r.follow(ctx, f, chomp(output), a); err != nil {
			return nil, err
		}
	}
	f.attempt.Store(a)
	return a, nil
}

// follow fills in what comes of a version's output.
func (r *record) follow(ctx context.Context, f *version, output string, a *Attempt) (err error) {
	a.output, a.length = strings.Clone(prose.Clip(output, 2*maxOutput)), utf8.RuneCountInString(output)
	a.Refusal = checkOutput(output)
	if a.Refusal != nil {
		return nil
	}
	var regexes rewriter = builtIn{}
	if r.regexes != nil {
		regexes, err = newDelegate(ctx, r.regexes, output)
		if err != nil {
			return err
		}
	}
	var pairs []pair
	pairs, a.Refusal = segment(regexes, output)
	if a.Refusal != nil {
		return nil
	}
	var text string
	text, a.Stages, a.Refusal, err = rewrite(ctx, regexes, f.text, pairs, r.entry.limits.Rewrite)
	if err != nil {
		return err
	}
	if a.Refusal == nil {
		next := source{text, (f.language + 1) % len(r.entry.Cycle)}
		if r.versions[next] == nil {
			r.versions[next] = &version{source: next, born: f.born + 1}
		}
		a.next = r.versions[next]
	}
	return nil
}

// chomp takes off one closing newline, of either kind.
func chomp(output string) string {
	if line, ok := strings.CutSuffix(output, "\n"); ok {
		return strings.TrimSuffix(line, "\r")
	}
	return output
}
