package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/analysis/complete"
	"github.com/latch/latch/internal/front/web"
	"github.com/latch/latch/internal/games/picture"
	"github.com/latch/latch/interp"
)

// Options are the budgets and the leave that the person at the page has given.
type Options struct {
	Config   interp.Config
	MaxSteps int
}

// A Desk plays one page's level. It asks the solver only if a scenario branches on its answer.
// It is for one goroutine at a time.
type Desk struct {
	options Options
	atlas   picture.Atlas
	latest  *interp.Program // with or without mistakes, for completion
	table   *table          // the last version that could be played, or nil
}

// NewDesk returns a desk that has no script yet.
func NewDesk(options Options) *Desk { return &Desk{options: options} }

// Sources returns the texts of the version that is being played, for a [Prover].
func (d *Desk) Sources() []*grammar.Source {
	if d.table == nil {
		return nil
	}
	return d.table.program.Sources()
}

// branchingTime is how long the solver may think about a condition on which a scenario branches. Play waits for it.
const branchingTime = 2 * time.Second

// Open answers a request of the kind [Open], given the script and a way to read the files that it names.
func (d *Desk) Open(ctx context.Context, request Request, src *grammar.Source, read func(string) (*grammar.Source, error)) Reply {
	config := d.options.Config
	config.Read, config.Timeout = read, branchingTime
	script := analysis.Open(src, config)
	findings := script.Mistakes()
	if len(findings) == 0 {
		findings = analysis.FindingsOf(script.Program.Lacks())
	}
	reply := Reply{Mistakes: mistakesOf(src, findings)}
	isBroken := slices.ContainsFunc(findings, func(f analysis.Finding) bool { return f.Severity == analysis.Error })
	d.latest = script.Program
	if !isBroken && isEmpty(script.Program.Syntax()) {
		return Reply{Error: "the script is empty; a level begins with a line such as `room hall`"}
	}
	if request.Fog {
		d.latest, reply, request.Play.Scenario = nil, Reply{}, "" // mistakes quote the script
		if isBroken {
			reply.Error = "this level has errors, so ask its author for another link"
		}
	}
	if isBroken {
		return reply
	}
	t := &table{program: script.Program, maxSteps: d.options.MaxSteps, isFoggy: request.Fog}
	t.studio = web.NewStudio(script.Program, picture.Options{Atlas: &d.atlas, Fog: request.Fog})
	play := request.Play.fit(t.program)
	run, err := t.record(ctx, play)
	if err != nil {
		reply.Error = message(err)
		return reply
	}
	d.table = t
	reply.Level, reply.Sheet, reply.Run, reply.Play = t.studio.Level(), new(t.studio.Flush()), run, &play
	return reply
}

// isEmpty reports whether a script has no statement, as when its editor has been cleared, or for a moment while some editors save.
func isEmpty(file *grammar.File) bool {
	for range file.Block.All() {
		return false
	}
	return true
}

// Answer answers any other request that is no proof.
func (d *Desk) Answer(ctx context.Context, request Request) Reply {
	reply, err := d.answer(ctx, request)
	if err != nil {
		reply = Reply{Error: message(err)}
	}
	if reply.Run != nil {
		reply.Sheet = new(d.table.studio.Flush())
	}
	return reply
}

func (d *Desk) answer(ctx context.Context, request Request) (reply Reply, err error) {
	t := d.table
	switch {
	case request.Kind == Complete && request.At < 0 && d.latest != nil:
		return Reply{Completions: completions(complete.Of(d.latest), request.Text)}, nil
	case t == nil:
		return reply, errors.New("there is no level to play yet")
	case request.Kind == Record:
		reply.Play = new(request.Play.fit(t.program))
		reply.Run, err = t.record(ctx, *reply.Play)
		return reply, err
	}
	if err := t.seek(ctx, request.Play, request.At); err != nil {
		return reply, err
	}
	switch request.Kind {
	case Look:
		reply.Moves = t.recorder.Moves()
	case Try:
		return t.try(ctx, request.Text, request.Computer)
	case Export:
		reply.Text = t.export()
	case Complete:
		reply.Completions = completions(t.vocabulary(), request.Text)
	default:
		err = fmt.Errorf("there is no request of the kind %q", request.Kind)
	}
	return reply, err
}
