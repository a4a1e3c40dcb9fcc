// Package symbolic works out every state of a task at once, as decision diagrams: those that can be reached, and those of them
// from which a win is left. The task is solvable if the start is among the second, and safe if they are all there is.
// A command is fatal where it leads out of them.
//
// The method is exact, and knows nothing of keys or levers. Its cost does not depend on the number of states, but on how regular
// their sets are. The files, in the order in which to read them:
//
//	quotient                 the rooms and items that need not be told apart
//	variables, order, tour   a state as values, and their order in the diagrams
//	relations, cast          formulas and operators as relations
//	space                    the two sets
//	traps, witness, guide    the fatal commands, and commands that show them
//	states, tally            the sets, for a diagnosis to ask its own questions of
//
// # Reductions
//
// Why no state's fate changes:
//
//   - Zones. Rooms that reach each other by walks which are never shut, and which change and set off nothing, are one
//     value.
//   - An item's place. It is kept only as far as its zone, if it can always be dropped there and no condition tells those
//     rooms apart.
//   - Stations. Where a character waits is kept only as far as the zone, if no condition names the room and no other
//     character can come there. After a switch they can walk to any room of it, and until then nothing can tell.
//   - Relevance. A flag that nothing reads is left out. So is such an item, if it can always be dropped and a full bag is
//     never of use. Among containers and characters no bag may have a limit, and the item no guard on taking it: then
//     whoever can put something in a container can first take that item out.
//   - One variable for an item. An extra value stands for a second copy. If that is reached, the item is counted in each
//     place instead.
//   - Strides. A count that changes only by multiples of some number keeps its remainder.
//   - Open counts. The last value of a count with no small bound means "or more". Taking from it is read twice: with every
//     outcome, and with only what any such count can match. The cap doubles until both give the same winnable states.
//     The second reading may count too few, so a win without an item is played to see that it holds none.
package symbolic
