package stonecutter

import (
	"context"
	"errors"
	"slices"
	"time"
	"unicode/utf8"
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
// returns the stages that were completed. An error is no verdict on the pairs.
func rewrite(
	ctx context.Context, regexes rewriter, program string, pairs []pair, limit time.Duration,
) (text string, stages []Stage, refusal *Refusal, err error) {
	text = program
	left := limit
	for _, p := range pairs {
		r, err := regexes.apply(ctx, p, text, left)
		if refusal := p.refusal(err, limit); refusal != nil {
			return "", stages, refusal, nil
		} else if err != nil {
			return "", nil, nil, err
		}
		left -= r.took
		stage := Stage{Pattern: p.pattern, Replacement: p.replacement, Matches: r.matches}
		text = string(r.text)
		if len(r.marks) > 0 {
			stage.Rows = excerpt(text, r.marks, stageRows)
		}
		stages = append(stages, stage)
	}
	if text != program {
		return text, stages, nil, nil
	}
	why := "the replacements leave it as it was"
	if !slices.ContainsFunc(stages, func(s Stage) bool { return s.Matches > 0 }) {
		why = "no pattern matches it"
	}
	return "", stages, refuse(Unchanged, "the text must change (rule 4), but %s", why), nil
}

// The limits at which a pair is stopped.
var (
	errTooLarge = errors.New("the text is too large")
	errTooSlow  = errors.New("the time ran out")
	errTooDeep  = errors.New("the search backtracked too deeply")
)

// refusal puts an error in applying the pair into words, or returns nil if it is not the pair's fault.
func (p pair) refusal(err error, limit time.Duration) *Refusal {
	switch _, rejected := errors.AsType[rejection](err); {
	case errors.Is(err, errTooLarge):
		return refuse(TooLong, "the text may grow to at most 1 MiB, and the pattern %s took it past that", quote(p.pattern))
	case errors.Is(err, errTooSlow):
		return refuse(Timeout, "the pattern %s was still searching after %s, and was stopped", quote(p.pattern), seconds(limit))
	case errors.Is(err, errTooDeep):
		return refuse(Timeout, "the pattern %s backtracked too deeply, and was stopped", quote(p.pattern))
	case rejected:
		return refuse(BadSegments, "a pair must be valid (rule 2), but %s → %s is not: %v", quote(p.pattern), quote(p.replacement), err)
	}
	return nil
}

// A rewriting is the text that one pair is making.
type rewriting struct {
	text    []byte
	marks   []Span // what has changed, in bytes and in order
	matches int
	took    time.Duration // of the time limit
}

// noteMatch counts a match whose replacement has just been added at start, and marks how the two differ.
func (r *rewriting) noteMatch(old string, start int, carried []carry) {
	r.matches++
	now := string(r.text[start:])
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
