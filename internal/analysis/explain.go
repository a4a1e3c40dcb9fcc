package analysis

import (
	"cmp"
	"context"

	"github.com/latch/latch/internal/diagnose/explain"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/interp"
)

// An Explanation is all that there is to say about a level. It leaves null what does not apply,
// and lists in Unknown what a budget kept it from finding.
type Explanation struct {
	Verdict       Verdict         `json:"verdict"`
	Why           []string        `json:"why"`
	Reason        *Reason         `json:"reason"`
	LeastCapacity *int            `json:"least_capacity"`
	Needs         []string        `json:"needs"`
	NeedsInPlace  []string        `json:"needs_in_place"`
	NeedsActions  []string        `json:"needs_actions"`
	NeedsFlags    []string        `json:"needs_flags"`
	Optional      []string        `json:"optional"`
	Unreachable   []string        `json:"unreachable"`
	Stages        []explain.Stage `json:"stages"`
	Scenarios     []Fatality      `json:"scenarios"`
	Unknown       []string        `json:"unknown"`
}

// A Fatality says where a scenario lost its last win, if it did.
type Fatality struct {
	Name       string   `json:"name"`
	Step       *int     `json:"fatal_step"`
	Line       *int     `json:"fatal_line"`
	File       string   `json:"fatal_file,omitempty"`
	Command    string   `json:"fatal_command,omitempty"`
	OutOfReach []string `json:"out_of_reach,omitempty"`
	Why        []string `json:"why,omitempty"`
	Reason     *Reason  `json:"reason,omitempty"`

	Remark string     `json:"-"` // for people, if no command is fatal
	Latest *FatalStep `json:"-"` // if the fatal step is unknown, one after which no win is left
}

// Explain puts all its questions on one budget. The error is that of the first that is left unknown.
func (a *Advisor) Explain(ctx context.Context) (*Explanation, error) {
	b, x, l := a.budget(ctx), a.solver, a.Start().Level()
	e := &Explanation{Why: []string{}, Scenarios: []Fatality{}, Unknown: []string{}}
	result, err := x.Any(b)
	e.Verdict = VerdictOf(result.Winnable, err)
	if err == nil && !result.Winnable {
		e.Reason = a.why(b.Share(0.4), x)
		e.Why = e.Reason.Clauses()
	}
	e.Stages = explain.Stages(x.Task(), nil)
	run := a.program.Run(interp.Options{})
	var names, undecided []string
	var parts []func(*budget.Budget) error
	part := func(name string, find func(*budget.Budget) error) {
		names, parts = append(names, name), append(parts, find)
	}
	part("items", func(b *budget.Budget) error {
		items, err := explain.ItemsOf(b, x)
		if items.HasNeeds {
			e.Needs = explain.Names(l, items.Needed)
		}
		if err == nil {
			e.Optional, e.Unreachable = explain.Names(l, items.Optional), explain.Names(l, items.Unreachable)
			e.NeedsInPlace = explain.Names(l, items.InPlace)
		}
		if len(items.Unreachable) > 0 {
			e.Stages = explain.Stages(x.Task(), items.Unreachable)
		}
		return err
	})
	for i, title := range a.program.Scenarios() {
		e.Scenarios = append(e.Scenarios, Fatality{})
		part("scenario "+title, func(b *budget.Budget) (err error) {
			if e.Scenarios[i], err = a.fatality(ctx, b, run, title); err != nil {
				e.Scenarios[i].Remark, run = "unknown", a.program.Run(interp.Options{})
			}
			return err
		})
	}
	part("least_capacity", func(b *budget.Budget) error {
		least, ok, err := x.LeastCapacity(b)
		if err == nil && ok {
			e.LeastCapacity = &least
		}
		return err
	})
	part("actions", func(b *budget.Budget) error {
		uses, err := explain.UsesOf(b, x)
		if undecided = uses.Undecided; err == nil || len(undecided) > 0 {
			e.NeedsActions, e.NeedsFlags = uses.Actions, uses.Flags
		}
		return err
	})
	if err != nil {
		e.Unknown = append(e.Unknown, "verdict")
	}
	for i, failure := range b.Share(0.97).Divide(parts...) {
		if names[i] == "actions" && len(undecided) > 0 {
			e.Unknown = append(e.Unknown, undecided...)
		} else if failure != nil {
			e.Unknown, err = append(e.Unknown, names[i]), cmp.Or(err, failure)
		}
	}
	return e, err
}

// fatality plays a scenario, and finds the first command after which no win was left.
func (a *Advisor) fatality(ctx context.Context, b *budget.Budget, run *interp.Run, title string) (Fatality, error) {
	f := Fatality{Name: title}
	session, err := run.Start(ctx, title)
	if err != nil {
		return f, err
	}
	played, err := Record(ctx, session)
	if err != nil {
		return f, err
	}
	diagnosis, err := a.diagnose(b.Share(0.8), played)
	switch fatal := diagnosis.Fatal; {
	case err != nil:
		f.Latest = a.latestFatal(b, played)
		return f, err
	case fatal != nil:
		f.Step, f.Line, f.File, f.Command = &fatal.Number, &fatal.Line, fatal.File, fatal.Command.String()
		f.Reason, f.Why, f.OutOfReach = fatal.Why, fatal.Why.Clauses(), fatal.OutOfReach
	case diagnosis.Ending == Unwinnable:
		f.Remark = "no win was left at its start"
	case diagnosis.Ending == Won:
		f.Remark = "it wins"
	default:
		f.Remark = "it ends with a win still left"
	}
	return f, nil
}
