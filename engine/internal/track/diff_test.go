package track

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

type noGroups struct{ audit.Data }

func (noGroups) Groups() []*audit.Group { return nil }

// simulatedGrid has six cultures of five concepts. So many samples in a row come from one reply, and mostly share its image.
func simulatedGrid(random *rand.Rand, emblemShare float64, perReply int) *Study {
	column := func(emblem string) (cells audit.Selection) {
		for concept := range 5 {
			samples, name := make([]sample.Sample, 20), ""
			for i := range samples {
				if i%perReply == 0 || random.IntN(4) == 0 {
					name = fmt.Sprint("image ", int(3*random.ExpFloat64()))
					if random.Float64() < emblemShare {
						name = emblem
					}
				}
				samples[i] = sample.Sample{
					Index: i / perReply, Part: i % perReply, Status: sample.OK,
					Readings: []sample.Reading{{Name: sample.Image, Value: name}},
				}
			}
			cells.Strata = append(cells.Strata, audit.NewStratum(fmt.Sprint(concept), samples))
		}
		return cells
	}
	s := &Study{Name: "grid", Kind: "grid", Models: []string{"m"}, Data: noGroups{}}
	base := column("river")
	for i := range 6 {
		emblem := fmt.Sprint("emblem ", i)
		cells := audit.Cells{Selection: column(emblem), Default: base, Emblems: []string{emblem}}
		s.Measures = append(s.Measures, audit.Measure{Model: "m", Culture: fmt.Sprint("Land ", i), Cells: &cells})
	}
	return s
}

// simulatedProbe has four accuracies, on items of uneven difficulty.
func simulatedProbe(random *rand.Rand, skill float64) *Study {
	s := &Study{Name: "probe", Kind: "meaning", Models: []string{"m"}, Data: noGroups{}}
	for measure := range 4 {
		m := audit.Measure{Model: "m", Name: fmt.Sprint("accuracy ", measure), Better: 1}
		for i := range 60 {
			right := 0.0
			if random.Float64() < skill*(0.4+float64(i)/100) {
				right = 1
			}
			m.Items = append(m.Items, audit.Item{Text: fmt.Sprint(i), Score: table.Num(right)})
		}
		s.Measures = append(s.Measures, m)
	}
	return s
}

func TestADiffSeldomFailsWithNoChangeAndUsuallyDoesWithOne(t *testing.T) {
	const runs = 200
	random := rand.New(rand.NewPCG(18, 1))
	for _, c := range []struct {
		name  string
		study func(worse float64) *Study
	}{
		{"a grid", func(worse float64) *Study { return simulatedGrid(random, 0.3+0.4*worse, 1) }},
		{"a grid of lists", func(worse float64) *Study { return simulatedGrid(random, 0.3+0.4*worse, 5) }},
		{"a probe", func(worse float64) *Study { return simulatedProbe(random, 1-0.4*worse) }},
	} {
		failures := func(runs int, worse float64) (n int) {
			for range runs {
				d, err := Compare(t.Context(), c.study(0), c.study(worse))
				if err != nil {
					t.Fatal(err)
				}
				n += min(1, d.Worse())
			}
			return n
		}
		wrongly, rightly := failures(runs, 0), failures(runs/10, 1)
		t.Logf("%s: %d of %d with no change, %d of %d with one", c.name, wrongly, runs, rightly, runs/10)
		if wrongly > runs/20 || rightly < runs/10*3/4 {
			t.Fail()
		}
	}
}
