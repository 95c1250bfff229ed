package grouping

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func read(t *testing.T, content string, cultures ...string) (groupings []*Grouping, notes string, _ error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "who.csv")
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	attributes, said, err := Read(path, cultures)
	return Of(cultures, attributes), strings.Join(said, "\n"), err
}

func TestAFileGroupsAndCrossesCultures(t *testing.T) {
	const file = "Culture;faith;age\nyoung Sikhs;Sikh;young\nOld Sikhs;ｓikh.;old\nyoung atheists;None;young\nold atheists;None;old\n"
	all, notes, err := read(t, file, "young Sikhs", "old Sikhs", "young atheists", "old atheists")
	if err != nil || notes != "" {
		t.Fatal(notes, err)
	}
	if got := fmt.Sprint(all[0].Groups); got != "[{Sikh [young Sikhs old Sikhs]} {None [young atheists old atheists]}]" {
		t.Errorf("got %s", got)
	}
	crossed, err := Find(all, "Faith, age")
	if err != nil || crossed.NameOf("old Sikhs") != "Sikh × old" {
		t.Errorf("got %v, %v", crossed, err)
	}
	if _, err := Find(all, "fath"); err == nil || !strings.Contains(err.Error(), `"faith"`) {
		t.Errorf("got %v", err)
	}
}

func TestNumbersAreCutInThirds(t *testing.T) {
	all, _, err := read(t, "country,income\nNA,4\nKE,2\nNG,1\nFR,40\nDE,50\nUS,70\nJP,35\nIN,2\nBR,9\nCU,..\n",
		"Namibia", "Kenya", "Nigeria", "France", "Germany", "U.S.", "Japan", "India", "Brazil", "Cuba")
	want := "[{1 to 2 [Nigeria Kenya India]} {4 to 35 [Namibia Brazil Japan]} {40 to 70 [France Germany U.S.]}]"
	if err != nil || fmt.Sprint(all[0].Groups) != want {
		t.Fatalf("got %v, %v", all[0].Groups, err)
	}
	if got := strings.Join(Names(all), " "); got != "income region subregion" {
		t.Errorf("got %s", got)
	}
}

func TestMismatchesAreNamedWithTheNearestSpelling(t *testing.T) {
	const file = "culture,income\nNigera,low\n\"Egypt, Arab Rep.\",low\nIraq,low\nPeru,high\nChile,high\nMali,low\n"
	_, notes, err := read(t, file, "Nigeria", "Egypt", "Iran", "Peru", "Chile", "Mali")
	for _, want := range []string{`"Nigera" (is it "Nigeria"?)`, `"Egypt" (is it "Egypt, Arab Rep."?)`, `, "Iran".`, `, "Iraq".`} {
		if err != nil || !strings.Contains(notes, want) {
			t.Errorf("no %s in %s (%v)", want, notes, err)
		}
	}
}

func TestBadFilesAreRefusedWithTheirPlace(t *testing.T) {
	for file, want := range map[string]string{
		"culture,income\nPeru,low\nPE,high\n": "line 3",
		"culture,income\nPeru,low\n,high\n":   "line 3",
		"culture\nPeru\n":                     "no column besides",
		"culture,income\nNarnia,low\n":        "none of the study's cultures",
		"place,income\nPeru,low\n":            "culture",
	} {
		if _, _, err := read(t, file, "Peru", "Chile"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}

func TestRegionsStandForTheirMembers(t *testing.T) {
	got, err := Expand([]string{"Yoruba", "@western africa", "NG", "@Africa"})
	if err != nil || len(got) != 55 || got[0] != "Yoruba" || got[1] != "Benin" {
		t.Errorf("got %d: %v, %v", len(got), got, err)
	}
	if _, err := Expand([]string{"@West Africa"}); err == nil || !strings.Contains(err.Error(), "Western Africa") {
		t.Errorf("got %v", err)
	}
}
