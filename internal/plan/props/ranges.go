package props

import (
	"github.com/latch/latch/internal/plan/task"
)

// Ranges says, by character and room, whether they may ever be there. It heeds no condition but the room and who is played.
func Ranges(t *task.Task) [][]bool {
	ranges := make([][]bool, len(t.Cast))
	for who := range task.Character(len(t.Cast)) {
		var playing []*task.Formula
		for other, role := range t.Cast {
			playing = append(playing, task.FlagIs(role.Playing, task.Character(other) == who))
		}
		todo, leadsTo := []task.Room{t.Start.Waiting[who]}, make([][]task.Room, t.Rooms)
		if todo[0] == task.NoRoom {
			todo[0] = t.Start.At
		}
		for o := range t.All() {
			for _, e := range o.Effects {
				isOwnMove := e.Kind == task.At && o.Guard.Given(playing) != task.Never
				if isOwnMove && o.Rooms == nil || e.Op == task.Assign && e.Kind == task.Waits && e.Who == who {
					todo = append(todo, e.Place)
				}
				for i := 0; isOwnMove && i < len(o.Rooms); i++ {
					leadsTo[o.Rooms[i]] = append(leadsTo[o.Rooms[i]], e.Place)
				}
			}
		}
		for ranges[who] = make([]bool, t.Rooms); len(todo) > 0; todo = todo[1:] {
			if room := todo[0]; !ranges[who][room] {
				ranges[who][room], todo = true, append(todo, leadsTo[room]...)
			}
		}
	}
	return ranges
}
