package analysis

import (
	"context"
	"errors"
	"fmt"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/diagnose/gen"
	"github.com/latch/latch/internal/games/adventure/source"
)

// A LevelRequest says what level [Generate] is to make.
type LevelRequest = gen.Request

// ErrImpossible is wrapped by the error for a request that no level can meet.
var ErrImpossible = gen.ErrImpossible

// longWin is about the length past which a level is slow to make in one piece.
const longWin = 100

// Generate returns the script of a new adventure level, and a shortest win of it.
func Generate(ctx context.Context, r LevelRequest) (script string, win []string, err error) {
	level, commands, err := gen.Generate(ctx, r)
	if errors.Is(err, engine.ErrBudget) && r.Length > longWin && !r.Classic && !r.InChapters() {
		err = fmt.Errorf("%w; a win this long is quicker to make with --one-way or --small-keys", err)
	}
	if err != nil {
		return "", nil, err
	}
	return gen.Script(ctx, r, level, commands), source.Spell(level, commands...), nil
}
