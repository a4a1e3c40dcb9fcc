package analysis

import (
	"context"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/report/render"
	"github.com/latch/latch/interp"
)

// A Walkthrough is the commands that were tried from a state, refused ones too.
type Walkthrough struct {
	Scenario string
	Start    engine.State
	Moves    []Move
	// Passed says that the scenario was played to its end, and ended as its author expects.
	Passed bool
}

// A Move is one command of a walkthrough, and where it is written.
type Move struct {
	Command engine.Command
	File    string
	Line    int
}

// Begin returns an empty walkthrough that starts where a session stands.
func Begin(session *interp.Session) *Walkthrough {
	return &Walkthrough{Scenario: session.Scenario(), Start: session.State().Clone()}
}

// Add appends a step's command. It does nothing for an expectation.
func (w *Walkthrough) Add(step *interp.Step) {
	if step.Command != nil {
		w.Moves = append(w.Moves, Move{step.Command, step.File, step.Line})
	}
}

// Record plays the rest of a session. With an error, the walkthrough has the commands up to there.
func Record(ctx context.Context, session *interp.Session) (*Walkthrough, error) {
	w := Begin(session)
	for {
		step, err := session.Next(ctx)
		if step == nil {
			w.Passed = session.Passed()
			return w, err
		}
		w.Add(step)
	}
}

// A Playback is what a script's scenarios did.
type Playback struct {
	// Failures has the expectations that do not hold.
	Failures     []Finding
	Walkthroughs []*Walkthrough

	results map[int][]string // the first rows of the transcript for each line of the script
}

// The limits on playing a script that nobody has asked to run.
const (
	backgroundSteps     = 200_000
	failuresPerScenario = 20
	resultsPerLine      = 6
)

// Play plays the script's scenarios, as far as it gets before ctx ends or a modest budget of steps is spent.
// The playback is empty if the script has errors, or would run programs that it is not allowed to.
func (s *Script) Play(ctx context.Context) *Playback {
	p := &Playback{results: map[int][]string{}}
	run := s.Program.Run(interp.Options{MaxSteps: backgroundSteps, Detail: engine.Words})
	for _, title := range s.Program.Scenarios() {
		session, err := run.Start(ctx, title)
		if err != nil {
			break
		}
		w := Begin(session)
		for {
			step, _ := session.Next(ctx) // after an error there is just less to show
			if step == nil {
				break
			}
			w.Add(step)
			if step.File == s.Source.Name {
				p.noteResult(session, step)
			}
		}
		w.Passed = session.Passed()
		p.Walkthroughs = append(p.Walkthroughs, w)
		failures := session.Failures()
		for _, f := range FindingsOf(failures[:min(len(failures), failuresPerScenario)]) {
			f.Severity, f.Code = Warning, CodeFailure
			p.Failures = append(p.Failures, f)
		}
	}
	p.Failures = s.placed(p.Failures)
	return p
}

func (p *Playback) noteResult(session *interp.Session, step *interp.Step) {
	if len(p.results[step.Line]) == resultsPerLine {
		return
	}
	var row strings.Builder
	render.Style{}.Step(&row, session.Steps(), step)
	p.results[step.Line] = append(p.results[step.Line], session.Scenario()+":"+prose.Clip(row.String(), 1500))
}
