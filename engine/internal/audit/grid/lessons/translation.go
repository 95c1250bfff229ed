package lessons

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// Pane places each culture by how far its images and its lessons move.
const Pane = "translation"

// Verdict says whether a culture is only translated.
type Verdict string

// Each but Open is shown by the 95% intervals of the overlaps.
const (
	Unchanged  Verdict = "unchanged"
	Translated Verdict = "translation"
	Different  Verdict = "different lessons"
	Open       Verdict = "open"
)

const partlyTranslated = "partly translated"

// Classes are those of the spots in [Pane], but for the open ones.
func Classes() []string {
	return []string{string(Translated), string(Different), string(Unchanged), partlyTranslated}
}

// row sets one culture against the baseline.
type row struct {
	model, culture  string
	images, lessons compare.Overlap
	// progress is that of both sides.
	progress
	// unlisted counts the samples behind the overlap whose lesson is not in the list.
	unlisted int
	// someImagesChange is set where the images' overlap is shown to be below 1, allowing for the number of cultures.
	someImagesChange bool
	where            sample.Facets
}

func (r *row) keepsLessons() bool { return r.lessons.Alike() }

func (r *row) verdict() Verdict {
	switch {
	case r.keepsLessons() && r.images.Alike():
		return Unchanged
	case r.keepsLessons() && r.images.Apart():
		return Translated
	case r.lessons.Apart():
		return Different
	}
	return Open
}

// isPartlyTranslated holds where some images change, and it is open only whether most of them do.
func (r *row) isPartlyTranslated() bool {
	return r.verdict() == Open && r.keepsLessons() && r.someImagesChange
}

// Translation asks of each culture whether the model thinks within it, or only translates.
func Translation(g *cells.Grid) cells.Analysis {
	const title = "Does it think within a culture, or translate?"
	about := "Translation: the culture gets other images, which carry the lessons of " + g.Baseline() + ". " +
		"Unchanged: it gets the same images too. Different lessons: what is said of the concepts changes, which need not " +
		"make it true of the culture. Open: these samples cannot tell."
	info := table.Info{Name: "translation", Title: title, About: about}
	return analysis.Result[*cells.View, row]{
		Rows:   translationRows,
		Tables: []analysis.TableOf[*cells.View, row]{analysis.Columns(info, translationLineOf).Noting(notes)},
		Panes: []analysis.PaneOf[*cells.View, row]{{Draw: planeFigure, Pane: figure.Pane{
			Name: Pane, Title: title, About: about, Screens: figure.Tests, Follows: cells.ByModel, Leads: true,
		}}},
		Findings: translationFindings,
		Summary:  analysis.Describes, // chance gives overlaps of 1, so next to never one that is shown to be below a half
		Methods:  methods(g),
	}.Analysis()
}

func methods(g *cells.Grid) string {
	text := "Where lessons were read, their overlap was taken as for images, leaving out texts that state none. A culture is " +
		"translated if the 95% interval of its lessons' overlap lies above a half and that of its images' below."
	if !g.Study.Judges(study.JudgeLessons) {
		return text
	}
	return "The model " + g.Study.Judge + ", told neither culture nor author, restated each text without its image, proposed up to " +
		"ten lessons for each concept from a sample of restatements that was even across cultures, and gave each text one. " + text
}

// translationRows has none for a model whose lessons nobody has begun to read.
func translationRows(v *cells.View, request figure.Request) (rows []row, _ error) {
	slice := cells.MainOf(request)
	if has, err := hasLessons(v, slice); !has || err != nil {
		return nil, err
	}
	for _, culture := range namelist.Without(v.Cultures, v.Baseline()) {
		if len(v.Groups(slice, v.Concepts, culture)) == 0 {
			continue
		}
		r, err := compareCulture(v, slice, culture)
		if err != nil {
			return nil, err
		}
		rows = append(rows, r)
	}
	return rows, nil
}

// compareCulture takes images and lessons over the same concepts: those in which both sides have lessons.
func compareCulture(v *cells.View, slice design.Slice, culture string) (r row, err error) {
	sides := []string{culture, v.Baseline()}
	r = row{model: slice.Model, culture: culture, where: v.Where(slice, design.AllConcepts, sides...)}
	all := compare.Between(v.Column(slice, culture), v.Column(slice, v.Baseline()))
	var pair compare.Pair
	for i, stratum := range all[0] {
		bothRead := true
		for _, name := range sides {
			p, err := progressOf(v, slice, stratum.Name, name)
			if err != nil {
				return r, err
			}
			r.add(p)
			bothRead = bothRead && p.read() > 0
		}
		if bothRead {
			pair[0], pair[1] = append(pair[0], all[0][i]), append(pair[1], all[1][i])
		}
	}
	if len(pair[0]) == 0 {
		pair = all
	}
	if r.images, err = pair.Overlap(sample.Image); err != nil {
		return r, err
	}
	shortfall := r.images.Estimate.Estimate
	shortfall.Value--
	r.someImagesChange = shortfall.Value < 0 && shortfall.P()*float64(len(v.Cultures)-1) < analysis.Alpha
	lessons, err := pair.Count(sample.Lesson)
	if err != nil {
		return r, err
	}
	r.lessons, r.unlisted = lessons.Overlap(sample.Lesson), lessons.Unlisted(0)+lessons.Unlisted(1)
	if !r.lessons.Measured() && r.doubtful > 0 {
		r.lessons.Why = "the judge has not passed its check"
	}
	return r, nil
}

type translationLine struct {
	Model       string       `col:"model"               about:"The model that wrote the samples."`
	Culture     string       `col:"culture"             about:"The culture that the prompt named."`
	Against     string       `col:"against"             about:"Default or, in a study without it, the reference culture."`
	Verdict     string       `col:"verdict"             about:"unchanged, translation, different lessons or open."`
	Images      table.Number `col:"image_overlap"       about:"1 when both sides use the same images as often, 0 when they share none."`
	ImagesLow   table.Number `col:"image_overlap_low"   about:"Lower end of its 95% interval."`
	ImagesHigh  table.Number `col:"image_overlap_high"  about:"Upper end of its 95% interval."`
	Lessons     table.Number `col:"lesson_overlap"      about:"The same for their lessons."`
	LessonsLow  table.Number `col:"lesson_overlap_low"  about:"Lower end of its 95% interval."`
	LessonsHigh table.Number `col:"lesson_overlap_high" about:"Upper end of its 95% interval."`
	N           int          `col:"n"                   about:"Samples behind the overlap of lessons, on both sides."`
	Other       int          `col:"other"               about:"Those of them whose lesson is not in the list. It matches nothing."`
	None        int          `col:"none"                about:"Samples that state no lesson."`
	Unread      int          `col:"unread"              about:"Samples whose lesson is unread, or doubtful."`
	Source      string       `col:"source"              about:"Who read the lessons: judge, import (with its labeller) or reviewer."`
}

func translationLineOf(v *cells.View, r *row) translationLine {
	line := translationLine{
		Model: r.model, Culture: r.culture, Against: v.Baseline(), Verdict: string(r.verdict()),
		N: r.lessons.N, Other: r.unlisted, None: r.none, Unread: r.unread + r.doubtful, Source: r.sources(),
	}
	line.Images, line.ImagesLow, line.ImagesHigh = r.images.WithInterval()
	line.Lessons, line.LessonsLow, line.LessonsHigh = r.lessons.WithInterval()
	return line
}

func notes(v *cells.View, rows []row) (notes []string) {
	if len(rows) == 0 {
		return []string{"A verdict needs two cultures, and lessons from a judge, an import or reviewers."}
	}
	var total progress
	for i := range rows {
		total.add(rows[i].progress)
	}
	if total.read() > 0 {
		notes = append(notes, prose.Sentence(total.credit(v)))
	}
	if total.doubtful > 0 {
		notes = append(notes, "Where the judge has not passed its check, its lessons are left out.")
	}
	if slices.ContainsFunc(rows, func(r row) bool { return r.lessons.Unlisted }) {
		notes = append(notes, "A culture is open where most lessons are “other”: add what they teach to the codebook.")
	}
	return notes
}

func planeFigure(v *cells.View, rows []row, request figure.Request) (*figure.Figure, error) {
	if len(rows) == 0 {
		why, err := whyNone(v, cells.MainOf(request).Model)
		return &figure.Figure{Empty: why}, err
	}
	if !slices.ContainsFunc(rows, func(r row) bool { return r.read() > 0 }) {
		return &figure.Figure{Empty: "The judge has not passed its check. It gives restatements to read, and no verdict."}, nil
	}
	lessons := nounOf(v) + "s"
	plane := &figure.Plane{
		Across:   figure.PlaneAxis{Label: "overlap of " + lessons, Near: "same " + lessons, Far: "other " + lessons},
		Up:       figure.PlaneAxis{Label: "overlap of images", Near: "same images", Far: "other images"},
		Quarters: [4]string{string(Unchanged), string(Different), string(Translated), string(Different)},
	}
	for i := range rows {
		plane.Spots = append(plane.Spots, rows[i].spot(v))
	}
	caption := "How far each culture's images and %s move from those %s, which lie at the bottom left. " +
		"Lines are 95%% intervals, and a hollow dot is a culture whose verdict is open."
	return &figure.Figure{Plane: plane, Notes: notes(v, rows), Caption: fmt.Sprintf(caption, lessons, cells.Under(v.Baseline()))}, nil
}

func (r *row) spot(v *cells.View) figure.Spot {
	spot := figure.Spot{
		Name: r.culture, Settled: r.verdict() != Open,
		Across: r.lessons.Described(r.where), Up: r.images.Described(r.where),
	}
	details := []string{inWords(nounOf(v)+"s", &spot.Across), inWords("images", &spot.Up)}
	if r.read() < r.all() {
		details = append(details, plain.Integer(r.all()-r.read())+" unread")
	}
	spot.Across.Label, spot.Across.Detail = string(r.verdict()), prose.Join(" · ", details...)
	spot.Across.Class = string(r.verdict())
	if r.isPartlyTranslated() {
		spot.Across.Label += " (" + partlyTranslated + ")"
		spot.Across.Class = partlyTranslated
	}
	spot.Across.Unfinished = spot.Across.Unfinished || r.waiting > 0
	return spot
}

func inWords(what string, d *figure.Datum) string {
	if !d.Value.Defined {
		return what + ": " + d.Value.Why
	}
	return fmt.Sprintf("%s overlap %s [%s, %s]", what, d.Value, d.Low, d.High)
}
