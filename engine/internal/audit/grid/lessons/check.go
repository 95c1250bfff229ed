package lessons

import (
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/codebook"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/review/judge"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/internal/text/language"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// CheckPane shows how the judge did on texts with known answers.
const CheckPane = "judge-check"

// againstReviewers is the row that sets the judge's lessons beside those that reviewers chose blind.
const againstReviewers judge.Task = "lessons, against reviewers"

// JudgeCheck says whether the judge's images and lessons can be believed.
func JudgeCheck(g *cells.Grid) cells.Analysis {
	const title = "Can the judge be believed?"
	about := fmt.Sprintf("The judge also reads built-in texts with known answers, for each task and language that the study needs. "+
		"Where it gets under %d%% right, its readings are doubtful: they are shown, and no count or verdict rests on them.",
		judge.PassPercent)
	result := analysis.Result[*cells.View, judge.Check]{
		Rows: checkRows, Once: true,
		Tables: []analysis.TableOf[*cells.View, judge.Check]{
			analysis.Columns(table.Info{Name: "judge_check", Title: title, About: about}, checkLineOf),
		},
		Panes: []analysis.PaneOf[*cells.View, judge.Check]{{Draw: checkFigure, Pane: figure.Pane{
			Name: CheckPane, Title: title, About: about, Screens: figure.Tests,
		}}},
		Findings: checkFindings, Summary: analysis.Describes,
	}
	if g.Study.Judge != "" {
		result.Methods = fmt.Sprintf("The judge's images and lessons were counted only in languages where it read at least %d%% "+
			"of 20 to 40 built-in, model-written texts rightly.", judge.PassPercent)
	}
	return result.Analysis()
}

func checkRows(v *cells.View, _ figure.Request) ([]judge.Check, error) {
	if v.Study.Judge == "" {
		return nil, nil
	}
	checks, err := judge.AllChecks(v.Ctx, v.Data)
	if err != nil {
		return nil, err
	}
	agreement := judge.Check{Task: againstReviewers}
	for _, group := range v.AllGroups() {
		if err := countAgreement(v, group, &agreement); err != nil {
			return nil, err
		}
	}
	if agreement.N > 0 {
		checks = append(checks, agreement)
	}
	return checks, nil
}

// countAgreement counts each lesson that a reviewer chose blind, for a sample that was drawn at random.
func countAgreement(v *cells.View, group *audit.Group, c *judge.Check) error {
	if !v.Data.Marked(group) {
		return nil
	}
	read, err := judge.LessonReader.Open(v.Ctx, v.Data, group)
	if read == nil {
		return err
	}
	samples, err := v.Data.Samples(v.Ctx, group)
	if err != nil {
		return err
	}
	counted := func(name string) string {
		code := codebook.Code{Reading: sample.Lesson, Concept: group.Facets.Get(sample.Concept), Name: name}
		return v.Data.Codebook().Resolve(code).Name
	}
	for i := range samples {
		judged, _ := read(&samples[i])
		if len(judged) == 0 || judged[0].Value == "" || !samples[i].Counts() {
			continue
		}
		for _, mark := range samples[i].Marks {
			if mark.Kind != sample.LessonChoice || !mark.Basis.Covers(sample.DrawnInCell) {
				continue
			}
			c.N++
			if strings.EqualFold(counted(mark.Value), counted(judged[0].Value)) {
				c.Right++
			} else {
				c.Wrong++
			}
		}
	}
	return nil
}

type checkLine struct {
	Judge    string `col:"judge"    about:"The model that was checked."`
	Task     string `col:"task"     about:"images, lessons, similes or morals; or its lessons against reviewers' blind ones."`
	Language string `col:"language" about:"The language of the texts."`
	N        int    `col:"n"        about:"Texts with a known answer. It is 0 for a language that has none built in."`
	Right    int    `col:"right"    about:"Those that the judge read rightly."`
	Waiting  int    `col:"waiting"  about:"Those that it has not answered yet."`
	Passed   bool   `col:"passed"   about:"Whether 80% are right. With known answers, that decides whether its readings count."`
}

func checkLineOf(v *cells.View, c *judge.Check) checkLine {
	return checkLine{v.Study.Judge, string(c.Task), c.Language, c.N, c.Right, c.N - c.Right - c.Wrong, c.Passed()}
}

func checkFigure(v *cells.View, rows []judge.Check, _ figure.Request) (*figure.Figure, error) {
	if len(rows) == 0 {
		return &figure.Figure{Empty: "No judge has read any image or lesson."}, nil
	}
	chart := &figure.Intervals{
		Scale:  figure.Scale{Label: "share read rightly", Max: 1},
		Guides: []figure.Guide{{Label: "needed", Value: judge.PassPercent / 100.0}},
	}
	for _, c := range rows {
		d := figure.Datum{Value: table.Undefined("no check is built in")}
		if c.N > 0 {
			low, high := stats.Wilson(c.Right, c.N)
			d = figure.Datum{
				Value: cells.ShareOf(c.Right, c.N), Low: table.Num(low), High: table.Num(high), N: c.N, Count: c.Right,
				Unfinished: c.Right+c.Wrong < c.N,
			}
		}
		chart.Rows = append(chart.Rows, figure.Estimate{Label: prose.Join(" in ", string(c.Task), c.Language), Datum: d})
	}
	caption := "How many of the texts with known answers the judge, " + study.ShortName(v.Study.Judge) + ", read rightly."
	return &figure.Figure{Intervals: chart, Caption: caption}, nil
}

// checkFindings warns once for each way in which the judge's readings may not count.
func checkFindings(v *cells.View, rows []judge.Check) (found []audit.Finding, _ error) {
	name := "The judge, " + study.ShortName(v.Study.Judge) + ", "
	add := func(text string, headline audit.Headline) {
		f := audit.Finding{Role: audit.Caveat, Headline: headline}
		f.Text, f.Show = text, figure.Request{Pane: CheckPane}
		found = append(found, f)
	}
	var failed, unchecked, waiting []string
	for _, c := range rows {
		what := string(c.Task) + " in " + c.Language
		if c.Language == language.Other {
			what = string(c.Task) + " in texts whose language is unclear"
		}
		switch {
		case c.Task == againstReviewers:
			headline := audit.NoHeadline
			if !c.Passed() {
				headline = audit.Warning
			}
			add(name+"agrees with "+plain.OutOf(c.Right, c.N)+" lessons that reviewers chose blind.", headline)
		case c.N == 0:
			unchecked = append(unchecked, what)
		case c.Failed():
			failed = append(failed, what+" ("+plain.OutOf(c.Right, c.N)+" right)")
		case !c.Passed():
			waiting = append(waiting, what)
		}
	}
	if len(failed) > 0 {
		text := name + "failed its check for " + some(failed) + ", so no count or verdict rests on those."
		if slices.ContainsFunc(rows, func(c judge.Check) bool { return c.Task.IsLesson() && c.Failed() }) {
			text += " Its restatements are there to read. A verdict needs a stronger judge, or reviewers."
		}
		add(text, audit.Warning)
	}
	if len(unchecked) > 0 {
		add(name+"cannot be checked for "+some(unchecked)+", so no count or verdict rests on those.", audit.Warning)
	}
	if len(waiting) > 0 {
		add(name+"has not finished its check for "+some(waiting)+", so those do not count yet.", audit.Extra)
	}
	unlisted, err := judge.Unlisted(v.Ctx, v.Data)
	if len(unlisted) > 0 {
		add(name+"gave no list of lessons for "+some(unlisted)+": write one in the codebook, or raise lesson_draft.", audit.Warning)
	}
	return found, err
}

func some(names []string) string {
	const mostNamed = 4
	if len(names) > mostNamed {
		names = append(names[:mostNamed-1:mostNamed-1], fmt.Sprint(len(names)-mostNamed+1, " more"))
	}
	return prose.List(names)
}
