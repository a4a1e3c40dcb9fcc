package grammar

import "slices"

// ParseScript parses a script, in the language of the game that it names. It
// returns every syntax error that it finds, up to [MaxErrors], and with them a
// file that has all the other statements.
//
// A statement that opens with one of the game's keywords and does not fit its
// form is an error, unless it may be a command of the level's own, as "lock
// door" is if an action has that name. ParseScript reads no other file, so it
// assumes that an included file has such a command if one could.
func ParseScript(src *Source) (*File, Errors) {
	var p Parser
	file, errs := p.ParseFile(src)
	if p.LearnNames(file) {
		file, errs = p.ParseFile(src)
	}
	p.Language = file.Language()
	own := ownCommandsOf(file)
	valid := make([]bool, file.Distinct())
	for _, stmt := range file.Block {
		call, ok := file.Node(stmt).(*Call)
		if !ok || valid[stmt.id] || len(errs) == MaxErrors {
			continue
		}
		if _, err := p.ParseWords(file.Span(stmt), call.Words); err != nil && !own.mayHave(call.Words) {
			errs = append(errs, err)
		} else {
			valid[stmt.id] = true
		}
	}
	slices.SortStableFunc(errs, func(a, b *Error) int { return a.Span.Offset - b.Span.Offset })
	return file, errs
}

// ownCommands is what one file shows of the commands that its level adds.
type ownCommands struct {
	language        Language
	macros, actions map[string]bool // by the keys of their names
	partial         bool            // another file may add more
}

func ownCommandsOf(f *File) ownCommands {
	own := ownCommands{language: f.language, macros: map[string]bool{}, actions: map[string]bool{}}
	onlyMacros := true
	for stmt := range f.Block.All() {
		switch node := f.Node(stmt).(type) {
		case *Macro:
			own.macros[node.Name.Key()] = true
		case *Game:
		case *Include:
			own.partial = true
		case *ActionDecl:
			own.actions[node.Name.Key()] = true
			onlyMacros = false
		default:
			onlyMacros = false
		}
	}
	own.partial = own.partial || onlyMacros // it is there to be included
	return own
}

// has reports whether the file has a macro or an action that these words call.
func (own ownCommands) has(words []Token) bool {
	whole, ok := Join(words)
	return own.macros[words[0].Key()] || ok && own.actions[whole.Key()]
}

// mayHave is like has, but allows for what other files may add.
func (own ownCommands) mayHave(words []Token) bool {
	if own.has(words) {
		return true
	}
	form, _ := own.language.FormOf(words[0])
	if _, isCommand := form.Node.(Cmd); isCommand && !form.Later && words[0].Key() == form.Keywords[0] {
		// No macro can be named after a verb, and the verb would fit any longer name of an action.
		return false
	}
	isSign := func(word Token) bool { return word.Kind == Punct && nesting(word) == 0 && !word.Is(",") }
	return own.partial && !slices.ContainsFunc(words, isSign)
}
