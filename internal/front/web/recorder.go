package web

import (
	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/games/picture"
	"github.com/latch/latch/internal/report/render"
	"github.com/latch/latch/interp"
)

// A Recorder turns the steps of one session into rows.
type Recorder struct {
	studio  *Studio
	session *interp.Session
	view    game.View
	painter picture.Painter
	canvas  canvas
	latest  Row
}

// Begin starts to record a session that has played nothing yet, and returns its first row.
// The session must record its steps in [engine.Words].
func (s *Studio) Begin(session *interp.Session) (*Recorder, Row) {
	view := game.Of(s.program).View
	r := &Recorder{studio: s, session: session, view: view, canvas: canvas{counts: map[int]int{}}}
	r.painter = view.Painter(session.State(), s.options)
	s.legend = DrawLegend(r.painter.Legend())
	row := Row{Mark: Start, Step: session.Steps()}
	r.paint(&row, nil)
	return r, row
}

// Row returns the row for the step that the session has just made.
func (r *Recorder) Row(step *interp.Step) Row {
	row := r.Remark(Describe(step))
	row.Title = prose.Clip(step.Title(), longestLine)
	for _, span := range r.session.Where() {
		if place, isShown := r.studio.places.Span(span); isShown {
			row.Where = append(row.Where, place)
		}
	}
	if step.Command != nil {
		r.paint(&row, step.Command)
	}
	return row
}

// Remark returns a row that leaves the picture as it is.
func (r *Recorder) Remark(mark Mark, said []string) Row {
	return Row{
		Mark: mark, Said: said, Step: r.session.Steps(),
		Status: r.latest.Status, Trays: r.latest.Trays, Focus: r.latest.Focus, Place: r.latest.Place,
	}
}

// Moves returns what a player may try after the latest row.
func (r *Recorder) Moves() []picture.Move { return r.painter.Moves(r.session.State()) }

// Look describes a thing after the latest row, or with "" the player's surroundings.
func (r *Recorder) Look(thing string) string {
	if describer, ok := r.painter.(picture.Describer); ok {
		return describer.Describe(r.session.State(), thing)
	}
	return r.view.Look(r.session.State())
}

func (r *Recorder) paint(row *Row, last engine.Command) {
	state := r.session.State()
	scene := r.painter.Paint(state, last)
	row.Status, row.Focus, row.Place = r.view.Status(state), [2]int32{scene.Focus.X, scene.Focus.Y}, scene.Place
	row.Toggles, row.Trays = r.canvas.repaint(scene.Groups, r.studio.shapeID), nil
	for _, tray := range scene.Trays {
		row.Trays = append(row.Trays, r.studio.trayID(tray))
	}
	r.latest = *row
}

// The limits on what one row says.
const (
	mostLines   = 200
	longestLine = 2000
)

// Describe returns a step's mark, and what came of it.
func Describe(step *interp.Step) (mark Mark, said []string) {
	switch {
	case step.Command == nil && step.Reason == game.Deferred:
		return Pending, nil
	case step.Command == nil && step.Failure != nil:
		return Failed, []string{step.Failure.Message}
	case step.Command == nil:
		return Held, nil
	case step.Reason != "":
		mark, said = Refused, []string{string(step.Reason) + ": " + step.Message}
	case len(step.Events) == 0 || step.Remarks && len(step.Changes) > 0:
		mark, said = Done, []string{render.Style{}.Changes(step.Changes)}
	default:
		mark = Done
	}
	for _, event := range step.Events[:min(len(step.Events), mostLines)] {
		said = append(said, prose.Clip(event, longestLine))
	}
	if more := len(step.Events) - mostLines; more > 0 {
		said = append(said, "… and "+prose.Count(more, "more event"))
	}
	return mark, said
}
