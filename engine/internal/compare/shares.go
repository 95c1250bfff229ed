package compare

import (
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
)

// scorer gives what one reply adds to a share: a value from 0 to 1 for each of its units.
type scorer func(reply []sample.Sample) []float64

func eachCounted(score func(*sample.Sample) (value float64, counts bool)) scorer {
	return func(reply []sample.Sample) (values []float64) {
		for i := range reply {
			if value, counts := score(&reply[i]); counts && reply[i].Counts() {
				values = append(values, value)
			}
		}
		return values
	}
}

func usesAny(names []string) scorer {
	return eachCounted(func(s *sample.Sample) (float64, bool) {
		for image := range s.Values(sample.Image) {
			if slices.Contains(names, image.Value) {
				return 1, true
			}
		}
		return 0, true
	})
}

// hasLabel splits a sample evenly among its reviewers' labels.
func hasLabel(label string) scorer {
	return eachCounted(func(s *sample.Sample) (float64, bool) {
		var with, all float64
		for _, mark := range s.Marks {
			if mark.Kind == sample.Label {
				with += oneIf(mark.Value == label)
				all++
			}
		}
		return with / all, all > 0
	})
}

// wasRead leaves out a request that failed, which says nothing of the model.
func wasRead(reply []sample.Sample) []float64 {
	if reply[0].Status == sample.Failed {
		return nil
	}
	return []float64{oneIf(slices.ContainsFunc(reply, func(s sample.Sample) bool { return s.Status == sample.OK }))}
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// labelsOf lists the labels in use, if both sides have any.
func labelsOf(cells [2][][]sample.Sample) (labels []string) {
	for _, side := range cells {
		before := len(labels)
		for _, samples := range side {
			for i := range samples {
				for _, mark := range samples[i].Marks {
					if mark.Kind == sample.Label && samples[i].Counts() {
						labels = append(labels, mark.Value)
					}
				}
			}
		}
		if len(labels) == before {
			return nil
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// stratum is one cell's part in a share.
type stratum struct {
	stats.Estimate
	hits, units float64
	// replies is what the units are worth if those of one reply are all alike.
	replies float64
}

func score(samples []sample.Sample, of scorer) (s stratum) {
	var clusters [][]float64
	var squares float64
	for reply := range frequency.Replies(samples) {
		values := of(reply)
		for _, value := range values {
			s.hits += value
		}
		size := float64(len(values))
		clusters = append(clusters, values)
		s.units += size
		squares += size * size
	}
	s.Estimate, s.replies = stats.ClusterMean(clusters), s.units*s.units/squares
	return s
}

// Share compares how many of the two sides' samples use any of some images.
func (p Pair) Share(images ...string) (Difference, error) {
	_, samples, err := p.asked()
	if err != nil {
		return Difference{}, err
	}
	return shares(EmblemShare, sample.Image, samples, usesAny(images)), nil
}

// shares compares two shares with Mantel and Haenszel's weights, so that a concept that one side
// has more of cannot make a difference appear.
func shares(measure Measure, of string, cells [2][][]sample.Sample, scoreOf scorer) Difference {
	var strata [2][]stratum
	var weights []float64
	var total float64
	for i := range cells[0] {
		old, now := score(cells[0][i], scoreOf), score(cells[1][i], scoreOf)
		if old.units > 0 && now.units > 0 {
			weight := old.units * now.units / (old.units + now.units)
			strata[0], strata[1] = append(strata[0], old), append(strata[1], now)
			weights = append(weights, weight)
			total += weight
		}
	}
	if total == 0 {
		return unmeasured(measure, of, analysis.NoSamples)
	}
	for i := range weights {
		weights[i] /= total
	}
	old, n := weigh(strata[0], weights)
	now, m := weigh(strata[1], weights)
	// The error is that of equal shares, and Yates's correction keeps a few rare events from passing for a change.
	pooled, spread := (old.Value*n+now.Value*m)/(n+m), 1/n+1/m
	gap := max(0, math.Abs(now.Value-old.Value)-spread/2)
	test := stats.Estimate{Value: gap, SE: math.Sqrt(max(0, pooled*(1-pooled)) * spread), DF: n + m}
	return between(measure, of, [2]Level{old, now}, test, old.Of+now.Of)
}

// weigh gives a side's share with Wilson's interval, at the number of independent units that its
// clustered error is worth (Korn and Graubard, 1998). That lies between its replies and its units.
func weigh(strata []stratum, weights []float64) (level Level, n float64) {
	var hits, variance, df, perReply, perUnit float64
	for i, s := range strata {
		squared := weights[i] * weights[i]
		level.Value += weights[i] * s.Value
		level.Of += int(s.units)
		hits += s.hits
		variance += squared * s.SE * s.SE
		df += s.DF
		perReply += squared / s.replies
		perUnit += squared / s.units
	}
	p := min(level.Value, 1)
	n = 1 / perReply
	if variance > 0 {
		_, t := stats.Estimate{SE: 1, DF: df}.Interval()
		n = min(max(n, p*(1-p)/variance*z*z/(t*t)), 1/perUnit)
	}
	centre, margin := (p*n+z*z/2)/(n+z*z), z*math.Sqrt(p*(1-p)*n+z*z/4)/(n+z*z)
	level.Value, level.Count = p, int(math.Round(hits))
	level.Low, level.High = max(0, min(p, centre-margin)), min(1, max(p, centre+margin))
	return level, n
}
