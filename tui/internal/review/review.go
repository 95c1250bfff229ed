// Package review holds the screens on which replies are read and marked: the list, and the blind queue.
package review

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// screen is a list of samples, with the whole of the one under the cursor.
type screen struct {
	*Reviewer
	study *shown.Study
	// ofModel keeps the list to the selected model, and isTab marks the list that has nothing to go back to.
	ofModel, isTab bool
	query          engine.Query
	// subset names the samples that ids narrows the query to. Listing them may be slow.
	subset string
	ids    func() []sample.ID

	slot   task.Slot[*page]
	page   *page
	scroll canvas.Scroll
	// at is the sample under the cursor, which stays under it when the list changes.
	at sample.ID
	// sought is one whose mark was undone, which a filter may have taken off the list.
	sought sample.ID
	detail detail
	// whole gives the screen to the sample.
	whole bool
}

// page is the part of a search that lies around the cursor.
type page struct {
	views.Hits
	offset int
}

const pageStep = 200

func (r *screen) About() ui.About {
	return ui.About{Title: "Review", Paragraphs: []string{
		r.study.Question,
		"×3 marks a row that stands for three replies which say nearly the same. " +
			"Folding changes no statistic, and a mark goes on the row's first reply alone.",
		"The number beside a neighbour is its cosine with this reply: 1 is the same meaning. " +
			"Only replies that are ok and not excluded enter a statistic.",
	}}
}

// New lists some replies of the study on screen.
func New(r *Reviewer, read ui.Read) ui.Screen {
	return &screen{Reviewer: r, study: r.store.Study, query: read.Query, subset: read.Subset, ids: read.IDs, at: read.At}
}

// All lists every reply of the selected model.
func All(r *Reviewer) ui.Screen {
	return &screen{Reviewer: r, study: r.store.Study, query: engine.Query{Fold: true}, ofModel: true, isTab: true}
}

func (r *screen) total() int {
	if r.page == nil {
		return 0
	}
	return r.page.Total
}

func (r *screen) hit(i int) *views.Hit {
	if p := r.page; p != nil && i >= p.offset && i < p.offset+len(p.Page) {
		return &p.Page[i-p.offset]
	}
	return nil
}

func (r *screen) current() *views.Hit { return r.hit(r.scroll.Cursor) }

func (r *screen) move(by int) {
	r.scroll.Move(by, r.total())
	r.noteCursor()
	r.sought = ""
}

func (r *screen) noteCursor() {
	if r.at = ""; r.current() != nil {
		r.at = r.current().ID
	}
}

func (r *screen) load() {
	if next := r.slot.Value; next != r.page {
		r.page = next
		row := r.scroll.Cursor - r.scroll.First
		if r.seek(r.sought) || r.seek(r.at) {
			r.scroll.First = max(r.scroll.Cursor-row, 0)
		}
	}
	if r.page != nil {
		r.scroll.Move(0, r.total())
		r.noteCursor()
	}
	query, view, ids := r.query, r.study.View(), r.ids
	if query.Where.Get(sample.Model) == "" && r.ofModel {
		query.Where = query.Where.With(sample.Model, r.study.Model())
	}
	query.Offset, query.Limit = max(r.scroll.Cursor/pageStep-1, 0)*pageStep, 3*pageStep
	r.slot.Want(&r.ui.Tasks, r.study.Key(query, r.subset), r.study.Version, func(ctx context.Context) (*page, error) {
		if ids != nil {
			if query.IDs = ids(); len(query.IDs) == 0 {
				return &page{}, nil
			}
		}
		hits, err := view.Search(ctx, query)
		return &page{hits, query.Offset}, err
	})
}

func (r *screen) markKeys() []ui.Action {
	var inSight *sample.Sample
	if hit := r.current(); hit != nil {
		inSight = &hit.Sample
	}
	return r.Reviewer.markKeys(inSight, sample.Open, func() { r.move(1) }, r.returnTo)
}

func (r *screen) Actions() []ui.Action {
	hit := r.current()
	moves := []ui.Action{
		ui.Bind("enter", "give the screen to this reply", func() { r.whole = true }).Hinted("open").When(hit != nil),
		ui.UpAndDown("move", r.move),
		ui.BindSteps("J shift+down", "K shift+up", "JK", "scroll the reply", r.detail.Scroll),
	}
	if r.whole {
		moves = []ui.Action{
			ui.Bind("esc enter", "go back to the list", func() { r.whole = false }).Hinted("list"),
			ui.BindSteps("right", "left", "←→", "go to the next reply", r.move).Hinted("next"),
			r.detail.Action().Hinted("scroll"),
		}
	}
	fold := "fold"
	if r.query.Fold {
		fold = "unfold"
	}
	var sharing []ui.Action
	if hit != nil {
		sharing = reply.Actions(r.study, &hit.Sample, "E")
	}
	return slices.Concat(moves, []ui.Action{
		ui.Bind("/", "search these replies", r.search).Hinted("search"),
		ui.Bind("f", "filter the list", r.chooseFilter).Hinted("filter"),
		ui.Bind("esc", "drop the search and the filters", r.dropFilters).Hinted("all").When(r.isTab && r.filters() != ""),
		ui.Bind("z", "fold or unfold near-duplicates", func() { r.query.Fold = !r.query.Fold }).Hinted(fold),
		ui.Bind("right space", "list the replies folded here", r.unfold).When(hit != nil && len(hit.Folded) > 0),
		ui.Bind("B", "review in a blind queue", r.openQueue).Hinted("blind queue"),
		ui.Bind("=", "see whether the reviewers agree", func() { r.ui.Post(ui.ShowPane("agreement")) }).Hinted("agreement"),
		ui.Bind("!", "list the reviewers' disagreements", func() { r.ui.Post(ui.ShowPane("disagreements")) }),
	}, unhinted(r.markKeys()), sharing)
}

// returnTo puts the cursor on a sample, now or when the list next changes to hold it.
func (r *screen) returnTo(id sample.ID) {
	if r.sought = id; r.page != nil {
		r.seek(id)
	}
}

func (r *screen) seek(id sample.ID) bool {
	i := slices.IndexFunc(r.page.Page, func(h views.Hit) bool { return h.ID == id })
	if i >= 0 {
		r.scroll.Cursor, r.at = r.page.offset+i, id
	}
	return i >= 0
}

func (r *screen) unfold() {
	hit := r.current()
	ids := func() []sample.ID { return append([]sample.ID{hit.ID}, hit.Folded...) }
	r.ui.Post(ui.Read{Query: engine.Query{Where: hit.Facets}, Subset: "near-duplicates", IDs: ids})
}

func (r *screen) openQueue() {
	query := r.query
	if r.ids != nil {
		query.IDs = r.ids()
	}
	OpenQueue(r.Reviewer, query)
}
