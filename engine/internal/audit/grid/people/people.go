// Package people sets a model's images beside those of a collection of people's texts. It claims
// nearness only to that collection, never to a culture.
package people

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/languages"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Analysis asks how near each model comes to the study's people.
func Analysis(g *cells.Grid, asked *languages.Asking) cells.Analysis {
	r := analysis.Result[*cells.View, row]{
		Rows: func(v *cells.View, request figure.Request) ([]row, error) {
			return rowsOf(v, asked, cells.MainOf(request))
		},
		Tables: []analysis.TableOf[*cells.View, row]{
			analysis.Columns(peopleInfo, peopleLineOf).Noting(tableNotes),
			analysis.Expanded(imagesInfo, imageLines).Noting(tableNotes),
		},
	}
	if len(g.People) > 0 {
		r.Panes, r.Findings, r.Summary, r.Methods = panes(g, asked.Names()), findings, analysis.Claims, methods
	}
	return r.Analysis()
}

const methods = "People's texts are compared with a model's by the overlap of their images within each concept, and texts with no " +
	"concept with all the model's concepts together. One respondent's answers are one cluster. Whether naming the culture, " +
	"or asking in another language, raises that overlap, and whether the effective numbers of images differ at equal size, " +
	"are one Holm family; single images " +
	"are tested by Fisher's exact test with Bonferroni's correction; and each of the two families has half of the 5%."

// row is one model against one collection's people of one culture.
type row struct {
	comparison
	design.Collection
	// language is the one that the model was asked in.
	model, language string
	// concept is one of the study's, allConcepts or noConcept.
	concept string
	// leads is set if the row speaks for all the others of its collection that it covers.
	leads bool
	// own, theirs and base open the model's samples for the culture, the people's, and Default's.
	own, theirs, base sample.Facets
}

const (
	allConcepts = "all concepts"
	noConcept   = "no concept"
)

func rowsOf(v *cells.View, asked *languages.Asking, slice design.Slice) ([]row, error) {
	if len(v.People) == 0 {
		return nil, nil
	}
	v = v.Patient()
	return cells.CachedWhole(v, []string{"people", slice.Key()}, func() (rows []row, _ error) {
		for _, collection := range v.People {
			others, err := asked.Sound(v, slice.Model, collection.Culture)
			if err != nil {
				return nil, err
			}
			for _, grid := range append([]design.Slice{slice}, others...) {
				some, err := collectionRows(v, grid, collection)
				if err != nil {
					return nil, err
				}
				rows = append(rows, some...)
			}
		}
		correct(rows)
		return rows, nil
	})
}

// collectionRows has a row for each concept, one for all of them, and one for the texts that have none.
func collectionRows(v *cells.View, slice design.Slice, collection design.Collection) (rows []row, _ error) {
	concepts := namelist.Without(collection.Concepts, "")
	add := func(name string, leads bool, concepts ...string) error {
		r, err := newRow(v, slice, collection, concepts)
		r.concept, r.leads = name, leads
		rows = append(rows, r)
		return err
	}
	if len(concepts) > 1 {
		if err := add(allConcepts, true, concepts...); err != nil {
			return nil, err
		}
	}
	for _, concept := range concepts {
		if err := add(concept, len(concepts) == 1, concept); err != nil {
			return nil, err
		}
	}
	if slices.Contains(collection.Concepts, "") {
		if err := add(noConcept, true, ""); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func newRow(v *cells.View, slice design.Slice, collection design.Collection, concepts []string) (row, error) {
	r := row{Collection: collection, model: slice.Model, language: cmp.Or(slice.Others().Get(sample.Language), translate.English)}
	texts, err := textsOf(v, collection, concepts)
	if err != nil {
		return r, err
	}
	model := sides{own: modelSide(v, slice, collection.Culture, concepts), base: modelSide(v, slice, study.DefaultCulture, concepts)}
	if !r.inEnglish() {
		model.english = modelSide(v, slice.With(sample.Language, ""), collection.Culture, concepts)
	}
	r.own, r.base, r.theirs = model.own.Where, model.base.Where, collection.Where(concepts...)
	r.comparison, err = newComparison(model, texts)
	return r, err
}

func (r *row) inEnglish() bool { return r.language == translate.English }

func textsOf(v *cells.View, collection design.Collection, concepts []string) (t texts, _ error) {
	for _, concept := range concepts {
		samples, err := v.Data.Read(v.Ctx, v.Group(collection.Slice(), concept, collection.Culture))
		if err != nil {
			return nil, err
		}
		t = append(t, newStratum(concept, samples))
	}
	return t, nil
}

// modelSide selects a culture's samples on some concepts. For the concept "", it takes all of them together.
func modelSide(v *cells.View, slice design.Slice, culture string, concepts []string) audit.Selection {
	side := audit.Selection{Where: v.Where(slice, design.AllConcepts, culture)}
	for _, concept := range concepts {
		among := v.Concepts
		if concept != "" {
			among = []string{concept}
			side.Where = append(slices.Clip(side.Where), sample.Facet{Name: sample.Concept, Value: concept})
		}
		if groups := v.Groups(slice, among, culture); len(groups) > 0 {
			side.Strata = append(side.Strata, v.Stratum(concept, groups))
		}
	}
	return side
}

// correct adjusts a model's tests. The leading rows are one family, since only they make claims, and the others another.
func correct(rows []row) {
	for _, leads := range []bool{true, false} {
		var tests []*analysis.Estimate
		var images []*imageUse
		for i := range rows {
			if r := &rows[i]; r.leads == leads {
				tests = append(tests, &r.gain.Estimate, &r.variety.Estimate, &r.languageGain.Estimate)
				images = append(images, r.tested()...)
			}
		}
		analysis.Correct(len(tests), func(i int) *analysis.Estimate { return tests[i] })
		// Either kind of test can say that the model differs, so each has half of the chance of a false claim.
		for _, test := range tests {
			test.Holm = min(1, 2*test.Holm)
		}
		for _, image := range images {
			image.p = min(1, 2*image.p*float64(len(images)))
		}
	}
}
