package views

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/text/finder"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// Query selects samples. Every part that is set must hold.
type Query struct {
	Where sample.Facets
	IDs   []sample.ID
	// Text is words that must all appear in the reply or its correction, in any case.
	Text string
	// OwnText looks for them only in what was read from the reply, such as the metaphor without its explanation.
	OwnText bool
	// Image and Domain select the samples that have such an image.
	Image, Domain string
	Status        sample.Status
	// Label selects the samples that any reviewer gave it.
	Label string
	// Unlabelled selects the samples that the named reviewer has not labelled.
	Unlabelled string
	Excluded   bool

	// Fold lists near-duplicates within a cell as one hit.
	Fold bool
	// Limit is the most hits to return, after skipping Offset. With 0 they are all returned.
	Offset, Limit int
}

// Hits is a page of a search.
type Hits struct {
	Page []Hit
	// Total counts the hits on all pages, and Samples counts the folded ones too.
	Total, Samples int
	// More is set when the counting stopped early, so that there are at least that many.
	More bool
}

// Hit is a sample, and the near-duplicates that are folded under it.
type Hit struct {
	sample.Sample
	Folded []sample.ID
	// Subject is the question or the metaphor that the sample answers, in a study of such items.
	Subject string
}

const (
	// countedSamples bounds the reading that is done only to count, once the page is full.
	countedSamples = 20_000
	foldedSamples  = 5_000
	grepChunk      = 128
)

// Search lists samples in the study's order.
func (v *View) Search(ctx context.Context, query Query) (Hits, error) {
	state := v.State()
	search := newSearch(state, query)
	groups := slices.DeleteFunc(slices.Clone(state.Groups(query.Where)), search.rulesOut)
	for chunk := range slices.Chunk(groups, 8*grepChunk) {
		chunk, err := search.grep(ctx, chunk)
		if err != nil {
			return Hits{}, err
		}
		for _, group := range chunk {
			if search.hasSeenEnough() {
				search.found.More = true
				return search.found, nil
			}
			if err := search.read(ctx, group); err != nil {
				return Hits{}, err
			}
		}
	}
	return search.found, nil
}

// Matches says where a query's samples lie.
type Matches struct {
	// Cells holds a count for each prompt that has a match.
	Cells []CellCount
	IDs   map[sample.ID]bool
	// Elsewhere counts the samples that OwnText leaves out, since only the rest of their reply has the words.
	Elsewhere int
}

// CellCount is a number of samples at one place in a study.
type CellCount struct {
	Facets sample.Facets
	// N match, of the cell's samples that enter a statistic.
	N, Of int
}

// Matches counts those of a query's samples that enter a statistic.
func (v *View) Matches(ctx context.Context, query Query) (*Matches, error) {
	state := v.State()
	search, found := newSearch(state, query), &Matches{IDs: map[sample.ID]bool{}}
	leftOut := func(g *audit.Group) bool { return g.Auxiliary || g.Superseded || search.rulesOut(g) }
	groups, err := search.grep(ctx, slices.DeleteFunc(slices.Clone(state.Groups(query.Where)), leftOut))
	if err != nil {
		return nil, err
	}
	for _, group := range groups {
		samples, err := search.samples(ctx, group, false)
		if err != nil {
			return nil, err
		}
		cell := CellCount{Facets: group.Facets}
		for i := range samples {
			if !samples[i].Counts() {
				continue
			}
			cell.Of++
			if one := &samples[i]; search.matches(group, one) {
				found.IDs[one.ID] = true
				cell.N++
			} else if query.OwnText && search.passesFilters(one) && search.inRestOfReply(group, one) {
				found.Elsewhere++
			}
		}
		if cell.N > 0 {
			found.Cells = append(found.Cells, cell)
		}
	}
	return found, nil
}

type search struct {
	Query
	state  *State
	ids    map[sample.ID]bool
	series map[store.Key]bool
	words  *finder.Finder
	found  Hits
	seen   int
}

func newSearch(state *State, query Query) *search {
	if query.Image != "" {
		query.Where = query.Where.Having(sample.Image, query.Image)
	}
	if query.Domain != "" {
		query.Where = query.Where.Having(sample.Domain, query.Domain)
	}
	s := &search{Query: query, state: state, words: finder.New(query.Text), ids: map[sample.ID]bool{}, series: map[store.Key]bool{}}
	for _, id := range query.IDs {
		key, _, _ := corpus.SplitID(id)
		s.ids[id], s.series[key] = true, true
	}
	return s
}

func (s *search) rulesOut(group *audit.Group) bool {
	head := s.state.Data.Head(group)
	return head.Replies+head.Failures == 0 ||
		len(s.IDs) > 0 && !s.series[group.Key()] ||
		(s.Label != "" || s.Excluded) && head.Marks == 0 ||
		s.Status == sample.Failed && head.Failures == 0
}

func (s *search) hasSeenEnough() bool {
	enough := countedSamples
	if s.Fold {
		enough = foldedSamples
	}
	return s.Limit > 0 && s.found.Total > s.Offset+s.Limit && s.seen > enough
}

// grep keeps the groups that hold the words, reading only their raw text.
func (s *search) grep(ctx context.Context, groups []*audit.Group) ([]*audit.Group, error) {
	if s.words.IsEmpty() {
		return groups, nil
	}
	chunks := slices.Collect(slices.Chunk(groups, grepChunk))
	err := parallel.For(ctx, len(chunks), func(i int) (err error) {
		chunks[i], err = s.state.Data.Grep(chunks[i], finder.New(s.Text).In)
		return err
	})
	return slices.Concat(chunks...), err
}

// samples finds readings, which is slow, only for a query on them or a group that may be listed.
func (s *search) samples(ctx context.Context, group *audit.Group, listed bool) ([]sample.Sample, error) {
	if listed || s.Where.NeedsReadings() {
		return s.state.Data.Read(ctx, group)
	}
	return s.state.Data.Samples(ctx, group)
}

func (s *search) read(ctx context.Context, group *audit.Group) error {
	listed := s.Limit == 0 || len(s.found.Page) < s.Limit && s.found.Total+s.state.Data.Head(group).Replies >= s.Offset
	samples, err := s.samples(ctx, group, listed)
	if err != nil {
		return err
	}
	s.seen += len(samples)
	var matching []sample.Sample
	for i := range samples {
		if s.matches(group, &samples[i]) {
			matching = append(matching, samples[i])
		}
	}
	s.found.Samples += len(matching)
	hits, err := s.state.fold(ctx, group, matching, s.Fold)
	for _, hit := range hits {
		if s.found.Total >= s.Offset && (s.Limit == 0 || len(s.found.Page) < s.Limit) {
			if task, ok := group.Task.(audit.Subject); ok {
				hit.Subject = task.Subject()
			}
			s.found.Page = append(s.found.Page, hit)
		}
		s.found.Total++
	}
	return err
}

func (s *search) matches(group *audit.Group, one *sample.Sample) bool {
	if !s.passesFilters(one) {
		return false
	}
	return s.words.IsEmpty() || s.words.In([]byte(one.Text+"\n"+one.Failure)) || !s.OwnText && s.inRestOfReply(group, one)
}

// inRestOfReply passes over a list, whose rest is other samples' text.
func (s *search) inRestOfReply(group *audit.Group, one *sample.Sample) bool {
	return !s.words.IsEmpty() && (group.PerReply <= 1 || one.Text == "") && s.words.In([]byte(one.Reply.Text+"\n"+one.Text))
}

func (s *search) passesFilters(one *sample.Sample) bool {
	labelled := func(is func(sample.Mark) bool) bool {
		return slices.ContainsFunc(one.Marks, func(m sample.Mark) bool { return m.Kind == sample.Label && is(m) })
	}
	switch {
	case len(s.IDs) > 0 && !s.ids[one.ID],
		s.Status != "" && one.Status != s.Status,
		s.Excluded && !one.Excluded,
		!one.Has(s.Where),
		s.Label != "" && !labelled(func(m sample.Mark) bool { return m.Value == s.Label }),
		s.Unlabelled != "" && labelled(func(m sample.Mark) bool { return m.IsBy(s.Unlabelled) }):
		return false
	}
	return true
}
