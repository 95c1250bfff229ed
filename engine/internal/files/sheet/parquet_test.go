package sheet

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/troposcope/troposcope/engine/fault"
)

// Open reads no row before it fails, so nothing was unpacked.
func TestParquetPastALimitIsRefusedUnread(t *testing.T) {
	for file, want := range map[string]string{
		"huge-cell.parquet":     `column "text": it unpacks to more than the limit of 16 MB`,
		"huge-vec.parquet":      `column "embedding": it unpacks to more than the limit of 16 MB`,
		"rows-10000001.parquet": "more than the limit of 10 million rows",
	} {
		_, err := Open(filepath.Join("testdata", file), replies)
		if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", file, err, want)
		}
	}
}

func TestOneLongRowAmongShortOnesIsNamed(t *testing.T) {
	type reply struct {
		Text string `parquet:"text,zstd"`
	}
	var file bytes.Buffer
	if err := parquet.Write(&file, []reply{{"a"}, {"b"}, {strings.Repeat("c", maxRowBytes+1)}, {"d"}, {"e"}}); err != nil {
		t.Fatal(err)
	}
	if err := firstError(&file); err == nil || !strings.Contains(err.Error(), "row 3: the row is longer than the limit") {
		t.Errorf("got %v", err)
	}
}
