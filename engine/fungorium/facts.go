package fungorium

import (
	"maps"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
)

// A Topic is a family of facts, such as "spores T".
type Topic uint8

// The topics, in the order of [State.Facts], each with what it is about.
const (
	FactRound      Topic = iota // the game
	FactTurn                    // the game
	FactPoints                  // the game
	FactOver                    // the game
	FactTectons                 // the game
	FactKind                    // a tecton
	FactNeighbours              // a tecton
	FactSpores                  // a tecton
	FactBodies                  // a grower
	FactThreads                 // a grower
	FactInsects                 // a keeper
	FactAt                      // an insect
	FactEffect                  // an insect
	FactScore                   // a player
	FactWinners                 // the game
	FactAge                     // the body on a tecton
	FactCooldown                // the body on a tecton
	FactShots                   // the body on a tecton
	FactFresh                   // a tecton
	FactHunger                  // a thread
	FactDying                   // a thread
	FactLasts                   // an insect
)

// A subject is the kind of thing that a topic is about.
type subject uint8

const (
	ofGame subject = iota
	ofTecton
	ofBody
	ofGrower
	ofKeeper
	ofPlayer
	ofInsect
	ofThread
)

var topics = [...]struct {
	keyword string
	subject subject
}{
	FactRound:      {"round", ofGame},
	FactTurn:       {"turn", ofGame},
	FactPoints:     {"points", ofGame},
	FactOver:       {"over", ofGame},
	FactTectons:    {"tectons", ofGame},
	FactKind:       {"kind", ofTecton},
	FactNeighbours: {"neighbours", ofTecton},
	FactSpores:     {"spores", ofTecton},
	FactBodies:     {"bodies", ofGrower},
	FactThreads:    {"threads", ofGrower},
	FactInsects:    {"insects", ofKeeper},
	FactAt:         {"at", ofInsect},
	FactEffect:     {"effect", ofInsect},
	FactScore:      {"score", ofPlayer},
	FactWinners:    {"winners", ofGame},
	FactAge:        {"age", ofBody},
	FactCooldown:   {"cooldown", ofBody},
	FactShots:      {"shots", ofBody},
	FactFresh:      {"fresh", ofTecton},
	FactHunger:     {"hunger", ofThread},
	FactDying:      {"dying", ofThread},
	FactLasts:      {"lasts", ofInsect},
}

// String returns the word with which the topic's facts begin.
func (t Topic) String() string { return topics[t].keyword }

// A fact is a topic and the one thing, if any, that it is about.
type fact struct {
	topic  Topic
	tecton *Tecton
	player *Player
	insect *Insect
	thread *Thread
}

func (t *Tecton) fact(topic Topic) fact { return fact{topic: topic, tecton: t} }
func (p *Player) fact(topic Topic) fact { return fact{topic: topic, player: p} }
func (i *Insect) fact(topic Topic) fact { return fact{topic: topic, insect: i} }
func (t *Thread) fact(topic Topic) fact { return fact{topic: topic, thread: t} }

// Fact returns the value of one fact, given the names that follow its keyword,
// as in Fact(FactHunger, "F", "A-B"). A fact of something absent is none.
func (s *State) Fact(topic Topic, names ...string) engine.Value {
	var about [2]string
	copy(about[:], names)
	f := fact{topic: topic}
	switch topics[topic].subject {
	case ofGame:
		return s.value(f)
	case ofTecton, ofBody:
		f.tecton = s.Tecton(about[0])
	case ofGrower, ofKeeper, ofPlayer:
		f.player = s.Player(about[0])
	case ofInsect:
		f.insect = s.Insect(about[0])
	case ofThread:
		a, b, _ := strings.Cut(about[1], "-")
		f.thread = s.Thread(about[0], a, b)
	}
	if f == (fact{topic: topic}) {
		return engine.Value{}
	}
	return s.value(f)
}

// Facts implements [engine.State]. It has no facts of what is dead or unborn.
func (s *State) Facts() (facts []engine.Fact) {
	add := func(f fact) { facts = append(facts, engine.Fact{Name: s.factName(f), Value: s.value(f)}) }
	for topic := range Topic(len(topics)) {
		switch of := topics[topic].subject; of {
		case ofGame:
			add(fact{topic: topic})
		case ofTecton, ofBody:
			for t := range where(s.tectons, func(t *Tecton) bool { return of == ofTecton || t.Body != nil }) {
				add(t.fact(topic))
			}
		case ofGrower, ofKeeper, ofPlayer:
			for p := range where(s.players, func(p *Player) bool { return of == ofPlayer || (of == ofGrower) == (p.Role == Grower) }) {
				add(p.fact(topic))
			}
		case ofInsect:
			for i := range s.Insects() {
				add(i.fact(topic))
			}
		case ofThread:
			for t := range s.Threads() {
				add(t.fact(topic))
			}
		}
	}
	return facts
}

func (s *State) factName(f fact) string {
	switch keyword := f.topic.String(); {
	case f.tecton != nil:
		return keyword + " " + f.tecton.Name
	case f.player != nil:
		return keyword + " " + f.player.Name
	case f.insect != nil:
		return keyword + " " + f.insect.Name
	case f.thread != nil:
		return keyword + " " + s.players[f.thread.Owner].Name + " " + s.GapName(f.thread.Gap)
	default:
		return keyword
	}
}

// isNone reports whether a fact has no value at present.
func (s *State) isNone(f fact) bool {
	return f.insect != nil && f.insect.dead ||
		f.thread != nil && f.thread.dead ||
		topics[f.topic].subject == ofBody && f.tecton.Body == nil ||
		f.topic == FactTurn && s.over ||
		f.topic == FactEffect && f.insect.Effect == Plain ||
		f.topic == FactDying && !f.thread.Cut
}

func (s *State) value(f fact) engine.Value {
	if s.isNone(f) {
		return engine.Value{}
	}
	tectonName := func(id TectonID) string { return s.tectons[id].Name }
	switch f.topic {
	case FactRound:
		return engine.Number(s.round)
	case FactTurn:
		return engine.Word(s.Current().Name)
	case FactPoints:
		return engine.Number(s.points)
	case FactOver:
		return engine.Bool(s.over)
	case FactTectons:
		return engine.Sorted(labels(s.tectons, func(t *Tecton) string { return t.Name })...)
	case FactKind:
		return engine.Word(f.tecton.Kind.String())
	case FactNeighbours:
		return engine.Sorted(labels(f.tecton.Neighbours, tectonName)...)
	case FactSpores:
		return engine.List(labels(f.tecton.Spores, Spore.String)...)
	case FactBodies:
		return sortedKeys(f.player.bodies, tectonName)
	case FactThreads:
		return sortedKeys(f.player.threads, s.GapName)
	case FactInsects:
		return sortedKeys(f.player.insects, func(i *Insect) string { return i.Name })
	case FactAt:
		return engine.Word(tectonName(f.insect.At))
	case FactEffect:
		return engine.Word(f.insect.Effect.String())
	case FactScore:
		return engine.Number(f.player.Score)
	case FactWinners:
		return engine.Sorted(labels(slices.Concat(s.Winners(Grower), s.Winners(Keeper)), func(p *Player) string { return p.Name })...)
	case FactAge:
		return engine.Number(f.tecton.Body.Age)
	case FactCooldown:
		return engine.Number(f.tecton.Body.Cooldown)
	case FactShots:
		return engine.Number(f.tecton.Body.Shots)
	case FactFresh:
		return engine.Number(f.tecton.fresh)
	case FactHunger:
		return engine.Number(f.thread.Hunger)
	case FactDying:
		return engine.Number(f.thread.Dying)
	default:
		return engine.Number(f.insect.Lasts)
	}
}

func labels[T any](all []T, label func(T) string) []string {
	names := make([]string, len(all))
	for i, v := range all {
		names[i] = label(v)
	}
	return names
}

func sortedKeys[K comparable, V any](m map[K]V, label func(K) string) engine.Value {
	return engine.Sorted(labels(slices.Collect(maps.Keys(m)), label)...)
}
