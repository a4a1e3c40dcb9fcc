// Package interp loads Latch scripts and plays them.
//
// Start with [Load] or [LoadFile], which resolve a script against its game and
// return a [Program] or all of its mistakes. [Program.Start] opens a [Session]
// on one scenario; [Session.Next] takes it one step, and [Session.Finish] to
// its end. A [Debugger] can also go back, and take statements as they are typed.
package interp

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
)

// Config says how a script is loaded. The zero Config is right for most uses.
type Config struct {
	// Read reads the files that a script names. The default is [grammar.ReadFile].
	Read func(path string) (*grammar.Source, error)
	// AllowExec lets a game run the programs in the script. Nothing in a script can grant it.
	AllowExec bool
	// Timeout and MaxMemory, in bytes, bound each question that the script asks
	// of a solver. The defaults are a minute and 2 GiB.
	Timeout   time.Duration
	MaxMemory int64
	// Level, if set, is another script, whose declarations take the place of this one's.
	Level *grammar.Source
	// Amendments has more declarations. Like those typed at a prompt, each replaces
	// any earlier one that it conflicts with, such as the level's goal.
	Amendments []*grammar.Source
	// Index keeps every mention of a name, for [Program.Mentions].
	Index bool
}

// A Program is a script resolved against its game. Any number of sessions may play it at once.
type Program struct {
	bound
	r         *resolver
	scenarios []*scenario
	named     map[string]*scenario  // by the key of the name
	review    func() grammar.Errors // or nil; it is put off, as playing has no use for it
}

// bound lets Latch's own packages reach a program's game. The alias keeps the embedded field unexported.
type bound = game.Bound

type scenario struct {
	name  string
	after *scenario
	// ancestor is after, or a scenario further back in the same line.
	ancestor *scenario
	code     *routine
	opening  *opening // nil if it starts as the level does, or goes on from another
	// verdict says that its last statement is an expect, so its outcome need not be a success.
	verdict  bool
	implicit bool // the script has no scenario of its own
	followed bool // another goes on from it
}

// LoadFile reads a script and loads it.
func LoadFile(path string, config Config) (*Program, error) {
	src, err := config.read(path)
	if err != nil {
		return nil, err
	}
	return Load(src, config)
}

// Load resolves a script. If the script has mistakes, the error is a
// [grammar.Errors] with all of them, and the program can be inspected but not played.
func Load(src *grammar.Source, config Config) (*Program, error) {
	return load(src, config.Amendments, config)
}

// load is Load with amendments: declarations typed at a prompt, which may replace earlier ones.
func load(src *grammar.Source, amendments []*grammar.Source, config Config) (*Program, error) {
	r := newResolver(src, config, &grammar.Parser{})
	r.gather(amendments)
	if r.parser.LearnNames(r.files()...) {
		r = r.afresh()
		r.gather(amendments)
	}
	collected := len(r.log.Errors)
	r.declare()
	r.checkMacros()
	p := &Program{bound: game.Bind(r.game, r.binding, &r.log), r: r, scenarios: r.compileScenarios(), named: map[string]*scenario{}}
	for _, s := range p.scenarios {
		p.named[name.Key(s.name)] = s
	}
	if r.partial {
		r.log.Errors, r.log.Lacks = r.log.Errors[:collected], nil
	}
	if len(r.log.Errors) > 0 {
		if !p.scenarios[0].implicit {
			r.log.Errors = append(r.log.Errors, r.log.Lacks...)
		}
		return p, r.sorted(r.log.Errors)
	}
	if reviewer, ok := r.binding.(game.Reviewer); ok {
		p.review = sync.OnceValue(func() grammar.Errors {
			log := game.Log{Warnings: slices.Clone(r.log.Warnings)}
			reviewer.Review(&game.Site{Log: &log})
			return r.sorted(log.Warnings)
		})
	}
	return p, nil
}

// Game returns the name of the script's game.
func (p *Program) Game() string { return p.r.game.Name }

// Syntax returns the syntax tree of the script itself, without its includes. The caller must not change it.
func (p *Program) Syntax() *grammar.File { return p.r.root.File }

// Scenarios returns the names of the script's scenarios, in order. A script
// that has none can still be started, as an empty scenario named main.
func (p *Program) Scenarios() []string {
	var names []string
	for _, s := range p.scenarios {
		if !s.implicit {
			names = append(names, s.name)
		}
	}
	return names
}

// Remarks returns the likely mistakes of a script that has loaded, as warnings,
// or as errors what its level lacks in order to play its scenarios.
func (p *Program) Remarks() grammar.Errors {
	switch lacks := p.Lacks(); {
	case len(lacks) == 0 && p.review != nil:
		return slices.Clone(p.review())
	case len(lacks) == 0:
		return p.r.sorted(p.r.log.Warnings)
	case len(p.Scenarios()) > 0:
		return lacks
	}
	return nil // it is there to be included, and what it seems to leave unused may be used there
}

// Ignored returns those of the remarks which say that something written has no effect.
func (p *Program) Ignored() grammar.Errors {
	return slices.DeleteFunc(slices.Clone(p.r.log.Warnings), func(e *grammar.Error) bool { return e.Code != game.CodeIgnored })
}

// Lacks returns what the level is missing before it can be played. A file that
// is only there to be included may lack things.
func (p *Program) Lacks() grammar.Errors { return p.r.log.Lacks }

// Sources returns the script and the files that it names.
func (p *Program) Sources() []*grammar.Source { return slices.Clone(p.r.sources) }

// State returns the state in which the level starts.
func (p *Program) State() (engine.State, error) { return p.start(context.Background(), nil) }

func (p *Program) start(ctx context.Context, o *opening) (engine.State, error) {
	switch r := p.r; {
	case len(r.log.Errors) > 0:
		return nil, r.sorted(r.log.Errors)
	case len(r.log.Lacks) > 0:
		return nil, r.log.Lacks
	case r.game.Executes && !r.config.AllowExec:
		return nil, ErrExec
	case o != nil:
		return o.state.Clone(), nil
	}
	return p.r.binding.Start(ctx)
}

// A Symbol is something that a script has named.
type Symbol struct {
	Kind string // such as "room", "item" or "macro"
	Name string
	// Declared is where it is first declared. It has no source if the name is built in.
	Declared grammar.Span
	// Detail says more about it in a few lines, such as a room's description, or is "".
	Detail string
}

// A Mention is a place where a script names a symbol.
type Mention struct {
	Span grammar.Span
	Symbol
}

func symbolOf(sym *game.Symbol) Symbol { return Symbol{sym.Kind, sym.Name, sym.Span, sym.Detail} }

// Symbols returns everything that the script has named, kind by kind.
func (p *Program) Symbols() []Symbol {
	var symbols []Symbol
	for _, space := range p.r.log.Spaces {
		for _, sym := range space.Symbols {
			if !space.Hides(sym) {
				symbols = append(symbols, symbolOf(sym))
			}
		}
	}
	return symbols
}

// Mentions returns each mention of a symbol once. It needs [Config.Index].
func (p *Program) Mentions() []Mention {
	var mentions []Mention
	seen := map[game.Mention]bool{}
	for _, m := range p.r.log.Mentions {
		if !seen[m] {
			seen[m] = true
			mentions = append(mentions, Mention{m.Span, symbolOf(m.Symbol)})
		}
	}
	return mentions
}
