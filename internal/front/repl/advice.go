package repl

import (
	"context"
	"fmt"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/interp"
)

func (r *repl) advisor() (game.Advisor, game.Options, error) {
	if r.game().Advisor == nil {
		return nil, game.Options{}, fmt.Errorf("the %s game has no solver", r.game().Name)
	}
	return r.game().Advisor, game.Options{Timeout: r.Config.Timeout, MaxMemory: r.Config.MaxMemory}, nil
}

// A hinted win is the one that the last hint came from.
type hinted struct {
	program *interp.Program
	win     []engine.Command
}

func (r *repl) hint(ctx context.Context, _ string) error {
	advisor, options, err := r.advisor()
	if err != nil {
		return err
	}
	if r.hinted.program != r.Program() {
		r.hinted = hinted{program: r.Program()}
	}
	win, remark := advisor.Hint(ctx, r.state(), r.hinted.win, options)
	if len(win) > 0 {
		r.hinted.win = win
		r.printf("Try: %s (a win is %s away)\n", win[0], prose.Count(len(win), "command"))
	}
	r.printf("%s", remark)
	return nil
}

func (r *repl) solve(ctx context.Context, _ string) error {
	advisor, options, err := r.advisor()
	if err != nil {
		return err
	}
	win, remark := advisor.Solve(ctx, r.state(), options)
	if len(win) > 0 {
		r.printf("A win from here, in %s:\n", prose.Count(len(win), "command"))
	}
	for _, cmd := range win {
		r.printf("  %s\n", cmd)
	}
	r.printf("%s", remark)
	return nil
}

func (r *repl) traps(ctx context.Context, rest string) error {
	advisor, options, err := r.advisor()
	if err != nil {
		return err
	}
	most, err := number(rest, 5)
	if err == nil {
		r.printf("%s", advisor.Traps(ctx, r.state(), most, options))
	}
	return err
}

func (r *repl) why(ctx context.Context, _ string) error {
	advisor, options, err := r.advisor()
	if err != nil {
		return err
	}
	text, winnable := advisor.Why(ctx, r.state(), options)
	if r.printf("%s", text); winnable || ctx.Err() != nil {
		return nil
	}
	var commands []engine.Command
	start, err := r.Program().State()
	if err == nil {
		err = r.History(r.Steps(), func(_ int, step *interp.Step) { commands = append(commands, step.Command) })
	}
	if err != nil {
		return err
	}
	if fatal, err := advisor.Fatal(ctx, start, commands, options); err == nil && fatal > 0 {
		r.printf("The last win went with step %s, %s. To undo it: back %d\n", prose.Number(fatal), commands[fatal-1], len(commands)-fatal+1)
	}
	return nil
}
