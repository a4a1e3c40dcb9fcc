package fungorium

// Board returns the level as it has been laid out so far. It is there to be read, not played.
func (s *Setup) Board() *State { return s.p.State }

// Fungus returns what sets a grower apart.
func (p *Player) Fungus() Fungus { return Fungus{Thick: p.thick, Spores: p.spores} }

// Rolls returns the random values that are still to be used before any of the generator's.
func (s *State) Rolls() []uint64 { return s.dice.forced }
