package languages

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

var (
	byPair = []string{sample.Model, sample.Culture, sample.Language}

	overviewPane = figure.Pane{
		Name: "languages", Title: "In English, and in its own language",
		Screens: figure.Tests, Follows: cells.ByModel, Opens: imagesPane.Name, Leads: true,
		About: "Each culture's commonest image when it is asked for in English and in another language, " +
			"and the commonest when that language is used with no culture named. " +
			"Images are read from the original and named in English, with their own words in brackets.",
	}
	imagesPane = figure.Pane{
		Name: "language-images", Title: "A culture's images in two languages", Screens: figure.Tests, Follows: byPair,
		About: "The images that the selected culture gets most, as a share of its replies in English and in another language.",
	}
	conceptsPane = figure.Pane{
		Name: "language-concepts", Title: "A culture's concepts in two languages", Screens: figure.Tests, Follows: byPair,
		About: "Each concept's commonest image for the selected culture and for no culture, in English and in another language.",
	}

	shareOfReplies = figure.Scale{Label: "share of the replies", Max: 1}
)

const notAsked = "This model was imported, so it was asked in no other language."

func (a *Asking) drawOverview(v *cells.View, rows []pair, _ figure.Request) (*figure.Figure, error) {
	shown := slices.DeleteFunc(slices.Clone(rows), func(p pair) bool { return p.isDefault() })
	if len(shown) == 0 {
		shown = rows
	}
	if len(shown) == 0 {
		return &figure.Figure{Empty: notAsked}, nil
	}
	h := &figure.Heatmap{Columns: []string{"in English", "in that language", "the language alone"}, Scale: shareOfReplies, Words: true}
	for i := range shown {
		p := &shown[i]
		h.Rows = append(h.Rows, p.culture+" · "+p.language)
		for _, s := range []*side{p.english, p.other, p.otherDefault} {
			h.Cells = append(h.Cells, p.qualified(s, s.commonest(&s.Counted, s.where)))
		}
	}
	return &figure.Figure{
		Caption: "The commonest image over all the concepts, with the number of replies that have it. The last column names no culture.",
		Notes:   a.tableNotes(v, rows),
		Heatmap: h,
	}, nil
}

// qualified gives a number from the pair's other language its doubt.
func (p *pair) qualified(s *side, d figure.Datum) figure.Datum {
	if p.doubt != nil && s.language != translate.English {
		d.Warning = p.doubt.reason
	}
	return d
}

// selected is the pair that comes nearest to a request: by its culture, then by its language.
// Where neither decides, a culture is preferred to Default.
func selected(rows []pair, request figure.Request) pair {
	misses := func(p pair) (n int) {
		if p.culture != request.Selection.Get(sample.Culture) {
			n += 4
		}
		if p.language != request.Selection.Get(sample.Language) {
			n += 2
		}
		if p.isDefault() {
			n++
		}
		return n
	}
	return slices.MinFunc(rows, func(a, b pair) int { return misses(a) - misses(b) })
}

func (p *pair) title() string { return p.culture + " in English and in " + p.language }

func (a *Asking) drawImages(v *cells.View, rows []pair, request figure.Request) (*figure.Figure, error) {
	const mostOfEach = 5
	if len(rows) == 0 {
		return &figure.Figure{Empty: notAsked}, nil
	}
	p := selected(rows, request)
	f := &figure.Figure{
		Title:   p.title(),
		Caption: "The commonest images of each language, as a share of its replies, with 95% intervals.",
		Notes:   a.tableNotes(v, []pair{p}),
	}
	var images design.Axis
	for _, s := range []*side{p.english, p.other} {
		for _, count := range s.Values.Counts[:min(len(s.Values.Counts), mostOfEach)] {
			images.Add(count.Value)
		}
	}
	if len(images.Names) == 0 {
		f.Empty = "No image has been read yet."
		return f, nil
	}
	uses := func(image string) int { return p.english.Values.Of(image).N + p.other.Values.Of(image).N }
	slices.SortStableFunc(images.Names, func(a, b string) int { return uses(b) - uses(a) })
	f.Bars = &figure.Bars{Scale: shareOfReplies}
	for _, image := range images.Names {
		f.Bars.Categories = append(f.Bars.Categories, p.other.name(image))
	}
	for _, s := range []*side{p.english, p.other} {
		series := figure.Series{Name: s.language}
		for _, image := range images.Names {
			series.Data = append(series.Data, p.qualified(s, s.share(image)))
		}
		f.Bars.Series = append(f.Bars.Series, series)
	}
	return f, nil
}

// share is that of the side's replies that have an image.
func (s *side) share(image string) figure.Datum {
	if s.N == 0 {
		return s.Datum(table.Undefined("no image has been read"), s.where)
	}
	n, of := s.Values.Of(image).N, s.Usable()
	d := s.Datum(cells.ShareOf(n, of), s.where.Having(sample.Image, image), plain.OutOf(n, of))
	low, high := stats.Wilson(n, of)
	d.Low, d.High = table.Num(low), table.Num(high)
	d.Count, d.N = n, of
	return d
}

func (a *Asking) drawConcepts(v *cells.View, rows []pair, request figure.Request) (*figure.Figure, error) {
	if len(rows) == 0 {
		return &figure.Figure{Empty: notAsked}, nil
	}
	p := selected(rows, request)
	sides := []*side{p.english, p.other}
	h := &figure.Heatmap{Rows: v.Concepts, Columns: []string{translate.English, p.language}, Scale: shareOfReplies, Words: true}
	if !p.isDefault() {
		sides = append(sides, p.englishDefault, p.otherDefault)
		h.Columns = append(h.Columns, "English alone", p.language+" alone")
	}
	for i, concept := range v.Concepts {
		for _, s := range sides {
			h.Cells = append(h.Cells, p.qualified(s, s.commonest(&s.concepts[i], v.Where(s.slice, concept, s.culture))))
		}
	}
	return &figure.Figure{
		Title:   p.title() + ", by concept",
		Caption: "Each cell's commonest image, with the number of its replies that have it. A language alone names no culture.",
		Notes:   a.tableNotes(v, []pair{p}),
		Heatmap: h,
	}, nil
}
