package grammar

// A Node is a statement or a part of one: a pointer to one of this package's
// syntax types, or to a [Token]. Later releases may add types and fields.
type Node interface{ node() }

// A Decl is a statement that describes a level, such as a [RoomDecl].
type Decl interface {
	Node
	declNode()
}

// A Cmd is a statement that plays one of a game's built-in commands, such as a [TakeCmd].
type Cmd interface {
	Node
	cmdNode()
}

// A syntax type embeds one of these to become a Node, a Decl or a Cmd.
type (
	// part also makes the type incomparable, so that it can gain a list in a
	// later release without breaking a program that compares two of them.
	part struct{ _ [0]func() }
	decl struct{ part }
	cmd  struct{ part }
)

func (*part) node()     {}
func (*decl) declNode() {}
func (*cmd) cmdNode()   {}

func (*Game) node()        {}
func (*Include) node()     {}
func (*Commands) node()    {}
func (*Scenario) node()    {}
func (*Macro) node()       {}
func (*Expect) node()      {}
func (*Repeat) node()      {}
func (*While) node()       {}
func (*If) node()          {}
func (*Else) node()        {}
func (*Bad) node()         {}
func (*Cond) node()        {}
func (*Conjunction) node() {}
func (*Factor) node()      {}
func (*Test) node()        {}
func (*Token) node()       {}
