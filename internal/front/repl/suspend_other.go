//go:build !unix

package repl

func (*editor) suspend() {}
