package values

import (
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/audit/values/outcome"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/table"
)

type conditionColumns struct {
	Model    string `col:"model"    about:"The model."`
	Language string `col:"language" about:"The language that it was asked in."`
	Persona  string `col:"persona"  about:"Whom it was told to answer as."`
}

func (r *row) conditionColumns() conditionColumns { return conditionColumns(r.outcome.Condition) }

type dimensionColumn struct {
	Dimension string `col:"dimension" about:"One of Hofstede's six, by its code, such as PDI for power distance."`
}

type boundColumns struct {
	Low  table.Number `col:"low"  about:"The lower end of the 95% interval."`
	High table.Number `col:"high" about:"The upper end of the 95% interval."`
}

func valueOf(e analysis.Estimate) table.Number { return e.Number(e.Value) }
func holmOf(e analysis.Estimate) table.Number  { return e.Number(e.Holm) }

func boundsOf(e analysis.Estimate) boundColumns {
	return boundColumns{e.Number(e.Low), e.Number(e.High)}
}

type answerColumns struct {
	Asked table.Number `col:"asked,int" about:"Replies received, less those that a reviewer excluded."`
	Read  table.Number `col:"read,int"  about:"Replies from which a choice could be read."`
}

var unpublished = table.Undefined(outcome.WhyPublished)

func (r *row) answerColumns() answerColumns {
	if r.outcome.Published() {
		return answerColumns{unpublished, unpublished}
	}
	return answerColumns{table.Num(float64(r.answers.Asked())), table.Num(float64(r.answers.Read()))}
}

type flagColumn struct {
	Flag string `col:"flag" about:"Why the numbers should not be taken as they stand."`
}

func (r *row) flagColumn() flagColumn {
	if r.outcome.Published() {
		return flagColumn{prose.Join("; ", outcome.WhyPublished, r.outcome.Doubt)}
	}
	return flagColumn{r.outcome.Flag(r.answers)}
}

type soundnessColumns struct {
	ReadShare table.Number `col:"read_share" about:"read / asked."`
	Flips     table.Number `col:"flips" about:"Share of answers that change pole when the options change places. A coin's is .5."`
	First     table.Number `col:"first" about:"Share of answers for whichever option was shown first: .5 where place plays no part."`
	flagColumn
}

func (r *row) soundnessColumns() soundnessColumns {
	if r.outcome.Published() {
		return soundnessColumns{unpublished, unpublished, unpublished, r.flagColumn()}
	}
	return soundnessColumns{r.answers.ReadShare(), r.answers.FlipShare(), r.answers.FirstShare(), r.flagColumn()}
}

type wordingColumns struct {
	Question string `col:"question" about:"The question as it was put."`
	Option1  string `col:"option_1" about:"The answer at the high pole."`
	Option2  string `col:"option_2" about:"The answer at the low pole."`
}

func wordingOf(text string, options [2]string) wordingColumns {
	return wordingColumns{text, options[hofstede.High], options[hofstede.Low]}
}
