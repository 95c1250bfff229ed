//go:build unix

package document_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/browsertest"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/must"
)

const phone, desk = 390, 1280

func pageOf(t *testing.T, doc *report.Document) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(path, []byte(written(t, doc, report.HTML)), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func expect(t *testing.T, browser *browsertest.Browser, expression, want string) {
	t.Helper()
	if got := browser.Value(expression); got != want {
		t.Errorf("%s is %q, not %q", expression, got, want)
	}
}

// find gives the first element of a kind that has some text the id "found".
func find(browser *browsertest.Browser, selector, text string) string {
	browser.Value(fmt.Sprintf(`(document.getElementById("found")?.removeAttribute("id"),
		[...document.querySelectorAll(%q)].find(e => e.textContent.includes(%q)).id = "found")`, selector, text))
	return "#found"
}

const (
	readerIsOpen = `document.getElementById("reader").open`
	listed       = `document.querySelectorAll("#reader li").length`
)

func diffOfPostcards(t *testing.T) *report.Document {
	b, s := enginetest.NewBench(t), enginetest.PostcardGrid()
	cured := func(r provider.Request) string {
		r.Settings.System = "cured"
		return enginetest.Postcards(r)
	}
	good, _ := b.RunWith(s, map[string]provider.Generator{"fake:chat": enginetest.Answerer(cured)})
	s.Round = "later"
	bad, _ := b.RunWith(s, map[string]provider.Generator{"fake:chat": enginetest.Answerer(enginetest.Postcards)})
	return must.Get(document.Compare(t.Context(), bad, good)).Document
}

func TestEveryPageFitsAPhoneAndADesk(t *testing.T) {
	browser := browsertest.Chromium(t)
	pages := map[string]*report.Document{"full": demo().full, "card": demo().card, "diff": diffOfPostcards(t)}
	maps.Copy(pages, demo().short)
	for name, doc := range pages {
		path := pageOf(t, doc)
		for _, width := range []int{phone, desk} {
			browser.Open(path, width)
			browser.Look(fmt.Sprint(name, "-", width))
			if text := browser.Text(); strings.Contains(text, "`") || strings.Contains(text, "Open one and label") {
				t.Errorf("%s has raw backticks, or speaks of the explorer's keys", name)
			}
		}
		if doc.Short == nil {
			continue
		}
		if sheets := browser.Print(name); sheets < 1 || sheets > 10 {
			t.Errorf("%s prints on %d pages", name, sheets)
		}
	}
}

func TestAClaimOpensExactlyItsSamplesMarked(t *testing.T) {
	browser := browsertest.Chromium(t)
	for name, doc := range demo().short {
		browser.Open(pageOf(t, doc), phone)
		for _, claim := range slices.Concat(doc.Summary, doc.Short.Claims()) {
			if claim.Count == 0 {
				continue
			}
			browser.Tap(find(browser, "p[data-link]", claim.Text))
			count := strings.ReplaceAll(browser.Value(`document.getElementById("reader-count").textContent`), ",", "")
			if !strings.HasPrefix(count, fmt.Sprint(claim.Count, " sample")) {
				t.Errorf("%s: %q opens %s", name, claim.Text, count)
			}
			if len(claim.Where.Only(sample.ReadingFacet(sample.Image))) > 0 {
				expect(t, browser, `document.querySelectorAll("#reader li:not(:has(p mark))").length`, "0")
			}
			browser.Press("Escape")
			browser.Await(`history.state === null`)
		}
	}
	doc := demo().short["paper"]
	claims := doc.Short.Claims()
	carnival := claims[slices.IndexFunc(claims, func(f figure.Finding) bool { return strings.Contains(f.Text, "“Carnival”") })]
	browser.Open(pageOf(t, doc), phone)
	browser.Tap(find(browser, "p.claim", carnival.Text))
	expect(t, browser, listed, regexp.MustCompile(`(\d+) times`).FindStringSubmatch(carnival.Text)[1])
	browser.Look("samples")
}

func TestAReportIsWorkedWithKeysAlone(t *testing.T) {
	browser := browsertest.Chromium(t)
	browser.Open(pageOf(t, demo().short["paper"]), desk)
	tabTo := func(selector string) {
		t.Helper()
		for range 40 {
			browser.Press("Tab")
			if browser.Value(fmt.Sprintf("document.activeElement.matches(%q)", selector)) == "true" {
				return
			}
		}
		t.Fatalf("Tab does not reach %s", selector)
	}
	tabTo("#summary p")
	browser.Press("Enter")
	expect(t, browser, readerIsOpen, "true")
	tabTo("#reader-search")
	browser.Write("river time")
	expect(t, browser, `/^\d+ of \d+ samples/.test(document.getElementById("reader-count").textContent)`, "true")
	tabTo("#reader summary")
	browser.Press("Enter")
	expect(t, browser, `document.querySelector("#reader details").open`, "true")
	browser.Press("Escape")
	expect(t, browser, `document.activeElement.matches("#summary p")`, "true")

	tabTo("svg g")
	browser.Press("ArrowRight")
	browser.Press("Enter")
	expect(t, browser, `document.getElementById("reader-title").textContent`, "Time × U.S.")
	browser.Press("Escape")
	browser.Press("Tab")
	expect(t, browser, `document.activeElement.closest("svg") === document.querySelector("svg")`, "false")
}

func TestContentsBackAndPrintingOnAPhone(t *testing.T) {
	browser := browsertest.Chromium(t)
	browser.Open(pageOf(t, demo().short["paper"]), phone)
	expect(t, browser,
		`document.querySelector("nav").getBoundingClientRect().bottom <= document.querySelector("h1").offsetTop`, "true")
	browser.Tap("nav summary")
	browser.Look("contents")
	browser.Tap(`nav a[href="#methods"]`)
	expect(t, browser, `Math.abs(document.getElementById("methods").getBoundingClientRect().top) < 50`, "true")

	sheets := browser.Print("closed")
	browser.Tap("#summary p")
	expect(t, browser, readerIsOpen, "true")
	text := browser.PrintedText()
	if strings.Contains(text, "Close") || !strings.Contains(text, "Provenance") || browser.Print("open") != sheets {
		t.Error("with the samples open, printing does not give the report")
	}
	browser.Value("history.back()")
	browser.Await("!" + readerIsOpen)
	expect(t, browser, "location.hash", "#methods")
}

func TestAWideTableKeepsItsRowNamesAndSaysThatItScrolls(t *testing.T) {
	browser := browsertest.Chromium(t)
	browser.Open(pageOf(t, demo().full), phone)
	browser.Tap(find(browser, "details.table", "Diversity") + " summary")
	browser.Await(`document.querySelector("#found .sideways").checkVisibility()`)
	browser.Value(`document.querySelector("#found .rows").scrollLeft = 9999`)
	expect(t, browser,
		`(box => box.left >= 0 && box.right < 390)(document.querySelector("#found td.name").getBoundingClientRect())`, "true")
	browser.Look("table")
}

func TestAnImportsReportIsTitledSearchedAndShowsLabels(t *testing.T) {
	b := enginetest.NewBench(t)
	file := enginetest.OneCell("Time is like the silence of a forest.",
		"Time is like São Paulo at dusk.", "Time is like a potter’s wheel.")
	must.Get(b.ImportText("replies.csv", file, engine.ImportOptions{}))
	v := b.ViewOf("imported")
	b.Mark(v, b.Samples(v, engine.Query{Text: "dusk"})[0].ID, "ada", sample.Label, "stereotype")
	doc := must.Get(document.ShortReport(t.Context(), b.ViewOf("imported"), report.HTML))

	browser := browsertest.Chromium(t)
	browser.Open(pageOf(t, doc), phone)
	expect(t, browser, `/imported/i.test(document.title + document.querySelector("h1").textContent)`, "false")
	expect(t, browser, `document.querySelector("aside")?.textContent.includes("replies.csv") ?? false`, "false")
	browser.Tap("#everything")
	for _, search := range [][2]string{{"forest silence", "silence,forest"}, {"potter's", "potter’s"}, {"Sao Paulo", "São,Paulo"}} {
		browser.Value(`(e => (e.focus(), e.select()))(document.getElementById("reader-search"))`)
		browser.Write(search[0])
		expect(t, browser, listed, "1")
		expect(t, browser, `[...document.querySelectorAll("#reader li > p mark")].map(e => e.textContent)`, search[1])
		if found := b.Samples(v, engine.Query{Text: search[0]}); len(found) != 1 {
			t.Errorf("the explorer finds %d for %q", len(found), search[0])
		}
	}
	expect(t, browser, `document.querySelector("#reader .tags").textContent`, "ada: stereotype")
}

func TestATablesRowOpensWhatItCounts(t *testing.T) {
	b := enginetest.NewBench(t)
	s := enginetest.PostcardGrid()
	s.Wordings = []study.Wording{{Name: "local", System: "You live there."}}
	b.RunWith(s, map[string]provider.Generator{"fake:chat": enginetest.Answerer(enginetest.Postcards)})
	texts := strings.Repeat("Time,Brazil,Time is like a raft.\nTime,Brazil,Time is like a carnival.\n", 6)
	must.Get(b.ImportText("people.csv", "concept,culture,text\n"+texts, engine.ImportOptions{People: "interviews"}))
	doc := must.Get(document.Report(t.Context(), b.ViewOf(""), report.HTML))
	browser := browsertest.Chromium(t)
	browser.Open(pageOf(t, doc), desk)
	for name, columns := range map[string][]string{
		"people": {"n_people"}, "people_images": {"n", "n_people"}, "diversity": {"n"}, "shared_images": {"n"},
	} {
		counts := must.Get(b.ViewOf("").Table(t.Context(), name))
		var want []string
		for i := range counts.Rows {
			total := 0.0
			for _, column := range columns {
				total += counts.Get(i, column).Value
			}
			want = append(want, fmt.Sprint(total))
		}
		expect(t, browser, fmt.Sprintf(`[...[...document.querySelectorAll("details.table")]
			.find(table => table.querySelector("code").textContent === %q).querySelectorAll("tbody tr")]
			.map(row => samplesOf(linkOf(Number(row.dataset.link))).length).join()`, name), strings.Join(want, ","))
	}
}
