// Package classic reads a level in the form of the Code Golf challenge
// "A Tiny Adventure": ten rooms, the recipes, the capacity and the commands,
// each as one argument.
package classic

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

// Usage shows the arguments.
const Usage = "R0 … R9 N RECIPE… CAPACITY COMMAND…"

const (
	rooms = 10
	// LeastArguments is how many a level with no recipe and no command has.
	LeastArguments = rooms + 2
)

// Script returns the level that the arguments describe, as a script.
func Script(args []string) (string, error) {
	if len(args) < LeastArguments {
		return "", fmt.Errorf("a classic level takes at least %d arguments, not %d: %s, with '' for an empty room", LeastArguments, len(args), Usage)
	}
	r := reader{args: args}
	var level, commands strings.Builder
	placed := map[rune]int{}
	for room := range rooms {
		items := r.next()
		if !isLetters(items) {
			r.fail("room %d must be letters from A to Z, or '' if it is empty", room)
			continue
		}
		for _, item := range items {
			if earlier, twice := placed[item]; twice {
				r.fail("item %c is placed twice, in room %d and in room %d", item, earlier, room)
			}
			placed[item] = room
		}
		if items != "" {
			fmt.Fprintf(&level, "room %d: %s\n", room, strings.Join(strings.Split(items, ""), " "))
		}
	}
	recipes, ok := r.number("the number of recipes", len(args)-LeastArguments)
	if !ok {
		return "", r.err()
	}
	for range recipes {
		if recipe := r.next(); len(recipe) == 3 && isLetters(recipe) {
			fmt.Fprintf(&level, "recipe %c + %c -> %c\n", recipe[0], recipe[1], recipe[2])
		} else {
			r.fail("a recipe is three letters, as YZJ is Y + Z -> J")
		}
	}
	capacity, _ := r.number("the capacity", 26)
	for r.at < len(args) {
		commands.WriteString("  " + r.command() + "\n")
	}
	if err := r.err(); err != nil {
		return "", err
	}
	return fmt.Sprintf("capacity %d\n%s\ncommands {\n%s}\n", capacity, &level, &commands), nil
}

type reader struct {
	args []string
	at   int
	errs []error
}

func (r *reader) next() string {
	r.at++
	return strings.ToUpper(strings.TrimSpace(r.args[r.at-1]))
}

// fail reports the argument that was read last.
func (r *reader) fail(format string, args ...any) {
	if len(r.errs) < grammar.MaxErrors {
		r.errs = append(r.errs, fmt.Errorf("argument %d, %q: %s", r.at, prose.Clip(r.args[r.at-1], 40), fmt.Sprintf(format, args...)))
	}
}

func (r *reader) err() error { return errors.Join(r.errs...) }

func (r *reader) number(what string, most int) (int, bool) {
	n, err := strconv.Atoi(r.next())
	if err != nil || n < 0 || n > most {
		r.fail("%s must be a number from 0 to %d here", what, most)
		return 0, false
	}
	return n, true
}

func (r *reader) command() string {
	text := r.next()
	if text != "" {
		switch verb, rest := text[0], text[1:]; {
		case verb == 'P' && len(rest) == 1 && isLetters(rest):
			return "take " + rest
		case verb == 'D' && len(rest) == 1 && isLetters(rest):
			return "drop " + rest
		case verb == 'C' && len(rest) == 2 && isLetters(rest):
			return "combine " + rest[:1] + " + " + rest[1:]
		case verb == 'G' && name.IsDigits(rest) && len(strings.TrimLeft(rest, "0")) <= 1:
			return "go " + rest[len(rest)-1:]
		}
	}
	r.fail("a command is PX (take), DX (drop), CXY (combine) or G0 to G9 (go)")
	return ""
}

func isLetters(s string) bool { return strings.Trim(s, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" }
