package fungorium

import (
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/fungorium"
	"github.com/latch/latch/internal/base/prose"
)

// screenWidth is how many columns the map may take.
const screenWidth = 80

// Map has a line for each tecton if that fits the screen, and else as many as each needs.
func (view) Map(state engine.State) string {
	c := newScene(state)
	text := c.wideMap()
	for line := range strings.Lines(text) {
		if prose.Width(strings.TrimSuffix(line, "\n")) > screenWidth {
			text = c.narrowMap()
			break
		}
	}
	if hidden := c.hidden(); hidden != "" {
		text += hidden + "\n"
	}
	return text
}

const waysTitle = "neighbours [threads]"

// wideMap has a column for each kind of thing that is on the board.
func (c scene) wideMap() string {
	titles := []string{"tecton", "kind", "body", "spores", "insects", waysTitle}
	rows := [][]string{make([]string, len(titles))}
	for _, t := range c.tectons {
		row := []string{t.String(), kind(t), c.body(t), spores(t), c.guests(t), c.ways(t)}
		for i, cell := range row {
			if cell != "" {
				rows[0][i] = titles[i]
			}
		}
		rows = append(rows, row)
	}
	return prose.Table(rows)
}

// narrowMap stacks all that is on a tecton in one column, and wraps what is long.
func (c scene) narrowMap() string {
	const mostForName, mostForContents, gaps = 16, 30, 4
	names, contents := [][]string{{"tecton"}}, [][]string{{"on it"}}
	for _, t := range c.tectons {
		name := wrap(t.String(), mostForName)
		if both := t.String() + " " + kind(t); prose.Width(both) <= mostForName {
			name = []string{strings.TrimSpace(both)}
		} else {
			name = append(name, wrap(kind(t), mostForName)...)
		}
		names = append(names, name)
		contents = append(contents, slices.Concat(
			wrap(labelled("body ", c.body(t)), mostForContents),
			wrap(labelled("spores ", spores(t)), mostForContents),
			wrap(c.guests(t), mostForContents)))
	}
	ways, room := [][]string{{waysTitle}}, screenWidth-gaps-widest(names)-widest(contents)
	for _, t := range c.tectons {
		ways = append(ways, wrap(c.ways(t), room))
	}
	var rows [][]string
	for i := range names {
		for line := range max(len(names[i]), len(contents[i]), len(ways[i])) {
			rows = append(rows, []string{lineOf(names[i], line), lineOf(contents[i], line), lineOf(ways[i], line)})
		}
	}
	return prose.Table(rows)
}

// kind returns a tecton's kind, or "" for the usual one.
func kind(t *rules.Tecton) string {
	if t.Kind == rules.Open {
		return ""
	}
	return t.Kind.String()
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + text
}

func lineOf(cell []string, line int) string {
	if line < len(cell) {
		return cell[line]
	}
	return ""
}

func widest(cells [][]string) (width int) {
	for _, line := range slices.Concat(cells...) {
		width = max(width, prose.Width(line))
	}
	return width
}

// wrap breaks a text into lines of at most so many columns. Where it can, it keeps a note in brackets with what it is about.
func wrap(text string, width int) []string {
	var phrases []string
	depth := 0
	for _, word := range strings.Fields(text) {
		if last := len(phrases) - 1; last >= 0 && (depth > 0 || word[0] == '(') && prose.Width(phrases[last]+" "+word) <= width {
			phrases[last] += " " + word
		} else {
			phrases = append(phrases, word)
		}
		depth += strings.Count(word, "(") + strings.Count(word, "[") - strings.Count(word, ")") - strings.Count(word, "]")
	}
	return prose.Wrap(phrases, width)
}
