package grid

import (
	"slices"
	"strconv"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/mask"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// lacksMasking says why texts cannot be masked and embedded again by an embedder, or "" if they can.
func (g *grid) lacksMasking(embedder string) string {
	switch {
	case g.study.Masking != nil && !*g.study.Masking:
		return "The study turns masking off."
	case g.study.Masking == nil && g.wordings[0].whole:
		return "Whole texts are not masked, since that takes three times as long to embed. Set masking = true to mask them."
	case embedder == study.GivenVectors:
		return "The vectors came with the import, so masked texts cannot be embedded in their space. Import the texts without vectors to mask them."
	}
	return g.lacksCultures(1)
}

// skipsMasking is [grid.lacksMasking] for one request.
func (v *view) skipsMasking(l variant) string {
	if why := v.lacksMasking(l.embedder); why != "" || !v.skipMasking {
		return why
	}
	return "Masking so many samples is too slow for these findings: see the translation and nearest tables."
}

func (g *grid) listCultureWords() []string {
	words := slices.Clone(g.study.Mask)
	for _, name := range g.named() {
		words = append(words, culture.Words(name)...)
		for _, w := range g.paraphrases() {
			words = append(words, w.word(name))
		}
	}
	return words
}

// masker masks the samples of one concept. Every culture, Default too, loses the same words.
type masker struct {
	*mask.Vocabulary
	*task
	seed uint64
}

// maskerOf learns from excluded samples too, so that a reviewer's exclusion changes no other text.
func maskerOf(v *view, l variant, concept string) (*masker, error) {
	l.embedder, l.space = "", ""
	return cachedAcross(v, "masker "+concept, l, []string{concept}, v.cultures, func() (*masker, int, error) {
		var learner mask.Learner
		for _, group := range v.groups(l, concept, v.cultures...) {
			samples, err := v.data.Samples(v.ctx, group)
			if err != nil {
				return nil, 0, err
			}
			learner.Add(readTexts(samples))
		}
		w := v.wordingOf(l)
		lists := mask.NewLists(v.cultureWords(), append(slices.Clone(v.study.Unmask), w.word(concept)))
		m := &masker{learner.Vocabulary(lists), newTask(w, concept, false), v.study.Seed}
		const patternBytes = 8 << 10
		return m, m.Size() + patternBytes, nil
	})
}

func readTexts(samples []sample.Sample) []string {
	texts := make([]string, 0, len(samples))
	for i := range samples {
		if samples[i].Status == sample.OK {
			texts = append(texts, samples[i].Text)
		}
	}
	return texts
}

// maskedText is a sample without its stem, and the two forms of that which are embedded.
type maskedText struct {
	sample   *sample.Sample
	stemless string
	mask.Result
}

// apply masks the samples that were read. One that would be left with no word has no result.
func (m *masker) apply(samples []sample.Sample) []maskedText {
	texts := make([]maskedText, 0, len(samples))
	repeats := map[string]int{}
	for i := range samples {
		s := &samples[i]
		if s.Status != sample.OK {
			continue
		}
		// Each repeat of a text draws its own control, or a collapsed cell would have one draw in all.
		repeats[s.Text]++
		stemless := either(m.whole, s.Text, m.withoutStem(s.Text))
		result := m.Apply(stemless, stats.RNG(m.seed, "control", s.Text, strconv.Itoa(repeats[s.Text])))
		if result.Masked != "" && result.Control != "" {
			texts = append(texts, maskedText{s, stemless, result})
		}
	}
	return texts
}

// maskCell returns a cell's samples that count, masked.
func maskCell(v *view, m *masker, l variant, concept, culture string) (analysis.Counts, []maskedText, error) {
	group := v.group(l, concept, culture)
	if group == nil {
		return analysis.Counts{Computed: true}, nil, nil
	}
	all, err := v.data.Samples(v.ctx, group)
	return analysis.Counted(group.Tally(all), 0), slices.DeleteFunc(m.apply(all), func(t maskedText) bool { return t.sample.Excluded }), err
}

// maskedCell is the same samples twice: masked, and with as many other words taken out.
type maskedCell struct {
	analysis.Counts
	masked, control *stats.Cloud
	// hits is the number of words and phrases that were masked in a sample, on average.
	hits float64
}

func loadMasked(v *view, m *masker, l variant, concept, culture string) (*maskedCell, error) {
	count, texts, err := maskCell(v, m, l, concept, culture)
	if err != nil || len(texts) == 0 {
		return &maskedCell{Counts: count, masked: stats.NewCloud(nil), control: stats.NewCloud(nil)}, err
	}
	forms := make([]string, 0, 2*len(texts))
	for i := range texts {
		forms = append(forms, texts[i].Masked, texts[i].Control)
	}
	vectors, err := v.data.Vectors(v.ctx, l.embedder, v.group(l, concept, culture), forms)
	if err != nil {
		return nil, err
	}
	var masked, control [][]float32
	hits := 0
	for i := range texts {
		if a, b := vectors[2*i], vectors[2*i+1]; a.Values != nil && b.Values != nil {
			masked, control, hits = append(masked, a.Values), append(control, b.Values), hits+len(texts[i].Hits)
		}
	}
	// When the lists of words change, the texts that keep their vectors are no fair sample.
	const fewMissing = 10
	if (len(texts)-len(masked))*fewMissing > len(texts) {
		masked, control = nil, nil
	}
	count.N, count.Smallest, count.Waiting = len(masked), len(masked), len(texts)-len(masked)
	return &maskedCell{count, stats.NewCloud(masked), stats.NewCloud(control), float64(hits) / float64(count.N)}, nil
}
