package safefile

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Package filepath cancels a ".." against the name before it. If that name is a link to a
// folder, the result is another file than the one that the system opens. These functions do not.

const separator = string(filepath.Separator)

// Join returns the shortest path to what a path leads to from a folder.
func Join(folder, path string) string {
	if folder != "" && !filepath.IsAbs(path) {
		path = folder + separator + path
	}
	if runtime.GOOS == "windows" { // which itself reads ".." as filepath does
		return filepath.Clean(path)
	}
	joined := "."
	if filepath.IsAbs(path) {
		joined = separator
	}
	for name := range strings.SplitSeq(path, separator) {
		if name == ".." && isLink(joined) {
			joined = followed(joined)
		}
		joined = filepath.Join(joined, name)
	}
	return joined
}

// Dir returns the folder that a file is in.
func Dir(file string) string {
	folder, _ := filepath.Split(file)
	return Join("", folder)
}

// Abs returns the absolute path of a file.
func Abs(path string) string {
	if runtime.GOOS == "windows" {
		path, _ = filepath.Abs(path) // it may be relative to another drive's working folder
	}
	working, _ := os.Getwd() // without one, a relative path is the best there is
	return Join(working, path)
}

// Real returns the absolute path of a file, with no link in it if the file exists.
func Real(path string) string { return followed(Abs(path)) }

// Same reports whether two paths lead to one file or folder, which exists.
func Same(a, b string) bool {
	infoA, _ := os.Stat(a)
	infoB, _ := os.Stat(b)
	return os.SameFile(infoA, infoB)
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

func followed(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
