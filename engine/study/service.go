package study

import (
	"encoding/json"
	"maps"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
)

const mostInFlight = 4096

// Service holds the keys that say where models are served and what they cost.
// Only an endpoint's body is part of a sample's identity.
type Service struct {
	Endpoints map[string]Endpoint `toml:"endpoints,omitempty" json:"endpoints,omitempty"`
	// Prices are by model, as it is written in Models or Embedder.
	Prices map[string]Price `toml:"prices,omitempty" json:"prices,omitempty"`
}

// Endpoint is a server, or a pool of servers that hold the same models. One that is named after a
// provider and has no address sets limits for that provider.
type Endpoint struct {
	// Protocol is a provider's name. It defaults to the endpoint's name if that is one, else to openai.
	Protocol string `toml:"protocol,omitempty" json:"protocol,omitempty"`
	// URL is short for URLs with one entry.
	URL  string   `toml:"url,omitempty"  json:"url,omitempty"`
	URLs []string `toml:"urls,omitempty" json:"urls,omitempty"`
	// KeyEnv names the environment variable that holds the key.
	KeyEnv string `toml:"key_env,omitempty" json:"key_env,omitempty"`
	// HeadersEnv gives further headers, each with the environment variable that holds its value.
	HeadersEnv map[string]string `toml:"headers_env,omitempty" json:"headers_env,omitempty"`
	// Body holds further fields for each request for a reply, in the server's own words.
	Body map[string]any `toml:"body,omitempty" json:"body,omitempty"`
	// FinishReasons are this server's own words for a reply that ended as it should.
	FinishReasons []string `toml:"finish_reasons,omitempty" json:"finish_reasons,omitempty"`
	// BatchSize is the most texts in a request for vectors.
	BatchSize int `toml:"batch_size,omitempty" json:"batch_size,omitempty"`

	// Tier is "flex" for the provider's cheaper, slower tier, or "standard".
	Tier string `toml:"tier,omitempty" json:"tier,omitempty"`

	// Concurrency is the most requests in flight for each model on each server.
	Concurrency int `toml:"concurrency,omitempty" json:"concurrency,omitempty"`
	// The caps a minute are shared by all the endpoint's models and servers.
	RequestsPerMinute int `toml:"requests_per_minute,omitempty" json:"requests_per_minute,omitempty"`
	TokensPerMinute   int `toml:"tokens_per_minute,omitempty"   json:"tokens_per_minute,omitempty"`
	// Timeout is the seconds allowed for the first attempt at a request.
	Timeout float64 `toml:"timeout,omitempty" json:"timeout,omitempty"`
}

// Price is what a million tokens cost.
type Price struct {
	Input  float64 `toml:"input"  json:"input"`
	Output float64 `toml:"output" json:"output"`
}

// Flex reports whether replies are asked for in the flex tier.
func (e Endpoint) Flex() bool { return strings.EqualFold(e.Tier, "flex") }

// BodySetsTier reports whether the body chooses a tier or a speed, which changes what a reply costs.
func (e Endpoint) BodySetsTier() bool {
	for name := range e.Body {
		if name := fieldName(name); name == "servicetier" || name == "speed" {
			return true
		}
	}
	return false
}

// fieldName makes one spelling of a field's names in snake case and in camel case.
func fieldName(name string) string {
	return strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(name))
}

// Addresses lists URL and URLs together, each once.
func (e Endpoint) Addresses() []string {
	var all []string
	for _, address := range append([]string{e.URL}, e.URLs...) {
		address = strings.TrimSpace(address)
		if address != "" && !slices.Contains(all, address) {
			all = append(all, address)
		}
	}
	return all
}

// Body is the JSON of the fields that a model's endpoint adds to its requests, or nil.
func (s *Service) Body(model string) json.RawMessage {
	endpoint, _, _ := strings.Cut(model, ":")
	fields := s.Endpoints[endpoint].Body
	if len(fields) == 0 {
		return nil
	}
	body, _ := json.Marshal(fields) // Clone has refused what JSON cannot hold
	return body
}

// check reports the first endpoint or price that cannot be used, or that would put a secret
// in the store. Its message never repeats the secret.
func (s *Service) check() error {
	for _, name := range slices.Sorted(maps.Keys(s.Endpoints)) {
		if problem := s.Endpoints[name].problem(name); problem != "" {
			return fault.Input("[endpoints.%s]: %s", name, problem)
		}
	}
	for _, model := range slices.Sorted(maps.Keys(s.Prices)) {
		if price := s.Prices[model]; !within(price.Input, math.MaxFloat32) || !within(price.Output, math.MaxFloat32) {
			return fault.Input("[prices.%q]: input and output are prices for a million tokens, 0 or more", model)
		}
	}
	return nil
}

func (e Endpoint) problem(name string) string {
	const day = 24 * 60 * 60
	switch {
	case name == "" || strings.ContainsAny(name, ": \t"):
		return "an endpoint's name cannot be empty or hold a colon or a space"
	case BuiltIn(name + ":"):
		return "that name belongs to the built-in models: choose another"
	case !namesVariable(e.KeyEnv):
		return `key_env takes the name of an environment variable, such as "MY_API_KEY", and never the key itself`
	case e.Concurrency < 0 || e.Concurrency > mostInFlight:
		return "concurrency must be from 1 to 4096"
	case e.RequestsPerMinute < 0 || e.TokensPerMinute < 0:
		return "requests_per_minute and tokens_per_minute cannot be negative"
	case !within(e.Timeout, day):
		return "timeout is in seconds, up to 86400"
	case e.BatchSize < 0:
		return "batch_size cannot be negative"
	case e.Tier != "" && !e.Flex() && !strings.EqualFold(e.Tier, "standard"):
		return `tier must be "flex" or "standard"`
	case e.Tier != "" && e.BodySetsTier():
		return "tier and body both choose a tier: keep one"
	}
	for _, header := range slices.Sorted(maps.Keys(e.HeadersEnv)) {
		if variable := e.HeadersEnv[header]; !headerName.MatchString(header) || variable == "" || !namesVariable(variable) {
			return `headers_env gives each header the name of an environment variable, ` +
				`as in { api-key = "MY_API_KEY" }, and never the value itself`
		}
	}
	for _, address := range e.Addresses() {
		if problem := addressProblem(address); problem != "" {
			return problem
		}
	}
	return bodyProblem(e.Body)
}

var headerName = regexp.MustCompile(`^[\w-]+$`)

// bodyProblem refuses a field that holds a secret, or that would change what is asked or what it can cost.
func bodyProblem(fields map[string]any) string {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		switch fieldName(name) {
		case "key", "apikey", "token", "accesstoken", "authorization", "secret", "password":
			return "body cannot hold " + name + ", for the study is stored and shared: use key_env or headers_env"
		case "maxtokens", "maxcompletiontokens", "maxoutputtokens", "numpredict", "npredict":
			return "body cannot set " + name + ", for a budget rests on it: set max_tokens above the first [section]"
		case "model", "messages", "contents", "stream", "n", "bestof", "candidatecount":
			return "body cannot set " + name + ": each request asks the study's model and prompt for one whole reply"
		}
		inner, _ := fields[name].(map[string]any)
		if problem := bodyProblem(inner); problem != "" {
			return problem
		}
	}
	return ""
}

func addressProblem(address string) string {
	if strings.ContainsAny(address, "@?#") {
		return "a url cannot hold a user, a password or a query, for the study is stored and shared: name the key's variable in key_env"
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	if u, err := url.Parse(address); err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return `a url must look like "http://host:8000/v1"`
	}
	return ""
}

var variableName = regexp.MustCompile(`^([A-Za-z_]\w*)?$`)

// namesVariable tells a variable's name, or none, from a key pasted in its place.
func namesVariable(name string) bool {
	const shortestKey = 24
	looksRandom := len(name) >= shortestKey && name != strings.ToUpper(name) && strings.ContainsAny(name, "0123456789")
	return variableName.MatchString(name) && !looksRandom
}

func within(value, most float64) bool { return value >= 0 && value <= most }
