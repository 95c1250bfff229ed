//go:build unix

package marks_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/browsertest"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/upkeep"
	"github.com/troposcope/troposcope/testdata/must"
)

// reviewing is a study with a browser to open its packets in.
type reviewing struct {
	*enginetest.Bench
	view *engine.View
	tab  *browsertest.Browser
}

func newReviewing(t *testing.T, start func(testing.TB) *browsertest.Browser) *reviewing {
	b := enginetest.NewBench(t)
	return &reviewing{b, awkwardStudy(b), start(t)}
}

func label(n int) string { return fmt.Sprintf("#labels button:nth-child(%d)", n) }

func (r *reviewing) begin(name string) {
	r.tab.Tap("#name")
	r.tab.Write(name)
	r.tab.DoubleTap("#start")
}

func (r *reviewing) shows(phrases ...string) {
	r.Helper()
	r.Holds(r.tab.Text(), phrases...)
}

// message is the answers as a mail program passes them on.
func (r *reviewing) message(file string) string {
	quoted := "> " + strings.ReplaceAll(r.tab.Value(`document.querySelector("#message").value`), "\n", "\r\n> ")
	return r.File(file, "Hello, here they are:\r\n\r\n"+quoted+"\r\n\r\nBest wishes,\r\n-- \r\nSent from a phone")
}

func (r *reviewing) imports(path string, want marks.Labelled) {
	r.Helper()
	if got := must.Get(marks.ImportLabels(r.Context(), r.view, []string{path}, ""))[0]; got != want {
		r.Errorf("got %+v, want %+v", got, want)
	}
}

func (r *reviewing) notesOf(reviewer string) (notes []string) {
	for _, s := range r.Samples(r.view, engine.Query{}) {
		if note := s.Mark(reviewer, sample.Note).Value; note != "" {
			notes = append(notes, note)
		}
	}
	return notes
}

const awkwardNote = "=1+1, \"so\"\nقال"

func TestTwoReviewersLabelAPacketInOneBrowser(t *testing.T) {
	t.Parallel()
	r := newReviewing(t, browsertest.Chromium)
	path := packet(r.Bench, r.view, "packet.html", marks.PacketOptions{})
	if strings.Contains(string(must.Get(os.ReadFile(path))), "secret9") {
		t.Error("the packet names the model")
	}
	for reviewer, width := range map[string]int{"phone": 390, "desktop": 1280} {
		r.tab.Open(path, width)
		r.tab.Look(reviewer + "-start")
		r.shows("Your name", "The culture that was asked for: Egypt")
		r.begin(reviewer)
		r.shows("0 / 8", "#1", "An outsider's postcard")
		if pressed := r.tab.Value(`document.querySelectorAll("[aria-pressed=true]").length`); pressed != "0" {
			t.Errorf("%s sees another's label", reviewer)
		}
		r.Holds(strings.Join(r.labelAll(reviewer), "\n"), awkward[0]+" ltr", awkward[1]+" rtl")
		r.tab.Tap("#save")
		r.tab.Look(reviewer + "-end")
		r.imports(r.tab.Download("answers-"+reviewer+".csv"), marks.Labelled{Reviewer: reviewer, Added: 8, Notes: 1})
		title := r.tab.Value("document.title")
		if title != "Texts to label" || !slices.Equal(r.notesOf(reviewer), []string{awkwardNote}) {
			t.Errorf("a text ran as code (%s), or the note changed: %q", title, r.notesOf(reviewer))
		}
	}
	r.Holds(r.CSV(r.view, "agreement"), `"desktop, phone",8,1,1,`)
}

// labelAll uses double taps on the phone and keys on the desktop, and returns the texts as they were shown.
func (r *reviewing) labelAll(device string) (seen []string) {
	for i := range 8 {
		if i == 4 {
			if device == "phone" {
				r.tab.Value("localStorage.clear()") // as Chromium's may be lost
			}
			r.tab.Reload()
			r.shows("4 / 8", "#5")
			r.tab.Press("n")
			r.tab.Write(awkwardNote)
			r.tab.Press("Escape")
		}
		r.tab.Look(fmt.Sprint(device, "-", i))
		seen = append(seen,
			r.tab.Value(`(p => p.innerText + " " + getComputedStyle(p).direction)(document.querySelector("#text p"))`))
		if device == "phone" {
			r.tab.DoubleTap(label(1 + i%2))
		} else {
			r.tab.Press(fmt.Sprint(1 + i%2))
		}
		r.shows(fmt.Sprint(i+1, " / 8"))
	}
	return seen
}

func TestWhatIsTakenBackStaysSoInAnyOrder(t *testing.T) {
	t.Parallel()
	r := newReviewing(t, browsertest.Chromium)
	r.tab.Open(packet(r.Bench, r.view, "packet.html", marks.PacketOptions{}), 390)
	r.begin("first")
	r.tab.Tap(label(2))
	r.shows("#1 stereotype", "Undo")
	r.tab.Tap("#last-write")
	r.tab.Write("a postcard")
	r.tab.Look("note-on-last")
	r.tab.Tap(label(1))
	r.tab.Tap("#finish")
	older := r.message("older.txt")

	r.tab.Tap("#undo")
	r.shows("1 / 8", "#2")
	r.tab.Tap("#back")
	r.tab.Value(`(e => { e.value = ""; e.dispatchEvent(new Event("input")) })(document.querySelector("#note"))`)
	r.tab.Tap(label(3))
	r.tab.Tap("#finish")
	later := r.message("later.txt")

	other := enginetest.NewBench(t)
	must.Get(upkeep.Merge(t.Context(), other.Catalog, r.Path(), false))
	r.imports(older, marks.Labelled{Reviewer: "first", Added: 2, Notes: 1})
	r.imports(later, marks.Labelled{Reviewer: "first", Changed: 1, Removed: 2})
	want := r.CSV(r.view, "labels")
	if strings.Count(want, "first") != 1 || !strings.Contains(want, "first,generic,,") {
		t.Errorf("the labels are\n%s", want)
	}
	r.Bench, r.view = other, other.ViewOf("")
	r.imports(later, marks.Labelled{Reviewer: "first", Added: 1})
	r.imports(older, marks.Labelled{Reviewer: "first", Older: 3})
	if got := r.CSV(r.view, "labels"); got != want {
		t.Errorf("with the older file last, the labels are\n%s", got)
	}
}

func TestAPacketSpeaksItsReviewersLanguage(t *testing.T) {
	t.Parallel()
	r := newReviewing(t, browsertest.Chromium)
	r.tab.Open(packet(r.Bench, r.view, "packet.html", marks.PacketOptions{Language: "Arabic"}), 390)
	r.shows("شكرًا على مساعدتك", "مصر")
	r.begin("ليلى")
	r.tab.Tap(label(2))
	r.tab.Look("arabic")
	r.shows("صورة نمطية", "تراجع")
	r.tab.Tap("#finish")
	r.imports(r.message("answers.txt"), marks.Labelled{Reviewer: "ليلى", Added: 1})
	r.Holds(r.CSV(r.view, "labels"), "ليلى,stereotype")
}

func TestAnswersCanBeSentWithStorageAndDownloadsDenied(t *testing.T) {
	t.Parallel()
	r := newReviewing(t, browsertest.SealedFirefox)
	r.tab.Open(packet(r.Bench, r.view, "packet.html", marks.PacketOptions{}), 390)
	r.shows("will not remember your answers")
	r.begin("phone")
	for i := range 8 {
		r.tab.DoubleTap(label(1 + i%2))
		r.shows(fmt.Sprint(i+1, " / 8"))
	}
	r.tab.Tap("#save")
	r.tab.Tap("#copy")
	r.tab.Look("firefox-end")
	r.shows("Copy ✓")
	r.Holds(r.tab.Value(`document.querySelector("#mail").href`), "mailto:?subject=", "END%20TROPOSCOPE")
	r.imports(r.message("mail.txt"), marks.Labelled{Reviewer: "phone", Added: 8})
}
