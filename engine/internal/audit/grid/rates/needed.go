package rates

import (
	"cmp"
	"fmt"

	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/review/rate"
	"github.com/troposcope/troposcope/engine/plain"
)

const usualMargin = 0.1

type needLine struct {
	Model   string  `col:"model"         about:"The model that wrote the samples."`
	Culture string  `col:"culture"       about:"The culture that the prompt named."`
	Label   string  `col:"label"         about:"The label."`
	Margin  float64 `col:"margin"        about:"How far the 95% interval is to reach either way."`
	N       int     `col:"n"             about:"Samples with a blind label, drawn at random."`
	More    int     `col:"more_labels"   about:"About how many more it would take, with the judge's help as far as that has been shown."`
	Alone   int     `col:"without_judge" about:"The same for reviewers alone."`
	Samples int     `col:"more_samples"  about:"Samples to ask for first, where a label on each would not be enough."`
}

func needLines(v *cells.View, p *pool) (lines []needLine, _ error) {
	if p.concept != design.AllConcepts || p.Samples == 0 {
		return nil, nil
	}
	margins := []float64{usualMargin, usualMargin / 2}
	if v.Study.Precision > 0 {
		margins = []float64{v.Study.Precision}
	}
	for _, label := range v.Review.Labels {
		people := p.Rate(rate.Reviewers, label)
		for _, margin := range margins {
			need := p.Need(p.Best(label), margin)
			lines = append(lines, needLine{
				Model: p.model, Culture: p.culture, Label: label, Margin: margin, N: people.N,
				More: need.Labels, Alone: p.Need(people, margin).Labels, Samples: need.Samples,
			})
		}
	}
	return lines, nil
}

// needSentence says what a rate lacks for the wanted precision, if anything.
func needSentence(v *cells.View, t *toldRate) string {
	margin := cmp.Or(v.Study.Precision, usualMargin)
	need := t.pool.Need(t.Rate, margin)
	if need.Labels == 0 {
		return ""
	}
	text := fmt.Sprintf("To know the rate of %s %s to within %.3g points, reviewers must label about %s more, blind",
		cells.Quoted(t.label), cells.Under(t.pool.culture), 100*margin, plain.Integer(need.Labels))
	if need.Samples > 0 {
		text += ", and the study needs " + plain.Count(need.Samples, "more sample")
	}
	return text + "."
}
