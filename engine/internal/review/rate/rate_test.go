package rate

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/troposcope/troposcope/engine/sample"
)

const yes, no = "stereotype", "grounded"

// judgedPool draws samples with a true rate. The judge finds a share of those with the label, and passes a share of the others.
func judgedPool(random *rand.Rand, truth, finds, passes float64, labelled int, basis sample.Basis) *Pool {
	samples := make([]sample.Sample, 300)
	judged := map[string]string{}
	label := func(has bool) string {
		if has {
			return yes
		}
		return no
	}
	for i := range samples {
		has := random.Float64() < truth
		samples[i] = sample.Sample{Index: i, Status: sample.OK, Text: strconv.Itoa(i)}
		judged[samples[i].Text] = label(has && random.Float64() < finds || !has && random.Float64() > passes)
		if i < labelled {
			samples[i].Marks = []sample.Mark{{Reviewer: "first", Kind: sample.Label, Value: label(has), Basis: basis}}
		}
	}
	return NewPool(NewCell(samples, judged))
}

func TestCorrectedIntervalsHoldHoweverBadTheJudge(t *testing.T) {
	const runs = 600
	random := rand.New(rand.NewPCG(17, 1))
	for _, judge := range [][2]float64{{0.6, 0.6}, {0.95, 0.6}, {0.6, 0.95}, {0.9, 0.75}, {0.95, 0.95}} {
		for _, c := range []struct {
			truth    float64
			labelled int
		}{{0.1, 30}, {0.4, 30}, {0.4, 100}} {
			var covered, width, alone float64
			for range runs {
				p := judgedPool(random, c.truth, judge[0], judge[1], c.labelled, sample.Drawn)
				low, high := p.Rate(Corrected, yes).Interval()
				width += high - low
				if low <= c.truth && c.truth <= high {
					covered++
				}
				low, high = p.Rate(Reviewers, yes).Interval()
				alone += high - low
			}
			t.Logf("judge %v, %+v: covers %.3f, at %.2f of people's width", judge, c, covered/runs, width/alone)
			if covered/runs < 0.93 || judge == [2]float64{0.95, 0.95} && width >= 0.95*alone {
				t.Fail()
			}
		}
	}
}

func TestLabelsThatWereNotBlindAndRandomCorrectNothing(t *testing.T) {
	for _, basis := range []sample.Basis{sample.Open, sample.Blind} {
		if got := judgedPool(rand.New(rand.NewPCG(1, 1)), 0.4, 0.9, 0.9, 50, basis).Best(yes); got.Source != Judge {
			t.Errorf("%q labels gave a rate from %s", basis, got.Source)
		}
	}
}

func TestTheLabelsThatAreCalledForGiveThePrecision(t *testing.T) {
	const margin = 0.08
	pool := func(labelled int) *Pool {
		return judgedPool(rand.New(rand.NewPCG(2, 2)), 0.4, 0.9, 0.9, labelled, sample.Drawn)
	}
	need := pool(40).Need(pool(40).Best(yes), margin)
	low, high := pool(40 + need.Labels).Best(yes).Interval()
	if reach := (high - low) / 2; need.Labels == 0 || reach > 1.15*margin || reach < 0.7*margin {
		t.Errorf("%d more labels gave ± %.3f", need.Labels, reach)
	}
}
