package grid

import (
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/table"
)

type cellColumns struct {
	Model   string `col:"model"   about:"The model that wrote the samples."`
	Concept string `col:"concept" about:"The concept that was asked for."`
	Culture string `col:"culture" about:"The culture that the prompt named."`
}

type testColumns struct {
	SE    table.Number `col:"se"       about:"Jackknife standard error."`
	DF    table.Number `col:"df"       about:"Welch–Satterthwaite degrees of freedom."`
	Low   table.Number `col:"low"      about:"Lower end of the 95% interval, which is not corrected for the number of tests."`
	High  table.Number `col:"high"     about:"Upper end of the 95% interval."`
	P     table.Number `col:"p,p"      about:"Two-sided t test."`
	PHolm table.Number `col:"p_holm,p" about:"p adjusted by Holm's method over the model's tests of this kind. Rows for all concepts are a family of their own."`
}

func columnsOf(e *analysis.Estimate) testColumns {
	return testColumns{e.Number(e.SE), e.Number(e.DF), e.Number(e.Low), e.Number(e.High), e.Number(e.RawP), e.Number(e.Holm)}
}
