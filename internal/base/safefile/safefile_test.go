package safefile_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/latch/latch/internal/base/safefile"
)

func TestAFailedWriteLeavesTheOldFileWhole(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	if err := safefile.WriteString(t.Context(), path, "old"); err != nil {
		t.Fatal(err)
	}
	intact := func() {
		if text, _ := os.ReadFile(path); string(text) != "old" {
			t.Errorf("the file holds %.20q", text)
		}
	}
	failure := errors.New("failure")
	err := safefile.Write(t.Context(), path, func(w io.Writer) error {
		w.Write(make([]byte, 1<<20))
		intact() // so a process that is killed here loses nothing either
		return failure
	})
	intact()
	if entries, _ := os.ReadDir(dir); !errors.Is(err, failure) || len(entries) != 1 {
		t.Errorf("got %v and %d files, want the failure and 1", err, len(entries))
	}
}

func TestALinkAndThePermissionsAreKept(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "a"), filepath.Join(dir, "link")
	err := errors.Join(os.WriteFile(path, nil, 0o600), os.Symlink(path, link), safefile.WriteString(t.Context(), link, "new"))
	if err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(path); err != nil || info.Size() != 3 || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %+v, %v", info, err)
	}
}

func TestAnEndedContextLeavesNoDraftEvenIfWritingGoesOn(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	err := safefile.Write(ctx, filepath.Join(dir, "a"), func(io.Writer) error {
		cancel()
		for entries, _ := os.ReadDir(dir); len(entries) > 0; entries, _ = os.ReadDir(dir) {
			time.Sleep(time.Millisecond)
		}
		return nil
	})
	if entries, _ := os.ReadDir(dir); !errors.Is(err, context.Canceled) || len(entries) > 0 {
		t.Errorf("got %v, and the files %v", err, entries)
	}
}

func TestAHardLinkSeesTheNewText(t *testing.T) {
	dir := t.TempDir()
	path, twin := filepath.Join(dir, "a"), filepath.Join(dir, "twin")
	if err := errors.Join(os.WriteFile(path, []byte("middling"), 0o600), os.Link(path, twin)); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"a much longer text", "short", ""} {
		err := safefile.WriteString(t.Context(), path, want)
		if got, _ := os.ReadFile(twin); err != nil || string(got) != want {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}

func TestAllFilesAreWrittenOrNone(t *testing.T) {
	// The first fails while the drafts are made, and the second after the others have taken their places.
	for _, bad := range []string{filepath.Join(t.TempDir(), "missing", "c"), "/dev/full"} {
		if _, err := os.Stat(bad); bad == "/dev/full" && err != nil {
			t.Skip("this system has no /dev/full")
		}
		dir := t.TempDir()
		old, fresh := filepath.Join(dir, "old"), filepath.Join(dir, "fresh")
		if err := os.WriteFile(old, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		err := safefile.WriteAll(t.Context(),
			safefile.File{Path: old, Text: "a"}, safefile.File{Path: fresh, Text: "b"}, safefile.File{Path: bad, Text: "c"})
		text, _ := os.ReadFile(old)
		if entries, _ := os.ReadDir(dir); err == nil || string(text) != "old" || len(entries) != 1 {
			t.Errorf("with %s: got %v, the text %q and the files %v", bad, err, text, entries)
		}
	}
}
