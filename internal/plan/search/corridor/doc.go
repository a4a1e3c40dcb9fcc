// Package corridor finds optimal plans for classic levels, and for others like them:
// a few rooms on one corridor, keys and recipes, and at most one of each item.
//
// The method is that of package astar, which takes every other level: A*, with drops put off until the bag is full.
// But here a set of items is one word, so that a state is a few words and a move a few instructions.
//
// It takes at most 10 rooms and 32 items. It has lazy drops, dominance, move pruning, landmarks and the abstraction as
// package astar has them, and these rules besides.
//
// Why it is sound:
//
//   - Conflicting recipes. A recipe that is no landmark is left out if it spends an item that every plan spends in another.
//   - Relaxed reachability. A key that is left in its own room, and all that lies in a room whose key can no longer be had,
//     is gone. An item that no usable recipe or lock needs is junk.
//   - First recipe. Whichever recipe is used first, its inputs must fit beside what is held. That takes drops, and a take
//     for each dropped item that is still needed.
//   - Disjunctive landmarks. A needed item that lies in no landmark room costs a visit to one of its own. The abstraction
//     enters a room only for the goal, or for what has lain there from the start, so other visits add to its distance.
//   - Partial-order reduction. The abstraction uses a landmark recipe at once, if it has no tool and its inputs are in the
//     bag and have no other use.
//   - Partial expansion. A successor whose f is above the present one is kept as a move, and its state is made only if the
//     search rises to it (Yoshizumi et al., 2000).
package corridor
