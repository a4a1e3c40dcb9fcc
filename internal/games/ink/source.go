package ink

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	rules "github.com/latch/latch/engine/ink"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

// A sourceIndex has the lines of a story's source, by the full name of the stitch or knot that they are in. The JSON keeps no lines.
type sourceIndex map[string]*section

type section struct {
	header  grammar.Span
	choices []grammar.Span
}

// readSource indexes the source of a story, if that is the file itself or lies beside it.
func readSource(site *game.Site, path string, file *grammar.Source) sourceIndex {
	if hasSuffix(path, ".json") {
		stem := strings.TrimSuffix(path, filepath.Ext(path))
		file, _ = site.Open(site.Stmt.Source, strings.TrimSuffix(stem, ".ink")+".ink") // without it, findings have no lines
	}
	if file == nil || !hasSuffix(file.Name, ".ink") {
		return nil
	}
	index, files := sourceIndex{"": {}}, []*grammar.Source{file}
	for i := 0; i < len(files); i++ {
		for _, include := range index.add(files[i]) {
			if src, err := site.Open(file, include); err == nil && !slices.Contains(files, src) {
				files = append(files, src)
			}
		}
	}
	return index
}

// add indexes one file, and returns the paths that it includes.
func (index sourceIndex) add(src *grammar.Source) (includes []string) {
	knot, at, offset, inComment := "", index[""], 0, false
	for line := range strings.Lines(src.Text) {
		text := strings.TrimSpace(line)
		start := offset + strings.Index(line, text)
		span := grammar.Span{Source: src, Offset: start, End: start + len(text)}
		offset += len(line)
		text, _, _ = strings.Cut(text, "//")
		words := strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		switch path, isInclude := strings.CutPrefix(text, "INCLUDE "); {
		case inComment:
		case isInclude:
			includes = append(includes, strings.TrimSpace(path))
		case strings.HasPrefix(text, "==") && len(words) > 0:
			if knot = words[0]; knot == "function" && len(words) > 1 {
				knot = words[1]
			}
			at = &section{header: span}
			index[knot] = at
		case strings.HasPrefix(text, "=") && len(words) > 0:
			at = &section{header: span}
			index[strings.TrimPrefix(knot+"."+words[0], ".")] = at
		case strings.HasPrefix(text, "*") || strings.HasPrefix(text, "+"):
			at.choices = append(at.choices, span)
		}
		if opens, closes := strings.LastIndex(text, "/*"), strings.LastIndex(line, "*/"); opens >= 0 || closes >= 0 {
			inComment = opens >= 0 && !strings.Contains(text[opens:], "*/")
		}
	}
	return includes
}

// LocatePlace returns the line that opens a stitch or a knot. It has no source if that is not known.
func (b *binding) LocatePlace(p rules.Place) grammar.Span {
	if at := b.source[b.setup.Story.Name(p)]; at != nil {
		return at.header
	}
	return grammar.Span{}
}

// LocateChoice returns the line of a choice, or else that of its stitch or knot.
// It goes by order if the source and the story have as many choices there, and else by the choice's words.
func (b *binding) LocateChoice(choice rules.Point) grammar.Span {
	st := b.setup.Story
	place := st.Section(choice)
	at := b.source[st.Name(place)]
	if at == nil {
		return grammar.Span{}
	}
	if siblings := slices.DeleteFunc(st.Choices(), func(p rules.Point) bool { return st.Section(p) != place }); len(siblings) == len(at.choices) {
		return at.choices[slices.Index(siblings, choice)]
	}
	words, _, _ := strings.Cut(st.ChoiceText(choice), "…")
	hasWords := func(line grammar.Span) bool { return strings.Contains(strings.ReplaceAll(line.Text(), "[", ""), words) }
	if i := slices.IndexFunc(at.choices, hasWords); i >= 0 && !slices.ContainsFunc(at.choices[i+1:], hasWords) {
		return at.choices[i]
	}
	return at.header
}

// choiceLabels returns the full name and the content of each choice that has a label. The JSON keeps only the labels of gathers.
func (b *binding) choiceLabels() (names []string, places []rules.Place) {
	st := b.setup.Story
	bySection := map[string][]rules.Point{}
	for _, choice := range st.Choices() {
		title := st.Name(st.Section(choice))
		bySection[title] = append(bySection[title], choice)
	}
	for _, title := range slices.Sorted(maps.Keys(bySection)) {
		at := b.source[title]
		if at == nil || len(at.choices) != len(bySection[title]) {
			continue
		}
		for i, line := range at.choices {
			rest, hasLabel := strings.CutPrefix(strings.TrimLeft(line.Text(), "*+ \t"), "(")
			if label, _, isClosed := strings.Cut(rest, ")"); hasLabel && isClosed {
				names, places = append(names, strings.TrimPrefix(title+"."+strings.TrimSpace(label), ".")), append(places, st.Content(bySection[title][i]))
			}
		}
	}
	return names, places
}
