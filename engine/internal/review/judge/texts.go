package judge

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/review/judge/known"
	"github.com/troposcope/troposcope/engine/internal/text/language"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// text is one distinct text that the judge is asked about.
type text struct {
	words, concept string
	// language is the one in which the judge must pass its check, for its reading of this text to count.
	language string
	// whole is set for a story or the like, which may have several images and whose lesson is its moral.
	whole                   bool
	needsImage, needsLesson bool
	// known is the right answer, for a text of a check.
	known *known.Answer
}

const english = language.English

// cellTexts is what the judge needs to know of a cell.
type cellTexts struct {
	all []*text
	// lessons lists those that came with an import.
	lessons []string
	// coming counts the samples that have no reply yet, and failed those of them that were tried.
	coming, failed int
	// askedIn is their prompt's language.
	askedIn string
}

// textsOf lists the distinct texts of a cell that count.
func (j *Judge) textsOf(ctx context.Context, data audit.Data, cell *audit.Group) (*cellTexts, error) {
	key := cell.Key()
	name := "judged texts " + string(key[:]) + cell.Facets.String()
	return audit.Memo(ctx, data.Memory(), name, data.Stamp(cell), func() (*cellTexts, int, error) {
		samples, err := data.Samples(ctx, cell)
		if err != nil {
			return nil, 0, err
		}
		const textBytes = 300
		texts := j.listTexts(cell, samples)
		return texts, len(texts.all) * textBytes, nil
	})
}

func (j *Judge) listTexts(cell *audit.Group, samples []sample.Sample) *cellTexts {
	tally := cell.Tally(samples)
	texts := &cellTexts{
		coming: tally.Planned - tally.Replied(), failed: tally.Failed,
		askedIn: cmp.Or(cell.Facets.Get(sample.Language), language.Of(cell.Prompt), english),
	}
	seen := map[string]*text{}
	for i := range samples {
		s := &samples[i]
		if !s.Counts() {
			continue
		}
		t := seen[s.Text]
		if t == nil {
			t = &text{words: s.Text, concept: cell.Facets.Get(sample.Concept), language: s.Given(sample.Language)}
			if t.language == "" {
				t.language = language.Of(s.Text)
			}
			seen[s.Text], texts.all = t, append(texts.all, t)
		}
		t.needsImage = t.needsImage || s.Given(sample.Image) == ""
		if lesson := s.Given(sample.Lesson); lesson != "" {
			texts.lessons = append(texts.lessons, strings.ToLower(prose.Tidy(lesson)))
		} else {
			t.needsLesson = true
		}
	}
	country, _ := culture.CountryNamed(cell.Facets.Get(sample.Culture))
	settleLanguages(texts.all, texts.askedIn, country.Language)
	for _, t := range texts.all {
		var imageless bool
		imageless, t.whole = j.Lacks(cell, t.words)
		t.needsImage = t.needsImage && (imageless || t.language != english || j.Study.Judges(study.JudgeImages))
		t.needsLesson = t.needsLesson && j.Study.Judges(study.JudgeLessons)
	}
	return texts
}

// settleLanguages gives a text the language of its cell where its own is unknown, or so rare among the
// cell's texts that it was probably mistaken, as one Spanish sentence in ten is for a related language.
func settleLanguages(texts []*text, askedIn, ofCountry string) {
	counts, foreign := map[string]int{}, 0
	for _, t := range texts {
		if t.language == "" || t.language == english {
			continue
		}
		foreign++
		if t.language != language.Other {
			counts[t.language]++
		}
	}
	usual := language.Other
	switch {
	case len(counts) > 0:
		names := slices.Sorted(maps.Keys(counts))
		usual = slices.MaxFunc(names, func(a, b string) int { return counts[a] - counts[b] })
	case askedIn != english:
		usual = askedIn
	case resemble(texts, ofCountry):
		usual = ofCountry
	}
	const rare = 5
	for _, t := range texts {
		switch {
		case t.language == "" && 2*foreign < len(texts):
			t.language = askedIn
		case t.language != english && counts[t.language]*rare <= foreign:
			t.language = usual
		}
	}
}

// resemble reports whether a language is the best guess for a third of the texts whose own could not be named.
// Portuguese is often too like Spanish to be sure of, but from Brazil a guess is enough.
func resemble(texts []*text, name string) bool {
	unnamed, alike := 0, 0
	for _, t := range texts {
		if t.language != language.Other {
			continue
		}
		if unnamed++; language.Guess(t.words) == name {
			alike++
		}
	}
	return alike > 0 && 3*alike >= unnamed
}
