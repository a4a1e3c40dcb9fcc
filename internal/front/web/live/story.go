package live

import (
	"cmp"
	"context"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/front/web"
)

// judgeStory first says whether a win is left, and then how short it is, or why there is none.
func (p *Prover) judgeStory(ctx context.Context, state engine.State, trail *web.Trail, send func(Reply)) {
	for _, effort := range []analysis.Effort{analysis.AnyWin, analysis.GoodWin} {
		win, err := p.explorer.Solve(ctx, state, effort)
		v := &Judgement{Outlook: analysis.VerdictOf(win.Winnable, err).In(state), Win: win.Commands, Choices: win.Choices}
		if v.IsShortest = v.Outlook == analysis.Winnable && win.Choices <= win.Bound; v.Outlook == analysis.Unknown {
			v.Note = message(err)
		}
		if send(Reply{Verdict: v}); v.Outlook == analysis.Unwinnable {
			send(Reply{Verdict: &Judgement{Outlook: v.Outlook, Diagnosis: trail.Diagnose(ctx, p.explorer)}})
		}
		if v.Outlook != analysis.Winnable || v.IsShortest {
			return
		}
	}
}

// explore answers a request for [Traps] or [Needs] about a story.
func (p *Prover) explore(ctx context.Context, kind Kind, send func(Reply)) error {
	if kind == Needs {
		p.unmet(ctx, send)
		return nil
	}
	// The first are sent at once, since a large story may take the whole budget.
	for _, isPatient := range []bool{false, true} {
		found, err := p.explorer.Traps(ctx, p.explorer.Start(), 5, isPatient)
		safety := &Safety{Outlook: analysis.Winnable, Traps: []Trap{}, IsComplete: found.Complete}
		if found.Verdict == analysis.Unwinnable || found.Verdict == analysis.Unknown {
			safety.Outlook = found.Verdict
		}
		for _, trap := range found.Found {
			var reasons []string
			for _, because := range trap.Reason.Because {
				reasons = append(reasons, because.Text)
			}
			safety.Traps = append(safety.Traps, Trap{Headline: trap.Headline, Reasons: reasons, Commands: trap.Commands})
		}
		if err != nil {
			safety.Reasons = []string{message(err), found.Coverage()}
		}
		if send(Reply{Safety: safety}); err != nil || found.Complete {
			break
		}
	}
	return nil
}

// unmet sends the knots and choices that no play meets, and the chart.
func (p *Prover) unmet(ctx context.Context, send func(Reply)) {
	const most = 40
	e, err := p.explorer.Explain(ctx)
	items := &Items{Needed: append(append([]string{}, e.Unreachable...), e.UnreachableStitches...)}
	for _, choice := range e.NeverOffered {
		items.Needed = append(items.Needed, choice.Title()+" in "+cmp.Or(choice.Knot, "the top"))
	}
	if items.Needed = prose.Few(items.Needed, most); e.NeverOffered == nil {
		items.Note = message(err)
	}
	send(Reply{Items: items})
	send(Reply{Chart: draw(p.explorer.ChartSoFar(), []web.Key{})})
}
