package grammar

import "iter"

// A File is a parsed source.
//
// Statements with the same text may share one node, which keeps a file of a
// million commands small. So a node must not be changed, and its tokens are
// placed within the statement, not within the file. [File.SpanOf] places them.
type File struct {
	Source *Source
	Block  Block

	language Language
	entries  []entry // by the ID of the statement
}

// An entry is what all statements with the same text have in common.
type entry struct {
	node   Node
	words  []Token
	length int // of the text
}

// A Stmt is one occurrence of a statement.
type Stmt struct {
	id, line, offset int32
	inside           int32 // how many statements its block holds, at any depth
}

// ID returns a small number that two statements of a file share only if they have the same text.
func (s Stmt) ID() int { return int(s.id) }

// Line returns the line on which the statement starts.
func (s Stmt) Line() int { return int(s.line) }

// Language returns the language in which the file was parsed.
func (f *File) Language() Language { return f.language }

// Distinct returns a number that is above every statement's ID.
func (f *File) Distinct() int { return len(f.entries) }

// Node returns what the statement says.
func (f *File) Node(s Stmt) Node { return f.entries[s.id].node }

// Words returns the tokens that the statement was parsed from, keywords and
// signs included. A colon after its first word is left out, as it means nothing.
// The caller must not change them.
func (f *File) Words(s Stmt) []Token { return f.entries[s.id].words }

// Span returns where the statement stands, without its block.
func (f *File) Span(s Stmt) Span {
	return Span{f.Source, int(s.offset), int(s.offset) + f.entries[s.id].length}
}

// Extent returns where a statement that opens a block stands, up to its closing brace.
func (f *File) Extent(s Stmt) Span {
	span := f.Span(s)
	start, depth := span.End, 0
	for t := range Scan(f.Source.Text[start:]) {
		span.End = start + t.End
		if t.Kind == Delimiter && t.Text == "{" {
			depth++
		} else if t.Kind == Delimiter && t.Text == "}" {
			depth--
			if depth == 0 {
				break
			}
		}
	}
	return span
}

// A Block is a series of statements, each followed by those of its own block.
type Block []Stmt

// All yields each statement of the block itself, with its own block.
func (b Block) All() iter.Seq2[Stmt, Block] {
	return func(yield func(Stmt, Block) bool) {
		for i := 0; i < len(b); {
			end := i + 1 + int(b[i].inside)
			if !yield(b[i], b[i+1:end]) {
				return
			}
			i = end
		}
	}
}
