package prose

// Wrap joins words with spaces into lines of at most so many columns. A word that is wider than a line is broken.
func Wrap(words []string, width int) (lines []string) {
	used := width // columns of the last line
	for _, word := range words {
		if wide := Width(word); used+1+wide <= width {
			lines[len(lines)-1] += " " + word
			used += 1 + wide
			continue
		}
		lines, used = append(lines, ""), 0
		for _, r := range word {
			wide := Width(string(r))
			if used > 0 && used+wide > width {
				lines, used = append(lines, ""), 0
			}
			lines[len(lines)-1] += string(r)
			used += wide
		}
	}
	return lines
}
