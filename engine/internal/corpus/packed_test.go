package corpus

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
)

func TestReadingsAreFoundOnceUnlessTheSamplesHaveChanged(t *testing.T) {
	c, finds := &Corpus{readings: audit.NewMemory(1 << 20)}, 0
	read := func(texts ...string) []sample.Sample {
		samples := make([]sample.Sample, len(texts))
		for i, text := range texts {
			samples[i].Text = text
		}
		err := c.readOnce(t.Context(), "cell", 1, samples, func() error {
			finds++
			for i := range samples {
				for at, letter := range samples[i].Text {
					found := sample.Reading{Name: "letter", Value: string(letter), Span: sample.Span{Start: at, End: at + 1}}
					samples[i].Readings = append(samples[i].Readings, found)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		return samples
	}
	if diff := cmp.Diff(read("ab", "", "b"), read("ab", "", "b")); diff != "" || finds != 1 {
		t.Errorf("they were found %d times: %s", finds, diff)
	}
	if corrected := read("ab", "c", "b"); finds != 2 || corrected[1].Readings[0].Value != "c" {
		t.Errorf("a corrected sample has %v", corrected[1].Readings)
	}
}
