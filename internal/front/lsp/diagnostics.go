package lsp

import (
	"context"
	"slices"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/interp"
)

// The budgets for playing and solving in the background.
const (
	patience  = 3 * time.Second
	maxMemory = 256 << 20
)

// analyse loads a document and publishes its mistakes. It is then played and solved in the background.
func (s *server) analyse(d *document) {
	read := func(path string) (*grammar.Source, error) {
		d.named = append(d.named, path)
		d.onDisk.Add(path)
		return s.read(path)
	}
	config := interp.Config{Read: read, Timeout: patience, MaxMemory: maxMemory}
	d.script = analysis.Open(d.source, config)
	d.judged = d.script
	if includer := s.includerOf(d); includer != nil {
		config.Read = func(path string) (*grammar.Source, error) {
			if sameFile(path, d.source.Name) {
				return d.source, nil
			}
			d.onDisk.Add(path)
			return s.read(path)
		}
		d.judged = analysis.Open(&grammar.Source{Name: includer.source.Name, Text: includer.source.Text}, config).SeenFrom(d.source)
	}
	for _, src := range slices.Concat(d.script.Program.Sources(), d.judged.Program.Sources()) {
		d.uris[src], d.lines[src] = s.uriOf(src.Name), lineStarts(src.Text)
	}
	d.findings = d.judged.Mistakes()
	s.publish(d)

	ctx, cancel := context.WithCancel(context.Background())
	d.cancel, d.played = cancel, make(chan struct{})
	go s.review(ctx, d)
}

// review plays and solves a document, and publishes what that adds to its findings.
func (s *server) review(ctx context.Context, d *document) {
	limited, stop := analysis.WithTimeout(ctx, patience)
	defer stop()
	d.playback = d.script.Play(limited)
	close(d.played)
	if d.judged != d.script && !d.standsAlone() {
		return // its includer's findings tell what comes of playing it
	}
	known := slices.Concat(d.judged.Mistakes(), d.playback.Failures)
	if len(d.playback.Failures) > 0 {
		s.report(ctx, d, known)
	}
	found := d.script.Review(limited, d.playback)
	if len(found) == 0 {
		return
	}

	// Warnings come with their quick fixes, unless those take long.
	mending, stop := analysis.WithTimeout(ctx, patience)
	defer stop()
	mended := make(chan []analysis.Finding, 1)
	go func() { mended <- d.script.Mend(mending, found) }()
	select {
	case found = <-mended:
	case <-time.After(patience / 3):
		s.report(ctx, d, slices.Concat(known, found))
		found = <-mended
	}
	s.report(ctx, d, slices.Concat(known, found))
}

// standsAlone reports whether a document is a whole level, even without a file that includes it.
func (d *document) standsAlone() bool {
	isError := func(f analysis.Finding) bool { return f.Severity == analysis.Error }
	return !slices.ContainsFunc(d.script.Mistakes(), isError) && len(d.script.Program.Lacks()) == 0
}

// report publishes a document's findings. Nothing waits for a review to end, so it must make sure that the document is still current.
func (s *server) report(ctx context.Context, d *document, findings []analysis.Finding) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if ctx.Err() == nil {
		d.findings = findings
		s.publish(d)
	}
}

func (s *server) publish(d *document) {
	params := &protocol.PublishDiagnosticsParams{URI: d.uri, Version: protocol.NewOptional(d.version), Diagnostics: []protocol.Diagnostic{}}
	for _, f := range d.findings {
		params.Diagnostics = append(params.Diagnostics, d.diagnostic(f))
	}
	s.conn.Notify(context.Background(), "textDocument/publishDiagnostics", params) // if the editor has gone, reading will say so
}

func (d *document) diagnostic(f analysis.Finding) protocol.Diagnostic {
	out := protocol.Diagnostic{
		Range:    d.rangeOf(f.Span),
		Severity: protocol.DiagnosticSeverityError,
		Source:   protocol.NewOptional("latch"),
		Message:  protocol.String(f.Message),
	}
	if f.Severity == analysis.Warning {
		out.Severity = protocol.DiagnosticSeverityWarning
	}
	if f.Code != "" {
		out.Code = protocol.String(f.Code)
	}
	for _, note := range f.Related {
		related := protocol.DiagnosticRelatedInformation{Location: d.location(note.Span), Message: note.Message}
		out.RelatedInformation = append(out.RelatedInformation, related)
	}
	return out
}

// codeActions offers the fixes of the findings on the lines of a range, as quick fixes.
func (s *server) codeActions(p *protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	actions := []protocol.CodeAction{}
	d := s.documents[p.TextDocument.URI]
	if d == nil || len(p.Context.Only) > 0 && !slices.Contains(p.Context.Only, protocol.CodeActionKindQuickFix) {
		return actions, nil
	}
	for _, f := range d.findings {
		at := d.rangeOf(f.Span)
		if at.End.Line < p.Range.Start.Line || p.Range.End.Line < at.Start.Line {
			continue
		}
		for i, fix := range f.Fixes {
			actions = append(actions, protocol.CodeAction{
				Title:       fix.Title,
				Kind:        new(protocol.CodeActionKindQuickFix),
				Diagnostics: []protocol.Diagnostic{d.diagnostic(f)},
				IsPreferred: new(i == 0),
				Edit:        d.workspaceEdit(fix),
			})
		}
	}
	return actions, nil
}

func (d *document) workspaceEdit(fix game.Fix) *protocol.WorkspaceEdit {
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, edit := range fix.Edits {
		file := d.uris[edit.Span.Source]
		changes[file] = append(changes[file], protocol.TextEdit{Range: d.rangeOf(edit.Span), NewText: d.withOwnLineBreaks(edit.NewText)})
	}
	return &protocol.WorkspaceEdit{Changes: changes}
}
