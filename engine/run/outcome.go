package run

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/dispatch"
	"github.com/troposcope/troposcope/engine/internal/model/connect"
	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// outcome is the run's error: one line that says how far it got, why, and how to go on.
func (r *Run) outcome() error {
	progress := r.Progress()
	r.mu.Lock()
	defer r.mu.Unlock()
	short := func(reason error) error {
		if progress.Done == progress.Total {
			return fmt.Errorf("%w with every reply but not every vector: %w", ErrStopped, reason)
		}
		return fmt.Errorf("%w with %d of %d %s: %w", ErrStopped, progress.Done, progress.Total, progress.Unit, reason)
	}
	fatal := r.state.fatal
	if errors.Is(fatal, store.ErrFull) || errors.Is(fatal, store.ErrBusy) {
		return short(fatal)
	}
	if fatal != nil {
		return fatal
	}
	reasons, badInput := r.shortfalls()
	line := plain.Line(strings.Join(reasons, ". "))
	switch {
	case len(reasons) == 0:
		return nil
	case r.alive.Err() != nil:
		return r.alive.Err()
	case badInput:
		return fault.Input("%s", line)
	default:
		return short(errors.New(line))
	}
}

// shortfalls explains each model that lacks something, and says whether any was given bad input.
func (r *Run) shortfalls() (reasons []string, badInput bool) {
	for _, m := range r.plan.models() {
		reason, input := r.shortfall(m)
		badInput = badInput || input
		if reason != "" && !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	if len(reasons) == 0 && r.state.later > 0 && r.plan.options.asksAll() {
		reasons = []string{"the rest wait on replies that could not be read or were not asked for; review them and run it again"}
	}
	return reasons, badInput
}

func (r *Run) shortfall(m *Model) (reason string, badInput bool) {
	t, halt := &m.tally, m.tally.halt()
	failure, isFailure := errors.AsType[*provider.Error](halt)
	complete := t.wanted == 0 && !t.incomplete
	switch {
	case complete && t.unusable != nil && !r.plan.options.KeepGoing:
		return fmt.Sprintf("%s: none of its replies can be used; the last: %v; %s", m.Name, t.unusable, t.unusable.Advice), true
	case complete:
		return "", false
	case errors.Is(halt, dispatch.ErrBudget):
		budget := r.plan.options.Budget
		return fmt.Sprintf("one more request could pass the budget of %g; run it again with a new budget to go on", budget), false
	case isFailure:
		reason = fmt.Sprintf("%s: %s; %s", m.Name, strings.TrimSuffix(failure.Error(), "."), m.advice(failure))
		if failure.Quota.Requests > 0 && m.role == connect.Replies {
			reason += "; " + t.timeUnderQuota(failure.Quota)
		}
		return reason, failure.Remedy == provider.Misconfigured
	case halt != nil:
		return halt.Error(), errors.Is(halt, fault.ErrInput)
	case r.asking.Err() != nil || t.lastFailure == nil:
		return "run it again to go on", false
	}
	return m.describeFailures(), false
}

// describeFailures explains the requests that failed while the model went on with the others.
func (m *Model) describeFailures() string {
	t := &m.tally
	if m.role == connect.Vectors {
		return fmt.Sprintf("%s gave no vector for %d of the texts (%v); run it again to retry them", m.Name, t.wanted, t.lastFailure)
	}
	advice := cmp.Or(t.lastFailure.Advice, "run it again to retry them, or with --retry-failed to ask for those alone")
	return fmt.Sprintf("%d failed on %s (%v); %s", t.Failed, m.Name, t.lastFailure, advice)
}

// advice says when and how to go on after a failure that has stopped the model.
func (m *Model) advice(failure *provider.Error) string {
	switch {
	case failure.Advice != "":
		return failure.Advice
	case m.hosted() && strings.HasSuffix(failure.Cause, remote.KeyRefused):
		return "check " + m.Route.KeySuspect()
	case failure.Setting == provider.SettingMaxTokens:
		return "change max_tokens to what the server asks for"
	case failure.Setting != "":
		return fmt.Sprintf("change %s or take it out, or ask this model in a study of its own", failure.Setting)
	case m.hosted() && failure.Remedy == provider.Misconfigured:
		return "check the model's name, the settings and the address in " + m.Route.AddressSource + ", or try `troposcope doctor`"
	case failure.Remedy == provider.Misconfigured:
		return "mend that and run it again"
	case failure.After > time.Minute:
		return "run it again after " + time.Now().Add(failure.After+time.Minute/2).Format("15:04 MST on 2 January")
	case failure.Remedy == provider.OutOfQuota:
		return "run it again once the account has credit or its limit is renewed"
	case failure.Unreachable:
		return "run it again once the server is up, or correct its address"
	}
	return "run it again when the server has recovered"
}

// whyUnusable explains a reply that holds no sample to use, and is nil for one that does.
func whyUnusable(status sample.Status, reply provider.Reply) *provider.Error {
	const shown, orCount = 100, ", or add --keep-going to collect such replies"
	why := &provider.Error{Remedy: provider.Misconfigured}
	empty := strings.TrimSpace(reply.Text) == ""
	if !empty {
		why.Detail = "“" + prose.Clip(plain.Line(reply.Text), shown) + "”"
	}
	switch {
	case status == sample.OK:
		return nil
	case status == sample.Refused:
		why.Cause, why.Advice = "refused", "reword the prompt"+orCount
	case status != sample.Truncated:
		why.Cause = "not in the form that the study reads"
		why.Advice = "reword the prompt (a grid takes any text with read = \"whole\")" + orCount
	case !empty && reply.Notice != "":
		why.Cause, why.Advice = "cut short", "it "+reply.Notice
	case !empty:
		why.Cause, why.Advice = "cut short", "raise max_tokens"+orCount
	case reply.Thinking != "" || reply.Usage.Output > 1:
		why.Cause, why.Advice = "empty, for thinking used up its tokens", `raise max_tokens, or set thinking = "off" or "low"`
	default:
		why.Cause, why.Advice = "empty", `check that it is a chat model; if it thinks, raise max_tokens or set thinking = "off"`
	}
	return why
}
