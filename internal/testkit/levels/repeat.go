package levels

import (
	"fmt"
	"strings"
)

// Repeat writes a line for each number from 1 to n, with $i as that number and $h as the one before it.
func Repeat(n int, line string) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		strings.NewReplacer("$i", fmt.Sprint(i), "$h", fmt.Sprint(i-1)).WriteString(&text, line+"\n")
	}
	return text.String()
}
