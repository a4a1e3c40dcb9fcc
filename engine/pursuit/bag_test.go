package pursuit

import "testing"

func TestPrizesFollowTheDigitalRoot(t *testing.T) {
	byRoot := [...]Item{MagicBook, MagicBook, EnergyDrink, EnergyDrink, FirstAid, FirstAid,
		ExcemptionCard, ExcemptionCard, PassingCard, PassingCard}
	labels := [...]string{" for RobotS", " for RobotC", " for RobotSW", ""}
	for _, base := range []int{0, MaxSide - 40} {
		for n := range 40 * 40 {
			row, column := base+n/40, base+n%40
			root := int64(row) * int64(column)
			for root > 9 {
				root = root/10 + root%10
			}
			want := prize{item: byRoot[root]}.String()
			if root >= 8 {
				want += labels[(11*row+column)%4]
			}
			if got := prizeAt(Cell{row, column}, standard).String(); got != want {
				t.Errorf("a robot born at (%d,%d) gives %s, want %s", row, column, got, want)
			}
		}
	}
}
