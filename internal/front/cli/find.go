package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/latch/latch/internal/base/safefile"
)

// scripts returns the files among the paths, and the scripts in the folders among them, at
// any depth and through links, each once. Hidden files and folders are skipped.
func scripts(paths []string) ([]string, error) {
	var files []string
	seen := map[string]bool{}
	for _, root := range paths {
		found := []string{root}
		if root != "-" && isFolder(root) {
			within, err := findFiles(root, scriptSuffix)
			if err != nil {
				return nil, err
			}
			found = nil
			for _, path := range within {
				found = append(found, safefile.Join(root, path))
			}
		}
		for _, path := range found {
			if place := placeOf(path); !seen[place] {
				seen[place], files = true, append(files, path)
			}
		}
	}
	return files, nil
}

// placeOf is the same for all paths to one name in one folder. A link to a script is
// a script of its own, since its includes and its saved outcome are those beside the link.
func placeOf(path string) string {
	return filepath.Join(safefile.Real(safefile.Dir(path)), filepath.Base(path))
}

// findFiles returns the paths, within a folder, of the files that have a suffix.
// Linked folders come last, so that one which is also there in its own right goes by its own name.
func findFiles(root, suffix string) (files []string, err error) {
	visited := map[string]bool{}
	for linked := []string{"."}; len(linked) > 0 && err == nil; linked = linked[1:] {
		top := linked[0]
		err = fs.WalkDir(os.DirFS(safefile.Join(root, top)), ".", func(below string, entry fs.DirEntry, err error) error {
			within := filepath.Join(top, below)
			path := safefile.Join(root, within)
			switch hidden := below != "." && strings.HasPrefix(filepath.Base(below), "."); {
			case err != nil:
				return safefile.Unreadable(path, err)
			case entry.IsDir():
				folder := safefile.Real(path)
				if hidden || visited[folder] {
					return fs.SkipDir
				}
				visited[folder] = true
			case hidden:
			case !entry.Type().IsRegular() && isFolder(path):
				linked = append(linked, within)
			case strings.HasSuffix(strings.ToLower(within), suffix):
				files = append(files, within)
			}
			return nil
		})
	}
	return files, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
