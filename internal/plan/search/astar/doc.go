// Package astar finds optimal plans by A* (Hart, Nilsson and Raphael, 1968), any plan by weighted A*, and the shortest
// traps by breadth-first search.
//
// What makes these tasks large is where things are dropped, so the search does not choose: an item stays in the bag until
// its place is needed, and is then taken to lie in any room that the player has been in since it was last used.
//
// # Free items
//
// An item is free if holding it never does harm and it can always be dropped: no precondition wants it absent or offers an
// alternative to it, no lose line names it, and it has no drop guard. An operator's precondition includes that no earlier
// rule of its command applies. If one counts or weighs what is in a place, no item is free. An item that is not free is
// modelled just as the task has it, with a drop in every room. All that follows is about free items.
//
// # Relevance analysis
//
// Why no optimal plan needs it:
//
//   - Items, flags and operators that backchaining from the goal does not reach. Skipping them changes no precondition. An
//     operator that frees one place in the bag is matched by one drop; one that frees more is kept.
//   - Blind alleys with nothing relevant, and parts of the map with one entrance that have been emptied. The way out leads
//     through the room where the player went in, so a thing can be left there instead. This applies only if all items are
//     free and no condition names those rooms.
//   - Every drop, if the bag can never fill. It gains nothing, except in a room where a condition looks for the item.
//
// # Lazy drops
//
// Any drop in a plan can be tied to the first later command that would overfill the bag without it; a drop with no such
// command can be deleted. So the search drops nothing until the bag is full. It then picks an item and charges one command,
// but, by least commitment, leaves open where the item was dropped: in any room visited since it was last used. The item
// can be taken again in any of those rooms, and the drop is put there when the plan is written out.
//
// Why it is sound:
//
//   - Dominance. A state is discarded if another has the same items, no greater cost, and for each item at least the same
//     rooms.
//   - Junk first. Dropping an irrelevant item leaves the others their rooms, and more.
//   - Move pruning. Walking in and straight back, or on the corridor straight on, is of use only if something is left
//     behind, so it comes with a drop. Otherwise the state before the walk dominates it.
//   - Canonical states. An item that can only lie where it started is the same as one never taken.
//   - Partial-order reduction. If the bag cannot fill, taking a unique landmark item commutes with the rest of the plan,
//     and is the only successor.
//
// Retired keys. On a map, a key that has done its work would keep states apart by where it was left. It is retired: junk in
// the bag, and held as far as any condition can tell. That is a relaxation, so "unwinnable" stands, and an optimal plan
// that replays is optimal. If the plan needs a retired key that was dropped, that key is tracked for longer and the search
// starts again, as in counterexample-guided abstraction refinement (Clarke et al., 2000).
//
// # Heuristics
//
// Most come from the delete relaxation, in which nothing is used up or undone. The first three count different commands, so
// they are additive.
//
// What it counts:
//
//   - Landmarks. Facts that every relaxed plan makes true, found by label propagation (Zhu and Givan, 2003). Costs are
//     partitioned uniformly (Karpas and Domshlak, 2009): a command that makes k facts pays 1/k for each. An item counts as
//     often as the action landmarks spend it.
//   - Drops. Items that nothing spends must fit the bag at the goal, and beside the inputs of each action landmark.
//   - Route. On a map, h+ for the walk: the shortest one that wins a relaxation which keeps the player's room. On the
//     corridor, the landmark rooms.
//   - Abstraction. On a hard level, the goal distance when a dropped item can be taken anywhere. The greater of this and
//     the sum is used.
//
// An operator that needs more items at once than the bag holds, or than can ever exist, is removed from the relaxation. The
// route need not remember which tolls were paid, since it can pay again, unless an operator that pays one has been removed.
//
// For any win, the same search is weighted A*, with f = g + 5h. For the shortest traps it is breadth-first, with every
// drop.
//
// # The abstraction
//
// The relaxation has no bag, and on a level with a small one much of a plan is spent on dropping things and taking them
// again. The abstraction keeps the bag and the map, and forgets only where things were dropped. Each real plan is one of
// it. As in Lazy A* (Tolpin et al., 2013), a state is evaluated when its turn comes, and goes back in the open list if its
// f rises. As in Hierarchical IDA* (Holte et al., 2005), the value comes from a depth-first search that goes no deeper than
// the present f, and remembers what it has proved.
//
// Why it stays admissible:
//
//   - Macro-operators. An item is taken again only for the command that needs it, and dropped only for the one that needs
//     its place. As it can be taken anywhere, putting either off costs nothing.
//   - Projection. What can be done depends on what the player owns, and not on which of it is in the bag. So successors,
//     landmarks and the route are worked out once for all bags. Keys retire as above.
//   - Weightless items. An item that is not free, or of which there are many, takes no room. That is a relaxation. A level
//     with weights has no abstraction.
//   - Taking again. A landmark item that has been dropped costs a take, unless a copy can come with a move or with another
//     gain.
package astar
