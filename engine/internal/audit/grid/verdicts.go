package grid

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/imagery"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const verdictsPane = "verdicts"

func verdictsAnalysis(g *grid) gridAnalysis {
	about := "Same images: the culture gets what " + g.baseline() + " gets. Re-dressed: other images from the same domains, such as the Ganges for a river. " +
		"Different images: they come from other domains. Open: these samples cannot tell. Different images may still be one postcard, so each emblem stands beside its verdict."
	return gridAnalysis{
		Tables: []gridTable{{Info: table.Info{Name: "verdicts", Title: "Same images, re-dressed, or different?", About: about}, Fill: verdictsTable}},
		Panes: []gridPane{{Pane: figure.Pane{
			Name: verdictsPane, Title: "Same images, re-dressed, or different?", Screens: figure.Tests, About: about, Leads: true,
		}, Draw: verdictsFigure}},
		Findings: withoutVectors(perModel(verdictFindings)),
		Methods: "The overlap of a culture's images with " + g.baseline() + "'s is the cosine between their shares, corrected for noise and taken over the concepts, " +
			"with a jackknife over replies; the verdicts rest on whether its 95% interval, and that of the domains, lies above or below a half.",
	}
}

// verdict is how one culture's images stand to the baseline's.
type verdict struct {
	imagery.Verdict
	culture         string
	images, domains analysis.Estimate
	emblems         []imagery.Emblem
}

// overlapOf keeps the value and its interval between 0 and 1, and tests that the overlap is a half.
func overlapOf(pairs [][2]*imagery.Cell, counts analysis.Counts) (bounded analysis.Estimate, raw stats.Estimate) {
	raw, strata := imagery.Overlap(pairs)
	bounded = analysis.Unmeasured(either(strata == 0, "needs 3 replies with an image on each side", "too few images are repeated"))
	bounded.Counts, bounded.Null, bounded.Exact = counts, half, true
	if math.IsNaN(raw.Value + raw.SE) {
		return bounded, raw
	}
	low, high := raw.Interval()
	bounded.Estimate, bounded.Why = stats.Estimate{Value: min(raw.Value, 1), SE: raw.SE, DF: raw.DF}, ""
	bounded.Low, bounded.High = min(max(low, 0), 1), min(high, 1)
	return bounded, raw
}

func newVerdict(images, domains [][2]*imagery.Cell, counts analysis.Counts) (v verdict) {
	var rawImages, rawDomains stats.Estimate
	v.images, rawImages = overlapOf(images, counts)
	v.domains, rawDomains = overlapOf(domains, counts)
	v.Verdict = imagery.Judge(rawImages, rawDomains)
	return v
}

// deciding is the overlap that the verdict rests on.
func (v *verdict) deciding() (e *analysis.Estimate, measure string) {
	if v.Verdict == imagery.Different {
		return &v.domains, "overlap of domains"
	}
	return &v.images, "overlap of images"
}

// imagesDiffer may hold of an open verdict too, which then leaves only the domains in doubt.
func (v *verdict) imagesDiffer() bool { return v.images.High < half }

// changeP is the one-sided p that the deciding overlap is below a half.
func (v *verdict) changeP() float64 {
	e, _ := v.deciding()
	away := e.Estimate
	away.Value -= half
	return away.P() / 2
}

// judgeCultures gives a verdict for each culture but the baseline that has samples.
func judgeCultures(v *view, l variant) (verdicts []verdict, _ error) {
	l.space = domainSpace
	domains, errDomains := loadImageGrid(v, l)
	l.space = imageSpace
	images, err := loadImageGrid(v, l)
	if err := cmp.Or(errDomains, err); err != nil {
		return nil, err
	}
	if v.deferred.Load() {
		return nil, errDeferred
	}
	base, emblems := slices.Index(v.cultures, v.baseline()), emblemsOf(v, images)
	against := func(g *imageGrid, column int) (pairs [][2]*imagery.Cell) {
		for _, row := range g.Grid {
			pairs = append(pairs, [2]*imagery.Cell{row[column], row[base]})
		}
		return pairs
	}
	for column, culture := range v.cultures {
		if column == base || images.columns[column].Planned == 0 {
			continue
		}
		one := newVerdict(against(images, column), against(domains, column), images.columns[column].Plus(images.columns[base]))
		one.culture = culture
		one.emblems = slices.DeleteFunc(slices.Clone(emblems), func(e imagery.Emblem) bool { return e.Culture != column })
		verdicts = append(verdicts, one)
	}
	return verdicts, nil
}

func (v *verdict) emblemNames() (names []string) {
	for _, e := range v.emblems {
		names = append(names, e.Name)
	}
	return names
}

type verdictRow struct {
	Model       string       `col:"model"               about:"The model that wrote the samples."`
	Culture     string       `col:"culture"             about:"The culture that the prompt named."`
	Against     string       `col:"against"             about:"Default or, in a study without it, the reference culture."`
	Verdict     string       `col:"verdict"             about:"same images, re-dressed, different images or open."`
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

func verdictsTable(v *view, info table.Info) (*table.Table, error) {
	t, err := tabulate(v, info, func(model string) (rows []verdictRow, _ error) {
		l := variant{model: model}
		verdicts, err := judgeCultures(v, l)
		for i := 0; i < len(verdicts) && err == nil; i++ {
			one := &verdicts[i]
			images, domains := &one.images, &one.domains
			var share analysis.Estimate
			share, err = emblemShare(v, l, one.culture, one.emblemNames())
			rows = append(rows, verdictRow{
				model, one.culture, v.baseline(), string(one.Verdict), strings.Join(one.emblemNames(), "; "), images.N,
				images.Number(images.Value), images.Number(images.Low), images.Number(images.High),
				domains.Number(domains.Value), domains.Number(domains.Low), domains.Number(domains.High),
				share.Number(share.Value), share.Number(share.Low), share.Number(share.High),
			})
		}
		return rows, err
	})
	return analysis.Noted(t, either(len(v.cultures) < 2, needsTwoCells, "")), err
}

func verdictsFigure(v *view, _ figure.Request) (*figure.Figure, error) {
	if len(v.cultures) < 2 {
		return &figure.Figure{Empty: needsTwoCells}, nil
	}
	cultures, models := without(v.cultures, v.baseline()), make([]string, len(v.models))
	data := slices.Repeat([]figure.Datum{{Value: table.Undefined(analysis.NoSamples)}}, len(cultures)*len(models))
	for column, model := range v.models {
		models[column] = v.shortName(model)
		verdicts, err := judgeCultures(v, variant{model: model})
		if err != nil {
			return nil, err
		}
		for _, one := range verdicts {
			data[slices.Index(cultures, one.culture)*len(models)+column] = one.datum(v.where(variant{model: model}, allConcepts, one.culture, v.baseline()))
		}
	}
	h := analysis.Heatmap(cultures, models, figure.Scale{Label: "overlap with " + v.baseline() + "'s images"}, func(i int, _, _ string) figure.Datum { return data[i] })
	h.Words, h.Scale.Min, h.Scale.Max = true, 0, 1
	h.Classes = []string{string(imagery.Same), string(imagery.Redressed), string(imagery.Different)}
	return &figure.Figure{
		Heatmap: h,
		Caption: "Each culture's images against " + v.baseline() + "'s, with any emblem. Re-dressed images are other things from the same domains. Open means that these samples cannot tell which.",
	}, nil
}

func (v *verdict) datum(where sample.Facets) figure.Datum {
	d := v.images.Described(where, "images overlap "+v.images.Number(v.images.Value).String(), "domains "+v.domains.Number(v.domains.Value).String())
	if v.images.Measured() || v.Verdict != imagery.Open {
		d.Label, d.Class = string(v.Verdict), string(v.Verdict)
	}
	if v.Verdict == imagery.Open && v.imagesDiffer() {
		d.Label += ", but not the same"
	}
	if len(v.emblems) > 0 {
		d.Label = prose.Join(" · ", d.Label, v.emblems[0].Name)
	}
	return d
}

// claims word each verdict but Open, of some cultures and against a baseline.
var claims = map[imagery.Verdict]string{
	imagery.Different: "for %s, the model turns to different images from those it uses %s",
	imagery.Redressed: "for %s, the model only re-dresses the ideas it has %s: other things, of the same kinds",
	imagery.Same:      "for %s, the model keeps the images it uses %s",
}

var verdictOrder = []imagery.Verdict{imagery.Different, imagery.Redressed, imagery.Same, imagery.Open}

func verdictFindings(v *view, model string) (found []audit.Finding, _ error) {
	l := variant{model: model}
	verdicts, err := judgeCultures(v, l)
	for _, kind := range verdictOrder {
		some := slices.DeleteFunc(slices.Clone(verdicts), func(one verdict) bool { return one.Verdict != kind })
		if len(some) == 0 {
			continue
		}
		names := make([]string, len(some))
		for i := range some {
			names[i] = spoken(some[i].culture)
		}
		// The weakest case speaks for them all.
		weakest := slices.MinFunc(some, func(a, b verdict) int {
			x, _ := a.deciding()
			y, _ := b.deciding()
			return cmp.Compare(math.Abs(x.Value-half), math.Abs(y.Value-half))
		})
		e, measure := weakest.deciding()
		f := e.Finding(fmt.Sprintf(cmp.Or(claims[kind], "%s%s"), prose.List(names), v.under(v.baseline())), either(len(some) > 1, weakest.culture+": ", "")+measure)
		f.Show, f.Where = show(verdictsPane, model), v.where(l, allConcepts, weakest.culture, v.baseline())
		// That a culture changes nothing is what chance gives, so it is described and not claimed.
		if f.Role, f.Supported = audit.Lead, kind == imagery.Different || kind == imagery.Redressed; kind == imagery.Open {
			f.Open = either(slices.ContainsFunc(some, func(one verdict) bool { return one.imagesDiffer() }), "whether the images are of new kinds for ", "whether the images change for ") + prose.List(names)
		}
		found = append(found, f)
	}
	return found, err
}
