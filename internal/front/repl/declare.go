package repl

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/latch/latch/grammar"
)

// isDeclaration reports whether a text is one well-formed declaration.
func (r *repl) isDeclaration(text string) bool {
	first, _ := splitWord(text)
	form, _ := r.game().Language().FormOf(grammar.Token{Kind: grammar.Word, Text: first})
	_, opens := form.Node.(grammar.Decl)
	return opens && !strings.ContainsAny(text, ";{") && r.Knows(text)
}

// declare adds a declaration to the level. In a file they may come in any
// order, so one that names what is not there yet waits, and is tried again after each later one.
func (r *repl) declare(ctx context.Context, text string) error {
	const mostWaiting = 100
	err := r.exec(ctx, text)
	if _, isMistake := errors.AsType[grammar.Errors](err); err != nil && !isMistake {
		return err
	}
	if err != nil {
		// Some fit only together, as a first named room and its goal do.
		if len(r.waiting) > 0 && r.exec(ctx, strings.Join(append(r.waiting, text), "\n")) == nil {
			r.printf("Now it fits: %s\n", strings.Join(r.waiting, "; "))
			r.waiting = nil
			return nil
		}
		r.report(err)
		r.printf("It is set aside, in case a later declaration makes it fit.\n")
		r.waiting = append(r.waiting[max(0, len(r.waiting)+1-mostWaiting):], text)
		return nil
	}
	for i := 0; i < len(r.waiting); i++ {
		if r.exec(ctx, r.waiting[i]) == nil {
			r.printf("Now it fits: %s\n", r.waiting[i])
			r.waiting, i = slices.Delete(r.waiting, i, i+1), -1
		}
	}
	return nil
}
