package importer

import (
	"strings"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/expect"
)

func TestALongWaitIsOfferedTheFasterEmbedder(t *testing.T) {
	notes := offer(200*time.Second, 113*time.Second)
	expect.Line(t, strings.Join(notes, "\n"), "3 minutes", "--embedder "+study.Int8Embedder, "115 seconds")
	if offer(59*time.Second, 30*time.Second) != nil || offer(time.Hour, 2*time.Hour) != nil {
		t.Error("it is offered for a short wait, or where it is slower")
	}
	for _, embedder := range []string{study.Int8Embedder, study.GivenVectors, "openai:text-embedding-3-small"} {
		if notes := fasterEmbedder(&Imported{Study: &study.Study{Embedder: embedder}, Added: 1}, 1e12); notes != nil {
			t.Errorf("%s: %q", embedder, notes)
		}
	}
}
