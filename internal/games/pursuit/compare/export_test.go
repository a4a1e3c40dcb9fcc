package compare

// EachReading visits every other reading, as the check of a program that follows it.
func (c Check) EachReading(visit func(Cause, Check)) {
	for _, r := range c.otherReadings() {
		visit(r.cause(), c.with(r))
	}
}
