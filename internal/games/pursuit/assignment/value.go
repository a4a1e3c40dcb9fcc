package assignment

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/base/prose"
)

// A value is a part of a [Config], as the file spells it.
type value interface {
	// read sets it from the text after the =, or reports why it cannot.
	read(*parser, text)
	String() string
}

const maxInt = math.MaxInt

type number struct {
	to          *int
	least, most int
}

func (v number) String() string { return strconv.Itoa(*v.to) }

func (v number) read(p *parser, t text) {
	// Out of range, Atoi returns the nearest int.
	switch n, err := strconv.Atoi(t.String()); {
	case errors.Is(err, strconv.ErrSyntax):
		p.expected(t, "a whole number")
	case n < v.least:
		p.expected(t, "a number of at least "+prose.Number(v.least))
	case n > v.most || err != nil:
		p.expected(t, "a number of at most "+prose.Number(v.most))
	default:
		*v.to = n
	}
}

// A length is printed from its list, and what the file says of it is ignored.
type length struct{ of *[]pursuit.Cell }

func (v length) String() string   { return strconv.Itoa(len(*v.of)) }
func (length) read(*parser, text) {}

type rule struct{ to *string }

// maxRule keeps a rule within one line of a script.
const maxRule = 1_000_000

func (v rule) String() string { return *v.to }

func (v rule) read(p *parser, t text) {
	var letters []byte
	for i, r := range t.String() {
		if upper := unicode.ToUpper(r); strings.ContainsRune(pursuit.Directions, upper) {
			letters = append(letters, byte(upper))
		} else if !isSpace(r) {
			_, size := utf8.DecodeRuneInString(t.String()[i:])
			p.expected(t.slice(i, i+size), "the letters U, D, L and R")
			return
		}
	}
	if len(letters) > maxRule {
		p.errorf(t, "%s is longer than the limit of %s", p.key, prose.Count(maxRule, "letter"))
	}
	*v.to = string(letters)
}

// A position is the cell on which a character starts.
type position struct{ to *pursuit.Cell }

func (v position) String() string { return v.to.String() }

func (v position) read(p *parser, t text) { *v.to, _ = p.cell(t, true) }

type cells struct{ to *[]pursuit.Cell }

func (v cells) String() string { return "[" + strings.Join(spell(*v.to), ";") + "]" }

func spell(cells []pursuit.Cell) []string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = cell.String()
	}
	return texts
}

func (v cells) read(p *parser, t text) {
	*v.to = nil
	rest, ok := t.inside("[", "]")
	if !ok && t.String() != "" {
		p.expected(t, "a list on one line, such as [(1,2);(2,3)]")
		return
	}
	for {
		rest = rest.trimFunc(func(r rune) bool { return isSpace(r) || r == ';' || r == ',' })
		if rest.String() == "" {
			return
		}
		first := rest
		_, rest, _ = rest.cut(")")
		first.End = rest.Offset
		cell, ok := p.cell(first, false)
		if !ok {
			return
		}
		*v.to = append(*v.to, cell)
	}
}

func (p *parser) cell(t text, start bool) (pursuit.Cell, bool) {
	pair, bracketed := t.inside("(", ")")
	first, second, _ := pair.cut(",")
	row, rowErr := strconv.Atoi(first.trim().String())
	column, columnErr := strconv.Atoi(second.trim().String())
	if !bracketed || rowErr != nil || columnErr != nil {
		p.expected(t, "a cell such as (1,3)")
		return pursuit.Cell{}, false
	}
	cell := pursuit.Cell{Row: row, Column: column}
	p.placed = append(p.placed, placed{p.key, t, cell, start})
	return cell, true
}
