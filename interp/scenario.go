package interp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

const mainName = "main"

// compileScenarios compiles the script's own scenarios. There is always at least one.
func (r *resolver) compileScenarios() []*scenario {
	u := r.root
	names := game.Names{Kind: "scenario"}
	var all []*scenario
	var links []func()
	var main *scenario
	commands := compiler{r: r, unit: u}
	named := func(u *unit, stmt grammar.Stmt, node *grammar.Scenario, body grammar.Block) {
		site, c := r.site(u, stmt), compiler{r: r, unit: u}
		_, ok := names.Declare(site, node.Name)
		c.block(body)
		if !ok {
			return
		}
		s := &scenario{name: name.Display(node.Name.Text), code: c.routine(), verdict: c.verdict}
		all = append(all, s)
		if node.Opening != nil {
			s.opening = r.resolveOpening(site, node)
		}
		if node.After != nil {
			links = append(links, func() { link(site, s, *node.After, &names, all) })
		}
	}
	for stmt, body := range u.Block.All() {
		if u.roles[stmt.ID()] == isLevel {
			continue
		}
		switch node := u.Node(stmt).(type) {
		case *grammar.Scenario:
			named(u, stmt, node, body)
			continue
		case *grammar.Bad:
			if len(body) > 0 {
				continue // perhaps a macro, whose body means nothing on its own
			}
		}
		if main == nil {
			main = &scenario{name: mainName}
			commands.code = make([]packed, 0, len(u.Block))
			if site, earlier := r.site(u, stmt), names.Find(mainName); earlier != nil {
				site.Conflictf(game.Whole, earlier.Span, "these commands make a scenario named main, but there is one already")
			} else {
				names.Builtin(site, mainName).Span = grammar.Span{Source: u.Source, Offset: site.Stmt.Offset, End: site.Stmt.Offset}
				all = append(all, main)
			}
		}
		if _, ok := u.Node(stmt).(*grammar.Commands); ok {
			commands.block(body)
		} else {
			commands.statement(stmt, body)
		}
	}
	if len(all) == 0 {
		main = &scenario{name: mainName, implicit: true}
		all = append(all, main)
		if len(r.amendments) > 0 {
			names.Builtin(&game.Site{Log: &r.log}, mainName)
		}
	}
	for _, u := range r.amendments {
		for stmt, body := range u.Block.All() {
			if node, ok := u.Node(stmt).(*grammar.Scenario); ok {
				named(u, stmt, node, body)
			}
		}
	}
	if main != nil {
		main.code, main.verdict = commands.routine(), commands.verdict
		if len(commands.code) == 0 && r.game.Default != nil && len(r.log.Errors)+len(r.log.Lacks) == 0 {
			main.code = r.defaultPlay()
		}
	}
	for _, link := range links {
		link()
	}
	return all
}

// An opening is where a scenario starts, if not where the level does.
type opening struct {
	state engine.State
	text  string // as the script has it: "from pit with egg"
}

func (r *resolver) resolveOpening(site *game.Site, node *grammar.Scenario) *opening {
	words := site.Words[2:] // after the keyword and the name
	opener, ok := r.binding.(game.Opener)
	if !ok {
		site.Errorf(game.Through(words), "a scenario of the %s game cannot start elsewhere than its level", r.game.Name)
		return nil
	}
	if i := slices.IndexFunc(words, game.IsParam); i >= 0 {
		strayParam(site, words[i])
		return nil
	}
	return &opening{state: opener.Open(site, node.Opening), text: site.Span(game.Through(words)).Text()}
}

// first returns the scenario that this one's line begins with. Unlike root, it changes nothing.
func (s *scenario) first() *scenario {
	for s.after != nil {
		s = s.after
	}
	return s
}

// defaultPlay compiles the command that the game plays in a script that has none.
func (r *resolver) defaultPlay() *routine {
	site := &game.Site{Log: &r.log, Stmt: r.opening()}
	play := &routine{file: r.root.File, implicit: true}
	line, _ := site.Stmt.Position()
	for _, o := range commandOps(r.binding.Command(site, r.game.Default)) {
		play.add(o, line)
	}
	return play
}

// link makes a scenario go on from another, unless that would close a cycle.
func link(site *game.Site, s *scenario, after grammar.Token, names *game.Names, all []*scenario) {
	sym, ok := names.Resolve(site, after)
	if !ok {
		return
	}
	parent := all[sym.Index]
	if parent.root() == s {
		cycle := []string{s.name}
		for p := parent; p != nil; p = p.after {
			cycle = append(cycle, p.name)
		}
		site.Errorf(after, "the scenarios form a cycle: %s", prose.Clip(strings.Join(cycle, " after "), 200))
		return
	}
	s.after, s.ancestor, parent.followed = parent, parent, true
}

// root returns the first scenario in the line that this one goes on from. It shortens the way there for the next call.
func (s *scenario) root() *scenario {
	for s.ancestor != nil {
		s.ancestor = cmp.Or(s.ancestor.ancestor, s.ancestor)
		s = s.ancestor
	}
	return s
}

// scenario finds a scenario by name; "" is the first.
func (p *Program) scenario(title string) (*scenario, error) {
	if title == "" {
		return p.scenarios[0], nil
	}
	if s := p.named[name.Key(title)]; s != nil {
		return s, nil
	}
	has := "it has none"
	if names := p.Scenarios(); len(names) > 0 {
		has = "its scenarios are: " + strings.Join(names[:min(len(names), 40)], ", ")
	}
	return nil, fmt.Errorf("%s has no scenario named %s; %s", p.r.root.Source.Name, name.Quote(title), has)
}
