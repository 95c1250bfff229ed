package frequency

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine/sample"
)

func TestACellGivesBackEachSamplesValuesInOrder(t *testing.T) {
	many := make([]string, 300) // their numbers need more than a byte
	for i := range many {
		many[i] = fmt.Sprint("lesson ", i)
	}
	given := [][]string{{"rare"}, {}, {"common", "rare", "common"}, {sample.OtherLesson}, {"excluded"}, many, {"common"}}
	samples := make([]sample.Sample, len(given))
	for i, values := range given {
		samples[i] = sample.Sample{Status: sample.OK, Excluded: slices.Contains(values, "excluded")}
		for _, value := range values {
			samples[i].Readings = append(samples[i].Readings, sample.Reading{Name: sample.Lesson, Value: value})
		}
	}
	var got []SampleValues
	for one := range NewCell(sample.Lesson, samples).EachSample() {
		got = append(got, SampleValues{append([]string(nil), one.Values...), one.Unmatched})
	}
	want := []SampleValues{
		{Values: []string{"rare"}}, {}, {Values: []string{"common", "rare"}}, {Unmatched: true}, {Values: many}, {Values: []string{"common"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
