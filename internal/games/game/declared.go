package game

import (
	"fmt"

	"github.com/latch/latch/internal/base/name"
)

// A Declaration is one thing that a finished level says, whichever statements, includes,
// templates and defaults it came from. Two levels with the same declarations play alike.
type Declaration struct {
	// Subject is what it is about, such as "room hall". Another text about the same subject is a change.
	Subject string
	// Text is how a script would say it.
	Text string
	// Meaning is the same for two declarations only if they say the same.
	Meaning string
	// Sequence, if set, names the declarations among which its place in the order matters.
	Sequence string
}

// Declare returns the declaration whose text is a subject and then some words, in all of which letter case means nothing.
func Declare(subject, format string, args ...any) Declaration {
	text := subject + fmt.Sprintf(format, args...)
	return Declaration{Subject: name.Key(subject), Text: text, Meaning: name.Key(text)}
}

// In returns the declaration as one of a sequence.
func (d Declaration) In(sequence string) Declaration {
	d.Sequence = sequence
	return d
}
