package demo

import (
	"io/fs"
	"testing"
)

func TestRecordingsAreSmallAndShareNoName(t *testing.T) {
	files, err := fs.ReadDir(recordings, "recordings")
	if err != nil {
		t.Fatal(err)
	}
	var size int64
	for _, file := range files {
		info, err := file.Info()
		if err != nil {
			t.Fatal(err)
		}
		size += info.Size()
	}
	if size > 8e6 {
		t.Errorf("the demo takes %d bytes, over 8 MB", size)
	}
	all, err := Records()
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, s := range all.Studies {
		if seen[s.Name] {
			t.Errorf("two recordings hold a study called %s", s.Name)
		}
		seen[s.Name] = true
	}
}
