package pddl_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// This file is a plain simulator for PDDL. It knows nothing of Latch, and reads only the exported text.
// It panics on a file that uses what it has not declared.

// An expr is a word, or a list in brackets.
type expr struct {
	word string
	list []expr
}

var token = regexp.MustCompile(`;.*|[()]|[^\s();]+`)

// parse reads the tokens up to a closing bracket. A comment is a word that starts with a semicolon.
func parse(tokens []string) (list []expr, rest []string) {
	for len(tokens) > 0 && tokens[0] != ")" {
		e := expr{word: tokens[0]}
		tokens = tokens[1:]
		if e.word == "(" {
			e.word = ""
			e.list, tokens = parse(tokens)
			tokens = tokens[1:]
		}
		list = append(list, e)
	}
	return list, tokens
}

func (e expr) head() string {
	if len(e.list) == 0 {
		return ""
	}
	return e.list[0].word
}

// A typed is a parameter or a constant.
type typed struct{ name, kind string }

func typedList(list []expr) (all []typed) {
	list = slices.DeleteFunc(slices.Clone(list), func(e expr) bool { return strings.HasPrefix(e.word, ";") })
	for three := range slices.Chunk(list, 3) {
		all = append(all, typed{three[0].word, three[2].word})
	}
	return all
}

// A schema is an action, or the definition of a derived predicate.
type schema struct {
	comment      string
	parameters   []typed
	cond, effect expr
}

type (
	world    map[string]bool   // the atoms that are true
	bindings map[string]string // the value of each parameter
)

type simulator struct {
	requires   map[string]bool
	objects    map[string][]string // by type
	predicates map[string][]typed
	derived    map[string]schema
	actions    []schema
	start      world
	goal       expr
}

func newSimulator(domain, problem string) *simulator {
	s := &simulator{
		requires: map[string]bool{}, objects: map[string][]string{}, predicates: map[string][]typed{},
		derived: map[string]schema{}, start: world{},
	}
	files, _ := parse(token.FindAllString(domain+problem, -1))
	sections := slices.Concat(files[0].list, files[1].list)
	for i, section := range sections {
		s.read(section, sections[max(0, i-1)].word)
	}
	for _, a := range slices.Concat(s.actions, slices.Collect(maps.Values(s.derived))) {
		s.check(a.cond, a.parameters)
		s.check(a.effect, a.parameters)
	}
	s.check(s.goal, nil)
	return s
}

func (s *simulator) read(section expr, comment string) {
	if len(section.list) == 0 {
		return
	}
	switch body := section.list[1:]; section.head() {
	case ":requirements":
		for _, e := range body {
			s.requires[e.word] = true
		}
	case ":constants":
		for _, c := range typedList(body) {
			s.objects[c.kind] = append(s.objects[c.kind], c.name)
		}
	case ":predicates":
		for _, e := range body {
			s.predicates[e.head()] = typedList(e.list[1:])
		}
	case ":derived":
		s.require(":derived-predicates")
		s.derived[body[0].head()] = schema{parameters: typedList(body[0].list[1:]), cond: body[1]}
	case ":action":
		s.actions = append(s.actions, schema{strings.TrimPrefix(comment, "; "), typedList(body[2].list), body[4], body[6]})
	case ":init":
		for _, e := range body {
			if e.head() != "=" {
				s.check(e, nil)
				s.start[ground(e, nil)] = true
			}
		}
	case ":goal":
		s.goal = body[0]
	}
}

func (s *simulator) require(feature string) {
	if !s.requires[feature] {
		panic(feature + " is not among the requirements")
	}
}

// check makes sure that each atom in a formula is declared, and that its arguments are of the right types.
func (s *simulator) check(e expr, scope []typed) {
	switch e.head() {
	case "":
	case "increase":
		s.require(":action-costs")
	case "or":
		s.require(":disjunctive-preconditions")
		fallthrough
	case "and", "not":
		for _, arg := range e.list[1:] {
			s.check(arg, scope)
		}
	default:
		wanted, ok := s.predicates[e.head()]
		ok = ok && len(wanted) == len(e.list)-1
		for i := 0; ok && i < len(wanted); i++ {
			arg := typed{e.list[i+1].word, wanted[i].kind}
			ok = slices.Contains(scope, arg) || slices.Contains(s.objects[arg.kind], arg.name)
		}
		if !ok {
			panic(fmt.Sprintf("(%s) does not fit the declarations", ground(e, nil)))
		}
	}
}

func (b bindings) valueOf(e expr) string {
	if value, ok := b[e.word]; ok {
		return value
	}
	return e.word
}

func ground(atom expr, b bindings) string {
	words := make([]string, len(atom.list))
	for i, e := range atom.list {
		words[i] = b.valueOf(e)
	}
	return strings.Join(words, " ")
}

func (s *simulator) holds(w world, e expr, b bindings) bool {
	switch args := e.list[1:]; e.head() {
	case "and":
		return !slices.ContainsFunc(args, func(arg expr) bool { return !s.holds(w, arg, b) })
	case "or":
		return slices.ContainsFunc(args, func(arg expr) bool { return s.holds(w, arg, b) })
	case "not":
		return !s.holds(w, args[0], b)
	}
	definition, isDerived := s.derived[e.head()]
	if !isDerived {
		return w[ground(e, b)]
	}
	inner := bindings{}
	for i, p := range definition.parameters {
		inner[p.name] = b.valueOf(e.list[i+1])
	}
	return s.holds(w, definition.cond, inner)
}

// conjuncts returns the parts of an and, or else the whole.
func (e expr) conjuncts() []expr {
	if e.head() == "and" {
		return e.list[1:]
	}
	return []expr{e}
}

func (e expr) mentions(parameters []typed) bool {
	return slices.ContainsFunc(parameters, func(p typed) bool { return p.name == e.word }) ||
		slices.ContainsFunc(e.list, func(part expr) bool { return part.mentions(parameters) })
}

// A move is an action that can be done, and the world that it leads to.
type move struct {
	comment string
	cost    int
	next    world
}

// moves returns every action that can be done, for every value of its parameters.
func (s *simulator) moves(w world) (all []move) {
	for _, a := range s.actions {
		b := bindings{}
		// Each part of the precondition is tested as soon as its parameters have values.
		var bind func(free []typed, untested []expr)
		bind = func(free []typed, untested []expr) {
			var later []expr
			for _, e := range untested {
				if e.mentions(free) {
					later = append(later, e)
				} else if !s.holds(w, e, b) {
					return
				}
			}
			if len(free) == 0 {
				all = append(all, s.apply(w, a, b))
				return
			}
			for _, object := range s.objects[free[0].kind] {
				b[free[0].name] = object
				bind(free[1:], later)
			}
		}
		bind(a.parameters, a.cond.conjuncts())
	}
	return all
}

// apply deletes first and adds after, as PDDL does.
func (s *simulator) apply(w world, a schema, b bindings) move {
	m := move{comment: a.comment, next: maps.Clone(w)}
	if !s.requires[":action-costs"] {
		m.cost = 1
	}
	for _, e := range a.effect.conjuncts() {
		if e.head() == "not" {
			delete(m.next, ground(e.list[1], b))
		}
	}
	for _, e := range a.effect.conjuncts() {
		switch e.head() {
		case "not":
		case "increase":
			m.cost = 1
		default:
			m.next[ground(e, b)] = true
		}
	}
	return m
}
