package game

import "github.com/latch/latch/engine"

// Seats is implemented by games in which several players take turns, and the
// computer can play for any of them. A front keeps the set of players that it has
// handed over, and plays [Seats.Suggest] for as long as [Seats.Turn] is one of them.
type Seats interface {
	// Players returns the players' names, in the order of their turns.
	Players(engine.State) []string
	// Turn returns the name of the player who is to move, or "" once the game is over.
	Turn(engine.State) string
	// Suggest returns the computer's move for that player, and a few words on why.
	// The move is always accepted, and the same state always gives the same one.
	// It is nil once the game is over.
	Suggest(engine.State) (move engine.Command, why string)
	// Forced returns the command that ends the turn if the player can do nothing else, or nil.
	Forced(engine.State) engine.Command
}

// A Guide is a [View] that helps a newcomer to play.
type Guide interface {
	// Costs says what each of [View.Moves] would use up, such as "2 points", in their
	// order. A move that is free has "".
	Costs(engine.State) []string
	// Terms explains how to win and the game's words, with the numbers of this level.
	Terms(engine.State) []Term
}

// A Term is one of a game's words, with what it means in a sentence or two.
type Term struct {
	Word, Meaning string
	Also          []string // other words that the meaning explains
}
