package assignment

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

// Parse reads a configuration file. If it has mistakes, the error is a
// [grammar.Errors] with all of them.
func Parse(src *grammar.Source) (c *Config, warnings grammar.Errors, err error) {
	c = &Config{}
	p := parser{fields: c.fields(), seen: map[string]entry{}}
	whole := text{Source: src, End: len(src.Text)}
	if p.foreign(whole) {
		return nil, nil, p.errors
	}
	for rest := whole; rest.Offset < rest.End && len(p.errors) < grammar.MaxErrors; {
		var line text
		line, rest, _ = rest.cut("\n")
		p.line(line)
	}
	p.checkMissing(whole)
	p.checkCells(&pursuit.Maze{Rows: c.Rows, Columns: c.Columns})
	if len(p.errors) > 0 {
		slices.SortStableFunc(p.errors, func(a, b *grammar.Error) int { return a.Span.Offset - b.Span.Offset })
		return nil, nil, p.errors
	}
	return c, p.warnings, nil
}

type parser struct {
	fields []field
	key    string // of the line in hand
	seen   map[string]entry
	// placed has every cell that was read. They are checked last, as the grid's size may come after them.
	placed           []placed
	errors, warnings grammar.Errors
}

// An entry is a key's line, and what its value came to.
type entry struct {
	line  text
	value string
}

type placed struct {
	key   string
	at    text
	cell  pursuit.Cell
	start bool
}

func (p *parser) errorf(at text, format string, args ...any) *grammar.Error {
	err := &grammar.Error{Span: grammar.Span(at), Message: fmt.Sprintf(format, args...)}
	if len(p.errors) < grammar.MaxErrors {
		p.errors = append(p.errors, err)
	}
	return err
}

// expected reports that the key's value, or a part of it, is not what it should be.
func (p *parser) expected(at text, what string) {
	if at.String() == "" {
		p.errorf(at, "%s needs %s here", p.key, what)
	} else {
		p.errorf(at, "%s needs %s, not %q", p.key, what, prose.Clip(at.String(), 40))
	}
}

// foreign reports a file that is of another kind altogether, of which every line would be an error.
func (p *parser) foreign(whole text) bool {
	if before, _, found := whole.cut("\x00"); found {
		p.errorf(before.end(), "NUL byte: this is not text, or is UTF-16 without a byte-order mark; save it as UTF-8")
	} else if before, _, found := whole.cut("\r"); found && !strings.Contains(whole.trim().String(), "\n") {
		p.errorf(before.end(), "carriage return without a line feed; save the file with LF or CRLF line breaks")
	} else if before, _, found := whole.cut("game pursuit"); found && strings.HasSuffix("\n"+before.String(), "\n") {
		p.errorf(before.end(), "this is a script, not a configuration file; play it with latch run")
	}
	return len(p.errors) > 0
}

func (p *parser) line(line text) {
	line, _, _ = line.cut("#")
	line, _, _ = line.cut("//")
	line = line.trim()
	if s := line.String(); s == "" || s == closing || strings.EqualFold(s, opening) {
		return
	}
	key, value, found := line.cut("=")
	key, value = key.trim(), value.trim()
	if !found || key.String() == "" {
		p.errorf(line, "expected KEY=value, but found %q", prose.Clip(line.String(), 40))
		return
	}
	p.key = strings.ToUpper(key.String())
	i := slices.IndexFunc(p.fields, func(f field) bool { return f.key == p.key })
	if i < 0 {
		p.unknown(key)
		return
	}
	errors := len(p.errors)
	value, _ = value.inside(`"`, `"`)
	p.fields[i].value.read(p, value)
	now := entry{line, p.fields[i].value.String()}
	if _, ignored := p.fields[i].value.(length); ignored {
		return
	}
	if earlier, twice := p.seen[p.key]; twice && earlier.value != now.value && len(p.errors) == errors {
		p.errorf(line, "%s is given twice, with different values", p.key).Notes = []grammar.Note{
			{Span: grammar.Span(earlier.line), Message: "the earlier one is here"},
		}
	}
	p.seen[p.key] = now
}

// unknown reports a key. It cannot be passed over, as a misspelt ARRAY_WALLS would silently lose the walls.
func (p *parser) unknown(key text) {
	var keys []string
	for _, f := range p.fields {
		keys = append(keys, f.key)
	}
	p.errorf(key, "unknown key %s%s", prose.Clip(key.String(), 40), name.Suggest(prose.Clip(p.key, 40), slices.Values(keys)))
}

func (p *parser) checkMissing(whole text) {
	var missing []string
	for _, f := range p.fields {
		if _, ok := p.seen[f.key]; !ok && !f.optional {
			missing = append(missing, f.key)
		}
	}
	if len(missing) > 0 {
		p.errorf(whole.trim().end(), "the file ends without %s", prose.And(missing))
	}
}

func (p *parser) checkCells(grid *pursuit.Maze) {
	if grid.Rows == 0 || grid.Columns == 0 {
		return // and that has been reported
	}
	for _, c := range p.placed {
		if grid.Contains(c.cell) {
			continue
		}
		message := fmt.Sprintf("%s: %s is outside the %d x %d map", c.key, c.cell, grid.Rows, grid.Columns)
		if c.start {
			p.errorf(c.at, "%s, whose cells count from (0,0)", message)
		} else if len(p.warnings) < grammar.MaxErrors {
			p.warnings = append(p.warnings, &grammar.Error{Span: grammar.Span(c.at), Message: message + ", and is ignored", Warning: true})
		}
	}
}

// A text is a piece of the file that knows where it stands.
type text grammar.Span

func (t text) String() string { return grammar.Span(t).Text() }

func (t text) slice(from, to int) text { return text{t.Source, t.Offset + from, t.Offset + to} }

func (t text) end() text { return text{t.Source, t.End, t.End} }

// cut is like [strings.Cut].
func (t text) cut(sep string) (before, after text, found bool) {
	s := t.String()
	if i := strings.Index(s, sep); i >= 0 {
		return t.slice(0, i), t.slice(i+len(sep), len(s)), true
	}
	return t, t.end(), false
}

func (t text) trim() text { return t.trimFunc(isSpace) }

func (t text) trimFunc(drop func(rune) bool) text {
	s := strings.TrimRightFunc(t.String(), drop)
	return t.slice(len(s)-len(strings.TrimLeftFunc(s, drop)), len(s))
}

// inside returns what is between a pair of brackets, if they stand round the text.
func (t text) inside(opening, closing string) (text, bool) {
	s := t.String()
	if len(s) < len(opening)+len(closing) || !strings.HasPrefix(s, opening) || !strings.HasSuffix(s, closing) {
		return t, false
	}
	return t.slice(len(opening), len(s)-len(closing)), true
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' }
