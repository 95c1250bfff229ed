package provider

import "time"

// Error is a failed request, with what the engine should do about it.
// Any other error from a provider is taken as [Retry].
type Error struct {
	Remedy Remedy
	// Cause is a few words that group like failures, such as "429 rate limit".
	Cause string
	// Detail is the server's own message. It never holds a key.
	Detail string
	// After is how long the server asked us to wait, if it did.
	After time.Duration
	// Unreachable is set when no connection was made, so the request itself is not at fault.
	Unreachable bool
	// Advice says what to change, if the provider knows better than the remedy alone can tell.
	Advice string
	// Setting is the study's key that the server refused, if it named one.
	Setting Setting
	// Billing says whether the request cost anything, and Usage how much if the server told.
	Billing Billing
	Usage   Usage
	// Quota is the limit that the request ran into, if the server named it.
	Quota Quota
}

// Setting is a key of a study file that a model may refuse.
type Setting string

// The settings that a refusal can name.
const (
	SettingTemperature Setting = "temperature"
	SettingTopP        Setting = "top_p"
	SettingTopK        Setting = "top_k"
	SettingThinking    Setting = "thinking"
	SettingMaxTokens   Setting = "max_tokens"
	SettingTier        Setting = "tier"
)

// Billing is what is known of the cost of a failed request.
type Billing uint8

// A request that is billed or may be, and has no [Error.Usage], is charged the most it could cost.
const (
	NotBilled Billing = iota
	MaybeBilled
	Billed
)

// Quota is a limit of so many requests in each period.
type Quota struct {
	Requests int
	Per      time.Duration
}

func (e *Error) Error() string {
	if e.Detail == "" {
		return e.Cause
	}
	return e.Cause + ": " + e.Detail
}

// Remedy is what to do about a failed request.
type Remedy uint8

// The remedies, from the mildest.
const (
	// Retry asks again after a pause.
	Retry Remedy = iota
	// SlowDown asks again, with fewer requests in flight.
	SlowDown
	// GiveUp marks this sample as failed and goes on with the others.
	GiveUp
	// OutOfQuota stops asking this model; a later run resumes.
	OutOfQuota
	// Misconfigured stops asking this model: the key, the name or a setting is wrong.
	Misconfigured
)
