package explain

import (
	"slices"
	"strings"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/diagnose/reason"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// A Survey is a level's traps by cause.
type Survey struct {
	solver.Safety
	// Causes has dead ends before deaths, and otherwise the one with the shortest trap first.
	Causes []Cause
	// HasMore says that there are further causes than were asked for.
	HasMore bool
}

// A Cause is one mistake that a player can make.
type Cause struct {
	// Title names the mistake: "leaving nest without locket".
	Title string
	// IsDeath says that its commands lose the level at once, by one lose statement.
	IsDeath bool
	// Fatal has each command and room by which it is made, the one with the shortest trap first.
	Fatal []FatalCommand
}

// A FatalCommand is a trap, with the operator of the solver's task that carries out its last command.
type FatalCommand struct {
	solver.Trap
	Operator *task.Operator
	Why      *reason.Reason
}

// mostTraps is how many fatal commands are gathered, unless more causes than that are wanted.
const mostTraps = 1000

// Causes finds the traps from a solver's start, and groups them. The options' Most counts causes. The map may be nil.
func Causes(b *budget.Budget, x *solver.Solver, options solver.TrapOptions, sources *source.Map) (Survey, error) {
	finder := reason.NewFinder(x, sources)
	safety, err := gather(b, x, finder, options)
	s, t := Survey{Safety: safety}, x.Task()
	var deaths []Cause
	general := map[*task.Operator]*reason.Reason{}
	for _, trap := range safety.Traps {
		before, _ := solver.Play(x.Start(), trap.Commands[:len(trap.Commands)-1])
		after, _ := solver.Play(before, trap.Commands[len(trap.Commands)-1:])
		fatal := FatalCommand{Trap: trap, Operator: t.OperatorFor(task.StateOf(before), trap.Last())}
		list, isDeath := &s.Causes, after.Lost()
		if isDeath {
			list = &deaths
		} else if fatal.Why = general[fatal.Operator]; len(s.Causes) > options.Most && !slices.ContainsFunc(s.Causes[:options.Most], fatal.mayShare) {
			continue
		}
		if fatal.Why == nil {
			if fatal.Why = finder.Step(b, before, trap.Last()); fatal.Why.IsGeneral && fatal.Operator.To == task.NoRoom {
				root := *fatal.Why
				root.Because, general[fatal.Operator] = nil, &root
			}
		}
		i := slices.IndexFunc(*list, func(c Cause) bool {
			return c.Title == fatal.Why.Cause || isDeath && fatal.Why.Span.Source != nil && c.Why().Span == fatal.Why.Span
		})
		if i < 0 {
			i, *list = len(*list), append(*list, Cause{Title: fatal.Why.Cause, IsDeath: isDeath})
		}
		(*list)[i].Fatal = append((*list)[i].Fatal, fatal)
	}
	s.Causes = append(s.Causes, deaths...)
	s.Causes, s.HasMore = s.Causes[:min(options.Most, len(s.Causes))], len(s.Causes) > options.Most
	return s, err
}

// gather looks as hard as the options say for the first few traps, and then briefly for the rest, since many may have one cause.
func gather(b *budget.Budget, x *solver.Solver, finder *reason.Finder, options solver.TrapOptions) (solver.Safety, error) {
	defer x.PrepareForTraps(b, options)()
	first, err := x.Traps(b, options)
	if len(first.Traps) == 0 {
		return first, err
	}
	// The reasons will want the diagrams, and with those the rest is soon listed.
	// Without them that is worth its time only if one command, in several rooms, has crowded out the other causes.
	isQuick, commands := finder.Space(b.Share(0.3), reason.Effort/2) != nil, map[string]bool{}
	for _, trap := range first.Traps {
		commands[trap.Last().String()] = true
	}
	if first.Complete || len(first.Traps) < options.Most || options.Most >= mostTraps || !isQuick && len(commands) >= options.Most {
		return first, err
	}
	all, _ := x.Traps(b.Share(0.5), solver.TrapOptions{Most: mostTraps, NoDrops: options.NoDrops}) // with an error it adds nothing
	first.Complete, first.Covered = all.Complete && all.Winnable, max(first.Covered, all.Covered)
	for _, trap := range all.Traps {
		isSame := func(other solver.Trap) bool {
			return other.Room == trap.Room && other.Last().String() == trap.Last().String()
		}
		if i := slices.IndexFunc(first.Traps, isSame); i < 0 {
			first.Traps = append(first.Traps, trap)
		} else if !first.Traps[i].Shortest && len(trap.Commands) <= len(first.Traps[i].Commands) {
			first.Traps[i] = trap
		}
	}
	slices.SortStableFunc(first.Traps, func(a, b solver.Trap) int { return len(a.Commands) - len(b.Commands) })
	return first, err
}

// mayShare reports whether the command is enough like one of a cause's to be worth diagnosing: it leaves the same room, or changes the same thing.
func (f FatalCommand) mayShare(c Cause) bool {
	return slices.ContainsFunc(c.Fatal, func(other FatalCommand) bool {
		return slices.ContainsFunc(f.Operator.Effects, func(e task.Effect) bool {
			return e.Kind == task.At && f.Room == other.Room || slices.ContainsFunc(other.Operator.Effects, func(o task.Effect) bool { return o.Var == e.Var })
		})
	})
}

// Why returns the reason for the cause's shortest trap.
func (c Cause) Why() *reason.Reason { return c.Fatal[0].Why }

// Commands names the cause's fatal commands, each with its rooms: "eat pie, in 28 rooms; feed eagle, in nest".
func (c Cause) Commands(l *adventure.Level) string {
	const mostRooms, mostCommands = 3, 8
	var commands []string
	rooms := map[string][]string{}
	for _, f := range c.Fatal {
		command := source.Spell(l, f.Last())[0]
		if rooms[command] == nil {
			commands = append(commands, command)
		}
		rooms[command] = append(rooms[command], l.RoomTitle(f.Room))
	}
	for i, command := range commands {
		if commands[i] += ", in " + prose.Or(rooms[command]); len(rooms[command]) > mostRooms {
			commands[i] = command + ", in " + prose.Count(len(rooms[command]), "room")
		}
	}
	return strings.Join(prose.Few(commands, mostCommands), "; ")
}
