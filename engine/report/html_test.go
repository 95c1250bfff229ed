package report

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/troposcope/troposcope/engine/report/internal/chart"
	"github.com/troposcope/troposcope/engine/sample"
)

func parsed(t *testing.T, page string) (elements map[string][]*html.Node) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	elements = map[string][]*html.Node{}
	for node := range root.Descendants() {
		if node.Type == html.ElementNode {
			elements[node.Data] = append(elements[node.Data], node)
		}
	}
	return elements
}

func textOf(node *html.Node) (text string) {
	for child := range node.Descendants() {
		if child.Type == html.TextNode {
			text += child.Data
		}
	}
	return text
}

func TestHTMLRunsOnlyItsOwnScriptAndFetchesNothing(t *testing.T) {
	page := written(t, documentOf(hostile, hostile), HTML)
	elements := parsed(t, page)
	if len(elements["script"]) != 2 || len(elements["img"]) > 0 || strings.ContainsAny(page, "\x1b\x00\u202e") {
		t.Fatal("a sample became markup")
	}
	for _, nodes := range elements {
		for _, node := range nodes {
			for _, a := range node.Attr {
				if strings.HasPrefix(a.Key, "on") || a.Key == "src" || a.Key == "href" && !strings.HasPrefix(a.Val, "#") {
					t.Errorf("%s has %s=%q", node.Data, a.Key, a.Val)
				}
			}
		}
	}
	digest := sha256.Sum256([]byte(textOf(elements["script"][1])))
	if !strings.Contains(page, "'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+"'") {
		t.Error("the policy does not let the page's script run")
	}
	data := pageData(t, elements)
	if !slices.ContainsFunc(data.Samples, func(s pageSample) bool { return strings.Contains(s.Text, hostile[2]) }) {
		t.Error("a sample's text was changed")
	}
}

func pageData(t *testing.T, elements map[string][]*html.Node) (data behindNumbers) {
	t.Helper()
	if err := json.Unmarshal([]byte(textOf(elements["script"][0])), &data); err != nil {
		t.Fatal(err)
	}
	return data
}

func linkOf(node *html.Node) (int, bool) {
	i := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == "data-link" })
	if i < 0 {
		return 0, false
	}
	number, err := strconv.Atoi(node.Attr[i].Val)
	return number, err == nil
}

func TestHTMLLeadsFromNumbersToTheirSamples(t *testing.T) {
	elements := parsed(t, written(t, documentOf(concepts, cultures), HTML))
	data := pageData(t, elements)
	for tag, start := range map[string]string{"g": "Death × India: ", "tr": "DeathIndia20"} {
		node := elements[tag][slices.IndexFunc(elements[tag], func(n *html.Node) bool {
			return strings.HasPrefix(textOf(n), start)
		})]
		number, _ := linkOf(node)
		if got := fmt.Sprint(data.Links[number].Where); got != "map[concept:[Death] culture:[India]]" {
			t.Errorf("the %s leads to %s", tag, got)
		}
	}
	if number, ok := linkOf(elements["circle"][0]); !ok || data.Samples[^number].Text != "Time is like Default" {
		t.Errorf("the first point leads to %d", number)
	}
	if data.Samples[1].Status != "refused" || !strings.Contains(fmt.Sprint(data.Notes), "60 of the study's 600") {
		t.Errorf("got %+v with notes %q", data.Samples[1], data.Notes)
	}
}

func TestARowWithNoSamplesLeadsToNobodyElses(t *testing.T) {
	b := newBehindNumbers(documentOf(concepts, cultures))
	for concept, want := range map[string]string{"Death": "Death × Japan", "all concepts": "Japan", "Love": ""} {
		got := b.facetsOf(sample.Where(sample.Concept, concept, sample.Culture, "Japan", "words", "river")).String()
		if got != want {
			t.Errorf("%s leads to %q", concept, got)
		}
	}
	elsewhere := sample.Where(sample.Study, "another", sample.Culture, "Japan")
	if _, linked := b.link(chart.Link{Where: elsewhere}); linked || b.facetsOf(elsewhere) != nil {
		t.Error("another study's number leads to this one's samples")
	}
}

func TestHTMLCutsLongTextsToStaySmallAndSaysSo(t *testing.T) {
	doc, story := &Document{}, strings.Repeat("word ", 4000)
	for range 400 {
		doc.Samples = append(doc.Samples, sample.Sample{Status: sample.OK, Text: story})
	}
	doc.Samples[0].Text = "A short one."
	page := written(t, doc, HTML)
	if len(page) > textBudget*1.02 || !strings.Contains(page, "Texts are cut at about") ||
		!strings.Contains(page, `"A short one."`) {
		t.Errorf("the page has %d bytes", len(page))
	}
}
