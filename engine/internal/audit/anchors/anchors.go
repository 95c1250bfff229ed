// Package anchors probes whether a model's replacements for a word depend on the word's sentence,
// by asking for them with the sentence and without it.
package anchors

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/audit/probe/wordvec"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Kind is the anchors probe.
var Kind = audit.Kind{
	Name:     "anchors",
	About:    "Do a model's replacements for a word depend on its sentence?",
	Template: template,
	Prepare:  prepare,
	Open:     open,
}

//go:embed study.toml
var template string

type inputs struct {
	Source  probe.Source   `json:"source"`
	Items   []probe.Marked `json:"items"`
	Vectors *wordvec.File  `json:"vectors,omitempty"`
}

func prepare(s *study.Study, earlier []byte) ([]byte, []string, error) {
	if err := probe.Check(s); err != nil {
		return nil, nil, err
	}
	if earlier != nil {
		return earlier, nil, nil
	}
	var in inputs
	var err error
	if in.Items, in.Source, err = probe.ReadMarked(s, probe.Starter, false); err != nil {
		return nil, nil, err
	}
	var oneWay []string
	for _, item := range in.Items {
		if item.Literal == nil {
			oneWay = append(oneWay, item.ID)
		}
	}
	if len(oneWay) > 0 {
		in.Source.Note("%s with no literal word or answer, asked from metaphor to literal only (item %s)",
			plain.Count(len(oneWay), "item"), prose.First(probe.MostNamed, ", ", oneWay))
	}
	if s.WordVectors != "" {
		path, err := filepath.Abs(audit.Path(s.Dir, s.WordVectors))
		if err != nil {
			return nil, nil, err
		}
		file, err := wordvec.Inspect(path)
		if err != nil {
			return nil, nil, err
		}
		in.Vectors = &file
		in.Source.Note("%s: word vectors of %d dimensions", filepath.Base(path), file.Dimensions)
	}
	stored, err := json.Marshal(in)
	return stored, in.Source.Notes, err
}

// design is a study's items and the questions about them.
type design struct {
	// Each trial has two questions: with its sentence, then without.
	probe.Plan[question]
	*inputs
	trials []trial
	// embedder is the name that the words' vectors are stored under.
	embedder string
}

// view is what the results work from.
type view struct {
	*design
	probe.View
}

func open(s *study.Study, stored []byte) (*audit.Audit, error) {
	in, err := probe.Decode[inputs](stored)
	if err != nil {
		return nil, err
	}
	d := &design{inputs: in, trials: makeTrials(in.Items, s.Seed), embedder: s.Embedder}
	var questions []question
	for i := range d.trials {
		questions = append(questions, question{&d.trials[i], withSentence}, question{&d.trials[i], alone})
	}
	d.Plan = probe.NewPlan(s, questions)
	set := &analysis.Set[view]{
		Load:      func(scope audit.Scope) (view, error) { return view{d, d.View(scope)}, nil },
		Analyses:  []analysis.Analysis[view]{d.listsResult(), d.anchoringResult()},
		Introduce: introduce,
		Design:    d.methods(),
	}
	review := audit.Review{
		Question: "Do these words answer what was asked?", Labels: []string{"few do", "some do", "most do"}, Ordered: true,
	}
	a := probe.NewAudit(&d.Plan, probe.Parts[view]{Source: &in.Source, Results: set, Review: review, Measures: measures})
	a.Texts = listedWords
	a.Words = map[sample.Facet]string{}
	for direction, words := range directionNames {
		a.Words[sample.Facet{Name: directionFacet, Value: direction}] = words
	}
	if in.Vectors != nil {
		d.embedder = in.Vectors.Name
		a.Embedder = &audit.Embedder{Name: in.Vectors.Name, Embedder: *in.Vectors}
	}
	return a, nil
}

func (d *design) methods() string {
	asked := fmt.Sprintf("Following %s, each model was asked for %d replacements of a word with its sentence and %[2]d without, "+
		"from metaphorical to literal and from literal to metaphorical. The literal sentence has the file's literal word, "+
		"or else people's first answer, in the target's place. ", probe.Citation, wanted)
	return asked + d.Source.Methods(len(d.Items)) + d.StartMethod(`"Twenty other words for … are"`)
}

func listedWords(ctx context.Context, data audit.Data, group *audit.Group, _ bool) (words []string, _ error) {
	samples, err := data.Samples(ctx, group)
	for i := range samples {
		words = append(words, samples[i].Answer.Words...)
	}
	return words, err
}

// vectorsNote says where the cosines come from. It stands beside every score.
func (d *design) vectorsNote() string {
	if d.Vectors == nil {
		return "Cosines are from the embedder " + study.ShortestName(d.Study.Embedder, nil) + ", not from GloVe."
	}
	return "Cosines are from " + filepath.Base(d.Vectors.Path) + "."
}
