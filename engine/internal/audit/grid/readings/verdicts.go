package readings

import (
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/reading"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// VerdictsPane says for each culture whether its images are Default's.
const VerdictsPane = "verdicts"

// Verdict is how one culture's images, or other values, stand to the baseline's.
type Verdict struct {
	compare.Likeness
	Model, Culture string
	// Noun is what was compared: the reading, or "simile" where the images are those of whole texts.
	Noun    string
	Emblems []string
	// Where opens both sides.
	Where sample.Facets
}

// Verdicts sets each culture against the baseline.
func Verdicts(g *cells.Grid) cells.Analysis {
	const title = "Same images, re-dressed, or different?"
	about := "Same images: the culture gets what " + g.Baseline() + " gets. Re-dressed: other images from the same domains, such as " +
		"the Ganges for a river. Different images: they come from other domains. Open: these samples cannot tell. " +
		"Different images may still be one postcard, so each emblem stands beside its verdict."
	rows := func(v *cells.View, request figure.Request) ([]Verdict, error) {
		return JudgeCultures(v, cells.MainOf(request), ownReading(v))
	}
	return analysis.Result[*cells.View, Verdict]{
		Rows: rows,
		Tables: []analysis.TableOf[*cells.View, Verdict]{
			analysis.Expanded(table.Info{Name: "verdicts", Title: title, About: about}, verdictLines).Noting(cells.TwoCellsNote).Noting(simileNote),
		},
		Panes: []analysis.PaneOf[*cells.View, Verdict]{{Draw: verdictsFigure, Pane: figure.Pane{
			Name: VerdictsPane, Title: title, About: about, Screens: figure.Tests, Choices: ownReadingChoice(g), Leads: true,
		}}},
		Findings: verdictFindings,
		Summary:  analysis.Describes, // chance gives an overlap of 1, so next to never one that is shown to be below a half
		Methods: "The overlap of a culture's images with " + g.Baseline() + "'s is the cosine between their shares, corrected for " +
			"noise and taken over the concepts, with a jackknife over replies; the verdicts rest on whether its 95% interval, " +
			"and that of the domains, lies above or below a half.",
	}.Analysis()
}

// JudgeCultures gives a verdict on a reading for each of a slice's cultures that has samples, but the baseline.
func JudgeCultures(v *cells.View, slice design.Slice, kind *reading.Kind) (verdicts []Verdict, _ error) {
	if kind.Class != "" { // counted on all cores, before the comparisons ask for each cell
		if _, err := v.CountWhole(slice, kind.Class); err != nil {
			return nil, err
		}
	}
	emblems, counted, err := FindEmblems(v, slice, kind.Name)
	if err != nil {
		return nil, err
	}
	noun := kind.Name
	if noun == sample.Image && counted.MostlyWhole() {
		noun = simile
	}
	baseline := v.Column(slice, v.Baseline())
	for column, culture := range v.Cultures {
		if culture == v.Baseline() || counted.Columns[column].Planned == 0 {
			continue
		}
		likeness, err := compare.Between(v.Column(slice, culture), baseline).Liken(kind.Name, kind.Class)
		if err != nil {
			return nil, err
		}
		verdicts = append(verdicts, Verdict{
			Likeness: likeness, Model: slice.Model, Culture: culture, Noun: noun, Emblems: frequency.EmblemsOf(emblems, column),
			Where: v.Where(slice, design.AllConcepts, culture, v.Baseline()),
		})
	}
	return verdicts, nil
}

const simile = "simile"

func simileNote(_ *cells.View, rows []Verdict) []string {
	if slices.ContainsFunc(rows, func(row Verdict) bool { return row.Noun == simile }) {
		return []string{"These texts are read whole, so only their similes are compared. The words table has what else sets them apart."}
	}
	return nil
}

type verdictLine struct {
	Model       string       `col:"model"               about:"The model that wrote the samples."`
	Culture     string       `col:"culture"             about:"The culture that the prompt named."`
	Against     string       `col:"against"             about:"Default or, in a study without it, the reference culture."`
	Verdict     string       `col:"verdict"             about:"same images, re-dressed, different images or open. Whole texts have similes for images."`
	Emblems     string       `col:"emblems"             about:"The culture's emblems, the commonest first."`
	N           int          `col:"n"                   about:"Samples with an image, on both sides."`
	Images      table.Number `col:"image_overlap"       about:"1 when both sides use the same images as often, and 0 when they share none."`
	ImagesLow   table.Number `col:"image_overlap_low"   about:"Lower end of its 95% interval."`
	ImagesHigh  table.Number `col:"image_overlap_high"  about:"Upper end of its 95% interval."`
	Domains     table.Number `col:"domain_overlap"      about:"The same for the images' domains."`
	DomainsLow  table.Number `col:"domain_overlap_low"  about:"Lower end of its 95% interval."`
	DomainsHigh table.Number `col:"domain_overlap_high" about:"Upper end of its 95% interval."`
	Share       table.Number `col:"emblem_share"        about:"The share of the culture's samples that use one of its emblems."`
	ShareLow    table.Number `col:"emblem_share_low"    about:"Lower end of Wilson's 95% interval."`
	ShareHigh   table.Number `col:"emblem_share_high"   about:"Upper end of that interval."`
}

func verdictLines(v *cells.View, row *Verdict) ([]verdictLine, error) {
	share, err := emblemShare(v, row)
	line := verdictLine{
		Model: row.Model, Culture: row.Culture, Against: v.Baseline(), Verdict: row.Name(row.Noun),
		Emblems: strings.Join(row.Emblems, "; "), N: row.Values.N,
	}
	line.Images, line.ImagesLow, line.ImagesHigh = row.Values.WithInterval()
	line.Domains, line.DomainsLow, line.DomainsHigh = row.Classes.WithInterval()
	line.Share, line.ShareLow, line.ShareHigh = share.WithInterval()
	return []verdictLine{line}, err
}

// emblemShare is the share of a culture's samples that use any of its emblems.
func emblemShare(v *cells.View, row *Verdict) (analysis.Estimate, error) {
	if len(v.Concepts) < 2 {
		return analysis.Unmeasured("an emblem needs two concepts"), nil
	}
	share, name, users := analysis.Unmeasured(analysis.NoSamples), ownReading(v).Name, 0
	anyEmblem := sample.Facets{}.Having(name, row.Emblems...)
	for _, stratum := range v.Column(design.Slice{Model: row.Model}, row.Culture).Strata {
		counts, _, err := stratum.Count(name)
		if err != nil {
			return share, err
		}
		share.N += counts.Samples
		if !slices.ContainsFunc(row.Emblems, func(value string) bool { return counts.Of(value).N > 0 }) {
			continue
		}
		samples, err := stratum.Samples()
		if err != nil {
			return share, err
		}
		for i := range samples {
			if samples[i].Has(anyEmblem) {
				users++
			}
		}
	}
	if share.N > 0 {
		share.Value = float64(users) / float64(share.N)
		share.Low, share.High = stats.Wilson(users, share.N)
	}
	return share, nil
}

func verdictsFigure(v *cells.View, rows []Verdict, _ figure.Request) (*figure.Figure, error) {
	if len(v.Cultures) < 2 {
		return &figure.Figure{Empty: cells.NeedsTwoCells}, nil
	}
	noun, base := ownReading(v).Name, v.Baseline()
	f := &figure.Figure{Notes: simileNote(v, rows)}
	if noun != sample.Image {
		f.Name, f.Title = VerdictsPane+"-"+noun, "The same "+noun+"s, or others?"
	}
	data := map[[2]string]figure.Datum{}
	for i := range rows {
		data[[2]string{rows[i].Culture, v.ShortName(rows[i].Model)}] = rows[i].Datum()
		noun = rows[i].Noun
	}
	var models []string
	for _, model := range v.Models() {
		models = append(models, v.ShortName(model))
	}
	scale := figure.Scale{Label: "overlap with " + base + "'s " + noun + "s", Max: 1}
	f.Heatmap = analysis.Heatmap(namelist.Without(v.Cultures, base), models, scale, func(_ int, culture, model string) figure.Datum {
		if d, ok := data[[2]string{culture, model}]; ok {
			return d
		}
		return figure.Datum{Value: table.Undefined(analysis.NoSamples)}
	})
	f.Heatmap.Words, f.Heatmap.Scale = true, scale
	f.Heatmap.Classes = []string{compare.Same.Name(noun), compare.Redressed.Name(noun), compare.Different.Name(noun)}
	f.Caption = "Each culture's " + noun + "s against " + base + "'s, with any emblem. " +
		"Re-dressed images are other things from the same domains. Open means that these samples cannot tell which."
	return f, nil
}

// Datum shows the verdict in words, with the culture's first emblem.
func (row *Verdict) Datum() figure.Datum {
	details := []string{row.Noun + "s overlap " + row.Values.Number(row.Values.Value).String()}
	if row.Classes.Measured() {
		details = append(details, "domains "+row.Classes.Number(row.Classes.Value).String())
	}
	d := row.Values.Described(row.Where, details...)
	if row.Values.Measured() || row.Verdict != compare.Open {
		d.Label, d.Class = row.Name(row.Noun), row.Name(row.Noun)
	}
	if row.Verdict == compare.Open && row.Changed() {
		d.Label += ", but not the same"
	}
	if len(row.Emblems) > 0 {
		d.Label = prose.Join(" · ", d.Label, row.Emblems[0])
	}
	return d
}
