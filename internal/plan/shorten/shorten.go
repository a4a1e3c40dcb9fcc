// Package shorten makes a win shorter, on levels where a shortest one cannot be found.
//
// Start with [New], and call [Shortener.Run]. To search beside other work, pass it to [Start].
//
// As in vehicle routing, a win is seen as a list of stops, such as a take or an action, joined by shortest walks.
// The search is simulated annealing over such lists (Kirkpatrick, Gelatt and Vecchi, Science 220, 1983). An edit
// moves, removes, replaces or adds a few stops (edit.go). The list is then played from the first change (trial.go).
// Where a stop fails, a repair fetches what it lacks, opens a door or makes room in the bag, and play goes on
// (repair.go), much as in LPG (Gerevini, Saetti and Serina, JAIR 20, 2003). The result is kept if it is shorter, and now
// and then if it is a little longer.
//
// Nothing here is a proof. A win counts only once it has been played on the task itself. The search reads no clock:
// the same work gives the same win on every machine.
package shorten

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// Supports reports whether the shortener knows all that a task uses. It leaves the wins of any other task as they are.
func Supports(t *task.Task) bool {
	return t.Features.Within(task.Doors | task.Flags | task.Toggles | task.Counters | task.Drains | task.Weights | task.Puts |
		task.Guards | task.Triggers | task.Losing | task.RoomTests | task.Totals | task.FairDeaths)
}

// A Shortener has the best win from one state so far, and looks for a shorter one. It is for one goroutine at a time.
type Shortener struct {
	trial
	source    *task.Task
	win       []*adventure.Command
	maxMemory int64

	best       []stop // the shortest plan so far, or nil before the first run
	bestLength int
	improved   int // the work at which it was found
	// A round begins hot from the best plan and cools. Each is longer than the last.
	roundStart, roundEnd int
	heat                 float64
}

// New returns a shortener for a win from a task's start, which may use so many bytes. It does no work yet.
func New(t *task.Task, win []*adventure.Command, maxMemory int64) *Shortener {
	return &Shortener{source: t, win: win, maxMemory: maxMemory}
}

// Win returns the shortest win so far.
func (x *Shortener) Win() []*adventure.Command { return x.win }

// Work returns the work that has been done, in the units of package budget.
func (x *Shortener) Work() int { return x.work }

// Run searches for so much more work, and reports whether there is any point in going on.
func (x *Shortener) Run(work int) bool {
	if x.model == nil && Supports(x.source) {
		x.prepare()
	}
	if x.best == nil {
		return false
	}
	for end := x.work + work; x.work < end; {
		if x.work >= x.roundEnd {
			x.beginRound()
		}
		cooled := float64(x.work-x.roundStart) / float64(x.roundEnd-x.roundStart)
		temperature := x.heat * math.Pow(coldest/x.heat, cooled)
		x.limit = x.base.length() + int(temperature*x.random.ExpFloat64())
		if x.edit() && x.play() {
			x.adopt()
			x.noteBest()
		}
	}
	x.publish()
	n := len(x.best)
	return x.work < 4*x.improved+n*n*patience
}

const (
	// patience is the work without a gain, for each pair of stops, after which the search gives up.
	patience = budget.Millisecond
	// coldest is the temperature at the end of a round: by how many commands, on average, an edit may then lengthen the plan.
	coldest = 0.2
)

// prepare turns the win into the first plan.
func (x *Shortener) prepare() {
	x.router = newRouter(newModel(x.source), min(x.maxMemory/2, 48<<20))
	x.random, x.bestLength = rand.New(rand.NewPCG(1, 1)), math.MaxInt
	// A walk may matter by the rules that follow each move. If so, every command begins as a stop.
	if x.load(x.stopsOf(false)) || x.load(x.stopsOf(true)) {
		x.noteBest()
	}
}

// stopsOf splits the win into stops. Moves that change no flag are left to the walks, unless all are to be kept.
func (x *Shortener) stopsOf(keepAll bool) (stops []stop) {
	s := x.start()
	for o := range x.task.Trace(x.task.Start, x.win) {
		k := newStop(x.ops[o], s.At)
		followsAtOnce := len(stops) == 0 || stops[len(stops)-1].end() == s.At
		k.floats = k.op.kind != takes && k.op.Rooms == nil && !x.isPlaced(k) && (followsAtOnce || x.ignoresRoom(k.op))
		isWalk := k.op.moves() && s.holds(x.changesNothing(k.op), s.At)
		flags := slices.Clone(s.Flags)
		x.do(s, k.op)
		if keepAll || !isWalk || !slices.Equal(flags, s.Flags) {
			stops = append(stops, k)
		}
	}
	goal := newStop(x.goal, s.At)
	goal.floats = x.ignoresRoom(x.goal)
	return append(stops, goal)
}

// isPlaced reports whether a stop is a drop in a room where a condition looks for its item.
func (m *model) isPlaced(k stop) bool {
	return k.op.kind == drops && slices.ContainsFunc(m.readers[k.op.item], func(flag task.Flag) bool {
		return m.atoms[flag].Var == task.CountOf(k.room, k.op.item)
	})
}

// ignoresRoom reports whether it can make no difference where an op is done.
func (m *model) ignoresRoom(o *op) bool {
	readsRoom := func(test *task.Formula) bool { return test.Kind != task.IsSet }
	return o.kind != drops && len(m.triggers) == 0 && !o.when.HasTest(readsRoom)
}

// load makes stops the base, and reports whether they win.
func (x *Shortener) load(stops []stop) bool {
	x.base = plan{states: []*state{x.start()}, lengths: []int{0}}
	if 2*int64(len(stops))*int64(x.base.states[0].Bytes()) > x.maxMemory {
		return false
	}
	x.begin()
	x.replace(0, 0, stops...)
	x.limit, x.hope, x.repairs, x.how = 2*len(x.win)+1, len(x.win), 0, careful
	if !x.play() {
		return false
	}
	x.adopt()
	return true
}

func (x *Shortener) noteBest() {
	if x.base.length() > x.bestLength {
		return
	}
	if x.base.length() < x.bestLength {
		x.improved = x.work
	}
	x.best, x.bestLength = append(x.best[:0], x.base.stops...), x.base.length()
}

func (x *Shortener) beginRound() {
	length := max(2*(x.roundEnd-x.roundStart), len(x.best)*budget.Millisecond)
	if x.base.length() > x.bestLength {
		base := x.base
		if !x.load(x.best) {
			x.base = base
		}
	}
	x.roundStart, x.roundEnd = x.work, x.work+length
	x.heat = max(1, float64(x.bestLength)/float64(len(x.best)))
}

// publish makes the best plan the win, if it is shorter and wins the task.
func (x *Shortener) publish() {
	var commands []*adventure.Command
	for _, k := range x.best {
		for _, e := range k.route.edges {
			commands = append(commands, e.Command)
		}
		if k.op.kind != ends {
			commands = append(commands, k.op.Command)
		}
	}
	if len(commands) >= len(x.win) {
		return
	}
	if end, done := x.task.Play(x.task.Start, commands); x.task.IsWon(end) {
		x.win = commands[:done]
	}
}
