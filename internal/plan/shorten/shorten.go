// Package shorten makes a win shorter, on levels where a shortest one cannot be found.
//
// Start with [Shorten]. To search beside other work, pass [New] to [Start].
//
// A win is seen as a list of tasks, such as a take or an action, joined by
// shortest walks. The search is simulated annealing over such lists. An edit
// moves, removes, replaces or adds a few tasks (edit.go). The list is then played
// from the first change (trial.go). Where a task fails, a repair fetches what it
// lacks, opens a door or makes room in the bag, and play goes on (repair.go).
// The result is kept if it is shorter, and now and then if it is a little longer.
//
// Nothing here is a proof, so the search plays on a quick model of its own. A
// win counts only once the engine has played it. The search reads no clock: the
// same work gives the same win on every machine.
package shorten

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
)

// Shorten returns a win that is no longer than the one that it is given.
// It searches until the win takes at most enough commands, the budget ends, or more work looks unlikely to help.
func Shorten(b *budget.Budget, start *adventure.State, win []*adventure.Command, enough int) []*adventure.Command {
	x := New(start, win, nil, b.MaxMemory/8)
	for goesOn := b.Err() == nil; goesOn && len(x.Win()) > enough; {
		before := x.Work()
		goesOn = x.Run(slice) && b.Spend(x.Work()-before)
	}
	return x.Win()
}

// A Shortener has the best win from one state so far, and looks for a shorter one. It is for one goroutine at a time.
type Shortener struct {
	trial
	start     *adventure.State
	without   []adventure.Item
	win       []*adventure.Command
	mostBytes int64

	best       []task // the shortest plan so far, or nil before the first run
	bestLength int
	improved   int // the work at which it was found
	// A round begins hot from the best plan and cools. Each is longer than the last.
	roundStart, roundEnd int
	heat                 float64
}

// New returns a shortener for a win that never holds certain items, which may use so many bytes. It does no work yet.
func New(start *adventure.State, win []*adventure.Command, without []adventure.Item, mostBytes int64) *Shortener {
	return &Shortener{start: start.Clone().(*adventure.State), win: win, without: without, mostBytes: mostBytes}
}

// Win returns the shortest win so far.
func (x *Shortener) Win() []*adventure.Command { return x.win }

// Work returns the work that has been done, in the units of package budget.
func (x *Shortener) Work() int {
	if x.router == nil {
		return 0
	}
	return x.work
}

// Run searches for so much more work, and reports whether there is any point in going on.
func (x *Shortener) Run(work int) bool {
	if x.router == nil {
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
	// patience is the work without a gain, for each pair of tasks, after which the search gives up.
	patience = budget.Millisecond
	// coldest is the temperature at the end of a round: by how many commands, on average, an edit may then lengthen the plan.
	coldest = 0.2
)

// prepare turns the win into the first plan.
func (x *Shortener) prepare() {
	x.router = newRouter(newModel(x.start.Level(), x.without), min(x.mostBytes/2, 48<<20))
	x.random = rand.New(rand.NewPCG(1, 1))
	x.bestLength = math.MaxInt
	// A walk may matter by the rules that follow each move. If so, every command begins as a task.
	if x.load(x.tasksOf(false)) || x.load(x.tasksOf(true)) {
		x.noteBest()
	}
}

// tasksOf splits the win into tasks. Moves that change no atom are left to the walks, unless all are to be kept.
func (x *Shortener) tasksOf(keepAll bool) (tasks []task) {
	real, s := x.start.Clone().(*adventure.State), x.stateOf(x.start)
	var bits bitset
	for _, cmd := range x.win {
		var k task
		switch cmd.Verb {
		case adventure.Take:
			k = newTask(x.takes[cmd.Items[0]], s.at)
		case adventure.Drop:
			k = newTask(x.drops[cmd.Items[0]], s.at)
		default:
			k = newTask(x.byRule[real.RuleFor(cmd)], s.at)
		}
		followsAtOnce := len(tasks) == 0 || tasks[len(tasks)-1].end() == s.at
		k.floats = k.op.kind != takes && k.op.rooms == nil && !x.isPlaced(k) && (followsAtOnce || x.ignoresRoom(k.op))
		isWalk := k.op.moves() && s.holds(x.changesNothing(k.op.rule), s.at)
		bits = append(bits[:0], s.bits...)
		x.do(s, k.op)
		real.Do(cmd, &engine.Step{}) // it has been played before
		if keepAll || !isWalk || !slices.Equal(bits, s.bits) {
			tasks = append(tasks, k)
		}
	}
	goal := newTask(x.goal, s.at)
	goal.floats = x.ignoresRoom(x.goal)
	return append(tasks, goal)
}

// isPlaced reports whether a task is a drop in a room where a condition looks for its item.
func (m *model) isPlaced(k task) bool {
	return k.op.kind == drops && slices.ContainsFunc(m.lyingAtoms[k.op.item], func(id int32) bool { return m.atoms[id].place == k.room })
}

// ignoresRoom reports whether it can make no difference where an op is done.
func (m *model) ignoresRoom(o *op) bool {
	return o.kind != drops && len(m.afterGo) == 0 && !o.when.readsRoom()
}

// load makes tasks the base, and reports whether they win.
func (x *Shortener) load(tasks []task) bool {
	x.base = plan{states: []*state{x.stateOf(x.start)}, lengths: []int{0}}
	if 2*int64(len(tasks))*int64(x.base.states[0].bytes()) > x.mostBytes {
		return false
	}
	x.begin()
	x.replace(0, 0, tasks...)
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
	x.best, x.bestLength = append(x.best[:0], x.base.tasks...), x.base.length()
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

// publish makes the best plan the win, if it is shorter and the engine agrees that it wins.
func (x *Shortener) publish() {
	var commands []*adventure.Command
	for _, k := range x.best {
		for _, e := range k.route.edges {
			commands = append(commands, e.command)
		}
		if k.op.kind != ends {
			commands = append(commands, k.op.command)
		}
	}
	if len(commands) >= len(x.win) {
		return
	}
	s := x.start.Clone().(*adventure.State)
	isHeld := func(item adventure.Item) bool { return s.Count(adventure.Inventory, item) > 0 }
	for i, cmd := range commands {
		var step engine.Step
		if s.Do(cmd, &step) != nil || step.Reason != "" || slices.ContainsFunc(x.without, isHeld) {
			return
		}
		if s.Won() {
			x.win = commands[:i+1]
			return
		}
	}
}
