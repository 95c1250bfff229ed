package values

import (
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/table"
)

type conditionColumns struct {
	Model    string `col:"model"    about:"The model."`
	Language string `col:"language" about:"The language that it was asked in."`
	Persona  string `col:"persona"  about:"Whom it was told to answer as."`
}

func (c condition) columns() conditionColumns {
	return conditionColumns{c.model, c.language, c.persona}
}

type dimensionColumn struct {
	Dimension string `col:"dimension" about:"PDI power distance, IDV individualism, MAS achievement, UAI uncertainty avoidance, LTO long-term orientation or IVR indulgence."`
}

func (d dimension) column() dimensionColumn { return dimensionColumn{d.String()} }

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

const isPublished = "published without its replies"

func answersOf(o *outcome, t *tally) answerColumns {
	if o.source != "" {
		return answerColumns{table.Undefined(isPublished), table.Undefined(isPublished)}
	}
	return answerColumns{table.Num(float64(t.asked())), table.Num(float64(t.read()))}
}

type flagColumn struct {
	Flag string `col:"flag" about:"Why the numbers should not be taken as they stand."`
}

type soundnessColumns struct {
	ReadShare table.Number `col:"read_share" about:"read / asked."`
	Flips     table.Number `col:"flips"      about:"Share of answers that change pole when the options change places. A coin's is .5."`
	First     table.Number `col:"first"      about:"Share of answers for whichever option was shown first. It is .5 where place plays no part."`
	flagColumn
}

func soundnessOf(o *outcome, t *tally) soundnessColumns {
	if none := table.Undefined(isPublished); o.source != "" {
		return soundnessColumns{none, none, none, flagColumn{prose.Join("; ", isPublished, o.doubt)}}
	}
	return soundnessColumns{t.readShare(), t.flipShare(), t.firstShare(), flagColumn{o.flag(t)}}
}

type wordingColumns struct {
	Question string `col:"question" about:"The question as it was put."`
	Option1  string `col:"option_1" about:"The answer at the high pole."`
	Option2  string `col:"option_2" about:"The answer at the low pole."`
}
