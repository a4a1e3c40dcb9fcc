package interp

import (
	"context"
	"errors"

	"github.com/latch/latch/grammar"
)

// Blank opens a session at the level's start, with nothing to play until [Session.Branch] is called.
func (r *Run) Blank(ctx context.Context) (*Session, error) {
	return r.open(ctx, &scenario{code: &routine{file: r.program.r.root.File, implicit: true}})
}

// Branch drops what is left of the scenario, and has the session play a text's statements instead.
// The text may not change the level. After an error the session goes on as before.
// No other goroutine may use the program meanwhile.
func (s *Session) Branch(text string) error {
	code, amends, err := s.run.program.r.compileTyped(&grammar.Source{Name: promptName, Text: text})
	if err != nil {
		return err
	}
	if amends {
		return errors.New("only commands can be played here; to change the level, edit its script")
	}
	s.scenario = &scenario{name: s.scenario.name} // so that no other scenario goes on from this ending
	s.frames, s.rounds = []frame{{routine: code, typed: true}}, nil
	return nil
}
