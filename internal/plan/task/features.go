package task

// Features is a set of the forms that a task may use. A search lists those that it knows, and declines a task that has
// any other. So a new form of the language cannot make an old search give a wrong proof.
type Features uint32

// The features. A task with none has only a corridor, items that weigh 1, and rules that read, spend and give those.
const (
	Doors       Features = 1 << iota // an operator that leaves just one room
	Flags                            // tests of flags, and setting and clearing them
	Toggles                          // toggling them
	Counters                         // counts with a maximum, and with no weight or place
	Drains                           // spending as much of a counter as there is
	Weights                          // items that do not weigh 1
	Puts                             // new items in rooms
	Guards                           // conditions on taking or dropping
	Triggers                         // operators that follow every move
	Losing                           // a lose condition
	RoomTests                        // tests of what lies in a room
	Totals                           // tests of a Size or of the Load
	Removals                         // taking an item from wherever it is
	Moves                            // moving an item from wherever it is
	Followers                        // triggers that follow other operators than just those that move the player
	Comparisons                      // tests of a Lead
	Caps                             // counters that are cut to another's value
	Holders                          // places that are no rooms
	Characters                       // a cast, of whom one is played
	FairDeaths                       // losses that are no traps

	endOfFeatures
)

// Within reports whether all of the features are among some that are known.
func (f Features) Within(known Features) bool { return f&^known == 0 }

func (f *Features) addIf(feature Features, isUsed bool) {
	if isUsed {
		*f |= feature
	}
}

func (t *Task) findFeatures() (f Features) {
	f.addIf(Triggers, len(t.Triggers) > 0)
	f.addIf(Losing, t.Lose != Never)
	f.addIf(FairDeaths, t.Lose != Never && t.Fair != Never)
	f.addIf(Holders, t.Places() > t.Rooms)
	f.addIf(Characters, len(t.Cast) > 0)
	for _, o := range t.Triggers {
		f.addIf(Followers, !followsMoves(o))
	}
	for _, item := range t.Items {
		f.addIf(Caps, item.Cap != nil)
		f.addIf(Counters, item.IsCounter)
		f.addIf(Weights, !item.IsCounter && item.Weight != 1)
	}
	for o := range t.All() {
		f.addIf(Doors, o.From != NoRoom)
		f.addIf(Flags, len(o.Sets)+len(o.Clears) > 0)
		f.addIf(Toggles, len(o.Toggles) > 0)
		f.addIf(Drains, o.Drains)
		f.addIf(Puts, len(o.Puts) > 0)
		f.addIf(Removals, len(o.Removes) > 0)
		f.addIf(Moves, len(o.Moves) > 0)
		f.addIf(Guards, o.IsCarrying() && o.Guard != Always)
	}
	for test := range t.Tests() {
		f.addIf(Flags, test.Kind == IsSet)
		f.addIf(RoomTests, test.IsLying())
		f.addIf(Comparisons, test.Kind == Lead)
		f.addIf(Totals, test.Kind == Size || test.Kind == Load)
	}
	return f
}
