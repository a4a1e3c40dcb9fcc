package fungorium_test

import (
	"fmt"
	"slices"

	"github.com/latch/latch/engine"
	. "github.com/latch/latch/engine/fungorium"
)

// A model is the rules written as plainly as can be: lists that are searched every time.
type model struct {
	Rules
	round, turn, points int
	over                bool
	rolls               []uint64
	players             []*player // in order of turns
	tectons             []*tecton
	threads             []*thread
	insects             []*insect
	links               map[[2]*tecton]bool
	used                map[string]bool
}

type (
	player struct {
		name          string
		keeper, thick bool
		spores        []Spore
		score         int
	}
	tecton struct {
		name                        string
		kind                        Kind
		spores                      []Spore
		owner                       *player // of its body
		fresh, age, cooldown, shots int
	}
	thread struct {
		owner              *player
		a, b               *tecton
		age, hunger, dying int // dying is -1 until it is cut
	}
	insect struct {
		sticky       bool
		name         string
		keeper       *player
		at           *tecton
		effect       Spore
		lasts, steps int
	}
)

func find[T any](all []*T, is func(*T) bool) *T {
	if i := slices.IndexFunc(all, is); i >= 0 {
		return all[i]
	}
	return nil
}

func pick[T any](all []T, is func(T) bool, label func(T) string) (names []string) {
	for _, v := range all {
		if is(v) {
			names = append(names, label(v))
		}
	}
	return names
}

func (t *thread) touches(x *tecton) bool { return t.a == x || t.b == x }

func (m *model) tecton(name string) *tecton {
	return find(m.tectons, func(t *tecton) bool { return t.name == name })
}

func (m *model) insect(name string) *insect {
	return find(m.insects, func(i *insect) bool { return i.name == name })
}

// thread finds one on a gap, of any owner if that is nil.
func (m *model) thread(owner *player, a, b *tecton) *thread {
	return find(m.threads, func(t *thread) bool {
		return (owner == nil || t.owner == owner) && a != b && t.touches(a) && t.touches(b)
	})
}

func (m *model) touches(p *player, x *tecton) bool {
	return find(m.threads, func(t *thread) bool { return t.owner == p && t.touches(x) }) != nil
}

func (m *model) taken(p *player, x *tecton) bool {
	return x.kind == Single && find(m.players, func(q *player) bool { return q != p && (x.owner == q || m.touches(q, x)) }) != nil
}

func (m *model) fed(p *player, from *tecton) bool {
	reached := []*tecton{from}
	for i := 0; i < len(reached); i++ {
		for _, next := range m.tectons {
			if m.thread(p, reached[i], next) != nil && !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	return find(reached, func(t *tecton) bool { return t.owner == p }) != nil
}

func (m *model) link(a, b *tecton, linked bool) {
	m.links[[2]*tecton{a, b}], m.links[[2]*tecton{b, a}] = linked, linked
}

func (m *model) near(a, b *tecton) bool { return m.links[[2]*tecton{a, b}] }

func (m *model) draw(n int) int {
	if n == 1 {
		return 0
	}
	if len(m.rolls) > 0 {
		roll := m.rolls[0]
		m.rolls = m.rolls[1:]
		return int(roll % uint64(n))
	}
	m.Seed += 11400714819323198485
	z := (m.Seed ^ m.Seed>>30) * 13787848793156543929
	z = (z ^ z>>27) * 10723151780598845931
	return int((z ^ z>>31) % uint64(n))
}

func (m *model) born(parent string) string {
	for n := 2; ; n++ {
		if name := fmt.Sprint(parent, ".", n); !m.used[name] {
			m.used[name] = true
			return name
		}
	}
}

// do tries a command, and returns the reason for a refusal.
func (m *model) do(cmd engine.Command) (reason engine.Reason) {
	me := m.players[m.turn]
	ok := func(passes bool, otherwise engine.Reason) bool {
		if !passes {
			reason = otherwise
		}
		return passes
	}
	pay := func(price int) bool {
		if ok(m.points >= price, "no-points") {
			m.points -= price
		}
		return reason == ""
	}
	step := func(i *insect) bool {
		sticky := i.sticky || i.at.kind == Sticky
		if ok(i.steps < map[Spore]int{Plain: m.Speed, NoCut: m.Speed, Fast: m.FastSpeed, Slow: m.SlowSpeed}[i.effect], "no-steps") &&
			ok(!sticky || i.steps < m.SlowSpeed, "no-steps") {
			i.steps, i.sticky = i.steps+1, sticky
		}
		return reason == ""
	}
	fertile := func(t *tecton) bool { return ok(t.kind != Barren, "barren") && ok(t.owner == nil, "has-body") }
	sprout := func(t *tecton) {
		t.owner, t.age, t.cooldown, t.shots, me.score = me, 0, m.Recharge, m.Shots, me.score+1
	}
	acts := func(keeper, known bool) bool { return ok(me.keeper == keeper, "wrong-role") && ok(known, "unknown") }
	steers := func(i *insect, t *tecton) bool {
		return acts(true, i != nil && t != nil) && ok(i.keeper == me, "not-yours") && ok(i.effect != Stun, "stunned")
	}
	if m.over {
		return "game-over"
	}
	switch c := cmd.(type) {
	case Grow:
		a, b, price := m.tecton(c.From), m.tecton(c.To), m.Cost
		if find([]*tecton{a, b}, func(t *tecton) bool { return t != nil && t.fresh > 0 && len(t.spores) > 0 }) != nil {
			price = m.BoostedCost
		}
		if acts(false, a != nil && b != nil) && ok(m.near(a, b), "not-adjacent") && ok(m.fed(me, a), "not-fed") &&
			ok(m.thread(me, a, b) == nil, "has-thread") && ok(!m.taken(me, b), "taken") && pay(price) {
			m.threads = append(m.threads, &thread{owner: me, a: a, b: b, dying: -1})
		}
	case Shoot:
		a, b := m.tecton(c.From), m.tecton(c.To)
		via := find(m.tectons, func(t *tecton) bool { return m.near(a, t) && m.near(t, b) })
		if acts(false, a != nil && b != nil) && ok(a.owner != nil, "no-body") && ok(a.owner == me, "not-yours") &&
			ok(a.cooldown == 0, "recharging") &&
			ok(m.near(a, b) || a != b && via != nil && a.age >= m.MatureAge, "out-of-range") && pay(m.Cost) {
			for range m.ShotSize {
				b.spores = append(b.spores, me.spores[m.draw(len(me.spores))])
			}
			b.fresh, a.cooldown, a.shots = m.BoostRounds, m.Recharge, a.shots-1
			if a.shots == 0 {
				a.owner = nil
			}
		}
	case Sprout:
		t := m.tecton(c.Tecton)
		if acts(false, t != nil) && ok(m.touches(me, t), "no-thread") && fertile(t) &&
			ok(len(t.spores) >= m.BodySpores, "few-spores") && pay(m.Cost) {
			t.spores = t.spores[m.BodySpores:]
			sprout(t)
		}
	case Devour:
		i := m.insect(c.Insect)
		if acts(false, i != nil) && ok(m.touches(me, i.at), "no-thread") && ok(i.effect == Stun, "not-stunned") &&
			(!c.Sprout || fertile(i.at)) && pay(m.Cost) {
			m.insects = slices.DeleteFunc(m.insects, func(j *insect) bool { return j == i })
			if c.Sprout {
				sprout(i.at)
			}
		}
	case Move:
		i, t := m.insect(c.Insect), m.tecton(c.To)
		if steers(i, t) && ok(m.near(i.at, t), "not-adjacent") && ok(m.thread(nil, i.at, t) != nil, "no-thread") && step(i) {
			i.at = t
		}
	case Cut:
		i, t, f := m.insect(c.Insect), m.tecton(c.To), find(m.players, func(p *player) bool { return p.name == c.Grower })
		if steers(i, t) && ok(i.effect != NoCut, "cannot-cut") && ok(m.near(i.at, t), "not-adjacent") &&
			ok(m.thread(f, i.at, t) != nil, "no-thread") && ok(m.thread(f, i.at, t).dying < 0, "already-cut") && step(i) {
			m.thread(f, i.at, t).dying = map[bool]int{false: m.CutThin, true: m.CutThick}[f.thick]
		}
	case End:
		m.end()
	case Wait:
		for until := m.round + c.Rounds; m.round < until && !m.over; {
			m.end()
		}
	case Split:
		if t := m.tecton(c.Tecton); ok(t != nil, "unknown") {
			m.split(t)
		}
	}
	return reason
}

func (m *model) end() {
	m.turn = (m.turn + 1) % len(m.players)
	if m.turn == 0 {
		m.endRound()
	}
	m.points = m.Points
	if m.over || m.players[m.turn].keeper {
		m.points = 0
	}
	for _, i := range m.insects {
		i.steps, i.sticky = 0, false
	}
}

func (m *model) endRound() {
	drop := func(n *int) {
		if *n > 0 {
			*n--
		}
	}
	for _, t := range m.tectons {
		t.age++
		drop(&t.cooldown)
		drop(&t.fresh)
	}
	for _, t := range m.threads {
		t.age++
		drop(&t.dying)
	}
	for _, i := range m.insects {
		drop(&i.lasts)
		if i.lasts == 0 {
			i.effect = Plain
		}
	}
	for _, i := range slices.Clone(m.insects) {
		if i.effect == Stun || len(i.at.spores) == 0 {
			continue
		}
		spore := i.at.spores[0]
		i.at.spores, i.keeper.score = i.at.spores[1:], i.keeper.score+m.Nutrient[spore]
		if spore == Divide {
			m.insects = append(m.insects, &insect{name: m.born(i.name), keeper: i.keeper, at: i.at})
		} else if spore != Plain {
			i.effect, i.lasts = spore, m.EffectRounds
		}
	}
	m.threads = slices.DeleteFunc(m.threads, func(t *thread) bool {
		return t.dying == 0 || (t.a.kind == Absorbing || t.b.kind == Absorbing) && t.age >= m.AbsorbAge
	})
	if m.SplitEvery > 0 && m.round%m.SplitEvery == 0 {
		m.split(m.tectons[m.draw(len(m.tectons))])
	}
	for _, t := range m.threads {
		t.hunger++
		if m.fed(t.owner, t.a) || t.a.kind == Sustaining || t.b.kind == Sustaining {
			t.hunger = 0
		}
	}
	m.threads = slices.DeleteFunc(m.threads, func(t *thread) bool { return t.hunger >= m.StarveRounds })
	m.over = m.round == m.Rounds
	if !m.over {
		m.round++
	}
}

func (m *model) split(t *tecton) {
	m.threads = slices.DeleteFunc(m.threads, func(th *thread) bool { return th.touches(t) })
	half := &tecton{name: m.born(t.name), kind: t.kind, fresh: t.fresh}
	var neighbours, insects int
	for _, other := range m.tectons {
		if !m.near(t, other) {
			continue
		}
		neighbours++
		if neighbours%2 == 0 {
			m.link(t, other, false)
			m.link(half, other, true)
		}
	}
	spores := t.spores
	t.spores = nil
	for n, spore := range spores {
		to := []*tecton{t, half}[n%2]
		to.spores = append(to.spores, spore)
	}
	for _, i := range m.insects {
		if i.at == t {
			i.at, insects = []*tecton{t, half}[insects%2], insects+1
		}
	}
	m.tectons = append(m.tectons, half)
	m.link(t, half, true)
}

// facts returns the text of each fact that is not none.
func (m *model) facts() map[string]string {
	facts := map[string]string{}
	put := func(when bool, name string, value any) {
		if text := fmt.Sprint(value); when && text != "none" {
			facts[name] = text
		}
	}
	tectons := func(is func(*tecton) bool) engine.Value {
		return engine.Sorted(pick(m.tectons, is, func(t *tecton) string { return t.name })...)
	}
	gap := func(t *thread) string {
		ends := pick(m.tectons, t.touches, func(t *tecton) string { return t.name })
		return ends[0] + "-" + ends[1]
	}
	put(true, "round", m.round)
	put(!m.over, "turn", m.players[m.turn].name)
	put(true, "points", m.points)
	put(true, "over", m.over)
	put(true, "tectons", tectons(func(*tecton) bool { return true }))
	put(m.over, "winners", engine.Sorted(pick(m.players, func(p *player) bool {
		return find(m.players, func(q *player) bool { return q.keeper == p.keeper && q.score > p.score }) == nil
	}, func(p *player) string { return p.name })...))
	for _, t := range m.tectons {
		put(true, "kind "+t.name, t.kind)
		put(true, "neighbours "+t.name, tectons(func(u *tecton) bool { return m.near(t, u) }))
		put(true, "spores "+t.name, engine.List(pick(t.spores, func(Spore) bool { return true }, Spore.String)...))
		put(true, "fresh "+t.name, t.fresh)
		put(t.owner != nil, "age "+t.name, t.age)
		put(t.owner != nil, "cooldown "+t.name, t.cooldown)
		put(t.owner != nil, "shots "+t.name, t.shots)
	}
	for _, p := range m.players {
		put(true, "score "+p.name, p.score)
		put(true, "bodies "+p.name, tectons(func(t *tecton) bool { return t.owner == p }))
		put(true, "threads "+p.name, engine.Sorted(pick(m.threads, func(t *thread) bool { return t.owner == p }, gap)...))
		put(true, "insects "+p.name, engine.Sorted(pick(m.insects, func(i *insect) bool { return i.keeper == p },
			func(i *insect) string { return i.name })...))
	}
	for _, t := range m.threads {
		put(true, "hunger "+t.owner.name+" "+gap(t), t.hunger)
		put(t.dying >= 0, "dying "+t.owner.name+" "+gap(t), t.dying)
	}
	for _, i := range m.insects {
		put(true, "at "+i.name, i.at.name)
		put(i.effect != Plain, "effect "+i.name, i.effect)
		put(true, "lasts "+i.name, i.lasts)
	}
	return facts
}
