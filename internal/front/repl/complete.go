package repl

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/latch/latch/internal/analysis/complete"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
)

// complete returns the ways to go on with a line.
func (r *repl) complete(line string) []complete.Candidate {
	v := complete.Of(r.Program())
	if session, err := r.Session(); err == nil {
		v.Moves = append([]string{}, r.game().View.Moves(session.State())...)
		if narrator, ok := r.game().View.(game.Narrator); ok {
			v.Directions = narrator.Directions(session.State())
		}
	}
	w, _, _ := findWord(line)
	start := strings.LastIndexByte(line, ' ') + 1
	var found []complete.Candidate
	offer := func(text string) {
		taken := slices.ContainsFunc(found, func(c complete.Candidate) bool { return c.Text == text })
		if !taken && strings.HasPrefix(name.Key(text), name.Key(line[start:])) {
			found = append(found, complete.Candidate{Text: text, Start: start})
		}
	}
	var choices []string
	switch {
	case strings.TrimSpace(line[:start]) == "":
		if strings.HasPrefix(line[start:], ":") {
			start++
		} else {
			found = v.Statement(line)
		}
		choices = slices.Collect(wordNames)
	case w == nil || !strings.HasPrefix(line, ":") && r.Knows(line):
		return v.Statement(line)
	case strings.Contains(w.Usage, "FACT") || strings.Contains(w.Usage, "COND"):
		return v.Condition(line)
	case w.Keyword() == "examine", w.Keyword() == "look":
		return v.Item(line)
	case strings.HasSuffix(w.Usage, "FILE"):
		choices = paths(line[start:])
	case w.Keyword() == "scenario":
		choices = r.Program().Scenarios()
	case w.Keyword() == "bot":
		choices = r.seatChoices()
	case w.Keyword() == "diff":
		for _, m := range r.marks {
			choices = append(choices, m.name)
		}
	case w.Keyword() == "help":
		choices = append(slices.Collect(wordNames), "language")
		for _, verb := range v.Commands {
			choices = append(choices, verb.Keyword())
		}
	}
	for _, choice := range choices {
		offer(choice)
	}
	return found
}

// paths returns the scripts and folders whose paths begin so.
func paths(typed string) (found []string) {
	dir, base := filepath.Split(typed)
	entries, _ := os.ReadDir(cmp.Or(dir, ".")) // what cannot be read has nothing to offer
	for _, entry := range entries {
		switch file := entry.Name(); {
		case !strings.HasPrefix(file, base) || file[0] == '.':
		case entry.IsDir():
			found = append(found, dir+file+"/")
		case slices.Contains([]string{".latch", ".cfg"}, strings.ToLower(filepath.Ext(file))):
			found = append(found, dir+file)
		}
	}
	return found
}
