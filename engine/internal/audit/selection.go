package audit

import (
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/sample"
)

// Selection is one side of a comparison: any samples of a study, in strata such as concepts.
type Selection struct {
	// Where opens its samples.
	Where  sample.Facets
	Strata []Stratum
}

// Stratum is a part of a selection that is compared only with the other side's part of the same name.
// Its functions read the store, so a comparison calls only those that it needs.
type Stratum struct {
	Name string
	// Count counts one reading of its samples, and says what became of them all.
	Count func(reading string) (*frequency.Cell, sample.Tally, error)
	// Samples are of every status, with their readings.
	Samples func() ([]sample.Sample, error)
}

// NewStratum makes a stratum of samples that are at hand.
func NewStratum(name string, samples []sample.Sample) Stratum {
	tally := sample.Tally{Planned: len(samples)}
	for i := range samples {
		tally.Count(&samples[i])
	}
	return Stratum{
		Name:    name,
		Samples: func() ([]sample.Sample, error) { return samples, nil },
		Count: func(reading string) (*frequency.Cell, sample.Tally, error) {
			return frequency.NewCell(reading, samples), tally, nil
		},
	}
}
