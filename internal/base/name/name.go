// Package name holds the rules that every name in a script follows: how two
// spellings are compared, when one needs quotes, and which is a near miss.
// Start with [Key], [Quote] and [Nearest].
package name

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// MaxLength is the most characters that a name may have.
const MaxLength = 256

// Key returns the form in which names are compared: case folded, in NFC, with straight apostrophes.
func Key(s string) string {
	switch {
	case isKey(s):
		return s
	case isASCII(s):
		return strings.ToLower(s)
	}
	return norm.NFC.String(cases.Fold().String(strings.ReplaceAll(Display(s), "’", "'")))
}

// isKey reports whether s is ASCII with no capitals, as most names are.
func isKey(s string) bool {
	for _, c := range []byte(s) {
		if c >= utf8.RuneSelf || 'A' <= c && c <= 'Z' {
			return false
		}
	}
	return true
}

// Display returns the form in which a name is shown: in NFC, with plain spaces.
func Display(s string) string {
	if isASCII(s) {
		return s
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, s))
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Compare orders names as lists show them, ignoring letter case.
func Compare(a, b string) int { return strings.Compare(Key(a), Key(b)) }

// IsLetter reports whether r may start or end an unquoted name.
func IsLetter(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// WordLength returns the length in bytes of the unquoted name that starts s.
func WordLength(s string) int {
	end := 0
	for i, r := range s {
		switch {
		case 'a' <= r && r <= 'z':
			end = i + 1
		case IsLetter(r):
			end = i + utf8.RuneLen(r)
		case (r == '-' || r == '.') && i == end && i > 0:
		default:
			return end
		}
	}
	return end
}

// IsDigits reports whether s is one or more of the digits 0 to 9.
func IsDigits(s string) bool {
	return s != "" && strings.Trim(s, "0123456789") == ""
}

// IsReserved reports whether a word ends a list, and so needs quotes as a name.
func IsReserved(key string) bool {
	switch key {
	case "and", "or", "not", "has", "if", "else", "spends", "gives", "sets", "clears", "goes", "with", "none", "true", "false":
		return true
	}
	return false
}

// IsKeyword reports whether a word opens a statement that every game has.
func IsKeyword(key string) bool {
	switch key {
	case "game", "include", "commands", "scenario", "expect", "repeat", "while", "if", "else", "macro":
		return true
	}
	return false
}

// Quote returns a name as a script must spell it, in quotes only if need be.
func Quote(s string) string {
	zeroLed := len(s) > 1 && s[0] == '0' && IsDigits(s)
	if s != "" && WordLength(s) == len(s) && !zeroLed && !IsReserved(Key(s)) {
		return s
	}
	return String(s)
}

// String returns s as a string in double quotes.
func String(s string) string {
	return `"` + strings.ReplaceAll(strings.ReplaceAll(s, `\`, `\\`), `"`, `\"`) + `"`
}

// Phrase returns a name as it is spelt when it is a whole command: as bare
// words wherever those read back as the same name.
func Phrase(s string) string {
	for i, word := range strings.Split(s, " ") {
		if Quote(word) != word || i == 0 && IsKeyword(Key(word)) {
			return String(s)
		}
	}
	return s
}
