package fungorium

import (
	"cmp"
	"maps"
	"slices"

	"github.com/latch/latch/engine"
)

// A journal has the facts that one command has touched. A command may run for
// many rounds, so what differs is settled only at its end. A list, which may be
// long, is never read: only what came and went is kept. A nil journal keeps nothing.
//
// Counters that only tick, such as a body's age, are left out unless the step is exact.
type journal map[fact]*entry

type entry struct {
	whole          bool // the fact is told by its value before, not by added and removed
	before         engine.Value
	added, removed []string
}

// note keeps the values of facts that are about to change.
func (p *play) note(facts ...fact) {
	for _, f := range facts {
		if p.journal != nil && p.journal[f] == nil {
			p.journal[f] = &entry{whole: true, before: p.value(f)}
		}
	}
}

func (p *play) isExact() bool { return p.journal != nil && p.step.Exact }

// noteCounters is note for the counters that only an exact step reports.
func (p *play) noteCounters(facts ...fact) {
	if p.isExact() {
		p.note(facts...)
	}
}

// noteNewCounters is [journal.birth] for the counters that only an exact step reports.
func (p *play) noteNewCounters(facts ...fact) {
	if p.isExact() {
		p.journal.birth(facts...)
	}
}

// lower takes one from a counter that has not yet run out.
func (p *play) lower(f fact, counter *int) {
	if *counter > 0 {
		p.noteCounters(f)
		*counter--
	}
}

// birth notes the facts of a new thing. Their values before were none.
func (j journal) birth(facts ...fact) {
	for _, f := range facts {
		if j != nil {
			j[f] = &entry{whole: true}
		}
	}
}

func (j journal) add(list fact, word string) {
	if e := j.list(list); e != nil {
		e.added = append(e.added, word)
	}
}

func (j journal) remove(list fact, word string) {
	if e := j.list(list); e != nil {
		e.removed = append(e.removed, word)
	}
}

func (j journal) list(f fact) *entry {
	if j != nil && j[f] == nil {
		j[f] = &entry{}
	}
	return j[f]
}

// report gives the step its changes, in the order of [State.Facts].
func (p *play) report() {
	if len(p.journal) == 0 {
		return
	}
	for _, f := range slices.SortedFunc(maps.Keys(p.journal), compareFacts) {
		switch e := p.journal[f]; {
		case e.whole:
			p.step.Compare(p.factName(f), e.before, p.value(f))
		case f.topic == FactSpores:
			p.step.Compare(p.factName(f), engine.List(e.removed...), engine.List(e.added...))
		default:
			p.step.Compare(p.factName(f), engine.Sorted(e.removed...), engine.Sorted(e.added...))
		}
	}
}

func compareFacts(a, b fact) int {
	if a.topic == b.topic && a.thread != nil {
		return cmp.Or(cmp.Compare(a.thread.Owner, b.thread.Owner), slices.Compare(a.thread.Gap[:], b.thread.Gap[:]))
	}
	return cmp.Or(cmp.Compare(a.topic, b.topic), cmp.Compare(a.rank(), b.rank()))
}

// rank orders the facts of one topic that are not about threads.
func (f fact) rank() int {
	switch {
	case f.tecton != nil:
		return int(f.tecton.ID)
	case f.player != nil:
		return int(f.player.ID)
	case f.insect != nil:
		return f.insect.serial
	}
	return 0
}
