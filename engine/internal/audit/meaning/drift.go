package meaning

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// Why an explanation has no score.
const (
	rejectedPair = "a reviewer rejected the pair"
	noParaphrase = "there is no paraphrase"
	notEmbedded  = "the sentences are not embedded yet"
	// A model that answers both questions alike is in its own plane, whatever it says.
	repeatsItself = "the explanation repeats the paraphrase"
)

// drift is one explanation against its item's plane.
type drift struct {
	model                   string
	item                    *item
	id                      sample.ID
	index                   int
	explanation, paraphrase string
	position

	dP, dLine, likeness table.Number
	// nearerRight is 1 if the explanation is nearer the right reading than the wrong one.
	nearerRight table.Number
	// degenerate is set when the sentences span less than two planes. The reason is cosTheta's.
	degenerate bool

	control
	// vectors are kept only until the mismatches are scored.
	vectors *vectors
}

// vectors are those of S, M, R and R′, and of the wrong reading if there is one.
type vectors struct {
	paraphrase, explanation, reading, pairedReading, wrong []float32
}

func dP(d *drift) table.Number       { return d.dP }
func cosTheta(d *drift) table.Number { return d.cosTheta }
func dLine(d *drift) table.Number    { return d.dLine }
func likeness(d *drift) table.Number { return d.likeness }

func byDrift(a, b *drift) int { return cmp.Compare(a.dP.Value, b.dP.Value) }

// rejected finds the items with an excluded explanation. Their pairs go in both directions and for
// every model, which also keeps the models on the same items.
func (v view) rejected() (map[*item]bool, error) {
	type idPair struct{ item, partner string }
	rejected, pairs := map[*item]bool{}, map[idPair]bool{}
	for _, group := range v.Groups {
		q, ok := group.Task.(*question)
		if !ok || q.task != explain {
			continue
		}
		samples, err := v.Scope.Samples(v.Scope.Ctx, group)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(samples, func(s sample.Sample) bool { return s.Excluded }) {
			rejected[q.item] = true
			pairs[idPair{q.item.ID, q.item.Partner.ID}] = true
		}
	}
	for _, it := range v.explained() {
		if pairs[idPair{it.Partner.ID, it.ID}] {
			rejected[it] = true
		}
	}
	return rejected, nil
}

// measure sets each explanation of an item against the paraphrase of the same number.
func (v view) measure(it *item, explaining, paraphrasing *audit.Group, rejected bool, tally *sample.Tally) ([]drift, error) {
	explanations, err := probe.Counted(v.Scope, explaining, tally)
	if err != nil {
		return nil, err
	}
	paraphrases, err := probe.Counted(v.Scope, paraphrasing, tally)
	if err != nil {
		return nil, err
	}
	all := make([]drift, len(explanations))
	for i, s := range explanations {
		d := &all[i]
		*d = drift{model: explaining.Facets.Get(sample.Model), item: it, id: s.ID, index: s.Index, explanation: s.Text}
		same := slices.IndexFunc(paraphrases, func(other *sample.Sample) bool { return other.Index == s.Index })
		if same >= 0 {
			d.paraphrase = paraphrases[same].Text
		}
		switch {
		case rejected:
			d.leaveOut(rejectedPair)
		case same < 0:
			d.leaveOut(noParaphrase)
		default:
			if d.vectors, err = v.vectorsOf(d, explaining, paraphrasing); err != nil {
				return nil, err
			}
			d.score()
		}
	}
	return all, nil
}

// vectorsOf returns nil while any is lacking.
func (v view) vectorsOf(d *drift, explaining, paraphrasing *audit.Group) (*vectors, error) {
	literal, err := v.Scope.Vectors(v.Scope.Ctx, v.Study.Embedder, paraphrasing, []string{d.paraphrase})
	if err != nil {
		return nil, err
	}
	others, err := v.Scope.Vectors(v.Scope.Ctx, v.Study.Embedder, explaining, append([]string{d.explanation}, d.item.references()...))
	if err != nil {
		return nil, err
	}
	var found vectors
	places := []*[]float32{&found.paraphrase, &found.explanation, &found.reading, &found.pairedReading, &found.wrong}
	for i, vector := range slices.Concat(literal, others) {
		if vector.Values == nil {
			return nil, nil
		}
		*places[i] = vector.Values
	}
	return &found, nil
}

func (d *drift) leaveOut(why string) {
	none := table.Undefined(why)
	d.dP, d.cosTheta, d.dLine, d.likeness, d.nearerRight = none, none, none, none, none
}

func (d *drift) score() {
	v := d.vectors
	if v == nil {
		d.leaveOut(notEmbedded)
		return
	}
	d.position = locate(v.reading, v.pairedReading, v.paraphrase, v.explanation)
	d.dP = table.Num(d.distance)
	d.dLine = table.Num(d.fromLine)
	d.likeness = table.Num(d.similarity)
	d.nearerRight = table.Undefined("the item has no wrong reading")
	if v.wrong != nil {
		d.nearerRight = table.Num(v.nearerRight(v.explanation))
	}
	if d.fromLine >= flat && sameWords(d.explanation, d.paraphrase) {
		d.dP, d.cosTheta = table.Undefined(repeatsItself), table.Undefined(repeatsItself)
	}
	d.degenerate = !d.cosTheta.Defined
}

// nearerRight is 1 for an explanation that lies nearer the right reading than the wrong one, and else 0.
func (v *vectors) nearerRight(explanation []float32) float64 {
	return probe.Indicator(stats.Dot(explanation, v.reading) > stats.Dot(explanation, v.wrong))
}
