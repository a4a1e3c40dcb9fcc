package adventure

import (
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/adventure/paint"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/games/picture"
)

// view shows adventures as text.
type view struct{}

// mostRooms is how many rooms a map shows. Of a larger level it shows those nearest to the player.
const mostRooms = 60

func (view) Painter(first engine.State, options picture.Options) picture.Painter {
	return paint.New(first.(*rules.State), options)
}

func (view) Graph(state engine.State) picture.Graph { return paint.Graph(state.(*rules.State).Level()) }

func (view) Status(state engine.State) string {
	s := state.(*rules.State)
	status := s.Level().RoomTitle(s.At())
	if l := s.Level(); len(l.Characters) > 0 {
		status = l.Characters[s.Playing()].Name + " in " + status
	}
	if s.Won() || s.Lost() {
		status += ", " + s.Outcome().Name
	}
	return status
}

// names lists what is in a place, with repeats counted.
func names(s *rules.State, place rules.Room) (list []string) {
	for item, count := range s.Items(place) {
		text := s.Level().Items[item].Name
		if count > 1 {
			text += " ×" + prose.Number(count)
		}
		list = append(list, text)
	}
	return list
}

// exits returns the other rooms to which a door or the corridor leads.
func exits(l *rules.Level, from rules.Room) (rooms []rules.Room) {
	for _, rule := range l.Ways(from) {
		if rule.Goes != from {
			rooms = append(rooms, rule.Goes)
		}
	}
	return slices.Compact(rooms)
}

func (view) Moves(state engine.State) []string {
	s := state.(*rules.State)
	return source.Spell(s.Level(), s.Moves()...)
}

func (v view) Map(state engine.State) string {
	s := state.(*rules.State)
	l := s.Level()
	if l.HasCorridor() && len(l.Rooms) <= 10 {
		if drawing := corridor(s); drawing != "" {
			return drawing + holders(s)
		}
	}
	var rows [][]string
	rooms := nearest(l, s.At(), mostRooms)
	for _, room := range rooms {
		marker := " "
		if room == s.At() {
			marker = "@"
		}
		ways := ""
		if l.NoCorridor {
			ways = actionsFrom(l, room)
		} else if !l.HasCorridor() {
			ways = doorsFrom(l, room)
		} else if locks := l.Rooms[room].Locks; len(locks) > 0 {
			ways = "if " + describe(l, locks)
		}
		items := strings.Join(names(s, room), ", ")
		rows = append(rows, []string{marker + " " + l.Rooms[room].Name, prose.Clip(items, 48), prose.Clip(ways, 100)})
	}
	text := prose.Table(rows)
	if hidden := len(l.Rooms) - len(rooms); hidden > 0 {
		text += "  … and " + prose.Count(hidden, "more room") + "\n"
	}
	return text + holders(s)
}

// holders lists where each container and character is, and what it has.
func holders(s *rules.State) string {
	l := s.Level()
	var rows [][]string
	for place := l.Inside(0); int(place) < l.Places(); place++ {
		var where string
		switch who, isBag := l.Owner(place); {
		case isBag:
			where = "in " + l.RoomTitle(s.RoomOf(who))
		case l.ContainerOf(place).Item != rules.NoItem:
			where = s.Whereabouts(l.ContainerOf(place).Item)
		default:
			where = "in " + strings.Join(amounts(l.ContainerOf(place).Rooms, l.RoomTitle), ", ")
		}
		rows = append(rows, []string{"  " + l.PlaceName(place), prose.Clip(strings.Join(names(s, place), ", "), 48), prose.Clip(where, 100)})
	}
	if rows == nil {
		return ""
	}
	return "\n" + prose.Table(rows)
}

// actionsFrom lists the actions that may move the player out of a room.
func actionsFrom(l *rules.Level, room rules.Room) string {
	var ways []string
	for _, action := range l.Actions {
		if from := action.Rooms(); action.Goes != rules.NoRoom && action.Goes != room && (from == nil || slices.Contains(from, room)) {
			ways = append(ways, l.Rooms[action.Goes].Name+" ["+action.Name+"]")
		}
	}
	if len(ways) == 0 {
		return ""
	}
	return "→ " + strings.Join(ways, ", ")
}

func doorsFrom(l *rules.Level, room rules.Room) string {
	directions := map[rules.Room][]string{}
	for _, e := range doorsOf(l, room) {
		if e.direction != "" {
			directions[e.to] = append(directions[e.to], e.direction)
		}
	}
	var ways []string
	for _, to := range exits(l, room) {
		title, terms := l.Rooms[to].Name, ""
		if len(directions[to]) > 0 {
			title = prose.Or(directions[to]) + " to " + title
		}
		for _, rule := range l.Ways(room) {
			if rule.Goes == to && len(rule.If)+len(rule.Spends) > 0 {
				terms = " [" + price(l, rule) + "]"
			}
		}
		if !slices.Contains(ways, title+terms) {
			ways = append(ways, title+terms)
		}
		if len(ways) > 20 {
			break
		}
	}
	if len(ways) == 0 {
		return ""
	}
	return "→ " + strings.Join(ways, ", ")
}

// price says in a few words what a way takes.
func price(l *rules.Level, rule *rules.Rule) string {
	text := describe(l, rule.If)
	if len(rule.Spends) > 0 {
		text = strings.TrimPrefix(text+", pay "+l.Sum(rule.Spends), ", ")
	}
	return text
}

func describe(l *rules.Level, checks []rules.Check) string {
	var all []rules.Cond
	for _, check := range checks {
		all = append(all, check.Cond)
	}
	if len(all) == 0 {
		return ""
	}
	return l.Describe(joined(rules.All, all...))
}

// nearest returns, in the level's order, at most n rooms: those closest to one.
func nearest(l *rules.Level, from rules.Room, n int) []rules.Room {
	rooms := []rules.Room{from}
	add := func(room rules.Room) {
		if len(rooms) < n && !slices.Contains(rooms, room) {
			rooms = append(rooms, room)
		}
	}
	for i := 0; i < len(rooms) && len(rooms) < n; i++ {
		for _, next := range exits(l, rooms[i]) {
			add(next)
		}
	}
	for room := range l.Rooms {
		add(rules.Room(room))
	}
	slices.Sort(rooms)
	return rooms
}

// corridor draws the rooms side by side, or returns "" if they would not fit a terminal.
func corridor(s *rules.State) string {
	l := s.Level()
	var top, title, middle, hall strings.Builder
	columns := make([][]string, len(l.Rooms))
	widths := make([]int, len(l.Rooms))
	height, total := 1, 1
	for r, room := range l.Rooms {
		widths[r] = max(5, prose.Width(room.Name)+2)
		for _, item := range names(s, rules.Room(r)) {
			widths[r] = max(widths[r], prose.Width(item))
			if last := len(columns[r]) - 1; last >= 0 && prose.Width(columns[r][last]+" "+item) <= widths[r] {
				columns[r][last] += " " + item
			} else {
				columns[r] = append(columns[r], item)
			}
		}
		height, total = max(height, len(columns[r])), total+widths[r]+1
	}
	if total > 100 || height > 12 {
		return ""
	}
	for r, room := range l.Rooms {
		top.WriteString("┬" + strings.Repeat("─", widths[r]))
		title.WriteString("│" + prose.Centre(room.Name, widths[r], " "))
		player := ""
		if rules.Room(r) == s.At() {
			player = "@"
		}
		hall.WriteString(" " + prose.Centre(player, widths[r], " "))
	}
	for row := range height {
		for r, column := range columns {
			text := ""
			if row < len(column) {
				text = column[row]
			}
			middle.WriteString("│" + prose.Centre(text, widths[r], " "))
		}
		middle.WriteString("│\n")
	}
	var doors strings.Builder
	for r, room := range l.Rooms {
		doors.WriteString("┴" + prose.Centre(doorSign(l, room), widths[r], "─"))
	}
	return "┌" + strings.TrimPrefix(top.String(), "┬") + "┐\n" + title.String() + "│\n" + middle.String() +
		"└" + strings.TrimPrefix(doors.String(), "┴") + "┘\n" + strings.TrimRight(hall.String(), " ") + "\n"
}

// doorSign shows a room's door: open, with the letter of its key, or with a * for any other lock.
func doorSign(l *rules.Level, room rules.RoomDesign) string {
	if len(room.Locks) == 0 {
		return "   "
	}
	c := room.Locks[0].Cond
	isOneKey := len(room.Locks) == 1 && c.Op == rules.Has && c.Place == rules.Inventory
	if isOneKey && prose.Width(l.Items[c.Item].Name) == 1 {
		return "[" + l.Items[c.Item].Name + "]"
	}
	return "[*]"
}
