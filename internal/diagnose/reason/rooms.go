package reason

import (
	"fmt"
	"slices"

	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/task"
)

// room says why a room is out of reach.
func (t *tracer) room(room task.Room) *Reason {
	frontier, beyond := t.reach.Frontier(room)
	var places []*task.Formula
	for _, room := range beyond {
		places = append(places, task.IsAt(room))
	}
	only := Claim{Kind: OnlyBy, Cond: task.Or(places...), Steps: t.stepsAt(frontier...)}
	claims := []Claim{only, never(only.Cond)}
	if len(frontier) == 0 {
		return asCause(t.noWay(beyond, claims))
	}
	frontier = t.withoutTwins(frontier)
	title := t.level.RoomTitle(room)
	if !slices.ContainsFunc(frontier, func(step int) bool { return t.steps[step] != underWay }) {
		r := t.circle(frontier, room)
		r.Claims = claims
		return r
	}
	head := &Reason{Text: "each way towards " + title + " is shut", Claims: claims}
	for _, group := range t.alike(frontier) {
		group = slices.DeleteFunc(group, func(step int) bool { return t.steps[step] != unvisited })
		if len(group) == 0 {
			continue
		}
		subject := t.stepTitles(group)
		if len(group) == len(frontier) {
			if len(group) > 1 {
				subject = fmt.Sprintf("each of the %d ways towards %s", len(group), title)
			} else if t.Steps[group[0]].To != room {
				subject += ", on the way to " + title + ","
			}
			way := t.step(group, subject)
			way.Claims = append(way.Claims, claims...)
			return way
		}
		head.Because = append(head.Because, t.step(group, subject))
	}
	return head
}

// alike groups the steps that lack the same.
func (t *tracer) alike(steps []int) (groups [][]int) {
	index := map[string]int{}
	for _, step := range steps {
		key := t.Task.Describe(task.Or(t.lacks(t.Steps[step].Need)...))
		if i, ok := index[key]; ok {
			groups[i] = append(groups[i], step)
		} else {
			index[key], groups = len(groups), append(groups, []int{step})
		}
	}
	return groups
}

// circle says that a room lies behind doors that are being traced: what they need is behind them.
func (t *tracer) circle(doors []int, room task.Room) *Reason {
	r := &Reason{Text: t.level.RoomTitle(room) + " lies behind " + prose.Or(t.titlesOf(doors)), Span: t.stepSpan(doors[0])}
	if len(t.wanted) == 0 {
		return r
	}
	key, opens := t.wanted[len(t.wanted)-1], "helps to open"
	isKey := func(lack *task.Formula) bool { return isTest(lack) && isSameFact(lack, key) }
	if i := slices.IndexFunc(doors, func(door int) bool { return slices.ContainsFunc(t.lacks(t.Steps[door].Need), isKey) }); i >= 0 {
		opens, r.Span = "opens", t.stepSpan(doors[i])
	}
	r.circleOf = key
	switch have := t.reach.Have[t.Fact(key.Test)]; {
	case have > 0:
		r.summary = fmt.Sprintf("%s runs short: %s needed, and at most %d can be had", t.level.Items[key.Item].Name, areOrIs(relax.Amount(key)), have)
	case relax.Counts(key.Test) && t.Task.Start.Total(key.Item) < t.opening.Total(key.Item) && !t.isStowed(key.Item):
		r.summary = fmt.Sprintf("the last %s within reach has been used up, and getting more takes %[1]s", t.level.Items[key.Item].Name)
	case relax.Counts(key.Test):
		r.summary = fmt.Sprintf("%s lies behind the door that it %s", t.level.Items[key.Item].Name, opens)
	default:
		r.summary = fmt.Sprintf("the way to get %s lies behind the door that it %s", t.phrase(key), opens)
	}
	return r
}

// noWay says that no step leads into some rooms, of which the first is wanted. It names a door that leads out of them, if one does.
func (t *tracer) noWay(beyond []task.Room, claims []Claim) *Reason {
	from := t.Task.Start.At
	r := &Reason{Text: fmt.Sprintf("no way leads from %s to %s", t.level.RoomTitle(from), t.level.RoomTitle(beyond[0])), Claims: claims}
	var best *task.Operator
	for _, door := range t.OneWayDoors() {
		if t.reach.Enters(door.To) && slices.Contains(beyond, door.From) && (best == nil || door.To == from) {
			best = door
		}
	}
	if best != nil {
		r.Text += ", as " + source.Title(t.level, best.Origin) + " is one way"
		r.Span = t.sources.Span(best.Origin)
	}
	return r
}
