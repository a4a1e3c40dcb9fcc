package cli

// reserveStack grows the goroutine's stack while that is shallow. Growing it
// inside the parser's recursion means paging in the tables of every function on
// it, which measures as an eighth of a small script's whole time.
//
//go:noinline
func reserveStack(i int) byte {
	var room [48 << 10]byte
	room[i%len(room)] = 1
	return room[0]
}
