package fungorium

import "slices"

// The set of fed tectons is updated as the game goes, not searched for at each
// move, so growing at the end of a long thread costs no more than growing beside a
// body. A new thread or body marks the unfed tectons that it joins. When one is
// lost, its whole network is unmarked, and marked again from the bodies still in it.

// A fungusAt is one fungus on one tecton: the unit that is fed or not.
type fungusAt struct {
	grower PlayerID
	tecton TectonID
}

// Fed reports whether a grower has a body on a tecton, or threads that lead from there to one.
func (s *State) Fed(grower *Player, t *Tecton) bool { return s.fed.has(fungusAt{grower.ID, t.ID}) }

// Starving reports whether a thread would go hungry if the round ended now:
// it leads to no body of its own, and touches no sustaining tecton.
func (s *State) Starving(t *Thread) bool {
	return !s.fed.has(fungusAt{t.Owner, t.Gap[0]}) && s.touching(t, Sustaining) == nil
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
func (p *play) flood(from fungusAt, enter func(fungusAt) bool) {
	if !enter(from) {
		return
	}
	for todo := []TectonID{from.tecton}; len(todo) > 0; {
		here := p.tectons[todo[len(todo)-1]]
		todo = todo[:len(todo)-1]
		p.effort += len(here.threads)
		for _, t := range here.threads {
			if next := t.Gap.across(here.ID); t.Owner == from.grower && enter(fungusAt{t.Owner, next}) {
				todo = append(todo, next)
			}
		}
	}
}

// feed marks a tecton as fed for a fungus, and every tecton that its threads lead to.
func (p *play) feed(from fungusAt) {
	p.flood(from, func(f fungusAt) bool {
		hungry := !p.fed.has(f)
		p.fed.add(f)
		return hungry
	})
}

// refeed works out again what is fed, around places that have lost a thread or a body.
func (p *play) refeed(losses ...fungusAt) {
	var bodies []fungusAt
	for _, loss := range losses {
		p.flood(loss, func(f fungusAt) bool {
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
	p.noteNewCounters(thread.fact(FactHunger))
	p.journal.add(owner.fact(FactThreads), p.GapName(gap))
	for _, end := range gap {
		if p.fed.has(fungusAt{owner.ID, end}) {
			p.feed(fungusAt{owner.ID, gap.across(end)})
		}
	}
}

// removeThreads takes threads away all at once, so that each tecton and each network is gone over once.
func (p *play) removeThreads(threads []*Thread) {
	var losses []fungusAt
	var ends []TectonID
	for _, t := range threads {
		owner := p.players[t.Owner]
		p.noteCounters(t.fact(FactHunger), t.fact(FactDying))
		t.dead = true
		delete(owner.threads, t.Gap)
		p.liveThreads--
		countDown(p.bridges, t.Gap)
		for _, end := range t.Gap {
			countDown(p.touches, fungusAt{t.Owner, end})
			losses, ends = append(losses, fungusAt{t.Owner, end}), append(ends, end)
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
	counts[key]--
	if counts[key] == 0 {
		delete(counts, key)
	}
}

func (p *play) addBody(t *Tecton, body Body) {
	owner := p.players[body.Owner]
	p.noteNewCounters(t.fact(FactAge), t.fact(FactCooldown), t.fact(FactShots))
	t.Body = &body
	owner.bodies.add(t.ID)
	p.journal.add(owner.fact(FactBodies), t.Name)
	p.score(owner, 1)
	p.feed(fungusAt{owner.ID, t.ID})
}

func (p *play) removeBody(t *Tecton) {
	owner := p.players[t.Body.Owner]
	p.noteCounters(t.fact(FactAge), t.fact(FactCooldown), t.fact(FactShots))
	t.Body = nil
	delete(owner.bodies, t.ID)
	p.journal.remove(owner.fact(FactBodies), t.Name)
	p.refeed(fungusAt{owner.ID, t.ID})
}
