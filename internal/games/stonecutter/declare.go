package stonecutter

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	rules "github.com/latch/latch/engine/stonecutter"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/internal/games/game"
)

// Slots returns what a declaration sets that an entry has only one of.
func (b *binding) Slots(decl grammar.Decl) []game.Slot {
	switch d := decl.(type) {
	case *grammar.ProgramDecl:
		return game.OneSlot("program")
	case *grammar.CycleDecl:
		return game.OneSlot("cycle")
	case *grammar.RegexDecl:
		return game.OneSlot("regex")
	case *grammar.LanguageDecl:
		return game.OneSlot("language " + d.Name.Key())
	}
	return nil
}

// Passes returns the steps that build the entry: the languages, and then the cycle that uses them.
func (b *binding) Passes() []game.Pass { return []game.Pass{b.addProgramAndLanguages, b.addCycle} }

func (b *binding) addProgramAndLanguages(site *game.Site, decl grammar.Decl) {
	switch d := decl.(type) {
	case *grammar.ProgramDecl:
		b.program(site, d)
	case *grammar.LanguageDecl:
		b.declareLanguage(site, d)
	case *grammar.RegexDecl:
		b.chooseFlavour(site, d)
	}
}

func (b *binding) chooseFlavour(site *game.Site, d *grammar.RegexDecl) {
	flavours := []string{string(rules.Perl), string(rules.Python), string(rules.Ruby), string(rules.DefaultFlavour)}
	if i, ok := site.OneOf(d.Flavour, "regex flavour", flavours); ok {
		b.entry.Flavour, b.flavourAt = rules.Flavour(flavours[i]), site.Span(d.Flavour)
	}
}

func (b *binding) program(site *game.Site, d *grammar.ProgramDecl) {
	b.hasProgram = true
	switch t := d.Text; {
	case d.From:
		if src, ok := site.File(t); ok {
			b.entry.Program, b.entry.FromFile = src.Text, true
		}
	case t.Kind == grammar.Raw || t.Kind == grammar.String:
		b.entry.Program = t.Text
		if t.Kind == grammar.String && isPath(t.Text) {
			site.Warnf(site.Span(t), "this is taken as the program's text; to read a file, write `program from %s`", game.Show(t))
		}
	default:
		site.Expected(t, "the program in backquotes, or from and a path in double quotes")
	}
	if err := rules.CheckProgram(b.entry.Program); err != nil {
		site.Errorf(d.Text, "%v", err)
	} else if strings.ContainsRune(b.entry.Program, 0) {
		site.Errorf(d.Text, "the program has a NUL byte: it is not text, or is UTF-16 without a byte-order mark; save it as UTF-8")
	}
}

// isPath reports whether a text looks like the path of a file, and not like a program.
func isPath(text string) bool {
	base := filepath.Base(text)
	return name.WordLength(base) == len(base) && filepath.Ext(base) != ""
}

func (b *binding) addBuiltins(site *game.Site) {
	if b.languages == nil {
		b.languages = rules.Builtins()
		for _, language := range b.languages {
			b.names.Builtin(site, language.Name)
		}
	}
}

func (b *binding) declareLanguage(site *game.Site, d *grammar.LanguageDecl) {
	b.addBuiltins(site)
	sym, ok := b.names.Mention(site, d.Name)
	if !ok {
		return
	}
	language := rules.Language{Name: sym.Name, Family: sym.Name}
	if sym.Index < len(b.languages) {
		language.Family, language.Extension = b.languages[sym.Index].Family, b.languages[sym.Index].Extension
	} else {
		b.languages = append(b.languages, rules.Language{})
	}
	if f := d.Family; f != nil && (f.Kind == grammar.Word || f.Kind == grammar.String) && strings.TrimSpace(f.Text) != "" {
		language.Family = name.Display(f.Text)
	} else if f != nil {
		site.Expected(*f, "the name of a family")
	}
	if line, ok := site.Text(d.Runs, "a command"); ok {
		var err error
		language.Command, err = splitCommand(line)
		if err == nil {
			err = language.Check()
		}
		if err != nil {
			site.Errorf(d.Runs, "%v", err)
		} else if path := language.Command[0]; filepath.Base(path) != path && !filepath.IsAbs(path) {
			language.Command[0] = beside(site, path)
		}
	}
	b.languages[sym.Index] = language
}

// beside returns a path that is relative to the statement's file, in a form that is not looked up on the PATH.
func beside(site *game.Site, path string) string {
	path = safefile.Join(safefile.Dir(site.Stmt.Source.Name), path)
	if filepath.Base(path) == path {
		return "." + string(filepath.Separator) + path
	}
	return path
}

// splitCommand cuts a command into words at spaces. Quotes keep a word
// together, and nothing else is special.
func splitCommand(line string) (words []string, err error) {
	var quote rune
	inWord := false
	for _, r := range line {
		if quote == 0 && unicode.IsSpace(r) {
			inWord = false
			continue
		}
		if !inWord {
			words, inWord = append(words, ""), true
		}
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		default:
			words[len(words)-1] += string(r)
		}
	}
	if quote != 0 {
		return nil, errors.New("a quote in the command is never closed")
	}
	if i := slices.IndexFunc(words, isShellSign); i >= 0 && slices.Contains(strings.Fields(line), words[i]) {
		const example = `"sh -c 'cc $0 && ./a.out' {}"`
		return nil, fmt.Errorf("no shell is involved, so %s means nothing here; ask for one, as in %s", words[i], example)
	}
	return words, nil
}

func isShellSign(word string) bool {
	return slices.Contains([]string{"&&", "||", "|", "<", ">"}, word)
}

// language resolves a language's name.
func (b *binding) language(site *game.Site, t grammar.Token) (rules.Language, bool) {
	b.addBuiltins(site)
	if t.Kind == grammar.Word && b.names.Find(t.Text) == nil && !site.IsFull() && name.Nearest(t.Text, b.names.All()) == "" {
		site.Report(site.NewError(t, game.CodeUnknownName,
			"unknown language %s; there are %s, and `language %[1]s runs \"COMMAND {}\"` adds one",
			game.Show(t), prose.And(slices.Collect(b.names.All()))))
		return rules.Language{}, false
	}
	sym, ok := b.names.Resolve(site, t)
	if !ok {
		return rules.Language{}, false
	}
	return b.languages[sym.Index], true
}

func (b *binding) addCycle(site *game.Site, decl grammar.Decl) {
	d, ok := decl.(*grammar.CycleDecl)
	if !ok {
		return
	}
	b.hasCycle = true
	var named []grammar.Token
	for _, t := range d.Languages {
		if language, ok := b.language(site, t); ok {
			named, b.cycleAt = append(named, t), append(b.cycleAt, site.Span(t))
			b.entry.Cycle = append(b.entry.Cycle, b.withFamily(language))
		}
	}
	for _, breach := range rules.CheckCycle(b.entry.Cycle) {
		if breach.At >= 0 {
			site.Conflictf(named[breach.At], b.cycleAt[breach.Earlier], "%v", breach)
		} else if len(d.Languages) == 1 {
			site.Errorf(game.Whole, "%v, as in `cycle perl -> ruby`", breach)
		}
	}
}

// withFamily returns a language with its final family and a file extension.
// If its family is the name of another language, it takes that one's family:
// "family cpp" means the family c. A language with no extension takes that of
// such a relative, or else its own name.
func (b *binding) withFamily(language rules.Language) rules.Language {
	var way []int
	for kin := b.names.Find(language.Family); kin != nil && len(way) < grammar.MaxDepth; kin = b.names.Find(language.Family) {
		if i := slices.Index(way, kin.Index); i >= 0 { // they name each other, or it names itself
			language.Family = b.languages[slices.Min(way[i:])].Name
			break
		}
		way, language.Family = append(way, kin.Index), b.languages[kin.Index].Family
		if language.Extension == "" {
			language.Extension = b.languages[kin.Index].Extension
		}
	}
	if key := name.Key(language.Name); language.Extension == "" && name.WordLength(key) == len(key) && len(key) <= 32 {
		language.Extension = "." + key
	}
	return language
}
