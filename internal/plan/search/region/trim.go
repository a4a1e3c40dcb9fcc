package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
)

// A trimmer shortens a list of ops. It sees it as tasks with shortest walks
// between them, and leaves out each task that the rest can do without.
type trimmer struct {
	*router
	budget *budget.Budget
	start  *state
	// mayDrop, if set, says whether the player would drop an item.
	mayDrop func(*state, adventure.Item) bool
	// keeps, if set, says whether a shorter list still ends as it should.
	keeps func(*state) bool
	// isLazy asks for as few tasks as can be, even if the walks grow.
	isLazy bool

	tasks   []task
	scratch *state
	rest    []task
}

// A task is an op that is not a walk, or else the last op, with the walk that leads to it.
type task struct {
	use
	walk     []*op
	isPinned bool // it may not be left out
}

// tasksOf splits a list of ops into tasks. The last is pinned, and so are those that are picked.
func tasksOf(played []use, pins func(*op) bool) (tasks []task) {
	var walk []*op
	for i, u := range played {
		isPinned := i == len(played)-1 || pins != nil && pins(u.op)
		if u.op.role == walking && !isPinned {
			walk = append(walk, u.op)
			continue
		}
		if u.op.from == nowhere && u.op.role != taking && u.op.role != dropping && !u.op.when.hasTest((*formula).isLying) && len(walk) == 0 {
			u.room = nowhere
		}
		tasks, walk = append(tasks, task{u, walk, isPinned}), nil
	}
	return tasks
}

func opsOf(tasks []task) (ops []*op) {
	for _, t := range tasks {
		ops = append(append(ops, t.walk...), t.op)
	}
	return ops
}

func lengthOf(tasks []task) (n int) {
	for _, t := range tasks {
		n += len(t.walk) + 1
	}
	return n
}

// trim shortens the tasks until it finds nothing more to leave out, or the budget ends.
func (t *trimmer) trim() {
	t.scratch = t.start.clone()
	t.straighten()
	for t.sweep() {
		t.straighten()
	}
}

// straighten makes each walk a shortest one.
func (t *trimmer) straighten() {
	tasks := slices.Clone(t.tasks)
	for i := range tasks {
		tasks[i].walk = nil
	}
	if t.play(t.start, tasks) {
		t.tasks = tasks
	}
}

// sweep tries to leave out each task, from the last to the first, and reports whether it left out any.
func (t *trimmer) sweep() (trimmed bool) {
	part := t.budget.Part()
	defer part.Release()
	before := []*state{t.start}
	for _, task := range t.tasks {
		s := before[len(before)-1].clone()
		s.at = either(task.room == nowhere, s.at, task.room)
		s.do(task.op)
		before = append(before, s)
		part.Keep(s.bytes())
		if !part.Spend(s.bytes() / 50) {
			return false
		}
	}
	for i := len(t.tasks) - 1; i >= 0 && t.budget.Err() == nil; i-- {
		if !t.tasks[i].isPinned {
			trimmed = t.leaveOut(before[i], i) || trimmed
		}
	}
	return trimmed
}

// mostCasualties bounds the later tasks that may go with one that is left out, as its drop does with a take.
const mostCasualties = 6

// leaveOut removes a task and those that then fail, if the others still work from the state before it.
func (t *trimmer) leaveOut(before *state, i int) bool {
	s := t.scratch
	s.copyFrom(before)
	most, casualties := either(t.isLazy, adventure.Unlimited, lengthOf(t.tasks[i:])), 0
	t.rest = t.rest[:0]
	for _, task := range t.tasks[i+1:] {
		if t.perform(s, &task) {
			t.rest, most = append(t.rest, task), most-len(task.walk)-1
		} else if task.isPinned {
			return false
		} else {
			casualties++
		}
		if most < 0 || casualties > mostCasualties || t.budget.Err() != nil {
			return false
		}
	}
	if t.keeps != nil && !t.keeps(s) {
		return false
	}
	t.tasks = append(t.tasks[:i], t.rest...)
	return true
}

// play reports whether tasks can be done from a state, and mends their walks.
func (t *trimmer) play(from *state, tasks []task) bool {
	t.scratch.copyFrom(from)
	for i := range tasks {
		if !t.perform(t.scratch, &tasks[i]) {
			return false
		}
	}
	return true
}

// perform does a task, or changes nothing. It mends its walk, and sends a take to wherever its item has been left.
func (t *trimmer) perform(s *state, task *task) bool {
	t.budget.Spend(12 + len(task.walk))
	if task.op.role == taking && s.count(task.room, task.op.item) == 0 && !t.redirect(s, task) {
		return false
	}
	from := s.at
	s.at = either(task.room == nowhere, from, task.room)
	isAllowed := t.allows(s, task.op) && (task.op.role != dropping || t.mayDrop == nil || t.mayDrop(s, task.op.item))
	s.at = from
	if !isAllowed || !t.walk(s, task) {
		return false
	}
	if t.avoids != nil && t.endsBy(s, task.op) {
		s.at = from
		return false
	}
	s.do(task.op)
	return true
}

// endsBy reports whether an op would bring about what is to be avoided.
func (t *trimmer) endsBy(s *state, o *op) bool {
	after := s.clone()
	after.do(o)
	return t.avoids(after, after.at)
}

func (t *trimmer) redirect(s *state, task *task) bool {
	i := slices.IndexFunc(s.lying, func(p spot) bool { return p.item == task.op.item })
	if i < 0 || s.total(task.op.item) > 1 {
		return false
	}
	room := s.lying[i].room
	task.use = use{t.takes[task.op.item].in(room), room}
	return task.op != nil
}

// walk takes the player to a task's room, by its own walk if that still works.
func (t *trimmer) walk(s *state, task *task) bool {
	if task.room == nowhere || task.room == s.at {
		task.walk = nil
		return true
	}
	at := s.at
	for _, o := range task.walk {
		if o.from != at && o.from != nowhere || !t.meets(s, o.when) || t.avoids != nil && t.avoids(s, o.to) {
			break
		}
		at = o.to
	}
	ok := true
	if at != task.room || task.walk[len(task.walk)-1].to != at {
		task.walk, ok = t.route(t.budget, s, task.room, nil)
	}
	if ok {
		s.at = task.room
	}
	return ok
}
