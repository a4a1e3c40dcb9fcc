package interp

import (
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// command resolves a statement that stands where commands are played. The level's
// own words come first, so that no built-in command, now or in a later release,
// changes what they mean.
//
// node is what the grammar made of site.Words, or nil if a macro's arguments have changed those.
func (r *resolver) command(site *game.Site, node grammar.Node) []*op {
	if action := r.action(site); action != nil {
		return commandOps(action)
	}
	first := site.Words[0]
	if r.areShortForms(site.Words) {
		return r.shortForms(site)
	}
	if first.Kind == grammar.Param {
		return nil
	}
	if sym := r.macros.names.Find(first.Text); sym != nil {
		site.Refer(first, sym)
		return r.call(site, r.macros.all[sym.Index], site.Words[1:])
	}
	if cmd := r.shorthand(site); cmd != nil {
		return commandOps(cmd)
	}
	if cmd := r.builtin(site, node); cmd != nil {
		return commandOps(r.binding.Command(site, cmd))
	}
	return nil
}

// builtin returns the built-in command that a statement is. If it is none, it reports why and returns nil.
func (r *resolver) builtin(site *game.Site, node grammar.Node) grammar.Cmd {
	if cmd, ok := node.(grammar.Cmd); ok {
		return cmd
	}
	first := site.Words[0]
	if cmd := r.shortForm(first); cmd != nil && len(site.Words) == 1 {
		return cmd
	}
	if !r.opensBuiltin(first) {
		r.unknownCommand(site)
		return nil
	}
	cmd, _ := r.reparse(site).(grammar.Cmd)
	return cmd
}

// reparse parses a statement from its words. If they do not fit, it reports why and returns nil.
func (r *resolver) reparse(site *game.Site) grammar.Node {
	node, err := r.parser.ParseWords(site.Stmt, site.Words)
	if err != nil {
		site.Report(site.Relocate(err))
	}
	return node
}

// commandOps returns the op that plays a command, or none for nil.
func commandOps(cmd engine.Command) []*op {
	if cmd == nil {
		return nil
	}
	kind := opCommand
	if _, isPlan := cmd.(game.Plan); isPlan {
		kind = opPlan
	}
	return []*op{{kind: kind, command: cmd, text: cmd.String()}}
}

// action returns the level's action that a statement names, or nil.
func (r *resolver) action(site *game.Site) engine.Command {
	if r.vocabulary == nil {
		return nil
	}
	return r.vocabulary.Action(site, site.Words)
}

// shorthand returns the command that a statement stands for, such as a direction, or nil.
func (r *resolver) shorthand(site *game.Site) engine.Command {
	if r.vocabulary == nil || len(site.Words) > 1 && r.opensBuiltin(site.Words[0]) {
		return nil
	}
	return r.vocabulary.Shorthand(site, site.Words)
}

// shortForm returns the command that a word abbreviates, or nil.
func (r *resolver) shortForm(word grammar.Token) grammar.Cmd {
	if r.vocabulary == nil {
		return nil
	}
	return r.vocabulary.ShortForm(word)
}

// areShortForms reports whether words are a series of short forms, such as "PY PZ G9".
func (r *resolver) areShortForms(words []grammar.Token) bool {
	isOther := func(word grammar.Token) bool { return r.shortForm(word) == nil }
	return len(words) > 1 && !slices.ContainsFunc(words, isOther) && !r.macros.takesArguments(words[0])
}

// shortForms resolves each word of a statement as a command of its own.
func (r *resolver) shortForms(site *game.Site) (ops []*op) {
	for i := range site.Words {
		one := *site
		one.Words = site.Words[i : i+1]
		ops = append(ops, r.command(&one, nil)...)
	}
	return ops
}

// isOwn reports whether a statement calls a macro, or names an action or a direction.
func (r *resolver) isOwn(site *game.Site) bool {
	return r.macros.names.Find(site.Words[0].Text) != nil || r.action(site) != nil || r.shorthand(site) != nil
}

// isOwnWord is like isOwn for one word, and can be asked before the level is finished.
func (r *resolver) isOwnWord(word grammar.Token) bool {
	var commands []string
	if r.vocabulary != nil {
		commands, _ = r.vocabulary.Words()
	}
	return r.macros.names.Find(word.Text) != nil || slices.ContainsFunc(commands, func(c string) bool { return name.Key(c) == word.Key() })
}

// opensCommand reports whether a statement starts like a command of any kind.
func (r *resolver) opensCommand(site *game.Site) bool {
	first := site.Words[0]
	return r.isOwn(site) || r.opensBuiltin(first) || r.shortForm(first) != nil
}

func (r *resolver) opensBuiltin(first grammar.Token) bool {
	form, _ := r.game.Language().FormOf(first)
	_, ok := form.Node.(grammar.Cmd)
	return ok
}

func (r *resolver) opensDeclaration(first grammar.Token) bool {
	form, _ := r.game.Language().FormOf(first)
	_, ok := form.Node.(grammar.Decl)
	return ok
}

// unknownCommand reports a statement that starts like no command.
func (r *resolver) unknownCommand(site *game.Site) {
	first := site.Words[0]
	if r.opensDeclaration(first) {
		site.Errorf(first, "%s is a declaration, which must stand outside any block", first.Key())
		return
	}
	at, suggestion, hint := first, "", ""
	if !site.IsFull() {
		at, suggestion = r.nearestAction(site.Words)
		hint = "; did you mean " + suggestion + "?"
		if suggestion == "" {
			at = first
			suggestion, hint = r.commandHint(site.Words)
		}
	}
	err := site.NewError(at, game.CodeUnknownCommand, "unknown command %s%s", game.Show(first), hint)
	err.Suggestion = suggestion
	site.Report(err)
}

// nearestAction returns several words as one, and the level's own command that they are a misspelling of, or "".
func (r *resolver) nearestAction(words []grammar.Token) (whole grammar.Token, action string) {
	whole, ok := grammar.Join(words)
	if !ok || len(words) == 1 || r.vocabulary == nil {
		return whole, ""
	}
	actions, _ := r.vocabulary.Words()
	if near := name.Nearest(whole.Text, slices.Values(actions)); near != "" {
		return whole, name.Phrase(near)
	}
	return whole, ""
}

// commandHint returns what was probably meant in place of an unknown first word, if anything, and the words that say so.
func (r *resolver) commandHint(words []grammar.Token) (suggestion, hint string) {
	first := words[0]
	var actions []string
	if r.vocabulary != nil {
		actions, _ = r.vocabulary.Words()
	}
	if r.shortForm(first) != nil {
		return "", "; a statement with a short form must have nothing else in it"
	}
	verbs, keywords := r.keywords()
	known := slices.Concat(slices.Collect(r.macros.names.All()), actions, verbs, keywords)
	near := name.Nearest(first.Text, slices.Values(known))
	upper := first
	upper.Text = strings.ToUpper(first.Text)
	switch {
	case r.shortForm(upper) != nil && (near == "" || len(words) == 1):
		return upper.Text, "; short forms are in capitals, as in " + upper.Text
	case near != "":
		return near, "; did you mean " + near + "?"
	}
	return "", "; the commands of this game are " + prose.And(verbs)
}

// keywords returns the usual verb of each built-in command, and every word that can open a statement with no block.
func (r *resolver) keywords() (verbs, all []string) {
	var declarations []string
	for _, form := range r.game.Language().Forms() {
		switch form.Node.(type) {
		case grammar.Cmd:
			verbs = append(verbs, form.Keywords[0])
			all = append(all, form.Keywords...)
		case grammar.Decl:
			declarations = append(declarations, form.Keywords...)
		}
	}
	if r.log.Fog != nil {
		return verbs, all
	}
	return verbs, slices.Concat(all, declarations, []string{"expect", "include", "game", "commands"})
}
