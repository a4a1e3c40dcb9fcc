package lsp

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/report/render"
	"github.com/latch/latch/interp"
)

// The budgets for playing and solving in the background.
const (
	patience  = 3 * time.Second
	maxSteps  = 200_000
	maxMemory = 256 << 20
)

// analyse loads a document and publishes its mistakes. If it has no errors, it is then played in the background.
func (s *server) analyse(d *document) {
	read := func(path string) (*grammar.Source, error) {
		d.named = append(d.named, path)
		d.onDisk.Add(path)
		return s.read(path)
	}
	var err error
	d.program, err = interp.Load(d.source, interp.Config{Read: read, Index: true, Timeout: patience, MaxMemory: maxMemory})
	d.mentions = d.program.Mentions()
	for _, src := range d.program.Sources() {
		d.uris[src], d.lines[src] = s.uriOf(src.Name), lineStarts(src.Text)
	}
	found, _ := errors.AsType[grammar.Errors](err)
	if err == nil {
		found = d.program.Remarks()
	}
	s.publish(d, found)

	ctx, cancel := context.WithCancel(context.Background())
	d.cancel, d.played, d.results = cancel, make(chan struct{}), map[int][]string{}
	go func() {
		limited, stop := context.WithTimeout(ctx, patience)
		defer stop()
		more := d.findings(limited)
		// Nothing waits for this work to end, so it must make sure that its document is still the current one.
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if len(more) > 0 && ctx.Err() == nil {
			s.publish(d, slices.Concat(found, more))
		}
	}()
}

func (s *server) publish(d *document, found grammar.Errors) {
	params := &protocol.PublishDiagnosticsParams{URI: d.uri, Version: protocol.NewOptional(d.version), Diagnostics: []protocol.Diagnostic{}}
	for _, e := range found {
		if diagnostic, ok := d.diagnostic(e); ok {
			params.Diagnostics = append(params.Diagnostics, diagnostic)
		}
	}
	s.conn.Notify(context.Background(), "textDocument/publishDiagnostics", params) // if the editor has gone, reading will say so
}

// diagnostic places a mistake in the document. One in an included file is shown on the way there.
func (d *document) diagnostic(e *grammar.Error) (protocol.Diagnostic, bool) {
	out := protocol.Diagnostic{Severity: protocol.DiagnosticSeverityError, Source: protocol.NewOptional("latch"), Message: protocol.String(e.Message)}
	if e.Warning {
		out.Severity = protocol.DiagnosticSeverityWarning
	}
	at, notes := e.Span, e.Notes
	if at.Source != d.source {
		i := slices.IndexFunc(notes, func(n grammar.Note) bool { return n.Span.Source == d.source })
		if i < 0 && e.Warning {
			return out, false
		}
		at, out.Message = d.line(1), protocol.String(e.Error())
		if i >= 0 {
			at = notes[i].Span
		}
		notes = append([]grammar.Note{{Span: e.Span, Message: e.Message}}, notes...)
	}
	out.Range = d.rangeOf(at)
	for _, note := range notes {
		out.RelatedInformation = append(out.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: d.location(note.Span), Message: note.Message})
	}
	return out, true
}

// A walkthrough is the commands of a scenario that did not end in a success.
type walkthrough struct {
	start    engine.State
	commands []engine.Command
	lines    []int // 0 where a command is in another file
}

// findings plays the scenarios and asks the game's solver. A game that runs programs refuses to start here.
func (d *document) findings(ctx context.Context) (found grammar.Errors) {
	start, err := d.program.State()
	var unfinished []walkthrough
	if err == nil {
		found, unfinished = d.play(ctx)
	}
	close(d.played)
	advisor, options := game.Of(d.program).Advisor, game.Options{Timeout: patience, MaxMemory: maxMemory}
	if err != nil || advisor == nil || !slices.ContainsFunc(d.mentions, func(m interp.Mention) bool { return m.Span.Source == d.source }) {
		return found
	}
	warn := func(at grammar.Span, message string) {
		found = append(found, &grammar.Error{Span: at, Message: strings.TrimSpace(message), Warning: true})
	}
	if why, mayWin := advisor.Why(ctx, start, options); !mayWin {
		warn(d.goal(), "The level is unwinnable. "+why)
		return found
	}
	for _, w := range unfinished {
		if n, err := advisor.Fatal(ctx, w.start, w.commands, options); err == nil && n > 0 && w.lines[n-1] > 0 {
			for _, cmd := range w.commands[:n] {
				w.start.Do(cmd, &engine.Step{}) // it has just been played
			}
			why, _ := advisor.Why(ctx, w.start, options)
			warn(d.line(w.lines[n-1]), w.commands[n-1].String()+" is fatal. "+why)
		}
	}
	return found
}

// goal returns the line that says what the level is for, or else its first statement.
func (d *document) goal() grammar.Span {
	file := d.program.Syntax()
	for _, stmt := range file.Block {
		if _, ok := file.Node(stmt).(*grammar.GoalDecl); ok {
			return file.Span(stmt)
		}
	}
	return file.Span(file.Block[0])
}

// play notes what each line does, and returns the failures.
func (d *document) play(ctx context.Context) (failures grammar.Errors, unfinished []walkthrough) {
	const mostResults = 6
	run := d.program.Run(interp.Options{MaxSteps: maxSteps, Detail: engine.Words})
	for _, title := range d.program.Scenarios() {
		session, err := run.Start(ctx, title)
		if err != nil {
			break
		}
		w := walkthrough{start: session.State().Clone()}
		for {
			step, _ := session.Next(ctx) // out of budget, there is less to show
			if step == nil {
				break
			}
			line := step.Line
			if step.File != d.source.Name {
				line = 0
			}
			if step.Command != nil {
				w.commands, w.lines = append(w.commands, step.Command), append(w.lines, line)
			}
			if len(d.results[line]) < mostResults {
				var row strings.Builder
				render.Style{}.Step(&row, session.Steps(), step)
				d.results[line] = append(d.results[line], title+":"+prose.Clip(row.String(), 1500))
			}
		}
		for _, failure := range session.Failures()[:min(len(session.Failures()), 20)] {
			failures = append(failures, &grammar.Error{Span: failure.Span, Message: failure.Message, Notes: failure.Notes, Warning: true})
		}
		if !session.State().Outcome().Success && !session.Passed() {
			unfinished = append(unfinished, w)
		}
	}
	return failures, unfinished
}
