package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/dialog"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// filters says in words what narrows the list.
func (r *screen) filters() string { return inWords(r.study, &r.query, r.subset) }

func inWords(of *shown.Study, q *engine.Query, more ...string) string {
	parts := []string{reply.Place(of, q.Where, nil), strings.Join(more, " "), string(q.Status), reply.Quoted(q.Text), q.Image, q.Domain}
	if q.Label != "" {
		parts = append(parts, "labelled "+q.Label)
	}
	if q.Unlabelled != "" {
		parts = append(parts, "not labelled by "+q.Unlabelled)
	}
	if q.Excluded {
		parts = append(parts, "excluded")
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// narrow changes the query, and starts from the top of the new list.
func (r *screen) narrow(change func(*engine.Query)) {
	change(&r.query)
	r.scroll, r.whole = canvas.Scroll{}, false
	r.move(0)
}

func (r *screen) dropFilters() {
	r.subset, r.ids = "", nil
	r.narrow(func(q *engine.Query) { *q = engine.Query{Fold: q.Fold} })
}

func (r *screen) chooseFilter() {
	const all = "(all)"
	var items []dialog.Item
	offer := func(name, current string, options []string, set func(q *engine.Query, value string)) {
		items = append(items, dialog.Item{Label: name, Detail: current, Do: func() {
			r.ui.Post(dialog.Choice(name, append([]string{all}, options...), cmp.Or(current, all), func(value string) {
				r.narrow(func(q *engine.Query) { set(q, strings.TrimPrefix(value, all)) })
			}))
		}})
	}
	for _, facet := range r.study.Facets {
		if values := r.study.Values[facet]; facet != sample.Model && len(values) > 1 {
			offer(facet, r.query.Where.Get(facet), values, func(q *engine.Query, value string) {
				if q.Where = q.Where.With(facet, value); value == "" {
					q.Where = slices.DeleteFunc(q.Where, func(f sample.Facet) bool { return f.Name == facet })
				}
			})
		}
	}
	statuses := []string{
		string(sample.OK), string(sample.Refused), string(sample.Truncated),
		string(sample.Unread), string(sample.Failed), string(sample.Superseded),
	}
	offer("status", string(r.query.Status), statuses, func(q *engine.Query, value string) { q.Status = sample.Status(value) })
	offer("label", r.query.Label, r.study.Labels, func(q *engine.Query, value string) { q.Label = value })
	r.ui.Post(dialog.Menu("Filter by", append(items,
		dialog.Item{Label: "not labelled by me", Current: r.query.Unlabelled != "", Do: r.toggleUnlabelled},
		dialog.Item{Label: "excluded", Current: r.query.Excluded, Do: func() { r.narrow(func(q *engine.Query) { q.Excluded = !q.Excluded }) }},
		dialog.Item{Label: "no filter", Do: r.dropFilters},
	)))
}

func (r *screen) toggleUnlabelled() {
	r.named(func() {
		r.narrow(func(q *engine.Query) {
			if q.Unlabelled == "" {
				q.Unlabelled = r.name
			} else {
				q.Unlabelled = ""
			}
		})
	})
}

// Search enters the list of every reply, with the search bar open.
func Search(r *Reviewer) {
	all := &screen{Reviewer: r, study: r.store.Study, query: engine.Query{Fold: true}, ofModel: true}
	r.ui.Post(ui.Enter{Screen: all})
	all.search()
}

func (r *screen) search() {
	r.ui.Post(dialog.Search(r.query.Text, func(text string) {
		if text != r.query.Text {
			r.narrow(func(q *engine.Query) { q.Text = text })
		}
	}, nil))
}
