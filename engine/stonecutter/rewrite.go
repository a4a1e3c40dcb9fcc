package stonecutter

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// A Stage is what one pattern and its replacement did to the text.
type Stage struct {
	Pattern, Replacement string // as they were printed
	Matches              int
	// Rows shows the text afterwards, with what changed marked. Of a long text
	// it has the first few rows that changed, and none if nothing did.
	Rows []Row
}

// rewrite applies the pairs in order, by rules 3 and 4. With a refusal it
// returns the stages that were completed.
func rewrite(program string, pairs []pair, limit time.Duration) (text string, stages []Stage, refusal *Refusal) {
	deadline := time.Now().Add(limit)
	text = program
	for _, p := range pairs {
		r, err := p.apply(text, deadline)
		switch {
		case errors.Is(err, errTooLarge):
			return "", stages, refuse(TooLong, "the text may grow to at most 1 MiB, and the pattern %s took it past that", quote(p.pattern))
		case errors.Is(err, regexp2.ErrMatchTimeout):
			return "", stages, refuse(Timeout, "the pattern %s was still searching after %s, and was stopped", quote(p.pattern), seconds(limit))
		case err != nil:
			return "", stages, refuse(Timeout, "the pattern %s backtracked too deeply, and was stopped", quote(p.pattern))
		}
		stage := Stage{Pattern: p.pattern, Replacement: p.replacement, Matches: r.matches}
		text = string(r.text)
		if len(r.marks) > 0 {
			stage.Rows = excerpt(text, r.marks, stageRows)
		}
		stages = append(stages, stage)
	}
	if text != program {
		return text, stages, nil
	}
	why := "the replacements leave it as it was"
	if !slices.ContainsFunc(stages, func(s Stage) bool { return s.Matches > 0 }) {
		why = "no pattern matches it"
	}
	return "", stages, refuse(Unchanged, "the text must change (rule 4), but %s", why)
}

var errTooLarge = errors.New("the text is too large")

// A rewriting is the text that one pair is making.
type rewriting struct {
	text    []byte
	marks   []Span // what has changed, in bytes and in order
	matches int
}

// apply replaces every match. It does not use regexp2's Replace, which can
// neither say what it changed nor be stopped when the text grows too large.
func (p pair) apply(text string, deadline time.Time) (r rewriting, err error) {
	runes := []rune(text)
	offsets := make([]int32, 0, len(runes)+1) // of each rune, in bytes
	for i := range text {
		offsets = append(offsets, int32(i))
	}
	offsets = append(offsets, int32(len(text)))

	pieces, copied := parseReplacement(p.replacement, p.regex), 0
	p.regex.MatchTimeout = max(time.Until(deadline), 0) // for each search
	searchErr := p.regex.FindRunesMatches(runes, 0, func(m regexp2.MatchView) bool {
		group := func(n int) Span {
			at, length, _ := m.GroupRange(n)
			return Span{int(offsets[at]), int(offsets[at+length])}
		}
		match := group(0)
		r.text = append(r.text, text[copied:match.Start]...)
		r.replace(text, pieces, group)
		copied = match.End
		if len(r.text) > MaxProgram {
			err = errTooLarge
		} else if time.Now().After(deadline) {
			err = regexp2.ErrMatchTimeout
		}
		return err == nil
	})
	r.text = append(r.text, text[copied:]...)
	if err == nil && len(r.text) > MaxProgram {
		err = errTooLarge
	}
	return r, errors.Join(err, searchErr)
}

// replace adds what one match becomes, and marks how that differs from the match.
func (r *rewriting) replace(text string, pieces []piece, group func(int) Span) {
	match, start := group(0), len(r.text)
	var carried []carry
	for _, piece := range pieces {
		part := piece.text
		switch piece.group {
		case literal:
		case before:
			part = text[:match.Start]
		case after:
			part = text[match.End:]
		default:
			g := group(piece.group)
			part = text[g.Start:g.End]
			if part != "" && match.Start <= g.Start && g.End <= match.End {
				carried = append(carried, carry{g, Span{len(r.text), len(r.text) + len(part)}})
			}
		}
		r.text = append(r.text, part...)
	}
	r.matches++

	old, now := text[match.Start:match.End], string(r.text[start:])
	if old == now {
		return
	}
	head, tail := commonEnds(old, now)
	changed, count := Span{start + head, len(r.text) - tail}, len(r.marks)
	at := changed.Start
	for _, kept := range append(inPlace(carried), carry{to: Span{changed.End, changed.End}}) {
		if end := min(kept.to.Start, changed.End); at < end {
			r.marks = append(r.marks, Span{at, end})
		}
		at = max(at, kept.to.End)
	}
	if len(r.marks) == count { // nothing is new, so something has gone
		r.marks = append(r.marks, Span{changed.Start, changed.Start})
	}
}

// A carry is a group that a replacement takes over from the old text into the new.
type carry struct{ from, to Span }

// inPlace returns, in order, the groups that read as having stayed: the longest that keep their order.
func inPlace(carried []carry) (kept []carry) {
	slices.SortStableFunc(carried, func(a, b carry) int { return (b.to.End - b.to.Start) - (a.to.End - a.to.Start) })
	for _, c := range carried {
		i, _ := slices.BinarySearchFunc(kept, c, func(a, b carry) int { return a.to.Start - b.to.Start })
		if (i == 0 || kept[i-1].from.End <= c.from.Start) && (i == len(kept) || c.from.End <= kept[i].from.Start) {
			kept = slices.Insert(kept, i, c)
		}
	}
	return kept
}

// commonEnds returns how many bytes two texts share at their start, and then at their end, in whole characters.
func commonEnds(a, b string) (head, tail int) {
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head < len(b) && !utf8.RuneStart(b[head]) {
		head--
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for tail > 0 && !utf8.RuneStart(b[len(b)-tail]) {
		tail--
	}
	return head, tail
}

// A piece is part of a replacement: a group of the match, or one of the things below.
type piece struct {
	group int
	text  string
}

const (
	literal = -1 - iota // the piece's own text
	before              // all that comes before the match
	after               // all that comes after it
)

func parseReplacement(replacement string, regex *regexp2.Regexp) (pieces []piece) {
	rest := strings.ReplaceAll(replacement, `\;`, ";")
	for {
		text, reference, found := strings.Cut(rest, "$")
		pieces = append(pieces, piece{literal, text})
		if !found {
			return pieces
		}
		p, size := parseReference(reference, regex)
		pieces, rest = append(pieces, p), reference[size:]
	}
}

// parseReference reads what follows a $. A $ that refers to nothing stands for
// itself, as the programs of several languages are full of them.
func parseReference(text string, regex *regexp2.Regexp) (p piece, size int) {
	dollar := piece{literal, "$"}
	label := text[:len(text)-len(strings.TrimLeft(text, "0123456789"))]
	size = len(label)
	switch text[:min(1, len(text))] {
	case "$":
		return dollar, 1
	case "&":
		return piece{group: 0}, 1
	case "`":
		return piece{group: before}, 1
	case "'":
		return piece{group: after}, 1
	case "{":
		if end := strings.IndexByte(text, '}'); end > 0 {
			label, size = text[1:end], end+1
		}
	}
	if n, err := strconv.Atoi(label); err == nil && slices.Contains(regex.GetGroupNumbers(), n) {
		return piece{group: n}, size
	}
	if n := regex.GroupNumberFromName(label); label != "" && n >= 0 {
		return piece{group: n}, size
	}
	return dollar, 0
}
