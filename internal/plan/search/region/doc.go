// Package region answers the questions about an adventure level that need no
// shortest length: whether it can be won, and whether a player can get stuck.
//
// Start with [New], then [Solver.Win] or [Solver.Hunt].
//
// A search that walks room by room drowns in states that are all the same to
// these questions, because the player can get from any of them to any other.
// This one takes the region, the rooms that the player can reach and come back
// from, does everything there that can only help, and branches only on what
// cannot be undone. Things that can be carried about the region form one pool,
// so that the size of the bag matters only where the player leaves it.
//
// The files, in the order in which to read them:
//
//	formula, model, compile, effects, once   the level as a flat list of ops with plain conditions
//	state, view, zones, interests            a moment of play, and how each item may be treated
//	reach, confine, outlook, helpful         what is still possible, what still matters, what only helps
//	grow, cycle, trip, stance                the region and its pool
//	win, sketch, uses, exits, groups, outdo  the search for a win
//	ease, leastbag                           an easier level that refutes, and the least capacity
//	write, ferry, route, trim                a path of that search as commands
//	undo, graph                              the proof of safety for a level whose moves can all be undone
//	hunt, lens, harmless, upper, leave,
//	landmarks, realise, probe                the search for a trap, which is also the proof of safety
//
// docs/solver.md gives the argument for each reduction.
package region
