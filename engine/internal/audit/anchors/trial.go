package anchors

import (
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/sample"
)

const (
	directionFacet = "direction"
	genreFacet     = "genre"
	noveltyFacet   = "novelty"
	contextFacet   = "context"

	// The directions are named as in the paper.
	toLiteral  = "ML"
	toMetaphor = "LM"

	withSentence = "sentence"
	alone        = "alone"

	novel        = "novel"
	conventional = "conventional"
	novelAbove   = 0.3
)

var (
	directions     = []string{toLiteral, toMetaphor}
	directionNames = map[string]string{toLiteral: "metaphor → literal", toMetaphor: "literal → metaphor"}
	instructions   = map[string]string{
		toLiteral:  "List 20 literal words that could replace the given metaphorical word. Write only the words, separated by commas.\n\n",
		toMetaphor: "List 20 metaphorical words that could replace the given literal word. Write only the words, separated by commas.\n\n",
	}
)

// trial is an item in one direction.
type trial struct {
	item      *probe.Marked
	direction string
	sentence  probe.Sentence
	// people are the answers to compare with: theirs to the metaphor, or the writer's own word.
	people []string
	// others are trials of the same direction about other words.
	others []int
}

func makeTrials(items []probe.Marked, seed uint64) []trial {
	var literal, metaphorical []trial
	for i := range items {
		item := &items[i]
		literal = append(literal, trial{item: item, direction: toLiteral, sentence: *item.Metaphor, people: item.Answers})
		if item.Literal == nil {
			continue
		}
		back := trial{item: item, direction: toMetaphor, sentence: *item.Literal}
		if len(item.Answers) > 0 {
			back.people = []string{strings.ToLower(item.Metaphor.Target)}
		}
		metaphorical = append(metaphorical, back)
	}
	mismatch(literal, 0, seed)
	mismatch(metaphorical, len(literal), seed)
	return append(literal, metaphorical...)
}

// mismatch gives each trial some others. Offset is the first trial's place in the study.
func mismatch(trials []trial, offset int, seed uint64) {
	sameWord := func(i, j int) bool { return strings.EqualFold(trials[i].sentence.Target, trials[j].sentence.Target) }
	for i, others := range probe.Mismatch(len(trials), seed, sameWord) {
		for _, j := range others {
			trials[i].others = append(trials[i].others, offset+j)
		}
	}
}

func (t *trial) where(model string) sample.Facets {
	facets := sample.Where(
		sample.Model, model,
		directionFacet, t.direction,
		genreFacet, t.item.Genre,
		noveltyFacet, t.band(),
		sample.Item, t.item.ID,
	)
	return slices.DeleteFunc(facets, func(f sample.Facet) bool { return f.Value == "" })
}

func (t *trial) band() string {
	switch novelty := t.item.Novelty; {
	case !novelty.Defined:
		return ""
	case novelty.Value > novelAbove:
		return novel
	}
	return conventional
}

// splitFacets lists the groups of items that scores are given for. The first, with no name, is all of them.
func splitFacets(trials []trial) []sample.Facet {
	var genres, bands []sample.Facet
	for i := range trials {
		genres = append(genres, sample.Facet{Name: genreFacet, Value: trials[i].item.Genre})
		bands = append(bands, sample.Facet{Name: noveltyFacet, Value: trials[i].band()})
	}
	all := []sample.Facet{{}}
	for _, facets := range [][]sample.Facet{genres, bands} {
		slices.SortFunc(facets, func(a, b sample.Facet) int { return cmp.Compare(a.Value, b.Value) })
		all = append(all, slices.DeleteFunc(slices.Compact(facets), func(f sample.Facet) bool { return f.Value == "" })...)
	}
	return all
}
