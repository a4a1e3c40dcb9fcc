package shorten

// Planned returns the length of the best win on the shortener's own model, and false if it could not follow the first.
func (x *Shortener) Planned() (length int, ok bool) { return x.bestLength - 1, x.best != nil }
