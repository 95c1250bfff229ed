package values

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// tableMaker is a table, and whether this study has it.
type tableMaker struct {
	table.Info
	offered bool
	make    func(table.Info, *sitting) *table.Table
}

// sitting is the study at one moment, with all that its tables and figures are drawn from.
type sitting struct {
	*values
	results      results
	translations []translationRow
}

func (v *values) sit(ctx context.Context, data audit.Data) (s *sitting, err error) {
	s = &sitting{values: v}
	if s.results, err = v.results(ctx, data); err != nil {
		return nil, err
	}
	s.translations, err = v.checkTranslations(ctx, data)
	return s, err
}

func rowsOf[Row any](rows func(*sitting) []Row) func(table.Info, *sitting) *table.Table {
	return func(info table.Info, s *sitting) *table.Table { return table.Of(info, rows(s)) }
}

func scoredRowsOf[Row any](rows func(*sitting) []Row) func(table.Info, *sitting) *table.Table {
	return func(info table.Info, s *sitting) *table.Table {
		t := table.Of(info, rows(s))
		t.Notes = s.caveats()
		return t
	}
}

func (v *values) hasSurvey() bool { return len(v.surveyed()) > 0 }

func (v *values) hasTranslations() bool { return len(v.phrases().phrases) > 0 }

func (v *values) tableMakers() []tableMaker {
	info := func(name, title, about string, long bool) table.Info {
		return table.Info{Name: name, Title: title, About: about, Long: long}
	}
	return []tableMaker{
		{info("similarity", "Similarity to people", "How near each model is to the people whose language it was asked in, beside a coin.", false),
			true, scoredRowsOf((*sitting).similarityRows)},
		{info("values", "Scores by dimension", "The share of answers for each dimension's high pole, against people's.", false),
			true, scoredRowsOf((*sitting).valueRows)},
		{info("nearest", "Nearest people", "Each model against every language's people, whatever language it was asked in.", false),
			true, scoredRowsOf((*sitting).nearestRows)},
		{info("shifts", "Shifts", "How each language and persona changes the scores, on the same questions.", false),
			v.hasShifts(), scoredRowsOf((*sitting).shiftRows)},
		{info("truth", "People's scores", "The ground truth, and where it came from.", false), true, rowsOf((*sitting).truthRows)},
		{info("domains", "Scores by domain", "Each dimension's score within each domain of life.", true), true, scoredRowsOf((*sitting).domainRows)},
		{info("questions", "Questions", "How the answers to each question split.", true), true, rowsOf((*sitting).questionRows)},
		{info("survey", "Survey answers", "How people's answers to each survey question split.", false), v.hasSurvey(), rowsOf((*sitting).surveyRows)},
		{info("respondents", "Respondents", "Who answered the surveys.", false), v.hasSurvey(), rowsOf((*sitting).respondentRows)},
		{info("translations", "Translations", "Every translated text, with its back-translation.", true),
			v.hasTranslations(), rowsOf(func(s *sitting) []translationRow { return s.translations })},
	}
}

// Tables lists the tables, leaving out those of surveys and translations where there are none.
func (v *values) Tables() []table.Info {
	var infos []table.Info
	for _, maker := range v.tableMakers() {
		if maker.offered {
			infos = append(infos, maker.Info)
		}
	}
	return infos
}

// Table makes one of the tables.
func (v *values) Table(ctx context.Context, data audit.Data, name string) (*table.Table, error) {
	s, err := v.sit(ctx, data)
	if err != nil {
		return nil, err
	}
	return s.table(name)
}

func (s *sitting) table(name string) (*table.Table, error) {
	for _, maker := range s.tableMakers() {
		if maker.offered && maker.Name == name {
			return maker.make(maker.Info, s), nil
		}
	}
	return nil, fault.Unknown("table", name, distinct(s.Tables(), func(info table.Info) string { return info.Name }))
}

// CompareScores makes a table from a file of finished scores, or from the paper's if path is "".
// A file with no rows of people is compared with the paper's.
func CompareScores(path, name string) (*table.Table, error) {
	if offered := []string{"similarity", "values", "nearest", "truth"}; !slices.Contains(offered, name) {
		return nil, fault.Unknown("table", name, offered)
	}
	in := &inputs{Peoples: paperPeoples(), Published: paperModels()}
	if path != "" {
		t, err := (&loader{}).scoreTable(path)
		if err != nil {
			return nil, err
		}
		if in.Published, err = t.published(nil); err != nil {
			return nil, err
		}
		if len(in.Published) < len(t.rows) {
			t.byLanguage = true
			if in.Peoples, err = t.peoples(nil); err != nil {
				return nil, err
			}
		}
	}
	v := newValues(&study.Study{}, in)
	return (&sitting{values: v, results: v.judge(nil)}).table(name)
}
