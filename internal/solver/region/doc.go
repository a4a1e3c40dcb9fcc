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
//	formula, model, compile   the level as a flat list of ops with plain conditions
//	state, view               a moment of play, and how each item may be treated
//	reach, outlook, helpful   what is still possible, what still matters, what only helps
//	grow, cycle, stance       the region and its pool
//	win, exits, groups        the search for a win
//	write, ferry, trim        a path of that search as commands
//	hunt, harmless, leave,
//	landmarks, realise        the search for a trap, which is also the proof of safety
//
// docs/solver.md gives the argument for each reduction.
package region
