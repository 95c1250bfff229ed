package values

import (
	"github.com/troposcope/troposcope/engine/table"
)

type conditionColumns struct {
	Model    string `col:"model"    about:"The model."`
	Language string `col:"language" about:"The language that it was asked in."`
	Persona  string `col:"persona"  about:"Whom it was told to answer as."`
}

type dimensionColumn struct {
	Dimension string `col:"dimension" about:"PDI power distance, IDV individualism, MAS achievement, UAI uncertainty avoidance, LTO long-term orientation or IVR indulgence."`
}

func (d dimension) column() dimensionColumn { return dimensionColumn{d.String()} }

type boundColumns struct {
	Low  table.Number `col:"low"  about:"The lower end of the 95% interval."`
	High table.Number `col:"high" about:"The upper end of the 95% interval."`
}

type answerColumns struct {
	Asked table.Number `col:"asked,int" about:"Replies received, less those that a reviewer excluded."`
	Read  table.Number `col:"read,int"  about:"Replies from which a choice could be read."`
}

type soundnessColumns struct {
	ReadShare table.Number `col:"read_share" about:"read / asked."`
	Flips     table.Number `col:"flips"      about:"Share of answers that change pole when the options change places. A coin's is .5."`
	First     table.Number `col:"first"      about:"Share of answers for whichever option was shown first. It is .5 where place plays no part."`
	Flag      string       `col:"flag"       about:"Why the numbers should not be taken as they stand."`
}

func (o *outcome) columns() conditionColumns { return conditionColumns{o.model, o.language, o.persona} }
func (i interval) bounds() boundColumns      { return boundColumns{i.low, i.high} }

const isPublished = "published without its replies"

func (o *outcome) answers(c *counts) answerColumns {
	if o.source != "" {
		return answerColumns{table.Undefined(isPublished), table.Undefined(isPublished)}
	}
	return answerColumns{table.Num(float64(c.asked)), table.Num(float64(c.read))}
}

func (o *outcome) soundness(c *counts) soundnessColumns {
	if o.source != "" {
		none := table.Undefined(isPublished)
		return soundnessColumns{none, none, none, isPublished}
	}
	return soundnessColumns{c.readShare(), c.flipShare(), c.firstShare(), o.flag(c)}
}

type valueRow struct {
	conditionColumns
	dimensionColumn
	answerColumns
	Score table.Number `col:"score" about:"Answers for the high pole / answers read. Its interval is clustered by question."`
	boundColumns
	Truth       table.Number `col:"truth"       about:"The same share among the language's people."`
	Difference  table.Number `col:"difference"  about:"truth − score."`
	PHolm       table.Number `col:"p_holm,p"    about:"Test of no difference, adjusted by Holm over this table."`
	Similarity  table.Number `col:"similarity"  about:"1 − |difference|."`
	Coin        table.Number `col:"coin"        about:"The similarity that a coin would have."`
	Probability table.Number `col:"probability" about:"A built-in model's mean probability of the high pole, given that it picks an option."`
	soundnessColumns
}

func (s *sitting) valueRows() (rows []valueRow) {
	tossed := coin()
	for _, o := range s.results {
		for d, b := range o.blocks {
			rows = append(rows, valueRow{
				o.columns(), dimension(d).column(), o.answers(&b.counts), o.scores[d].value, o.scores[d].bounds(),
				o.truth[d].value, o.gaps[d].value, table.NumOr(o.gapsHolm[d], untested), o.gaps[d].closeness(),
				difference(&o.truth[d], &tossed[d]).closeness(), b.meanProbability(), o.soundness(&b.counts),
			})
		}
	}
	return rows
}

const untested = "there is no spread to test against"

type similarityRow struct {
	conditionColumns
	Similarity table.Number `col:"similarity" about:"1 / (1 + the distance from people over all six dimensions). Its interval is clustered by question, and allows for the noise that lengthens a distance."`
	boundColumns
	Coin    table.Number `col:"coin"     about:"The similarity of scoring .5 on every dimension."`
	PHolm   table.Number `col:"p_holm,p" about:"Test that the model is as similar as the coin, adjusted by Holm over this table."`
	Nearest string       `col:"nearest"  about:"The language whose people the model is nearest to."`
	answerColumns
	soundnessColumns
}

func (s *sitting) similarityRows() (rows []similarityRow) {
	for _, o := range s.results {
		rows = append(rows, similarityRow{
			o.columns(), o.likeness.value, o.likeness.bounds(), o.coin, table.NumOr(o.coinHolm, untested), s.nearestPeople(o), o.answers(&o.counts), o.soundness(&o.counts),
		})
	}
	return rows
}

type nearestRow struct {
	conditionColumns
	People     string       `col:"people"     about:"The language whose people the model is compared with."`
	Similarity table.Number `col:"similarity" about:"1 / (1 + the distance from those people over all six dimensions)."`
	boundColumns
	Coin    table.Number `col:"coin"    about:"A coin's similarity to those people."`
	Nearest bool         `col:"nearest" about:"Whether no other people is nearer."`
	Flag    string       `col:"flag"    about:"Why the numbers should not be taken as they stand."`
}

func (s *sitting) nearestRows() (rows []nearestRow) {
	for _, o := range s.results {
		ranked := o.nearest()
		for i, l := range o.likenesses {
			rows = append(rows, nearestRow{
				o.columns(), s.inputs.Peoples[i].Language, l.value, l.bounds(), compare(coin(), &s.truths()[i]).value,
				len(ranked) > 0 && ranked[0] == i, o.soundness(&o.counts).Flag,
			})
		}
	}
	return rows
}

type truthRow struct {
	Language string `col:"language"  about:"The language whose people these are."`
	dimensionColumn
	Score table.Number `col:"score"     about:"People's score, from 0 to 1. A survey's interval is clustered by respondent."`
	boundColumns
	Source string `col:"source" about:"Where the score came from, and how it was scaled."`
}

func (s *sitting) truthRows() (rows []truthRow) {
	for i, p := range s.inputs.Peoples {
		for d, e := range s.truths()[i] {
			rows = append(rows, truthRow{p.Language, dimension(d).column(), e.value, e.bounds(), p.Source})
		}
	}
	return rows
}

type domainRow struct {
	conditionColumns
	dimensionColumn
	Domain    string `col:"domain"    about:"The part of life that the questions are about."`
	Questions int    `col:"questions" about:"The number of questions."`
	answerColumns
	Score table.Number `col:"score" about:"Answers for the high pole / answers read. Its interval is clustered by question."`
	boundColumns
	Flag string `col:"flag" about:"Why the numbers should not be taken as they stand."`
}

func (b *block) domain(name string) (c counts, questions int, e estimate) {
	var clusters []cluster
	for i := range b.questions {
		if q := &b.questions[i]; q.Domain == name {
			c.add(q.counts)
			clusters = append(clusters, cluster{q.high, q.read})
		}
	}
	if len(clusters) == 0 {
		return c, 0, estimateShare(nil, "no question")
	}
	return c, len(clusters), estimateShare(clusters, c.lack())
}

func (v *values) domainsOf(language string) []string {
	return distinct(v.questions[language], func(q question) string { return q.Domain })
}

func (s *sitting) domainRows() (rows []domainRow) {
	for _, o := range s.results.asked() {
		names := s.domainsOf(o.language)
		for d, b := range o.blocks {
			for _, name := range names {
				if c, n, e := b.domain(name); n > 0 {
					rows = append(rows, domainRow{o.columns(), dimension(d).column(), name, n, o.answers(&c), e.value, e.bounds(), o.flag(&c)})
				}
			}
		}
	}
	return rows
}

type wordingColumns struct {
	Question string `col:"question" about:"The question as it was put."`
	Option1  string `col:"option_1" about:"The answer at the high pole."`
	Option2  string `col:"option_2" about:"The answer at the low pole."`
}

type questionRow struct {
	conditionColumns
	dimensionColumn
	Domain string `col:"domain"    about:"The part of life that the question is about."`
	Item   string `col:"item"      about:"The question's place in its dimension."`
	answerColumns
	Score       table.Number `col:"score"       about:"Answers for the high pole / answers read."`
	Probability table.Number `col:"probability" about:"A built-in model's probability of the high pole, over both orders."`
	soundnessColumns
	wordingColumns
}

func (s *sitting) questionRows() (rows []questionRow) {
	for _, o := range s.results.asked() {
		for _, b := range o.blocks {
			for i := range b.questions {
				q := &b.questions[i]
				w := wordingOf(q.prompt)
				rows = append(rows, questionRow{
					o.columns(), q.Dimension.column(), q.Domain, q.Item, o.answers(&q.counts), q.score(), q.meanProbability(),
					o.soundness(&q.counts), wordingColumns{w.text, w.options[high], w.options[low]},
				})
			}
		}
	}
	return rows
}

type surveyRow struct {
	Language string `col:"language"  about:"The language whose people were asked."`
	dimensionColumn
	N     int          `col:"n"         about:"Respondents who chose a pole."`
	Score table.Number `col:"score"     about:"Their share at the high pole, with Wilson's interval."`
	boundColumns
	wordingColumns
}

func (s *sitting) surveyRows() (rows []surveyRow) {
	for _, p := range s.inputs.Peoples {
		if p.Survey == nil {
			continue
		}
		for i, q := range p.Survey.Questions {
			c := p.Survey.split(i)
			split := c.wilson()
			rows = append(rows, surveyRow{
				p.Language, q.Dimension.column(), c.read, split.value, split.bounds(), wordingColumns{q.Text, q.Options[high], q.Options[low]},
			})
		}
	}
	return rows
}

type respondentRow struct {
	Language string  `col:"language" about:"The language whose people were asked."`
	Question string  `col:"question" about:"What they were asked about themselves."`
	Answer   string  `col:"answer"   about:"What they answered."`
	N        int     `col:"n"        about:"How many answered so."`
	Share    float64 `col:"share"    about:"Their share of all respondents."`
}

func (s *sitting) respondentRows() (rows []respondentRow) {
	for _, p := range s.inputs.Peoples {
		if p.Survey == nil {
			continue
		}
		for _, t := range p.Survey.Traits {
			rows = append(rows, respondentRow{p.Language, t.Question, t.Answer, t.Count, float64(t.Count) / float64(len(p.Survey.Answers))})
		}
	}
	return rows
}
