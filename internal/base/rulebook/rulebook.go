// Package rulebook has the numbers and the choices in the pursuit's rules.
//
// The engine plays by [Standard]. latch pursuit has it play by other books too, to see which reading of the
// assignment explains a student's output. They are here, and not in the engine, as they are no part of its public API.
package rulebook

// A Book is one reading of all the rules.
type Book struct {
	Sherlock, Watson Detective

	ClampsFirstHP, ClampsFirstEXP, ClampsLater bool // they are held to their ranges
	Rounding                                   int  // the hundredths that are added to a percentage before its fraction is dropped
	ExtraRounds                                int  // played beyond the level's
	GivesUp, StopsAtStart                      bool // the stop rule holds at all; the chase can stop before its first turn
	StopsWithoutEXP                            bool // as soon as either detective has none
	StopsAfterCriminal                         bool // the chase can stop on his turn
	SwapsSides                                 bool // the map has as many rows as it should have columns, and the other way round

	SpendsBlockedLetter, RepeatsRule bool
	// The cells that the criminal, an S or W robot and an SW robot choose among, in the order in which ties go.
	Escapes, Approaches, Jumps                   []Offset
	CriminalPassesFakeWalls, RobotsPassFakeWalls bool
	FakeWallByHP, FakeWallTransposed             bool // HP counts in place of EXP; row and column change places in the threshold
	FleesBoth                                    bool // the criminal counts both distances, and not only the lesser
	Trails                                       bool // a C robot moves

	MovesPerRobot  int
	CountsStays    bool // a turn in which the criminal cannot move counts as a move
	UnusedPlaces   int  // among the movers
	BornBehind     bool // on the cell that the criminal has left
	FirstIsC       bool
	HuntsTheNearer bool
	TieHuntsBoth   bool

	MeetsAll                          bool // a mover meets all the others on its cell, and not only the first
	PrizeByBirthplace, PrizeByProduct bool
	RootRepeats                       bool // the digits are added up until one is left
	LabelByRow, LabelByColumn         int  // the factors in a PassingCard's label
	AddsAtFront                       bool
	RemediesPerMeeting                int
	// At or below these, a remedy is usable.
	MagicBookEXP, EnergyDrinkHP, FirstAidHP, FirstAidEXP int
	FirstAidAtEither                                     bool
	MagicBook, EnergyDrink, FirstAid                     int // percentages
	// What a PassingCard costs in EXP if its label is all, this robot, or another.
	AllFee, MatchingFee, PassingFee int
	Swaps, SwapNeedsBoth            bool

	// The cases that the assignment leaves open.
	MeetsWithoutMoving, CatchEndsMeetings, BirthAtTheEnd bool
	CardAlwaysSpent, RecoversWithoutFight                bool
	ItemWhenEluded, ItemOnCapture                        bool
	TakingSwaps, WallHidesFakeWall, FullBagLosesCards    bool
}

// A Detective is the rules in which Sherlock and Watson differ.
type Detective struct {
	NeedsHP, NeedsEXP bool // in order to move
	FakeWallMargin    int  // he enters a fake wall if his EXP exceeds its threshold by more than this
	Catches           bool // the criminal, on whose cell he is
	BagSize           int
	PlaysCards        bool
	CardParity        int      // of the HP at which his card is usable
	Fights            [4]Fight // with the robots C, S, W and SW
}

// A Fight says what a detective needs in order to beat a robot, and what a loss leaves him.
type Fight struct {
	None            bool // they do not fight
	HP, EXP         int  // the least that win
	Either          bool // one of the two is enough
	HPLeft, EXPLeft int  // percentages
}

// An Offset leads from one cell to another.
type Offset struct{ Row, Column int }

// Margins that decide a fake wall at any EXP.
const AlwaysPasses, NeverPasses = -1000, 1000

// LargestBag bounds a [Detective.BagSize].
const LargestBag = 20

// Standard returns Latch's reading.
func Standard() *Book {
	up, down, left, right := Offset{-1, 0}, Offset{1, 0}, Offset{0, -1}, Offset{0, 1}
	return &Book{
		Sherlock: Detective{
			NeedsHP: true, NeedsEXP: true, FakeWallMargin: AlwaysPasses, Catches: true, BagSize: 13, PlaysCards: true, CardParity: 1,
			Fights: [...]Fight{{EXP: 501}, {EXP: 401, HPLeft: 100, EXPLeft: 90}, {}, {HP: 336, EXP: 301, HPLeft: 85, EXPLeft: 85}},
		},
		Watson: Detective{
			NeedsHP: true, NeedsEXP: true, Catches: true, BagSize: 15, PlaysCards: true,
			Fights: [...]Fight{{}, {None: true}, {HP: 351, HPLeft: 95, EXPLeft: 100}, {HP: 166, EXP: 601, HPLeft: 85, EXPLeft: 85}},
		},
		ClampsFirstHP: true, ClampsFirstEXP: true, ClampsLater: true, Rounding: 99, GivesUp: true, StopsAtStart: true, StopsAfterCriminal: true,

		SpendsBlockedLetter: true, RepeatsRule: true,
		Escapes:                 []Offset{up, left, down, right},
		Approaches:              []Offset{up, right, down, left},
		Jumps:                   []Offset{{-2, 0}, {-1, 1}, {0, 2}, {1, 1}, {2, 0}, {1, -1}, {0, -2}, {-1, -1}},
		CriminalPassesFakeWalls: true, RobotsPassFakeWalls: true, FleesBoth: true, Trails: true,

		MovesPerRobot: 3, BornBehind: true, FirstIsC: true, HuntsTheNearer: true, TieHuntsBoth: true,

		MeetsAll:          true,
		PrizeByBirthplace: true, PrizeByProduct: true, RootRepeats: true, LabelByRow: 11, LabelByColumn: 1, AddsAtFront: true,
		RemediesPerMeeting: 1, MagicBookEXP: 350, EnergyDrinkHP: 100, FirstAidHP: 100, FirstAidEXP: 350, FirstAidAtEither: true,
		MagicBook: 125, EnergyDrink: 120, FirstAid: 150,
		PassingFee: 50, Swaps: true, SwapNeedsBoth: true,

		MeetsWithoutMoving: true, CatchEndsMeetings: true, CardAlwaysSpent: true, RecoversWithoutFight: true,
		ItemWhenEluded: true, TakingSwaps: true, WallHidesFakeWall: true, FullBagLosesCards: true,
	}
}

// Restart is a command that begins a chase anew, by another book. No script can give it.
type Restart struct{ *Book }

func (Restart) String() string { return "restart by another rule book" }
