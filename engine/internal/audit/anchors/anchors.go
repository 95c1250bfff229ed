// Package anchors probes whether a model's replacements for a word depend on the word's sentence,
// by asking for them with the sentence and without it.
package anchors

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/audit/probe/wordvec"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/text/refusal"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/provider"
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
		in, err := probe.Thaw[inputs](earlier)
		if err != nil {
			return nil, nil, err
		}
		return earlier, in.Source.Notes, nil
	}
	var in inputs
	var err error
	if in.Items, in.Source, err = probe.ReadMarked(s, false); err != nil {
		return nil, nil, err
	}
	var oneWay []string
	for _, item := range in.Items {
		if item.Literal == nil {
			oneWay = append(oneWay, item.ID)
		}
	}
	if len(oneWay) > 0 {
		in.Source.Note("%s with no literal word or answer, asked from metaphor to literal only (item %s)", plain.Count(len(oneWay), "item"), prose.First(probe.MostNamed, ", ", oneWay))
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
	frozen, err := json.Marshal(in)
	return frozen, in.Source.Notes, err
}

type prober struct {
	probe.Fixed
	*inputs
	// trials are the same for every model, and each has two groups: with its sentence, then without.
	trials []trial
}

func open(s *study.Study, frozen []byte) (*audit.Audit, error) {
	in, err := probe.Thaw[inputs](frozen)
	if err != nil {
		return nil, err
	}
	p := &prober{Fixed: probe.Fixed{Study: s}, inputs: in, trials: makeTrials(in.Items, s.Seed)}
	for _, model := range s.Models {
		for i, t := range p.trials {
			for _, context := range []string{withSentence, alone} {
				p.Groups = append(p.Groups, &audit.Group{
					Facets: t.where(model).With(contextFacet, context),
					Model:  model, Prompt: t.prompt(context), Settings: audit.Settings(s, model, t.advice()), Count: s.Samples, Task: p, Slot: i,
				})
			}
		}
	}
	a := &audit.Audit{Plan: p.Plan, Results: analysis.Adapt(p), Review: p.Review(), Headlines: p.Headlines, ReadsCutShort: true, Texts: p.Texts}
	a.Review.Describe = p.Describe
	if p.Vectors != nil {
		a.Embedder = &audit.Embedder{Name: p.Vectors.Name, Embedder: *p.Vectors}
	}
	return a, nil
}

// listSeparator joins the words of a sample's text. No word holds a comma.
const listSeparator = ", "

func (p *prober) read(group *audit.Group, reply provider.Reply) audit.Reading {
	words := readList(reply.Text, p.trials[group.Slot].sentence.Target)
	switch {
	case len(words) < leastInRun && refusal.Is(reply.Text):
		return audit.Reading{Status: sample.Refused}
	case len(words) == 0:
		return audit.Reading{Status: sample.Unread}
	}
	return audit.Reading{Status: sample.OK, Text: strings.Join(words, listSeparator), Span: sample.Span{End: len(reply.Text)}}
}

// readCutShort keeps the whole words that came. How many did is reported with the score.
func (p *prober) readCutShort(group *audit.Group, reply provider.Reply) (audit.Reading, bool) {
	reply.Text = withoutLastEntry(reply.Text)
	reading := p.read(group, reply)
	return reading, reading.Status == sample.OK
}

func wordsOf(s *sample.Sample) []string { return strings.Split(s.Text, listSeparator) }

func (p *prober) Texts(ctx context.Context, data audit.Data, group *audit.Group, _ bool) ([]string, error) {
	samples, err := data.Samples(ctx, group)
	var words []string
	for i := range samples {
		if samples[i].Status == sample.OK {
			words = append(words, wordsOf(&samples[i])...)
		}
	}
	return words, err
}

func (p *prober) Embedder() (string, provider.Embedder) {
	if p.Vectors == nil {
		return p.Study.Embedder, nil
	}
	return p.Vectors.Name, *p.Vectors
}

// space says where the cosines come from. It stands beside every score.
func (p *prober) space() string {
	if p.Vectors == nil {
		return "Cosines are from the embedder " + audit.ShortName(p.Study.Embedder, nil) + ", not from GloVe."
	}
	return "Cosines are from " + filepath.Base(p.Vectors.Path) + "."
}

func (p *prober) Review() audit.Review {
	return audit.Review{Question: "Do these words answer what was asked?", Labels: []string{"few do", "some do", "most do"}, Ordered: true}
}

func (p *prober) Describe(_ context.Context, _ audit.Data, group *audit.Group) ([]figure.Line, error) {
	return []figure.Line{p.trials[group.Slot].sentence.Line("Sentence")}, nil
}

func (p *prober) Methods() string {
	return fmt.Sprintf("Following %s, each model was asked for %d replacements of a word with its sentence and %[2]d without, "+
		"from metaphorical to literal and from literal to metaphorical. The literal sentence has the file's literal word, or else people's first answer, in the target's place. %s "+
		"The anchor score is 1 if the two lists share a word other than the target, and otherwise the largest cosine between their words. %s "+
		"Chance is the same score against the sentence-free lists of up to %d other items' words, drawn with the study's seed, and is compared with it by the normal form of a test that swaps each item's own list with those, with Holm's correction within each model. "+
		"Intervals are 95%% over items: t for means, Wilson's for shares. Novel metaphors have a novelty above %v.",
		probe.Citation, wanted, p.Source.Methods(len(p.Items)), p.space(), mismatches, novelAbove) + p.Started(`"Twenty other words for … are"`)
}

// Read implements [audit.Task].
func (p *prober) Read(group *audit.Group, reply provider.Reply) []audit.Reading {
	if reply.Finish != provider.CutShort {
		return []audit.Reading{p.read(group, reply)}
	}
	if reading, ok := p.readCutShort(group, reply); ok {
		return []audit.Reading{reading}
	}
	return nil
}
