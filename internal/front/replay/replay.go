// Package replay writes a run as one web page that needs nothing else.
package replay

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"html"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/games/picture"
	"github.com/latch/latch/internal/report/render"
	"github.com/latch/latch/interp"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// mostRows is how many beats of one scenario a page holds.
const mostRows = 200_000

// A page keeps each text and each shape once, and refers to them by number.
type page struct {
	Title     string     `json:"title"`
	Game      string     `json:"game"`
	Files     []file     `json:"files"`
	Texts     []string   `json:"texts"`
	Shapes    []string   `json:"shapes"`
	Layers    []int      `json:"layers"`
	Scenarios []scenario `json:"scenarios"`

	texts  map[string]int
	shapes map[picture.Shape]int
}

type file struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

type scenario struct {
	Name    string `json:"name"`
	Outcome string `json:"outcome"`
	Passed  bool   `json:"passed"`
	ViewBox string `json:"viewBox"`
	Cut     bool   `json:"cut"`
	Rows    []row  `json:"rows"`
}

// A mark is what a row is, as the page's script names them in order.
type mark int

const (
	start mark = iota
	done
	refused
	held
	failed
	fatal
)

// A row is a beat or an expectation: its mark, file, line, step number, three texts (the statement,
// what came of it, and the status), then each shape that comes or goes.
type row []int

func (p *page) text(text string) int {
	id, known := p.texts[text]
	if !known {
		id = len(p.Texts)
		p.Texts, p.texts[text] = append(p.Texts, text), id
	}
	return id
}

// Write plays scenarios a beat at a time, and writes the page.
func Write(ctx context.Context, w io.Writer, program *interp.Program, scenarios []string, options interp.Options, advice game.Options) error {
	p := &page{Game: program.Game(), texts: map[string]int{}, shapes: map[picture.Shape]int{}}
	for _, src := range program.Sources() {
		p.Files = append(p.Files, file{src.Name, src.Text})
	}
	p.Title = filepath.Base(p.Files[0].Name)
	options.Detail = engine.Words
	run := program.Run(options)
	advisor, _ := analysis.NewAdvisor(program, advice) // nil for a game that has no solver
	for _, title := range scenarios {
		session, err := run.Start(ctx, title)
		if err != nil {
			return err
		}
		r := recorder{page: p, scenario: scenario{Name: session.Scenario()}, game: game.Of(program)}
		if err := r.play(ctx, session, advisor); err != nil {
			return err
		}
		p.Scenarios = append(p.Scenarios, r.scenario)
	}
	data, err := json.Marshal(p) // which leaves no < for a browser to read as a tag
	if err != nil {
		return err
	}
	_, err = strings.NewReplacer("TITLE", html.EscapeString(p.Title), "/*STYLE*/", picture.CSS+pageCSS, "/*SCRIPT*/", pageJS, "DATA", string(data)).WriteString(w, pageHTML)
	return err
}

type recorder struct {
	*page
	scenario
	game   *game.Game
	paint  func(engine.State) []picture.Shape
	frame  picture.Frame
	shown  []int // sorted
	played *analysis.Walkthrough
	rowOf  []int // each command's
}

func (r *recorder) play(ctx context.Context, session *interp.Session, advisor *analysis.Advisor) error {
	r.played = analysis.Begin(session)
	first := r.played.Start
	r.paint = r.game.View.Painter(first)
	opening := row{int(start), 0, 0, session.Steps(), r.text("start"), r.text(""), r.text(r.game.View.Status(first))}
	r.Rows = []row{append(opening, r.repaint(first)...)}
	for !r.Cut {
		step, err := session.NextBeat(ctx)
		if err := cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		if step == nil {
			break
		}
		r.Cut = len(r.Rows) > mostRows
		if !r.Cut {
			r.add(step, session)
		}
	}
	if err := session.Finish(ctx); err != nil {
		return err
	}
	outcome := session.State().Outcome()
	r.Outcome, r.Passed, r.ViewBox = outcome.Name, session.Passed(), r.frame.ViewBox()
	if advisor != nil && !outcome.Success {
		if diagnosis, _ := advisor.Diagnose(ctx, r.played); diagnosis.Fatal != nil {
			r.Rows[r.rowOf[diagnosis.Fatal.Number-1]][0] = int(fatal)
		}
	}
	return nil
}

func (r *recorder) add(step *interp.Step, session *interp.Session) {
	m, said := done, cmp.Or(strings.Join(step.Events, "\n"), render.Style{}.Changes(step.Changes))
	switch {
	case step.Failure != nil && step.Command == nil:
		m, said = failed, step.Failure.Message
	case step.Command == nil:
		m, said = held, "holds"
	case step.Reason != "":
		m, said = refused, strings.Join(append([]string{string(step.Reason) + ": " + step.Message}, step.Events...), "\n")
	}
	file := slices.IndexFunc(r.Files, func(f file) bool { return f.Name == step.File })
	state := session.State()
	status := r.game.View.Status(state)
	made := row{int(m), max(0, file), step.Line, session.Steps(), r.text(step.Title()), r.text(prose.Clip(said, 4000)), r.text(status)}
	if step.Command != nil {
		r.played.Add(step)
		r.rowOf = append(r.rowOf, len(r.Rows))
		made = append(made, r.repaint(state)...)
	}
	r.Rows = append(r.Rows, made)
}

// repaint returns the shapes that differ from those shown.
func (r *recorder) repaint(state engine.State) (toggled []int) {
	var now []int
	for _, shape := range r.paint(state) {
		id, known := r.shapes[shape]
		if !known {
			id = len(r.Shapes)
			r.Shapes, r.Layers, r.shapes[shape] = append(r.Shapes, shape.SVG()), append(r.Layers, int(shape.Kind)), id
		}
		if _, shown := slices.BinarySearch(r.shown, id); !shown {
			r.frame.Include(shape)
			toggled = append(toggled, id)
		}
		now = append(now, id)
	}
	slices.Sort(now)
	slices.Sort(toggled)
	toggled = slices.Compact(toggled)
	for _, id := range r.shown {
		if _, stays := slices.BinarySearch(now, id); !stays {
			toggled = append(toggled, id)
		}
	}
	r.shown = slices.Compact(now)
	return toggled
}
