package fungorium

import "slices"

// What is fed is kept up to date instead of searched for, so that growing at
// the end of a long thread costs no more than growing beside a body. A gain
// floods only what was hungry. A loss drains the networks that it touched, and
// floods them again from the bodies that it found in them.

// A foothold is a tecton as one fungus has it.
type foothold struct {
	grower PlayerID
	tecton TectonID
}

// Fed reports whether a grower has a body on a tecton, or threads that lead from there to one.
func (s *State) Fed(grower *Player, t *Tecton) bool { return s.fed.has(foothold{grower.ID, t.ID}) }

// Starving reports whether a thread would go hungry if the round ended now:
// it leads to no body of its own, and touches no sustaining tecton.
func (s *State) Starving(t *Thread) bool {
	return !s.fed.has(foothold{t.Owner, t.Gap[0]}) && s.touching(t, Sustaining) == nil
}

// touching returns an end of a thread that is of a kind, or nil.
func (s *State) touching(t *Thread, kind Kind) *Tecton {
	for _, end := range t.Gap {
		if s.tectons[end].Kind == kind {
			return s.tectons[end]
		}
	}
	return nil
}

// flood goes along a fungus's own threads, into each tecton that enter accepts.
func (p *play) flood(from foothold, enter func(foothold) bool) {
	if !enter(from) {
		return
	}
	for todo := []TectonID{from.tecton}; len(todo) > 0; {
		here := p.tectons[todo[len(todo)-1]]
		todo = todo[:len(todo)-1]
		p.effort += len(here.threads)
		for _, t := range here.threads {
			if next := t.Gap.across(here.ID); t.Owner == from.grower && enter(foothold{t.Owner, next}) {
				todo = append(todo, next)
			}
		}
	}
}

// feed marks a foothold as fed, and all that its threads lead to.
func (p *play) feed(from foothold) {
	p.flood(from, func(f foothold) bool {
		hungry := !p.fed.has(f)
		p.fed.add(f)
		return hungry
	})
}

// refeed works out again what is fed, round footholds that have lost a thread or a body.
func (p *play) refeed(losses ...foothold) {
	var bodies []foothold
	for _, loss := range losses {
		p.flood(loss, func(f foothold) bool {
			if !p.fed.has(f) {
				return false
			}
			delete(p.fed, f)
			if p.players[f.grower].bodies.has(f.tecton) {
				bodies = append(bodies, f)
			}
			return true
		})
	}
	for _, body := range bodies {
		p.feed(body)
	}
}

func (p *play) addThread(owner *Player, gap Gap) {
	thread := &Thread{Owner: owner.ID, Gap: gap}
	p.indexThread(thread)
	p.birthOfCounters(thread.fact(FactHunger))
	p.journal.add(owner.fact(FactThreads), p.GapName(gap))
	for _, end := range gap {
		if p.fed.has(foothold{owner.ID, end}) {
			p.feed(foothold{owner.ID, gap.across(end)})
		}
	}
}

// removeThreads takes threads away all at once, so that each tecton and each network is gone over once.
func (p *play) removeThreads(threads []*Thread) {
	var losses []foothold
	var ends []TectonID
	for _, t := range threads {
		owner := p.players[t.Owner]
		p.noteCounters(t.fact(FactHunger), t.fact(FactDying))
		t.dead = true
		delete(owner.threads, t.Gap)
		p.liveThreads--
		countDown(p.bridges, t.Gap)
		for _, end := range t.Gap {
			countDown(p.touches, foothold{t.Owner, end})
			losses, ends = append(losses, foothold{t.Owner, end}), append(ends, end)
		}
		p.journal.remove(owner.fact(FactThreads), p.GapName(t.Gap))
	}
	slices.Sort(ends)
	for _, end := range slices.Compact(ends) {
		tecton := p.tectons[end]
		p.effort += len(tecton.threads)
		tecton.threads = slices.DeleteFunc(tecton.threads, func(t *Thread) bool { return t.dead })
	}
	p.refeed(losses...)
}

func countDown[K comparable](counts map[K]int, key K) {
	if counts[key]--; counts[key] == 0 {
		delete(counts, key)
	}
}

func (p *play) addBody(t *Tecton, body Body) {
	owner := p.players[body.Owner]
	p.birthOfCounters(t.fact(FactAge), t.fact(FactCooldown), t.fact(FactShots))
	t.Body = &body
	owner.bodies.add(t.ID)
	p.journal.add(owner.fact(FactBodies), t.Name)
	p.score(owner, 1)
	p.feed(foothold{owner.ID, t.ID})
}

func (p *play) removeBody(t *Tecton) {
	owner := p.players[t.Body.Owner]
	p.noteCounters(t.fact(FactAge), t.fact(FactCooldown), t.fact(FactShots))
	t.Body = nil
	delete(owner.bodies, t.ID)
	p.journal.remove(owner.fact(FactBodies), t.Name)
	p.refeed(foothold{owner.ID, t.ID})
}
