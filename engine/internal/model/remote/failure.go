package remote

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/provider"
)

const statusOverloaded = 529

// KeyRefused ends the cause of a failure that is the key's fault.
const KeyRefused = "key refused"

// Failure is an error that a server answered with. It unwraps to its Verdict.
type Failure struct {
	Verdict provider.Error
	Status  int
	// TooLong is set when the input does not fit the model.
	TooLong bool
	// NoModel is set when the server may not have a model of that name.
	NoModel bool
	// body may hold the key, so it is only ever searched.
	body []byte
}

func (f *Failure) Error() string { return f.Verdict.Error() }
func (f *Failure) Unwrap() error { return &f.Verdict }

// Mentions reports whether the server's answer holds any of these lower-case phrases.
func (f *Failure) Mentions(phrases ...string) bool {
	body := strings.ToLower(string(f.body))
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(body, phrase) })
}

// Invalid reports whether the server turned the request away, unbilled, for something in its fields.
func (f *Failure) Invalid() bool {
	if f.Status != http.StatusBadRequest && f.Status != http.StatusUnprocessableEntity {
		return false
	}
	remedy := f.Verdict.Remedy
	lasting := remedy == provider.GiveUp || remedy == provider.Misconfigured
	return lasting && !f.TooLong && f.Verdict.Billing == provider.NotBilled
}

// Decode reads the server's answer for a protocol's own fields, and reports whether it could.
func (f *Failure) Decode(into any) bool { return json.Unmarshal(f.body, into) == nil }

// Decide sets the remedy, and the cause after the status.
func (f *Failure) Decide(remedy provider.Remedy, cause string) {
	f.Verdict.Remedy, f.Verdict.Cause = remedy, fmt.Sprintf("%d %s", f.Status, cause)
}

// Garbled is the error for an answer that does not follow the protocol.
func Garbled(detail string) error {
	return &provider.Error{Remedy: provider.Retry, Cause: "garbled answer", Detail: detail, Billing: provider.Billed}
}

// WithUsage adds to a failed request's error the tokens that its answer reported, if it did.
func WithUsage(err error, usage provider.Usage) error {
	if failure, ok := errors.AsType[*provider.Error](err); ok && (usage.Input > 0 || usage.Output > 0) {
		failure.Billing = provider.Billed
		failure.Usage = provider.Usage{Input: max(usage.Input, 0), Output: max(usage.Output, 0)}
	}
	return err
}

// Failure reads an error that the server sent.
func (c *Client) Failure(status int, header http.Header, body []byte) *Failure {
	message, code := readError(body)
	accepted := status/100 == 2
	if accepted {
		status = http.StatusBadGateway
		if code >= 400 && code < 600 {
			status = code
		}
	}
	if target, err := url.Parse(header.Get("Location")); status/100 == 3 && err == nil {
		target.User, target.RawQuery = nil, ""
		message = fmt.Sprintf("the server points to %s, and a key is not sent on: give that address if you trust it", target)
	}
	f := &Failure{Status: status, body: body}
	f.Verdict.Detail = c.Excerpt(message)
	f.Verdict.After = retryAfter(header, time.Now())
	f.Decide(f.classify())
	if c.Classify != nil {
		c.Classify(f)
	}
	// A request that was turned away is free. One that broke after it was taken may not be.
	broke := f.Verdict.Remedy == provider.Retry && (accepted || status >= http.StatusInternalServerError)
	if broke || accepted && f.Verdict.Remedy == provider.GiveUp {
		f.Verdict.Billing = provider.MaybeBilled
	}
	return f
}

// settingWords are the protocols' words for each setting. A refusal of a temperature while thinking
// names both, and the first here counts.
var settingWords = []struct {
	setting provider.Setting
	words   []string
}{
	{provider.SettingTemperature, []string{"temperature"}},
	{provider.SettingTopP, []string{"top_p"}},
	{provider.SettingTopK, []string{"top_k"}},
	{provider.SettingTier, []string{"service_tier", "servicetier", "service tier"}},
	{provider.SettingMaxTokens, []string{"max_tokens", "max_completion_tokens", "max_output_tokens", "maxoutputtokens"}},
	{provider.SettingThinking, []string{"thinking", "think value", "effort", "reasoning", "output_config", "budget 0"}},
}

func (f *Failure) namedSetting() provider.Setting {
	for _, known := range settingWords {
		if f.Mentions(known.words...) {
			return known.setting
		}
	}
	return ""
}

func (f *Failure) classify() (provider.Remedy, string) {
	switch s := f.Status; {
	case s/100 == 3:
		return provider.Misconfigured, "redirect"
	case s == http.StatusUnauthorized, s == http.StatusForbidden:
		return provider.Misconfigured, KeyRefused
	case s == http.StatusProxyAuthRequired:
		f.Verdict.Advice = proxyAdvice
		return provider.Misconfigured, "proxy refused"
	case s == http.StatusPaymentRequired:
		return provider.OutOfQuota, "out of credit"
	case s == http.StatusNotFound, s == http.StatusMethodNotAllowed, s == http.StatusGone:
		f.NoModel = true
		return provider.Misconfigured, "no such model or path"
	case s == http.StatusNotImplemented:
		return provider.Misconfigured, "not supported"
	case s == http.StatusTooManyRequests:
		return provider.SlowDown, "rate limit"
	case s == statusOverloaded, s == http.StatusServiceUnavailable:
		return provider.SlowDown, "overloaded"
	case s == http.StatusRequestTimeout, s == http.StatusConflict:
		return provider.Retry, strings.ToLower(http.StatusText(s))
	case s == http.StatusRequestEntityTooLarge, f.saysTooLong():
		f.TooLong = true
		return provider.GiveUp, "input too long"
	case s >= http.StatusInternalServerError:
		return provider.Retry, "server error"
	case f.Mentions("invalid model", "not a valid model", "model_not_found", "model not exist", "supported api model names"):
		f.NoModel = true
		return provider.Misconfigured, "model refused"
	case f.namedSetting() != "":
		f.Verdict.Setting = f.namedSetting()
		return provider.Misconfigured, "setting refused"
	case f.Mentions("not a chat model", "does not support", "not oai compatible"):
		return provider.Misconfigured, "model refused"
	}
	return provider.GiveUp, "request refused"
}

// saysTooLong knows the wording of several servers, for they share no code for it. llama.cpp gives
// it with a 500.
func (f *Failure) saysTooLong() bool {
	return f.Mentions("context_length_exceeded", "maximum context length", "maximum input length", "exceeds the context length",
		"exceeds maximum context", "exceed_context_size", "too large to process", "larger than the max context",
		"prompt is too long", "max_tokens_per_request", "exceeds the maximum number of tokens")
}

// refusesBatch reports whether the server takes fewer texts in a request.
func (f *Failure) refusesBatch() bool {
	return f.Status/100 == 4 && f.Verdict.Remedy == provider.GiveUp &&
		f.Mentions("batch size", "batch_size", "in one batch", "too many inputs", "number of inputs", "array too long")
}

// readError finds the message, and any numeric code, in the shapes that servers give errors.
func readError(body []byte) (message string, code int) {
	var outer struct {
		Error           json.RawMessage
		Message, Detail string
	}
	if json.Unmarshal(body, &outer) != nil {
		return string(body), 0
	}
	if json.Unmarshal(outer.Error, &message) == nil && message != "" {
		return message, 0
	}
	var inner struct {
		Message string
		Code    json.RawMessage
		// Metadata is where OpenRouter puts the words of the server behind it.
		Metadata struct{ Raw string }
	}
	_ = json.Unmarshal(outer.Error, &inner) // any other shape is shown as it came
	code, _ = strconv.Atoi(strings.Trim(string(inner.Code), `"`))
	if inner.Metadata.Raw != "" {
		cause, _ := readError([]byte(inner.Metadata.Raw))
		return inner.Message + ": " + cause, code
	}
	return cmp.Or(inner.Message, outer.Message, outer.Detail, string(body)), code
}

func retryAfter(header http.Header, now time.Time) time.Duration {
	const longest = 366 * 24 * time.Hour
	span := func(text string, unit time.Duration) time.Duration {
		if n, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil && n > 0 {
			return time.Duration(min(n*float64(unit), float64(longest)))
		}
		return 0
	}
	after := header.Get("Retry-After")
	wait := cmp.Or(span(header.Get("Retry-After-Ms"), time.Millisecond), span(after, time.Second))
	if wait > 0 {
		return wait
	}
	date, err := http.ParseTime(after)
	if err != nil {
		return 0
	}
	if theirs, err := http.ParseTime(header.Get("Date")); err == nil {
		now = theirs // the two clocks may differ
	}
	return min(max(date.Sub(now), 0), longest)
}
