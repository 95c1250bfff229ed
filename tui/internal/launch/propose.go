package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/tui/internal/dialog"
	"github.com/troposcope/troposcope/tui/internal/task"
)

// Request is a run that someone has asked for on screen.
type Request struct {
	// Study is called in the background.
	Study   func() (*study.Study, error)
	Options engine.RunOptions
	// Form is the one that was filled in, if any. It stays open to show a mistake.
	Form *dialog.Form
	// Question heads a form that shows the cost even of a run that is free.
	Question string
	// Then is called once the study is on screen, unless it is nil.
	Then func()

	// waits says how long its built-in models take.
	waits string
}

// Propose starts a run that costs nothing, and asks first about any other.
func (l *Launcher) Propose(r Request) {
	from := l.store.Engine
	if r.Form != nil {
		r.Form.Wait()
	}
	l.ui.Tasks.Go(func(ctx context.Context) task.Done {
		s, err := r.Study()
		var estimate *run.Estimate
		if err == nil {
			estimate, err = from.Estimate(ctx, s, r.Options)
		}
		if err == nil && len(estimate.Warnings) > 0 {
			err = errors.New(estimate.Warnings[0])
		}
		if err == nil && r.Question != "" {
			r.waits = describeWaits(s, estimate)
		}
		return func() {
			switch {
			case r.Form != nil && r.Form.Closed():
			case err != nil:
				l.refuse(r.Form, err)
			case r.Question != "", l.needsConsent(estimate, r.Options):
				l.confirm(r, s, estimate)
			default:
				l.launch(r, s)
			}
		}
	})
}

func (l *Launcher) refuse(form *dialog.Form, err error) {
	if form != nil && !form.Closed() {
		form.Fail(err)
	} else {
		l.ui.Fail(err)
	}
}

// needsConsent lets failures be asked again with one key, as they were agreed to once, unless a budget held them.
func (l *Launcher) needsConsent(estimate *run.Estimate, options engine.RunOptions) bool {
	if l.Active() && !l.Quiet && l.Run.Study() != estimate.Study {
		return true
	}
	all := slices.Concat(estimate.Models, estimate.Embedders)
	return (!options.OnlyFailed || l.Progress.Budget > 0) && slices.ContainsFunc(all, func(m run.ModelEstimate) bool {
		return m.Lacking > 0 && !study.BuiltIn(m.Model)
	})
}

// describeWaits times the processor, so it is called in the background.
func describeWaits(s *study.Study, estimate *run.Estimate) (text string) {
	for _, m := range estimate.Models {
		if m.Lacking == 0 || !study.BuiltIn(m.Model) {
			continue
		}
		if wait := studies.DescribeWait(s, m.Model, m.Lacking); wait != "" {
			text += " " + study.ShortName(m.Model) + ": " + wait
		}
	}
	return text
}

func describeCost(estimate *run.Estimate) string {
	switch {
	case !estimate.Cost.Defined:
		return "The cost is unknown, because the study gives no price."
	case estimate.Cost.Value == 0:
		return "It costs nothing."
	case estimate.PricesOf.IsZero():
		return "The estimated cost is " + estimate.Cost.Money() + ", in the currency of the study's prices."
	}
	return "The estimated cost is $" + estimate.Cost.Money() + ", at the prices of " + estimate.PricesOf.Format("2 January 2006") + "."
}

func (l *Launcher) confirm(r Request, s *study.Study, estimate *run.Estimate) {
	var asks []string
	for i, m := range slices.Concat(estimate.Models, estimate.Embedders) {
		if m.Lacking > 0 {
			noun := "reply"
			if i >= len(estimate.Models) {
				noun = "vector"
			}
			asks = append(asks, m.Model+" for "+plain.Count(m.Lacking, noun))
		}
	}
	cost, left := describeCost(estimate)+r.waits, ""
	if l.Active() {
		cost += " The run under way stops first, and keeps its replies."
	}
	if p := l.Progress; p.Budget > 0 {
		left = table.Num(max(p.Budget-p.Cost.Or(0), 0)).Money()
	}
	budget := dialog.Line("Budget", left, "no limit").ShownIf(func() bool { return estimate.Cost.Or(0) > 0 })
	intro := "This asks " + cmp.Or(strings.Join(asks, " and "), "for nothing new") + ". " + cost
	title := cmp.Or(r.Question, "Run "+estimate.Study+"?")
	r.Form = &dialog.Form{Title: title, Intro: intro, Fields: []*dialog.Field{budget}, Verb: "run", Submit: func() error {
		if budget.Text() != "" {
			amount, err := strconv.ParseFloat(budget.Text(), 64)
			if err != nil || !(amount > 0) || math.IsInf(amount, 0) {
				return fmt.Errorf("the budget is %q: give an amount above 0, such as 2.50, or leave it empty", budget.Text())
			}
			r.Options.Budget = amount
		}
		r.Form.Wait()
		l.launch(r, s)
		return nil
	}}
	l.ui.Post(r.Form)
}

func (l *Launcher) launch(r Request, s *study.Study) {
	l.start(s, r.Options, false, func(err error) {
		if err != nil {
			l.refuse(r.Form, err)
			return
		}
		if r.Form != nil {
			r.Form.Close()
		}
		if current := l.store.Study; current == nil || current.Name != l.Run.Study() {
			l.store.Open(l.Run.Study(), r.Then)
			return
		}
		l.store.Study.EndReplay()
		if l.store.Refresh(func() {}); r.Then != nil {
			r.Then()
		}
	})
}

// RunAgain asks for what the study on screen lacks.
func (l *Launcher) RunAgain(options engine.RunOptions) {
	view := l.store.Study.Live
	l.Propose(Request{Study: func() (*study.Study, error) { return view.Study(), nil }, Options: options})
}
