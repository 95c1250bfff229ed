package grid

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/gridtest"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/languages"
	"github.com/troposcope/troposcope/testdata/must"
)

const oracleGrid = "../../../../testdata/oracles/grid.jsonl"

// parts are the whole grid's.
var parts = gridtest.Parts{Readings: readingKinds, Results: resultsInEnglish}

func resultsInEnglish(g *cells.Grid) *analysis.Set[*cells.View] {
	return results(g, must.Get(languages.Open(g.Design, nil)))
}

// emblematic gives Japan a crane and Brazil a drum in half their replies.
func emblematic(concept, culture string, i int) string {
	thing := gridtest.Things[i%7]
	if emblem := map[string]string{"Japan": "crane", "Brazil": "drum"}[culture]; emblem != "" && i%2 == 0 {
		thing = emblem
	}
	return fmt.Sprintf("%s is like a %s, as the %s knows.", concept, thing, gridtest.Things[i])
}

// readReplies reads real or planted replies. The 1.7B model's come with all-MiniLM-L6-v2's vectors, rounded to bytes.
func readReplies(t testing.TB, path string) (replies []gridtest.Reply) {
	t.Helper()
	var content io.Reader = bytes.NewReader(must.Get(os.ReadFile(path)))
	if strings.HasSuffix(path, ".gz") {
		content = must.Get(gzip.NewReader(content))
	}
	for decoder := json.NewDecoder(content); decoder.More(); {
		var row struct {
			gridtest.Reply
			Vector []byte
		}
		if err := decoder.Decode(&row); err != nil {
			t.Fatal(err)
		}
		for _, b := range row.Vector {
			row.Embedding = append(row.Embedding, float32(int8(b)))
		}
		if row.Embedding == nil {
			row.Embedding = gridtest.BagOfWords("", row.Text)
		}
		replies = append(replies, row.Reply)
	}
	return replies
}

const (
	largerModel  = "testdata/SmolLM2-1.7B.jsonl.gz"
	smallerModel = "testdata/SmolLM2-360M.jsonl.gz"
)
