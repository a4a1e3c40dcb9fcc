package live

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/front/web"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/interp"
)

// A Prover puts a page's questions to the solver. It remembers what it has proved for as long as
// it is given the same sources. It is for one goroutine at a time.
type Prover struct {
	options Options
	sources []*grammar.Source
	program *interp.Program
	// One of these is set, and is also the diagnoser.
	advisor   *analysis.Advisor
	explorer  *analysis.Explorer
	diagnoser analysis.Diagnoser
}

// NewProver returns a prover that has no script yet.
func NewProver(options Options) *Prover { return &Prover{options: options} }

// Answer sends the parts of a proof as they are found. The sources are those of [Desk.Sources]; it reads no file.
func (p *Prover) Answer(ctx context.Context, request Request, sources []*grammar.Source, send func(Reply)) {
	err := p.load(sources)
	sendInTime := func(reply Reply) {
		if ctx.Err() == nil { // what a cancelled search has come to is no answer
			send(reply)
		}
	}
	if err == nil {
		err = p.answer(ctx, request, sendInTime)
	}
	if err != nil {
		sendInTime(Reply{Error: message(err)})
	}
}

func (p *Prover) load(sources []*grammar.Source) error {
	if len(sources) == 0 {
		return errors.New("there is no level to prove anything of")
	}
	if slices.Equal(sources, p.sources) {
		return nil
	}
	config := p.options.Config
	config.Read = func(path string) (*grammar.Source, error) {
		i := slices.IndexFunc(sources, func(src *grammar.Source) bool { return src.Name == path })
		if i < 0 {
			return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
		}
		return sources[i], nil
	}
	program, err := interp.Load(sources[0], config)
	if err != nil {
		return err
	}
	diagnoser, err := analysis.NewDiagnoser(program, game.Options{Timeout: config.Timeout, MaxMemory: config.MaxMemory})
	if err != nil {
		return err
	}
	p.sources, p.program, p.diagnoser = sources, program, diagnoser
	p.advisor, _ = diagnoser.(*analysis.Advisor)
	p.explorer, _ = diagnoser.(*analysis.Explorer)
	return nil
}

func (p *Prover) answer(ctx context.Context, request Request, send func(Reply)) error {
	if p.explorer != nil && (request.Kind == Traps || request.Kind == Needs) {
		return p.explore(ctx, request.Kind, send)
	}
	switch request.Kind {
	case Judge:
		return p.judge(ctx, request, send)
	case Check:
		return p.check(ctx, request.Play, send)
	case Traps:
		p.traps(ctx, send)
	case Needs:
		p.needs(ctx, send)
	}
	return nil
}

// follow plays up to a row, and tells visit of each step if it is not nil.
func (p *Prover) follow(ctx context.Context, play Play, row int, visit func(int, *interp.Step)) (*cursor, *web.Trail, error) {
	c, err := newCursor(ctx, p.program, play, p.options.MaxSteps)
	if err != nil {
		return nil, nil, err
	}
	trail := web.NewTrail(c.session)
	for c.row < row {
		b, more := c.next(ctx)
		if !more {
			break
		}
		if b.step == nil {
			continue
		}
		trail.Add(c.row, b.step)
		if visit != nil {
			visit(c.row, b.step)
		}
	}
	return c, trail, nil
}

// judge first says whether a win is left, and then how short it is, or why there is none.
func (p *Prover) judge(ctx context.Context, request Request, send func(Reply)) error {
	c, trail, err := p.follow(game.Deferring(ctx), request.Play, request.At, nil)
	if errors.Is(err, game.ErrDeferred) || err == nil && errors.Is(c.stopped, game.ErrDeferred) {
		c, trail, err = p.follow(ctx, request.Play, request.At, nil)
	}
	if err != nil {
		return err
	}
	if c.stopped != nil {
		return c.stopped
	}
	state := c.session.State()
	if p.explorer != nil {
		p.judgeStory(ctx, state, trail, send)
		return nil
	}
	result, err := p.advisor.Solve(ctx, state, analysis.SolveOptions{Any: true})
	verdict := p.verdictOf(state, result, err)
	send(Reply{Verdict: verdict})
	switch {
	case verdict.Outlook == analysis.Unwinnable:
		send(Reply{Verdict: &Judgement{Outlook: analysis.Unwinnable, Diagnosis: trail.Diagnose(ctx, p.advisor)}})
	case verdict.Outlook == analysis.Winnable && !verdict.IsShortest:
		if better, err := p.advisor.Hint(ctx, state); better.Winnable {
			send(Reply{Verdict: p.verdictOf(state, better, err)})
		}
	}
	return nil
}

func (p *Prover) verdictOf(state engine.State, result analysis.Result, err error) *Judgement {
	v := &Judgement{Outlook: analysis.VerdictOf(result.Winnable, err).In(state), Win: p.advisor.Spell(result.Commands...)}
	v.IsShortest = v.Outlook == analysis.Winnable && len(v.Win) <= result.Bound
	if v.Outlook == analysis.Unknown {
		v.Note = message(err)
	}
	return v
}

// check plays with the solver's aid, and then looks for the fatal step.
func (p *Prover) check(ctx context.Context, play Play, send func(Reply)) error {
	var expectations []Expectation
	c, trail, err := p.follow(ctx, play, theEnd, func(row int, step *interp.Step) {
		if step.Command == nil {
			mark, said := web.Describe(step)
			expectations = append(expectations, Expectation{row, mark, said})
		}
	})
	if err != nil {
		return err
	}
	result := web.ResultOf(c.session, c.stopped)
	if play.isScenario() && c.stopped == nil {
		result.Verdict = web.VerdictOf(c.session)
	}
	send(Reply{Expectations: expectations, Result: new(result)})
	if !result.IsSuccess {
		result.Diagnosis = trail.Diagnose(ctx, p.diagnoser)
		send(Reply{Result: &result})
	}
	return nil
}

// traps sends the level's traps, and then its repairs if it needs any.
func (p *Prover) traps(ctx context.Context, send func(Reply)) {
	start := p.advisor.Start()
	found, err := p.advisor.Causes(ctx, start, analysis.TrapOptions{Most: 5})
	safety := &Safety{Outlook: analysis.VerdictOf(found.Winnable, err).In(start), Traps: []Trap{}, IsComplete: found.Complete && !found.HasMore}
	for _, cause := range found.Causes {
		safety.Traps = append(safety.Traps, Trap{cause.Commands(start.Level()), cause.Why().Indented(), p.advisor.Spell(cause.Fatal[0].Commands...)})
	}
	switch {
	case err != nil:
		safety.Reasons = []string{message(err), analysis.Coverage(found.Safety)}
	case safety.Outlook == analysis.Unwinnable:
		safety.Reasons = p.advisor.Why(ctx, start).Indented()
	}
	send(Reply{Safety: safety})
	if len(found.Traps) > 0 || safety.Outlook == analysis.Unwinnable {
		send(Reply{Repairs: p.repairs(ctx)})
	}
}

func (p *Prover) repairs(ctx context.Context) *Repairs {
	result, err := p.advisor.Repairs(ctx, analysis.RepairOptions{})
	repairs, places := &Repairs{Found: []Repair{}}, web.NewPlaces(p.program.Sources())
	for _, r := range result.Repairs {
		fix, _ := fixOf(places, r.Fix) // a repair edits only the program's own sources
		repairs.Found = append(repairs.Found, Repair{Fix: fix, Consequences: analysis.Consequences(r), Patch: analysis.Patch(r.Fix, 1)})
	}
	switch {
	case err != nil:
		repairs.Note = "No repair was found: " + message(err) + "."
	case len(result.Repairs) == 0:
		repairs.Note = "No small repair was found."
	}
	return repairs
}

func draw(chart *analysis.Chart, legend []web.Key) *Chart {
	drawn := &Chart{Shapes: []web.Shape{}, Legend: legend}
	for _, shape := range chart.Scene().Shapes() {
		drawn.Shapes = append(drawn.Shapes, web.Draw(shape))
	}
	return drawn
}

// needs sends the chart, then the needed items, and then the chart with each item's role.
func (p *Prover) needs(ctx context.Context, send func(Reply)) {
	sendChart := func(share float64) {
		chart, _ := p.advisor.Chart(ctx, share) // out of budget, fewer items have a role
		send(Reply{Chart: draw(chart, web.DrawLegend(analysis.ChartLegend()))})
	}
	sendChart(0)
	needed, err := p.advisor.Needs(ctx)
	if errors.Is(err, engine.ErrBudget) {
		send(Reply{Items: &Items{Needed: []string{}, Note: message(err)}})
		return
	}
	send(Reply{Items: &Items{Needed: needed}})
	sendChart(1)
}
