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
// # Items
//
// The search splits each operator into cases with unconditional effects, called ops, and treats each item in the cheapest
// way that is true of it.
//
//   - Kept. Holding it never does harm: nothing wants it absent or lying somewhere, and it cannot fill the bag. Taken at
//     once, and never dropped.
//   - Pooled. It can be dropped and taken again at will. At hand anywhere in the region.
//   - Tracked. Otherwise: it has a guard, a lose line names it, or a condition wants a place without it. A counter is
//     tracked if less of it can be better, or its cap can waste a gain. Each take and drop is a move of the search.
//
// # Finding a win
//
// The search grows the region, does everything in it that can only help, and branches only on the rest, guided by a relaxed
// plan.
//
// Why no win is lost:
//
//   - Region. The player can get from any of its rooms to any other and change nothing, so they are one state.
//   - Pool. If one kit of keys opens a cycle of doors and leaves a hand free, going round once for each item brings any
//     item anywhere on it. Cycles that share a room chain up. So the bag matters only at an exit, and for what one op needs
//     at once.
//   - Full bags. At an exit that cannot be come back from, a bag with more of what is read beyond is no worse, so only full
//     ones are tried. If the way may come back, or there are too many, failure proves nothing, and the search is run again
//     with the pool tracked.
//   - Helpful ops. An op is done at once if any win can still be played after it. It must not move the player, set a flag
//     that is wanted clear, or give a burden. What it spends has no other use, or is held in plenty. If it can be done only
//     once, nothing may undo it.
//   - Refunded tolls. A toll that is the only way to a room where its price lies costs nothing.
//   - Trips. A walk through a one-way door that does only helpful ops and comes home is as good as those ops.
//   - Dominance. If a state leads to one with the same region or more, and with more of only harmless things, the first
//     one's other choices are dropped, unless another way has led to the second too.
//   - Stubborn sets. Ops that compete for something, such as the doors for one kind of key, form a group. If the relaxed
//     level has no win without a group, and no more of it can open meanwhile, some win begins with one of its ops.
//   - Forgetting. A flag or an item that nothing downstream reads, and that cannot be in the way, is erased.
//
// Three relaxations prove that there is no win. Each allows all that the real level does.
//
// What it allows:
//
//   - Delete. Nothing is used up or undone, and the player is in all rooms at once. An item that cannot pass some doors
//     counts only in the rooms to which it can be brought. It is worked out for each state.
//   - Eased. The bag and the counters have no limit, no condition minds what is held, and a held item counts as lying
//     wherever one looks for it. It is searched like a real level, beside it.
//   - Monotone. The same, and no condition minds a flag's being set.
//
// # Traps and safety
//
// The search first looks along each scenario and its own win, and one step off them.
//
// Reversibility. A level is safe if each move is helpful or can be undone. Latch lists the values that a lucky player can
// give to the room and to all that the other moves change. A move is undone if it lies on a cycle of those that changes
// nothing else, and relies only on what the move asked for and on its landmarks. A sure win is as good as a way back.
//
// Abstraction refinement takes all other levels. It follows only the moves that may do harm, and keeps one abstract state
// for each way of making them, which is no better than any real one that it stands for. If each can be won, the level is
// safe.
//
// Why no trap is missed:
//
//   - Loose things. A flag or item that can only help is not followed. In a search for a win the player has as few of them
//     as can be; in one for a wrong turn, as many.
//   - Harmless walks. Whoever makes one can get back with the same bag, relying only on what the walk asked for, on its
//     landmarks, and on what is followed exactly.
//   - Stays. After a move that cuts off nothing, the player can still fetch all that was at hand, so the next state keeps
//     it.
//   - Leavings. After any other move, the next state has only what the move asked for, and its landmarks.
//   - Stubborn sets. If a group's moves can still be made after anything else, and are the only ones of it that can, they
//     are made first.
//   - Losing. In each state, each command that could meet a lose line for the luckiest player is tried.
//
// If an abstract state has no win, the moves that led to it are played as lazily as can be on the real level. Either the
// player is then proved stuck, or the abstraction is refined to follow what it had left loose there.
package region
