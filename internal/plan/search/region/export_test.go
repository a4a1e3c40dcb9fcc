package region

// UndoesAll lets a test try that proof alone.
var UndoesAll = (*Solver).undoesAll
