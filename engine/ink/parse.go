package ink

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The versions of the JSON format that can be played.
const (
	OldestVersion = 19
	NewestVersion = 21
)

// Parse reads a compiled story. Its errors can follow the file's name and a colon.
func Parse(text string) (*Story, error) {
	top, err := parseJSON(text)
	if err != nil {
		return nil, fmt.Errorf("this is no compiled ink story: %w", err)
	}
	switch version, ok := top.get("inkVersion").integer(); {
	case !ok:
		return nil, errors.New("this is no compiled ink story: it has no inkVersion")
	case version < OldestVersion || version > NewestVersion:
		return nil, fmt.Errorf("the story has inkVersion %d, and Latch plays %d to %d", version, OldestVersion, NewestVersion)
	case !top.get("root").isArray():
		return nil, errors.New("this is no compiled ink story: it has no root")
	}
	p := &parser{Story: &Story{setUp: none, counters: 1, clocks: []int32{0}}, nameIDs: map[string]int32{}, globalIDs: map[string]int32{}, itemIDs: map[string]rune{}, targetIDs: map[target]int32{}}
	p.readLists(top.get("listDefs"))
	p.addContainer(top.get("root"), "", none, none)
	p.declared = len(p.globals)
	for id := range int32(len(p.containers)) {
		if !p.blocks[id].isInline {
			p.layOut(id)
			p.emit(instr{op: opFall, in: id}, nil)
		}
	}
	for address, n := range p.sources {
		if n != nil && p.err == nil {
			p.at = p.code[address].in
			p.translate(&p.code[address], n)
		}
	}
	for address, in := range p.code {
		if in.op == opThread && !p.code[address+1].isDivert() {
			p.at = in.in
			p.failf("a thread starts with no divert")
		}
	}
	if id, ok := p.blocks[0].named["global decl"]; ok {
		p.setUp = p.containers[id].start
	}
	if p.err != nil {
		return nil, p.err
	}
	p.markPlainSequences()
	return p.Story, nil
}

func (in instr) isDivert() bool { return opDivert <= in.op && in.op <= opDivertTemp }

// A parser numbers the containers, gives an address to all that is in them, and then translates each instruction.
type parser struct {
	*Story
	blocks    []block // by container
	sources   []*node // by address
	nameIDs   map[string]int32
	globalIDs map[string]int32
	itemIDs   map[string]rune
	targetIDs map[target]int32
	at        int32 // the container that an error is in
	err       error
}

// A block has what paths need to know of a container.
type block struct {
	content   []node
	inner     []int32 // for each of the content, its container or none
	addresses []int32 // for each of the content
	named     map[string]int32
	isInline  bool
}

func (p *parser) failf(format string, args ...any) {
	where := "at its top"
	if len(p.containers) > 0 && p.containers[p.at].section != 0 {
		where = "in " + p.Name(Place(p.containers[p.at].section))
	}
	if p.err == nil {
		p.err = fmt.Errorf("the story cannot be played: %s, %s", where, fmt.Sprintf(format, args...))
	}
}

// addContainer takes the index of a container in its parent's content, or else none and its name.
func (p *parser) addContainer(n *node, name string, parent int32, index int) int32 {
	id, extras, content, isInline := int32(len(p.containers)), &node{}, n.kids, index != none
	if len(content) > 0 {
		content, extras = content[:len(content)-1], &content[len(content)-1]
	}
	own, _ := extras.get("#n").text()
	flags, _ := extras.get("#f").integer()
	c := container{name: cmp.Or(name, own), parent: parent, flags: uint8(flags), section: id, count: none, turn: none}
	if parent != none {
		outer := &p.containers[parent]
		isKnotOrStitch := !isInline && outer.section == parent && outer.parent <= 0 && !strings.ContainsAny(name, "-$ ")
		if !isKnotOrStitch {
			c.section = outer.section
		}
		c.index = int32(index)
	}
	p.containers, p.blocks, p.at = append(p.containers, c), append(p.blocks, block{}), id
	if extras.token != nil && !extras.isObject() {
		p.failf("a container ends in neither null nor an object")
	}
	if c.flags&countsVisits != 0 || p.isLabel(id) || strings.HasPrefix(c.name, "c-") { // a choice's content may have a label in the source
		p.containers[id].count, p.counters = int32(p.counters), p.counters+1
	}
	if c.flags&countsTurns != 0 {
		p.containers[id].turn, p.clocks, p.counters = int32(p.counters), append(p.clocks, int32(p.counters)), p.counters+1
	}
	b := block{content: content, inner: slices.Repeat([]int32{none}, len(content)), named: map[string]int32{}, isInline: isInline}
	for i := range content {
		if kid := &content[i]; kid.isArray() {
			b.inner[i] = p.addContainer(kid, "", id, i)
			inner := &p.containers[b.inner[i]]
			if inner.isFirst = i == 0; inner.name != "" {
				b.named[inner.name] = b.inner[i]
			}
		} else if global, ok := kid.get("VAR=").text(); ok && kid.get("re").token == nil {
			number(p.globalIDs, &p.globals, global)
		}
	}
	for i, key := range extras.keys {
		if extras.kids[i].isArray() {
			b.named[key] = p.addContainer(&extras.kids[i], key, id, none)
		}
	}
	p.blocks[id], p.containers[id].last = b, int32(len(p.containers)-1)
	return id
}

// number returns the index of a name in a list, to which it adds a new one.
func number(ids map[string]int32, list *[]string, name string) int32 {
	id, ok := ids[name]
	if !ok {
		id = int32(len(*list))
		ids[name], *list = id, append(*list, name)
	}
	return id
}

func (p *parser) emit(in instr, source *node) {
	p.code, p.sources = append(p.code, in), append(p.sources, source)
}

func (p *parser) layOut(id int32) {
	c, b := &p.containers[id], &p.blocks[id]
	c.start = int32(len(p.code))
	if c.count != none || c.turn != none {
		p.emit(instr{op: opEnter, in: id, a: id}, nil)
	}
	for i, inner := range b.inner {
		b.addresses = append(b.addresses, int32(len(p.code)))
		if inner != none {
			p.layOut(inner)
		} else {
			p.emit(instr{in: id}, &b.content[i])
		}
	}
	c.end = int32(len(p.code))
}

// resolve returns the target of a path, as seen from the container in hand.
func (p *parser) resolve(path string) int32 {
	at, rest := int32(0), path
	if relative, ok := strings.CutPrefix(path, ".^"); ok {
		at, rest = p.at, strings.TrimPrefix(relative, ".")
	}
	t := target{named: at, byName: true}
	for part := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r == '.' }) {
		if at = t.named; at == none {
			t.byName = true
			break
		}
		b := &p.blocks[at]
		t = target{named: none, byName: true}
		if i, err := strconv.Atoi(part); err == nil && 0 <= i && i < len(b.content) {
			t = target{address: b.addresses[i], around: at, isStart: i == 0, named: b.inner[i]}
		} else if err == nil && i == len(b.content) {
			t = target{address: p.containers[at].end, around: none, named: none}
		} else if inner, ok := b.named[part]; ok {
			t.named = inner
		} else if part == "^" {
			t.named = p.containers[at].parent
		}
	}
	if t.byName && t.named == none || path == "" {
		p.failf("there is a path to %q, which leads nowhere", path)
		return 0
	} else if t.byName {
		c := &p.containers[t.named]
		t.address, t.around, t.isStart = c.start, c.parent, c.isFirst
		if addresses := p.blocks[t.named].addresses; len(addresses) > 0 {
			t.address, t.around, t.isStart = addresses[0], t.named, true
		}
	}
	id, ok := p.targetIDs[t]
	if !ok {
		id = int32(len(p.targets))
		p.targetIDs[t] = id
		t.path = path
		p.targets = append(p.targets, t)
	}
	return id
}

// container returns the container that a path names.
func (p *parser) container(path string) int32 {
	if t := p.resolve(path); p.err == nil && p.targets[t].named != none {
		return p.targets[t].named
	}
	p.failf("the path %q names no container", path)
	return 0
}

func (p *parser) constant(in *instr, op op, v Value) {
	in.op, in.a, p.constants = op, int32(len(p.constants)), append(p.constants, v)
}

func (p *parser) translate(in *instr, n *node) {
	switch token := n.token.(type) {
	case bool:
		p.constant(in, opConstant, Bool(token))
	case json.Number:
		f, err := token.Float64()
		v := numberValue(f)
		if err != nil {
			p.failf("the number %s is too large", token)
		} else if strings.Contains(token.String(), ".") {
			v.kind = kindFloat
		}
		p.constant(in, opConstant, v)
	case string:
		p.translateWord(in, token)
	case nil:
		p.failf("null stands for an instruction")
	default:
		p.translateObject(in, n)
	}
}

func (p *parser) translateWord(in *instr, word string) {
	if text, ok := strings.CutPrefix(word, "^"); ok || word == "\n" {
		p.constant(in, opText, String(text))
	} else if word == "void" {
		p.constant(in, opConstant, Value{})
	} else if i := slices.Index(spellings[:], word); i < 0 || word == "" {
		p.failf("Latch does not know the instruction %q", word)
	} else if in.op = op(i); in.op == opShuffle {
		in.a, p.globals = int32(len(p.globals)), append(p.globals, "")
	} else if in.op == opSeedRandom {
		p.setsSeed = true
	}
}

func (p *parser) translateObject(in *instr, n *node) {
	isSet := func(key string) bool { return n.get(key).token == true }
	for i, key := range n.keys {
		text, isText := n.kids[i].text()
		global, isGlobal := p.globalIDs[text]
		if key == "list" && n.kids[i].isObject() {
			p.constant(in, opConstant, p.listLiteral(n))
			return
		} else if !isText {
			continue
		}
		switch key {
		case "->", "f()", "->t->":
			if key == "f()" {
				in.flags = callsFunction
			} else if key == "->t->" {
				in.flags = callsTunnel
			}
			if isSet("c") {
				in.flags |= conditional
			}
			if !isSet("var") {
				in.op, in.a = opDivert, p.resolve(text)
			} else if in.op, in.a = opDivertGlobal, global; !isGlobal {
				in.op, in.a = opDivertTemp, p.name(text)
			}
		case "x()":
			args, _ := n.get("exArgs").integer()
			if args < 0 || args > math.MaxUint8 {
				p.failf("the function %s takes %d arguments", text, args)
			}
			in.op, in.a, in.b, in.flags = opExternal, p.name(text), none, uint8(args)
			if _, ok := p.blocks[0].named[text]; ok {
				in.b = p.resolve(text)
			}
			if !slices.Contains(p.externals, text) {
				if p.externals = append(p.externals, text); in.b == none {
					p.unbound = append(p.unbound, text)
				}
			}
		case "*":
			flags, _ := n.get("flg").integer()
			in.op, in.a, in.b, in.flags = opChoice, p.resolve(text), p.container(text), uint8(flags&(2*onceOnly-1))
		case "^->":
			p.constant(in, opConstant, Value{kind: kindTarget, n: float64(p.resolve(text))})
		case "^var":
			if in.op, in.a, in.b = opRef, p.name(text), none; isGlobal {
				in.b = global
			}
		case "VAR?":
			if item, isItem := p.itemIDs[text]; isGlobal {
				in.op, in.a = opGlobal, global
			} else if isItem {
				p.constant(in, opItem, listOf(string(item)))
			} else {
				in.op, in.a = opTemp, p.name(text)
			}
		case "VAR=", "temp=":
			if key == "temp=" && !isSet("re") {
				in.op, in.a = opDeclare, p.name(text)
			} else if in.op, in.a = opSetGlobal, global; !isGlobal {
				in.op, in.a = opSetTemp, p.name(text)
			}
		case "CNT?":
			in.op, in.a = opCount, p.container(text)
		case "#":
			p.constant(in, opTag, String(text))
		default:
			continue
		}
		return
	}
	p.failf("Latch does not know the instruction with the keys %q", n.keys)
}

func (p *parser) name(text string) int32 { return number(p.nameIDs, &p.names, text) }

func (p *parser) readLists(defs *node) {
	for i, list := range defs.keys {
		def := listDef{name: list}
		for j, item := range defs.kids[i].keys {
			value, ok := defs.kids[i].kids[j].integer()
			if !ok || len(p.items) >= mostItems || i >= mostItems {
				p.failf("the list item %s.%s has no whole number, or is one too many", list, item)
				return
			}
			id := rune(len(p.items))
			p.itemIDs[item], p.itemIDs[list+"."+item], def.items = id, id, def.items+string(id)
			p.items = append(p.items, listItem{name: item, list: rune(i), value: value})
		}
		p.lists = append(p.lists, def)
	}
}

func (p *parser) listLiteral(n *node) Value {
	var items, origins string
	for _, name := range n.get("list").keys {
		id, ok := p.itemIDs[name]
		if !ok {
			p.failf("no list has the item %s", name)
		}
		items = with(items, id)
	}
	for _, origin := range n.get("origins").kids {
		name, _ := origin.text()
		i := p.listNamed(name)
		if i < 0 {
			p.failf("there is no list named %q", name)
		}
		origins = with(origins, rune(i))
	}
	if items == "" {
		return emptyList(origins)
	}
	return listOf(items)
}
