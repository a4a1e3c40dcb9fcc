package ink

import (
	"slices"
	"strings"
)

// A piece is one part of what a turn has written. Glue and the end of a function take pieces back, so lines are made only afterwards.
type piece struct {
	kind pieceKind
	text string
}

type pieceKind uint8

const (
	pieceWords pieceKind = iota
	pieceSpace
	pieceNewline
	pieceGlue
	pieceDone // the story has said DONE here, and then taken a fallback choice
	// The rest stop glue.
	pieceTag
	pieceBeginTag
	pieceEndTag
	pieceBeginString
)

func (p piece) isText() bool { return p.kind <= pieceNewline }

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

// write adds text. Line breaks at either end of it count as the story's own.
func (s *State) write(text string) {
	if text == "\n" {
		s.add(piece{pieceNewline, text})
		return
	}
	start, end := 0, len(text)
	for start < end && (isSpace(text[start]) || text[start] == '\n') {
		start++
	}
	for start < end && (isSpace(text[end-1]) || text[end-1] == '\n') {
		end--
	}
	head, tail := strings.IndexByte(text[:start], '\n'), strings.IndexByte(text[end:], '\n')
	switch {
	case head >= 0:
		if head > 0 {
			s.write(text[:head])
		}
		s.write("\n")
		if rest := text[strings.LastIndexByte(text[:start], '\n')+1:]; rest != "" {
			s.write(rest)
		}
	case tail >= 0:
		s.write(text[:end+tail])
		s.write(text[end+tail:])
	case start == end:
		s.add(piece{pieceSpace, text})
	default:
		s.add(piece{pieceWords, text})
	}
}

// add adds a piece of text. No line ends after glue, or at the start of a function, until words have come.
func (s *State) add(p piece) {
	top := s.top()
	opensFunction := top.calls == callsFunction && top.written != none && (len(s.strings) == 0 || s.strings[len(s.strings)-1] < top.written)
	isGlued := s.isGlued()
	switch {
	case p.kind == pieceNewline && (isGlued || opensFunction || s.isLineEmpty()):
		return
	case p.kind == pieceWords:
		for i := len(s.out) - 1; isGlued && i >= 0 && s.out[i].kind <= pieceTag; i-- {
			if s.steps++; s.out[i].kind == pieceGlue {
				s.out, s.glues = slices.Delete(s.out, i, i+1), s.glues-1
				isGlued = s.glues > 0
			}
		}
		for i := len(s.frames) - 1; opensFunction && s.frames[i].calls == callsFunction; i-- {
			s.frames[i].written = none
		}
	}
	s.out = append(s.out, p)
}

func (s *State) isGlued() bool {
	for i := len(s.out) - 1; s.glues > 0 && i >= 0 && s.out[i].kind != pieceBeginString; i-- {
		if s.steps++; s.out[i].kind == pieceGlue {
			return true
		}
	}
	return false
}

func (s *State) isLineEmpty() bool {
	for _, p := range slices.Backward(s.out) {
		if s.steps++; p.isText() && (p.kind != pieceSpace || len(s.strings) == 0) {
			return p.kind == pieceNewline
		} else if p.kind == pieceBeginString {
			return false
		}
	}
	return true
}

// glue takes back the line breaks since the last words.
func (s *State) glue() {
	from := len(s.out)
	for i := from - 1; i >= 0 && s.out[i].kind != pieceWords && s.out[i].kind < pieceTag; i-- {
		if s.steps++; s.out[i].kind == pieceNewline {
			from = i
		}
	}
	s.dropText(from)
	s.out, s.glues = append(s.out, piece{kind: pieceGlue}), s.glues+1
}

func (s *State) dropText(from int) {
	s.out = s.out[:from+len(slices.DeleteFunc(s.out[from:], piece.isText))]
}

// trimFunction takes back the space and the line breaks that a function has written last.
func (s *State) trimFunction(written int32) {
	from, floor := len(s.out), max(0, int(written))
	if len(s.strings) > 0 {
		floor = max(floor, int(s.strings[len(s.strings)-1]))
	}
	for from > floor && s.out[from-1].kind != pieceWords {
		from, s.steps = from-1, s.steps+1
	}
	s.dropText(from)
}

// cut removes the pieces from an index on, and returns their text.
func (s *State) cut(from int) (text string) {
	for _, p := range s.out[from:] {
		if p.isText() {
			text += p.text
			s.steps += len(text) / 16
		} else if p.kind == pieceGlue {
			s.glues--
		}
	}
	s.out = s.out[:from]
	return text
}

func (s *State) endString() {
	if len(s.strings) == 0 {
		s.fail("a string ends that has not begun")
		return
	}
	start := min(int(s.strings[len(s.strings)-1]), len(s.out))
	s.strings = s.strings[:len(s.strings)-1]
	var tags []piece
	for _, p := range s.out[start:] {
		if p.kind == pieceTag {
			tags = append(tags, p)
		}
	}
	v := String(s.cut(start))
	if s.blur.isInexact() {
		if v = (Value{kind: kindUnknown, of: s.blur.of}); len(s.strings) == 0 {
			s.blur = Value{}
		}
	}
	s.out, s.top().isEvaluating = append(s.out, tags...), true
	s.push(v)
}

// endTag closes a tag. One in a choice's text waits on the stack for that choice.
func (s *State) endTag() {
	if len(s.strings) == 0 {
		s.out = append(s.out, piece{kind: pieceEndTag})
		return
	}
	start := len(s.out) - 1
	for start > 0 && s.out[start].kind <= pieceTag {
		start--
	}
	if s.out[start].kind != pieceBeginTag {
		s.fail("a tag ends that has not begun")
		return
	}
	s.push(Value{kind: kindTag, s: tidy(s.cut(start))})
}

// isExcused reports whether the story may run out of content here. Ink forgets a DONE only when it starts on another line.
func (s *State) isExcused() bool {
	hasWords := false
	done := slices.IndexFunc(s.out, func(p piece) bool { return p.kind == pieceDone })
	if done >= 0 && s.space != nil && !s.space.isWordy {
		s.doubt().isWordy = true
	}
	for i := len(s.out) - 1; done >= 0; i-- {
		switch kind := s.out[i].kind; {
		case kind == pieceDone:
			return true
		case kind == pieceNewline && hasWords:
			return false
		case kind == pieceWords || kind == pieceTag:
			hasWords = true
		}
	}
	return false
}

// A Line is a paragraph of the story.
type Line struct {
	Text string
	Tags []string
}

// Lines returns what the story has written since the last choice.
func (s *State) Lines() (lines []Line) {
	var line Line
	var tag string
	inTag := false
	for _, p := range s.out {
		switch {
		case p.kind == pieceBeginString: // an error has struck in it
			return finish(lines, line)
		case p.kind == pieceTag:
			line.Tags = append(line.Tags, p.text)
		case p.kind == pieceBeginTag || p.kind == pieceEndTag:
			if tag != "" {
				line.Tags = append(line.Tags, tidy(tag))
			}
			tag, inTag = "", p.kind == pieceBeginTag
		case inTag:
			tag += p.text
		case p.kind == pieceNewline:
			lines, line = append(lines, Line{tidy(line.Text), line.Tags}), Line{}
		default:
			line.Text += p.text
		}
	}
	if tag != "" {
		line.Tags = append(line.Tags, tidy(tag))
	}
	return finish(lines, line)
}

// finish adds a line that no break has ended, and drops the blank ones that nothing follows.
func finish(lines []Line, last Line) []Line {
	if last.Text = tidy(last.Text); !last.isBlank() {
		return append(lines, last)
	}
	for len(lines) > 1 && lines[len(lines)-1].isBlank() {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func (l Line) isBlank() bool { return l.Text == "" && len(l.Tags) == 0 }

// tidy trims each line of a text, and makes one space of several.
func tidy(text string) string {
	text = strings.Trim(text, " \t")
	if !strings.Contains(text, "  ") && strings.IndexByte(text, '\t') < 0 && strings.IndexByte(text, '\n') < 0 {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.Join(strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' }), " ")
	}
	return strings.Join(lines, "\n")
}
