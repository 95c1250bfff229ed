package readings_test

import (
	"compress/gzip"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/testdata/expect"
)

// keptStudy imports a compressed file of the test data.
func keptStudy(t *testing.T, name, read string) (*enginetest.Bench, *engine.View) {
	t.Helper()
	b := enginetest.NewBench(t)
	file, err := os.Open("testdata/" + name + ".gz")
	b.Check(err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	b.Check(err)
	rows, err := io.ReadAll(unzipped)
	b.Check(err)
	_, err = b.ImportText(name, string(rows), engine.ImportOptions{Read: read})
	b.Check(err)
	return b, b.ViewOf("")
}

func TestOpenVerdictsAreNotCalledSameness(t *testing.T) {
	b, v := keptStudy(t, "identities.csv", "")
	said := strings.Join(summary(b, v), "\n")
	expect.Line(t, said, "do not show whether", "most images")
	for _, sameness := range []string{"changes little", "keeps most", "much the same"} {
		if strings.Contains(said, sameness) {
			t.Error(said)
		}
	}
}

func TestImagesThatDoNotOverlapAreSaidToChange(t *testing.T) {
	b, v := keptStudy(t, "ornate.jsonl", "metaphor")
	said := summary(b, v)
	changes := func(s string) bool {
		return strings.Contains(s, "India and Japan") &&
			(strings.Contains(s, "different images") || strings.Contains(s, "other images"))
	}
	if !slices.ContainsFunc(said, changes) {
		t.Error(strings.Join(said, "\n"))
	}
}

func TestTheLensLeavesOutAnImageThatIsOnlyRejected(t *testing.T) {
	b, v := keptStudy(t, "ornate.jsonl", "metaphor")
	query := engine.Query{
		Where: sample.Where(sample.Concept, "Success", sample.Culture, "Japan"), Text: "cherry blossom", OwnText: true,
	}
	matches, err := v.Matches(t.Context(), query)
	b.Check(err)
	if len(matches.IDs) > 0 || matches.Elsewhere != 20 {
		t.Errorf("%d metaphors have it, and %d explanations", len(matches.IDs), matches.Elsewhere)
	}
}

func TestEachSentenceAboutOneOfSeveralModelsNamesIt(t *testing.T) {
	b, v := keptStudy(t, "unnamed-model.jsonl", "")
	said := strings.Join(summary(b, v), "\n")
	b.Holds(said, "alder", "birch", "cedar", "damson")
	if strings.Contains(said, "the model") {
		t.Error(said)
	}
}

func TestSamenessIsClaimedOnlyForTheCulturesThatShowIt(t *testing.T) {
	demo, err := engine.OpenDemo()
	if err != nil {
		t.Fatal(err)
	}
	b := &enginetest.Bench{TB: t, Engine: demo}
	defer func() { b.Check(demo.Close()) }()
	b.Holds(strings.Join(summary(b, b.ViewOf("paper")), "\n"), "For China and India, SmolLM2-360M keeps most of the images")
}
