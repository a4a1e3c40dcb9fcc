package repair

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/task"
)

// canEdit reports whether there is a place in the text for an edit. In a loop only conditions and ways back are changed, and in a nested one nothing.
func (s *Script) canEdit(e Edit) bool {
	if !s.isInLoop(e) {
		return !slices.Contains(editedInPlace, e.Part.Kind) || len(s.Map.Origins[e.Part]) > 0
	}
	_, _, ok := s.roundOf(e.Part)
	return ok && (e.Kind == Require || e.Kind == TwoWay || e.Kind == OpenWayBack)
}

// editedInPlace has the parts whose own statement is changed. A lock or a guard gets a new one.
var editedInPlace = []task.Statement{task.Door, task.Recipe, task.Action, task.Placement, task.Counter, task.Container}

// A writer turns edits into changes to the text.
type writer struct {
	*Script
	level      *adventure.Level
	statements []*statement
	lines      []string // new statements
	ok         bool
}

// changes returns what edits do to the text. It reports false if one of them cannot be written.
// MayDelete lets it leave out of a loop a name whose statements are all forbidden.
func (s *Script) changes(l *adventure.Level, edits []Edit, mayDelete bool) (changes []game.Edit, ok bool) {
	w := &writer{Script: s, level: l, ok: true}
	var plain []Edit
	var loops []loop
	rounds := map[loop]map[int][]Edit{}
	for _, e := range edits {
		if !s.isInLoop(e) {
			plain = append(plain, e)
			continue
		}
		in, round, _ := s.roundOf(e.Part) // the edit was allowed
		if rounds[in] == nil {
			loops, rounds[in] = append(loops, in), map[int][]Edit{}
		}
		rounds[in][round] = append(rounds[in][round], e)
	}
	for _, in := range loops {
		changes = append(changes, in.rewrite(w, rounds[in], mayDelete))
	}
	return append(changes, w.edit(plain)...), w.ok
}

func (w *writer) edit(edits []Edit) (changes []game.Edit) {
	for _, e := range edits {
		w.write(e)
	}
	for _, e := range edits { // after all removals, which decide where there is a list to add to
		if e.Kind == AddItem || e.Kind == MoveItem {
			w.place(e)
		}
	}
	for _, stmt := range w.statements {
		changes = append(changes, stmt.changes()...)
	}
	if len(w.lines) > 0 {
		changes = append(changes, w.insertLines())
	}
	return changes
}

func (w *writer) statement(o game.Origin) *statement {
	i := slices.IndexFunc(w.statements, func(s *statement) bool { return s.Origin == o })
	if i < 0 {
		i, w.statements = len(w.statements), append(w.statements, newStatement(o))
	}
	return w.statements[i]
}

func (w *writer) statementOf(part task.Origin) *statement { return w.statement(w.Map.Origins[part][0]) }

func (w *writer) write(e Edit) {
	switch e.Kind {
	case Require:
		w.require(e.Part, e.cond())
	case TwoWay:
		stmt := w.statementOf(e.Part)
		stmt.replace(stmt.words[stmt.indexOf(stmt.node().(*grammar.DoorDecl).From)+1], "<->")
	case OpenWayBack:
		stmt := w.statementOf(e.Part)
		stmt.removeCheck(stmt.node().(*grammar.DoorDecl).If)
	case MoveItem:
		stmt := w.statementOf(e.Part)
		w.remove(stmt, stmt.node().(*grammar.RoomDecl).Items, e.Item, 1)
	case Waive:
		stmt := w.statementOf(e.Part)
		w.remove(stmt, w.spendsIn(stmt, e), e.Item, e.N)
	case KeepFlag:
		stmt := w.statementOf(e.Part)
		clears := stmt.node().(*grammar.ActionDecl).Clears
		for _, t := range clears {
			if t.Key() == name.Key(w.level.Flags[e.Flag]) {
				stmt.removeFrom(clears, t)
			}
		}
	case RaiseCounter:
		stmt, counter := w.statementOf(e.Part), w.level.Items[e.Item].Counter
		decl := stmt.node().(*grammar.CounterDecl)
		stmt.replace(decl.Start, strconv.Itoa(counter.Start+e.N))
		if counter.Max < counter.Start+e.N {
			stmt.replace(*decl.Max, strconv.Itoa(counter.Start+e.N))
		}
	case RaiseCap:
		stmt := w.statementOf(e.Part)
		stmt.replace(*stmt.node().(*grammar.CounterDecl).Max, strconv.Itoa(w.level.Items[e.Item].Counter.Max+e.N))
	case RaiseCapacity:
		stmt := w.statementOf(task.Origin{Kind: task.Capacity})
		stmt.replace(stmt.node().(*grammar.CapacityDecl).N, strconv.Itoa(w.level.Capacity+e.N))
	}
}

func (w *writer) spendsIn(stmt *statement, e Edit) []grammar.Token {
	if action, ok := stmt.node().(*grammar.ActionDecl); ok {
		return action.Spends
	}
	if slices.Contains(w.level.Doors[e.Part.Index].Toll, e.Item) {
		return stmt.node().(*grammar.DoorDecl).Spends
	}
	return stmt.node().(*grammar.DoorDecl).Costs
}

// remove takes so many of an item out of a list.
func (w *writer) remove(stmt *statement, list []grammar.Token, item task.Item, n int) {
	title := w.level.Items[item].Name
	hasAmounts := w.Map.Stacks[item] || w.level.Items[item].Counter != nil
	for i := len(list) - 1; i >= 0 && n > 0; i-- {
		t, amount := list[i], 0
		if i > 0 && hasAmounts && list[i-1].Kind == grammar.Word && stmt.indexOf(list[i-1])+1 == stmt.indexOf(t) {
			amount, _ = strconv.Atoi(list[i-1].Text) // if it is no number, it is the name of another item
		}
		switch {
		case t.Key() != name.Key(title):
		case amount > n:
			stmt.replace(list[i-1], strconv.Itoa(amount-n))
			n = 0
		case amount > 0:
			stmt.removeFrom(list, list[i-1])
			stmt.removeFrom(list, t)
			n -= amount
		default:
			stmt.removeFrom(list, t)
			n--
		}
	}
	for _, t := range list { // in a numbered room, YZ is Y and Z
		if text := stmt.textOf(t); n > 0 && len(title) == 1 && text == strings.ToUpper(text) && strings.Contains(text, title) {
			stmt.replace(t, strings.Replace(text, title, "", 1))
			n--
		}
	}
	w.ok = w.ok && n == 0
}

// require adds a condition to a part.
func (w *writer) require(part task.Origin, c adventure.Cond) {
	l, cond := w.level, w.level.Describe(c)
	switch part.Kind {
	case task.Lock:
		// The first lock line on a numbered room replaces its own lock, so that must be spelt out.
		if locks := l.Rooms[part.Index].Locks; len(locks) > 0 && len(w.Map.Origins[part]) == 0 {
			cond = l.Describe(adventure.Cond{Op: adventure.All, Args: []adventure.Cond{locks[0].Cond, c}})
		}
		w.addLine("lock %s: %s", name.Quote(l.Rooms[part.Index].Name), cond)
	case task.TakeGuard:
		title := name.Quote(l.Items[part.Index].Name)
		if name.Key(title) == "drop" {
			title = name.String(title)
		}
		w.addLine("guard %s: %s", title, cond)
	case task.GiveGuard:
		w.addLine("guard give %s: %s", name.Quote(l.Items[part.Index].Name), cond)
	case task.SwitchGuard:
		w.addLine("guard switch: %s", cond)
	case task.DropGuard:
		if part.Index == everyItem {
			w.addLine("guard drop: %s", cond)
		} else {
			w.addLine("guard drop %s: %s", name.Quote(l.Items[part.Index].Name), cond)
		}
	default:
		w.statementOf(part).require(cond, c.Op == adventure.Any && len(c.Args) > 1)
	}
}

func (w *writer) addLine(format string, args ...any) {
	if line := fmt.Sprintf(format, args...); !slices.Contains(w.lines, line) {
		w.lines = append(w.lines, line)
	}
}

// place puts items in a room: at the end of its list in the file that they come from or the script itself, or else on a new line.
func (w *writer) place(e Edit) {
	l, title := w.level, name.Quote(w.level.Items[e.Item].Name)
	text := strings.TrimSpace(strings.Repeat(" "+title, max(1, e.N)))
	if e.N > 3 {
		text = strconv.Itoa(e.N) + " " + title
	}
	if e.Kind == AddItem && !w.Map.Stacks[e.Item] && (e.N > 1 || exists(l, e.Item)) {
		w.addLine("stack %s", title)
	}
	files := []*grammar.File{w.Root}
	if e.Kind == MoveItem { // the other levels that include its file must not lose it
		files = []*grammar.File{w.Map.Origins[e.Part][0].File, w.Root}
	}
	for _, file := range files {
		for stmt := range file.Block.All() {
			room, ok := file.Node(stmt).(*grammar.RoomDecl)
			if ok && room.Room.Key() == name.Key(l.Rooms[e.Room].Name) && w.statement(game.Origin{File: file, Stmt: stmt}).addItems(room, text) {
				return
			}
		}
	}
	w.lines = append(w.lines, fmt.Sprintf("room %s: %s", name.Quote(l.Rooms[e.Room].Name), text))
}

// exists reports whether an item is placed or made anywhere in a level.
func exists(l *adventure.Level, item task.Item) bool {
	return task.StateOf(l.Start()).Total(item) > 0 || len(l.Makers(item)) > 0
}

// insertLines puts the new statements after the script's last declaration, and after a comment that follows that.
func (w *writer) insertLines() game.Edit {
	var last grammar.Span
	for stmt, block := range w.Root.Block.All() {
		_, isDecl := w.Root.Node(stmt).(grammar.Decl)
		_, isInclude := w.Root.Node(stmt).(*grammar.Include)
		if len(block) > 0 && isDecl {
			last = w.Root.Extent(stmt)
		} else if isDecl || isInclude {
			last = w.Root.Span(stmt)
		}
	}
	src, end := w.Root.Source, last.End
	rest, _, _ := strings.Cut(src.Text[end:], "\n")
	if trimmed := strings.TrimLeft(rest, " \t;"); trimmed == "" || trimmed[0] == '#' {
		end += len(rest)
	}
	text := "\n" + strings.Join(w.lines, "\n")
	if end == 0 { // a classic level need not declare anything
		text = text[1:] + "\n"
	}
	return game.Edit{Span: grammar.Span{Source: src, Offset: end, End: end}, NewText: text}
}
