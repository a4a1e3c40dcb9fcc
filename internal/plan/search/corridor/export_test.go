package corridor

// WithPlainEffort sets the work that is done before the abstraction is used.
func (s *Search) WithPlainEffort(effort int) *Search { return &Search{s.task, effort} }
