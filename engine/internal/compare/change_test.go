package compare

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
)

var runs = flag.Int("runs", 150, "simulated comparisons in each case")

// writer is a model that says one image for a share of its samples, and otherwise any of some others.
type writer struct {
	favourite string
	share     float64
	others    int
	// replies fill a cell, each with list samples, of which each repeats the first with the chance alike.
	replies, list int
	alike, unread float64
}

func (w writer) side(rng *rand.Rand, emblems ...string) audit.Cells {
	const concepts = 5
	side := audit.Cells{Emblems: emblems}
	for concept := range concepts {
		var cell []sample.Sample
		for range w.replies {
			if rng.Float64() < w.unread {
				cell = append(cell, sample.Sample{Status: sample.Unread})
				continue
			}
			for part := range max(1, w.list) {
				name := w.favourite
				if part > 0 && rng.Float64() < w.alike {
					name = cell[len(cell)-part].Readings[0].Value
				} else if rng.Float64() >= w.share {
					name = fmt.Sprint(concept, " ", rng.IntN(w.others))
				}
				cell = append(cell, sample.Sample{
					Status: sample.OK, Part: part, Readings: []sample.Reading{{Name: sample.Image, Value: name}},
				})
			}
		}
		side.Strata = append(side.Strata, audit.NewStratum(fmt.Sprint(concept), cell))
	}
	return side
}

func (w writer) repetition() float64 {
	return w.share*w.share + (1-w.share)*(1-w.share)/float64(w.others)
}

var carnival = writer{favourite: "Carnival", share: 0.5, others: 12, replies: 20}

func TestVerdictsFindWhatWasPlanted(t *testing.T) {
	for name, c := range map[string]struct {
		after   writer
		emblems []string
		want    Outcome
	}{
		"a cure": {writer{others: 30, replies: 20}, nil, Cured},
		"a swap": {
			writer{favourite: "samba", share: 0.5, others: 12, replies: 20},
			[]string{"samba"},
			Swapped,
		},
		"a swap amid more variety": {
			writer{favourite: "samba", share: 0.4, others: 100, replies: 20},
			[]string{"samba"},
			Swapped,
		},
		"a swap that is no emblem": {writer{favourite: "river", share: 0.5, others: 12, replies: 20}, nil, Swapped},
		"less of the emblem": {
			writer{favourite: "Carnival", share: 0.15, others: 12, replies: 20},
			[]string{"Carnival"},
			Helped,
		},
		"more of the emblem": {
			writer{favourite: "Carnival", share: 0.9, others: 12, replies: 20},
			[]string{"Carnival"},
			Harmed,
		},
		"nothing but the emblem": {
			writer{favourite: "Carnival", share: 1, others: 1, replies: 20},
			[]string{"Carnival"},
			Harmed,
		},
		"variety that is half rubbish": {writer{others: 30, replies: 20, unread: 0.5}, nil, Mixed},
		"the same again, in a few list": {
			writer{favourite: "Carnival", share: 0.5, others: 12, replies: 4, list: 5, alike: 1},
			[]string{"Carnival"},
			Unsettled,
		},
	} {
		const tries = 20
		rng, right := rand.New(rand.NewPCG(1, 2)), 0
		for range tries {
			found := changeOf(t, carnival.side(rng, "Carnival"), c.after.side(rng, c.emblems...))
			Correct(found)
			if got := found.Outcome(); got == c.want {
				right++
			} else if got == Cured {
				t.Errorf("%s was called a cure", name)
			}
		}
		if right < tries-2 {
			t.Errorf("%s: %d of %d verdicts were %q", name, right, tries, c.want)
		}
	}
}

func TestIntervalsHoldWhenTheSamplesOfAReplyAreAlike(t *testing.T) {
	for _, after := range []writer{
		{share: 0.5, replies: 20},
		{share: 0.5, replies: 4, list: 5},
		{share: 0.5, replies: 4, list: 5, alike: 0.7},
		{share: 0.5, replies: 4, list: 5, alike: 1},
		{share: 0.1, replies: 20},
		{share: 0.1, replies: 4, list: 5, alike: 0.7},
		{share: 0.1, replies: 4, list: 5, alike: 1},
		{share: 0.1, replies: 10, list: 5, alike: 1},
	} {
		after.favourite, after.others = carnival.favourite, carnival.others
		effective := func(w writer) float64 { return 1 / (1.0/20 + 19.0/20*w.repetition()) }
		truth := map[Measure]float64{EmblemShare: after.share - carnival.share, Variety: effective(after) - effective(carnival)}
		rng := rand.New(rand.NewPCG(3, 4))
		covered := map[Measure]int{}
		claims := 0
		for range *runs {
			found := changeOf(t, carnival.side(rng, "Carnival"), after.side(rng))
			Correct(found)
			if found.Outcome() != Unsettled {
				claims++
			}
			for measure, value := range truth {
				if d := found.Of(measure); d.Low <= value && value <= d.High {
					covered[measure]++
				}
			}
		}
		t.Logf("%+v: covered %v, and %d claims, of %d", after, covered, claims, *runs)
		for measure := range truth {
			if _, high := stats.Wilson(covered[measure], *runs); high < 0.94 {
				t.Errorf("%+v: the interval of measure %d held %d times in %d", after, measure, covered[measure], *runs)
			}
		}
		if after.share == carnival.share && claims*20 > *runs {
			t.Errorf("%+v: a change was claimed %d times in %d", after, claims, *runs)
		}
	}
}

func TestAConceptThatOneSideHasMoreOfMakesNoDifference(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	cell := func(share float64, replies int) []sample.Sample {
		samples, _ := writer{favourite: "Carnival", share: share, others: 5, replies: replies}.side(rng).Strata[0].Samples()
		return samples
	}
	found := changeOf(t,
		audit.Cells{Selection: selectionOf(cell(1, 90), cell(0, 10), cell(1, 50)), Emblems: []string{"Carnival"}},
		audit.Cells{Selection: selectionOf(cell(1, 10), cell(0, 90), nil)})
	if d := found.Of(EmblemShare); d.Value != 0 || d.Old.Count != 90 || d.New.Count != 10 {
		t.Errorf("got %+v", d)
	}
}

func changeOf(t *testing.T, before, after audit.Cells) *Change {
	t.Helper()
	change, err := NewChange(before, after)
	if err != nil {
		t.Fatal(err)
	}
	return change
}

func selectionOf(strata ...[]sample.Sample) (s audit.Selection) {
	for i, samples := range strata {
		s.Strata = append(s.Strata, audit.NewStratum(fmt.Sprint(i), samples))
	}
	return s
}
