package repl

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/latch/latch/internal/analysis/complete"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// A word is one of the REPL's own commands.
type word struct {
	complete.Form
	also  string // a short form, or ""
	plays bool   // it needs a complete level
	do    func(r *repl, ctx context.Context, rest string) error
}

// words returns the table that feeds dispatch, help and completion.
func words() []word {
	playing := func(usage, also, help string, do func(*repl, context.Context, string) error) word {
		return word{complete.Form{Usage: usage, Help: help}, also, true, do}
	}
	always := func(usage, also, help string, do func(*repl, context.Context, string) error) word {
		return word{complete.Form{Usage: usage, Help: help}, also, false, do}
	}
	return []word{
		playing("step [N]", "s", "Plays the script's next command, or of a long one its next beat.", (*repl).step),
		playing("next [N]", "", "Plays the script's next command to its end, however long.", (*repl).next),
		playing("continue", "c", "Plays the script to a breakpoint, or to its end.", (*repl).resume),
		playing("list", "", "Shows the script around the next statement.", (*repl).list),
		always("scenario [NAME]", "", "Starts another scenario, or lists them.", (*repl).scenario),
		playing("back [N]", "undo", "Takes back a command, one beat of a long command, or a reset.", (*repl).back),
		playing("prev [N]", "", "Takes back a whole command, however long.", (*repl).prev),
		playing("redo [N]", "", "Plays again what was taken back.", (*repl).redo),
		playing("reset", "", "Goes back to the start of the scenario.", (*repl).reset),
		playing("break [LINE|COND]", "", "Stops before a line, or when a condition becomes true.", (*repl).breakAt),
		playing("watch [FACT]", "", "Reports each change of a fact.", (*repl).watch),
		always("clear [LINE|COND|FACT]", "", "Removes a breakpoint or a watch, or all of them.", (*repl).clear),
		playing("look [at NAME]", "l", "Describes the moment, or one thing.", (*repl).look),
		playing("examine NAME", "x", "Describes an item that is held or lies here, or a counter.", (*repl).examine),
		playing("inventory", "i", "Says what the player has.", showing(game.View.Inventory)),
		playing("map", "", "Draws the game.", showing(game.View.Map)),
		playing("facts", "", "Lists every fact.", (*repl).facts),
		playing("print FACT", "p", "Shows one fact, or whether a condition holds.", (*repl).print),
		playing("moves", "", "Lists the commands that would be accepted.", (*repl).moves),
		playing("history [N]", "", "Shows the last commands and what they did.", (*repl).history),
		playing("mark [NAME]", "", "Remembers this moment.", (*repl).mark),
		playing("diff [NAME]", "", "Compares now with a mark: by default the last, or else the start.", (*repl).diff),
		playing("hint", "", "Suggests a command: the next of a win, or the computer player's choice.", explored((*repl).hintStory, (*repl).hint)),
		playing("solve", "", "Gives the rest of a shortest win.", explored((*repl).solveStory, advised((*repl).solve))),
		playing("why", "", "Says why no win is left.", explored((*repl).whyStory, advised((*repl).why))),
		playing("traps [N]", "", "Lists ways to get stuck from here, or proves that there are none.", explored((*repl).storyTraps, advised((*repl).traps))),
		playing("missable", "", "Lists the rooms and items that can be lost for good from here, with a win still left.", advised((*repl).missable)),
		playing("fix", "", "Shows small repairs for a level that is unwinnable or has traps.", advised((*repl).fix)),
		playing("bot [PLAYER|all|none]", "", "Has the computer play for a player, or for `all but PLAYER`.", (*repl).bot),
		playing("skip [on|off]", "", "Ends a player's turn for them when only end is left.", (*repl).skip),
		always("load FILE", "", "Opens a script, a pursuit's configuration or an example.", (*repl).load),
		always("reload", "", "Reads the script again, and keeps your place.", (*repl).reload),
		always("save FILE", "", "Writes a script that replays to this moment.", (*repl).save),
		always("help [WORD]", "?", "Lists what can be typed, or explains one word.", (*repl).help),
		always("quit", "exit", "Leaves.", (*repl).quit),
	}
}

func wordNames(yield func(string) bool) {
	for _, w := range words() {
		if !yield(w.Keyword()) {
			return
		}
	}
}

// splitWord returns a line's first word, folded, and the rest.
func splitWord(text string) (first, rest string) {
	text = strings.TrimSpace(text)
	end := strings.IndexFunc(text+" ", unicode.IsSpace)
	return name.Key(strings.TrimSuffix(text[:end], ":")), strings.TrimSpace(text[end:])
}

// findWord returns the word that a line opens with, if any, and whether a colon marks it as the REPL's.
func findWord(text string) (w *word, rest string, forced bool) {
	first, rest := splitWord(text)
	first, forced = strings.CutPrefix(first, ":")
	for _, w := range words() {
		if first == w.Keyword() || first == w.also && first != "" {
			if !strings.Contains(rest, `"`) {
				rest, _, _ = strings.Cut(" "+rest, " #")
			}
			return &w, strings.TrimSpace(rest), forced
		}
	}
	return nil, rest, forced
}

func isWord(text string) bool {
	w, _, _ := findWord(text)
	return w != nil
}

// takesPath reports whether a line ends in a path, in which brackets and commas mean nothing.
func (r *repl) takesPath(text string) bool {
	w, _, _ := findWord(text)
	return w != nil && strings.HasSuffix(w.Usage, "FILE") && !r.Knows(text)
}

// number reads the count after a REPL command. If there is none, it returns otherwise.
func number(text string, otherwise int) (int, error) {
	if text == "" {
		return otherwise, nil
	}
	n, err := strconv.Atoi(strings.ReplaceAll(text, ",", ""))
	if err != nil && !errors.Is(err, strconv.ErrRange) || n < 1 {
		return 0, fmt.Errorf("expected a whole number of 1 or more, but found %s", prose.Clip(text, 40))
	}
	return min(n, math.MaxInt-1), nil
}

// unquote takes off the quotes that a name or a path may have been typed in.
func unquote(text string) string { return strings.Trim(text, `"“”'`) }

func (r *repl) quit(context.Context, string) error {
	r.done = r.mayDiscard("Quit", true)
	return nil
}

func (r *repl) help(_ context.Context, topic string) error {
	v := complete.Of(r.Program())
	var own []complete.Form
	for _, w := range words() {
		if w.also != "" {
			w.Help += " Also: " + w.also + "."
		}
		own = append(own, w.Form)
	}
	switch topic = strings.TrimPrefix(name.Key(topic), ":"); topic {
	case "":
		r.printForms("Commands of the game", v.Commands)
		r.printForms("Words of the REPL (start with : if the level has a command of the same name)", own)
		r.printTerms("How to play (help rules)", r.terms("rules"))
		r.printf("Any statement of the language works too: see help language, and help facts.\n")
	case "language":
		r.printForms("Statements", v.Statements)
		r.printForms("Declarations", v.Declarations)
	case "facts":
		r.printForms("Facts", v.Facts)
	default:
		forms, terms := v.Forms(topic), r.terms(topic)
		if w, _, _ := findWord(topic); w != nil {
			forms = append(forms, w.Form)
		}
		if len(forms) == 0 && len(terms) == 0 {
			return fmt.Errorf("there is no help on %s%s", topic, name.Suggest(topic, wordNames))
		}
		r.printTerms("", terms)
		r.printForms("", forms)
	}
	return nil
}

func (r *repl) printForms(title string, forms []complete.Form) {
	const column, width = 26, 80
	if title != "" {
		fmt.Fprintln(r.out, r.style.Bold(title))
	}
	for _, f := range forms {
		if prose.Width(f.Usage) > column {
			r.printf("  %s\n", f.Usage)
			f.Usage = ""
		}
		for _, line := range prose.Wrap(strings.Fields(f.Help), width-column-4) {
			r.printf("  %s  %s\n", prose.Pad(f.Usage, column), line)
			f.Usage = ""
		}
	}
}
