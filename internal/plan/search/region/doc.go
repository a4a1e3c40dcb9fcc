// Package region answers the questions about an adventure level that need no
// shortest length: whether it can be won, and whether a player can get stuck.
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
//	model, compile, effects, once, ways     the task as a flat list of ops with unconditional effects
//	state, view, zones, polarity            a moment of play, and how each item may be treated
//	explore, confine, relevance, helpful    what is still possible, what still matters, what only helps
//	grow, cycle, trip, placement            the region and its pool
//	win, relaxedplan, uses, exits,
//	stubborn, dominance                     the search for a win
//	ease, leastload                         an easier task that refutes, and the least capacity
//	write, transport, route, trim           a path of that search as commands
//	reversible                              the proof of safety for a level whose moves can all be undone
//	traps, abstraction, harmless, upper,
//	leave, landmarks, refine, probe         the search for a trap, which is also the proof of safety
//
// docs/solver.md gives the argument for each reduction.
package region
