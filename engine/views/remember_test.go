package views

import (
	"testing"

	"github.com/troposcope/troposcope/engine/sample"
)

func TestFiltersThatReadAlikeAreCachedApart(t *testing.T) {
	seen := map[string]bool{}
	for _, where := range []sample.Facets{
		nil,
		sample.Where(sample.Concept, ""),
		sample.Where(sample.Concept, "China"),
		sample.Where(sample.Culture, "China"),
		sample.Where(sample.Concept, "China × Japan"),
		sample.Where(sample.Concept, "China", sample.Culture, "Japan"),
	} {
		name := CacheName("tally", where)
		if seen[name] {
			t.Errorf("%#v shares the name %s", where, name)
		}
		seen[name] = true
	}
}
