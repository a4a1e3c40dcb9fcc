package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// watchAndTest tests, and tests again after each change, until it is interrupted.
func (t *tester) watchAndTest(ctx context.Context, paths []string) error {
	if slices.Contains(paths, "-") {
		return errors.New("--watch cannot watch standard input")
	}
	for {
		err := t.test(ctx, paths)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		t.report(err)
		if err := t.out.Flush(); err != nil {
			return err
		}
		fmt.Fprintln(t.stderr, t.errStyle.Faint("Watching for changes. Ctrl-C stops."))
		if !t.awaitChange(ctx, paths) {
			return errStoppedAsMeant
		}
		t.printf("\n")
	}
}

// awaitChange waits until testing again would find other scripts, or read something else. It reports false if ctx ends first.
func (t *tester) awaitChange(ctx context.Context, paths []string) bool {
	const interval, settling = 200 * time.Millisecond, 100 * time.Millisecond
	for wait := interval; sleep(ctx, wait); {
		began := time.Now()
		found, _ := scripts(paths) // testing reports what cannot be read
		if !slices.Equal(found, t.found) || t.opened.Changed() {
			return sleep(ctx, settling) // one save may be several writes
		}
		wait = max(interval, 10*time.Since(began)) // so that a large tree does not keep a core busy
	}
	return false
}

// sleep waits, and reports false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
