package picture

import (
	"strings"
	"unicode"

	"github.com/latch/latch/internal/base/prose"
)

// CharWidth is the width of a character in [Code].
const CharWidth = 8

// ChipHeight is the height of a [Chip].
const ChipHeight = 20

// TextWidth estimates the width of a text in a kind of shape. The reader's font is not known, so it errs on the wide side.
func TextWidth(text string, kind Kind) int32 {
	if kind == Code {
		return int32(prose.Width(text)) * CharWidth
	}
	ems := 0.0
	for _, r := range text {
		switch {
		case strings.ContainsRune(" iljtfr.,:;'!|()", r):
			ems += 0.36
		case strings.ContainsRune("mwMW…", r):
			ems += 0.92
		case r > unicode.MaxLatin1:
			ems += 0.3 + 0.38*float64(prose.Width(string(r)))
		case unicode.IsUpper(r):
			ems += 0.72
		default:
			ems += 0.62
		}
	}
	if kind == Chip || kind == Note {
		return int32(ems * 12)
	}
	return int32(ems * 14)
}

// Fit cuts the end off a text that is wider than width.
func Fit(text string, kind Kind, width int32) string {
	if TextWidth(text, kind) <= width {
		return text
	}
	letters := []rune(text)
	letters = letters[:min(len(letters), int(width)/4)]
	for len(letters) > 1 && TextWidth(string(letters)+"…", kind) > width {
		letters = letters[:len(letters)-1]
	}
	return strings.TrimRight(string(letters), " ") + "…"
}

// Wrap sets a name in one [Label] or two. If it is too long even then, its middle
// is cut out, since the names of a large level often differ only at their end.
func Wrap(text string, width int32) []string {
	if TextWidth(text, Label) <= width {
		return []string{text}
	}
	first := strings.TrimSuffix(Fit(text, Label, width+12), "…")
	if i := strings.LastIndexAny(first, " _-/"); i >= len(first)/3 {
		first = first[:i+1]
	} else {
		first = strings.TrimSuffix(Fit(text, Label, width), "…")
	}
	rest := []rune(text[len(first):])
	second := string(rest)
	for keep := min(len(rest), int(width)/4); keep > 1 && TextWidth(second, Label) > width; keep-- {
		second = "…" + string(rest[len(rest)-keep+1:])
	}
	return []string{strings.TrimSpace(first), strings.TrimSpace(second)}
}

// NewChip returns a chip that is centred on a point, and just holds its icon and as much of its text as fits a width.
func NewChip(at Point, style Style, icon Icon, text string, width int32) Shape {
	padding := int32(12)
	if icon != NoIcon {
		padding = 22
	}
	if icon != NoIcon && text != "" {
		padding += 4
	}
	text = Fit(text, Chip, width-padding)
	w := TextWidth(text, Chip) + padding
	return Shape{Kind: Chip, Style: style, Icon: icon, Text: text, X: at.X - w/2, Y: at.Y - ChipHeight/2, W: w, H: ChipHeight}
}
