package compare

import (
	"fmt"
	"slices"

	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/base/rulebook"
)

// A catalogue is a list of wrong readings.
type catalogue []reading

func (all *catalogue) add(r rule, text string, change func(*book)) {
	*all = append(*all, reading{rule: r, text: text, change: func(c *Check) { change(c.Book) }})
}

// mistakes returns the wrong readings that Latch knows. Every rule has at least one.
func mistakes(stop pursuit.StopRule) (all catalogue) {
	all.add(startRule, "HP and EXP start beyond their limits", func(b *book) { b.ClampsFirstHP, b.ClampsFirstEXP = false, false })
	all.add(startRule, "HP starts beyond its limits", func(b *book) { b.ClampsFirstHP = false })
	all.add(startRule, "EXP starts beyond its limits", func(b *book) { b.ClampsFirstEXP = false })
	all.add(roundRule, "percentages are rounded down", func(b *book) { b.Rounding = 0 })
	all.add(roundRule, "percentages are rounded to the nearest", func(b *book) { b.Rounding = 50 })
	all.add(roundRule, "an item raises HP beyond 500", func(b *book) { b.ClampsLater = false })
	all.add(stopRule(stop), "one round too many is played", func(b *book) { b.ExtraRounds = 1 })
	all.add(stopRule(stop), "one round too few is played", func(b *book) { b.ExtraRounds = -1 })
	all.add(stopRule(stop), "the detectives never give up", func(b *book) { b.GivesUp = false })
	all.add(stopRule(stop), "the chase stops at EXP 0", func(b *book) { b.StopsWithoutEXP = true })
	all.add(stopRule(stop), "the first turn is always played", func(b *book) { b.StopsAtStart = false })
	all.add(stopRule(stop), "the chase never stops on the criminal's turn", func(b *book) { b.StopsAfterCriminal = false })
	all.add(stopRule(stop), "Sherlock cannot catch the criminal", func(b *book) { b.Sherlock.Catches = false })
	all.add(stopRule(stop), "Watson cannot catch the criminal", func(b *book) { b.Watson.Catches = false })
	all.add(meetingRule, "a mover meets only the first of the others on its cell", func(b *book) { b.MeetsAll = false })
	all.add(wallRule, "the numbers of rows and of columns are mixed up", func(b *book) { b.SwapsSides = true })
	if stop != pursuit.EitherZero { // by which nobody has a turn at HP 0
		all.add(detectiveMove, "Sherlock moves at HP 0", func(b *book) { b.Sherlock.NeedsHP = false })
		all.add(detectiveMove, "Watson moves at HP 0", func(b *book) { b.Watson.NeedsHP = false })
	}
	all.addMoves()
	all.addBirths()
	all.addItems()
	all.addDetective(pursuit.Sherlock, func(b *book) *rulebook.Detective { return &b.Sherlock })
	all.addDetective(pursuit.Watson, func(b *book) *rulebook.Detective { return &b.Watson })
	return all
}

func (all *catalogue) addMoves() {
	all.add(detectiveMove, "Sherlock moves at EXP 0", func(b *book) { b.Sherlock.NeedsEXP = false })
	all.add(detectiveMove, "a letter that is blocked is not spent", func(b *book) { b.SpendsBlockedLetter = false })
	all.add(detectiveMove, "a moving rule does not start again", func(b *book) { b.RepeatsRule = false })

	all.add(fakeWallRule, "Watson passes a fake wall with just its EXP", func(b *book) { b.Watson.FakeWallMargin = -1 })
	all.add(fakeWallRule, "Watson needs too much EXP for a fake wall", func(b *book) { b.Watson.FakeWallMargin = 1 })
	all.add(fakeWallRule, "Watson passes every fake wall", func(b *book) { b.Watson.FakeWallMargin = rulebook.AlwaysPasses })
	all.add(fakeWallRule, "Watson passes no fake wall", func(b *book) { b.Watson.FakeWallMargin = rulebook.NeverPasses })
	all.add(fakeWallRule, "Watson needs HP for a fake wall", func(b *book) { b.FakeWallByHP = true })
	all.add(fakeWallRule, "a fake wall's EXP mixes up row and column", func(b *book) { b.FakeWallTransposed = true })
	all.add(fakeWallRule, "Sherlock needs EXP for a fake wall", func(b *book) { b.Sherlock.FakeWallMargin = 0 })
	all.add(fakeWallRule, "Sherlock passes no fake wall", func(b *book) { b.Sherlock.FakeWallMargin = rulebook.NeverPasses })
	all.add(fakeWallRule, "the criminal passes no fake wall", func(b *book) { b.CriminalPassesFakeWalls = false })
	all.add(fakeWallRule, "robots pass no fake wall", func(b *book) { b.RobotsPassFakeWalls = false })

	all.add(criminalMove, "the criminal flees only the nearer detective", func(b *book) { b.FleesBoth = false })
	all.add(robotMoves[pursuit.RobotC], "a C robot does not move", func(b *book) { b.Trails = false })
	all.addTies(criminalMove, "the criminal's", func(b *book) *[]rulebook.Offset { return &b.Escapes })
	all.addTies(robotMoves[pursuit.RobotS], "an S or W robot's", func(b *book) *[]rulebook.Offset { return &b.Approaches })
	all.addTies(robotMoves[pursuit.RobotSW], "an SW robot's", func(b *book) *[]rulebook.Offset { return &b.Jumps })
	all.add(robotMoves[pursuit.RobotSW], "an SW robot moves one cell", func(b *book) { b.Jumps = standard.Approaches })
	all.add(robotMoves[pursuit.RobotSW], "an SW robot never jumps diagonally", func(b *book) {
		b.Jumps = slices.DeleteFunc(slices.Clone(b.Jumps), func(o rulebook.Offset) bool { return o.Row*o.Column != 0 })
	})
}

func (all *catalogue) addTies(r rule, whose string, order func(*book) *[]rulebook.Offset) {
	reverseFrom := func(first int) func(*book) {
		return func(b *book) {
			*order(b) = slices.Clone(*order(standard))
			slices.Reverse((*order(b))[first:])
		}
	}
	all.add(r, whose+" ties go to the last cell", reverseFrom(0))
	all.add(r, whose+" ties go round the other way", reverseFrom(1))
}

func (all *catalogue) addBirths() {
	all.add(birthRule, "a robot is born after every second move", func(b *book) { b.MovesPerRobot = 2 })
	all.add(birthRule, "a robot is born after every fourth move", func(b *book) { b.MovesPerRobot = 4 })
	all.add(birthRule, "a criminal who cannot move still leaves robots", func(b *book) { b.CountsStays = true })
	all.add(birthRule, "the last place among the movers stays empty", func(b *book) { b.UnusedPlaces = 1 })
	all.add(birthRule, "a robot is born on the criminal's new cell", func(b *book) { b.BornBehind = false })
	all.add(kindRule, "the first robot is not C", func(b *book) { b.FirstIsC = false })
	all.add(kindRule, "a new robot hunts the farther detective", func(b *book) { b.HuntsTheNearer = false })
	all.add(kindRule, "equal distances give an S robot", func(b *book) { b.TieHuntsBoth = false })
}

func (all *catalogue) addItems() {
	all.add(remedyRule, "items are never used", func(b *book) { b.RemediesPerMeeting = 0 })
	all.add(remedyRule, "neither items nor cards are ever used", func(b *book) {
		b.RemediesPerMeeting, b.Sherlock.PlaysCards, b.Watson.PlaysCards = 0, false, false
	})
	all.add(remedyRule, "every usable item is used", func(b *book) { b.RemediesPerMeeting = rulebook.LargestBag })
	all.add(remedyRule, "HP 100 is too high for an item", func(b *book) { b.EnergyDrinkHP, b.FirstAidHP = 99, 99 })
	all.add(remedyRule, "HP 101 is low enough for an item", func(b *book) { b.EnergyDrinkHP, b.FirstAidHP = 101, 101 })
	all.add(remedyRule, "EXP 350 is too high for an item", func(b *book) { b.MagicBookEXP, b.FirstAidEXP = 349, 349 })
	all.add(remedyRule, "EXP 351 is low enough for an item", func(b *book) { b.MagicBookEXP, b.FirstAidEXP = 351, 351 })
	all.add(remedyRule, "HP 100 is too high for an EnergyDrink", func(b *book) { b.EnergyDrinkHP = 99 })
	all.add(remedyRule, "HP 100 is too high for a FirstAid", func(b *book) { b.FirstAidHP = 99 })
	all.add(remedyRule, "EXP 350 is too high for a MagicBook", func(b *book) { b.MagicBookEXP = 349 })
	all.add(remedyRule, "EXP 350 is too high for a FirstAid", func(b *book) { b.FirstAidEXP = 349 })
	all.add(remedyRule, "a FirstAid needs both low HP and low EXP", func(b *book) { b.FirstAidAtEither = false })
	all.add(remedyRule, "a MagicBook has no effect", func(b *book) { b.MagicBook = 100 })
	all.add(remedyRule, "an EnergyDrink has no effect", func(b *book) { b.EnergyDrink = 100 })
	all.add(remedyRule, "a FirstAid has no effect", func(b *book) { b.FirstAid = 100 })
	all.add(cards[pursuit.Watson], "a PassingCard never costs EXP", func(b *book) { b.PassingFee = 0 })
	all.add(cards[pursuit.Watson], "a PassingCard always costs EXP", func(b *book) { b.AllFee, b.MatchingFee = b.PassingFee, b.PassingFee })
	all.add(cards[pursuit.Watson], "a PassingCard with the label all costs EXP", func(b *book) { b.AllFee = b.PassingFee })
	all.add(cards[pursuit.Watson], "a PassingCard for this robot's type costs EXP", func(b *book) { b.MatchingFee = b.PassingFee })
	all.add(cards[pursuit.Watson], "a PassingCard's label mixes up row and column", func(b *book) { b.LabelByRow, b.LabelByColumn = 1, 11 })
	all.add(prizeRule, "the digits for a robot's item are added up only once", func(b *book) { b.RootRepeats = false })
	all.add(prizeRule, "a robot's item depends on the cell of the fight", func(b *book) { b.PrizeByBirthplace = false })
	all.add(prizeRule, "a robot's item depends on row + column", func(b *book) { b.PrizeByProduct = false })
	all.add(bagOrderRule, "a new item goes to the back", func(b *book) { b.AddsAtFront = false })
	all.add(swapRule, "cards are never swapped", func(b *book) { b.Swaps = false })
	all.add(swapRule, "cards are handed over when only one has any", func(b *book) { b.SwapNeedsBoth = false })
}

func (all *catalogue) addDetective(who pursuit.Who, own func(*book) *rulebook.Detective) {
	name, right := who.Title(), own(standard)
	all.add(bagSizeRule, name+"'s bag holds too few items", func(b *book) { own(b).BagSize = right.BagSize - 1 })
	all.add(bagSizeRule, name+"'s bag holds too many items", func(b *book) { own(b).BagSize = rulebook.LargestBag })
	all.add(cards[who], name+" never plays a card", func(b *book) { own(b).PlaysCards = false })
	all.add(cards[who], name+"'s card mixes up odd and even HP", func(b *book) { own(b).CardParity = 1 - right.CardParity })
	for kind := range pursuit.RobotSW + 1 {
		f := right.Fights[kind]
		add := func(text string, change func(*rulebook.Fight)) {
			all.add(fights[pairing{who, kind}], fmt.Sprintf("against Robot%s, %s %s", kind, name, text), func(b *book) { change(&own(b).Fights[kind]) })
		}
		if f.HP > 0 {
			add(fmt.Sprint("wins with HP ", f.HP-1), func(wrong *rulebook.Fight) { wrong.HP = f.HP - 1 })
			add(fmt.Sprint("loses with HP ", f.HP), func(wrong *rulebook.Fight) { wrong.HP = f.HP + 1 })
		}
		if f.EXP > 0 {
			add(fmt.Sprint("wins with EXP ", f.EXP-1), func(wrong *rulebook.Fight) { wrong.EXP = f.EXP - 1 })
			add(fmt.Sprint("loses with EXP ", f.EXP), func(wrong *rulebook.Fight) { wrong.EXP = f.EXP + 1 })
		}
		if f.HP > 0 && f.EXP > 0 {
			add("needs only one of HP and EXP", func(wrong *rulebook.Fight) { wrong.Either = true })
		}
		if f.HPLeft > 0 {
			add("loses unharmed", func(wrong *rulebook.Fight) { wrong.HPLeft, wrong.EXPLeft = 100, 100 })
		}
		if f.None {
			add("wins an item", func(wrong *rulebook.Fight) { wrong.None = false })
		} else {
			add("has no fight", func(wrong *rulebook.Fight) { wrong.None = true })
		}
	}
}
