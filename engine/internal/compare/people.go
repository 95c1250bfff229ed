package compare

import (
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// PeopleOf names a collection's people in a sentence.
func PeopleOf(collection string) string {
	if strings.EqualFold(collection, study.PeopleModel) {
		return "the study's people"
	}
	return "the people of “" + collection + "”"
}

// addPeople sets both sides against the same people, whichever side's study has them.
func (c *Change) addPeople(before, after audit.Cells) error {
	seen := map[string]bool{}
	for _, people := range slices.Concat(after.People, before.People) {
		if seen[people.Name] {
			continue
		}
		seen[people.Name] = true
		gain, err := OverlapGain(sample.Image, [2]Pair{withPeople(c.Pair[0], people), withPeople(c.Pair[1], people)})
		if err != nil {
			return err
		}
		gain.Measure, gain.Of = PeopleOverlap, people.Name
		c.Differences = append(c.Differences, gain)
	}
	return nil
}

func withPeople(strata []audit.Stratum, people audit.People) Pair {
	if people.Conceptless {
		return Pair{{Pooled(strata)}, people.Strata}
	}
	return Between(audit.Selection{Strata: strata}, people.Selection)
}

// Pooled counts some strata as one, which has no name.
func Pooled(strata []audit.Stratum) audit.Stratum {
	count := func(reading string) (_ *frequency.Cell, total sample.Tally, _ error) {
		cells := make([]*frequency.Cell, len(strata))
		for i, stratum := range strata {
			cell, tally, err := stratum.Count(reading)
			if err != nil {
				return nil, total, err
			}
			cells[i] = cell
			total.Add(tally)
		}
		return frequency.Merge(cells), total, nil
	}
	return audit.Stratum{Count: count}
}
