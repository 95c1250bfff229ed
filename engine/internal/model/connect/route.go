// Package connect finds the generator or embedder behind a name such as "ollama:llama3.2".
package connect

import (
	"cmp"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/model/local"
	"github.com/troposcope/troposcope/engine/internal/model/prices"
	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/internal/model/remote/openai"
	"github.com/troposcope/troposcope/engine/study"
)

const builtIn = "local"

// Role is what a model is wanted for.
type Role uint8

// The roles.
const (
	Replies Role = iota
	Vectors
)

// Route is the way to a model.
type Route struct {
	// Model is Endpoint:Name, where Endpoint may be a provider.
	Model, Endpoint, Name string
	// Limits is the study's table for the endpoint, if it has one.
	Limits study.Endpoint
	// Prefix is to go before each text that an embedder is given.
	Prefix string

	// The rest are unset for a built-in model.

	Protocol *remote.Protocol
	// Flex is set if requests go in the flex tier, which has no embeddings.
	Flex    bool
	Servers []remote.Server
	// AddressSource is the variable or the table that sets the servers' addresses.
	AddressSource string
	// KeyVars are the variables that may hold the key. With none, no key is sent.
	KeyVars []string
}

// Find checks a model's name and works out its servers. It contacts nothing and needs no key.
func Find(service study.Service, model string, role Role) (*Route, error) {
	var prefix string
	if role == Vectors {
		model, prefix = study.SplitEmbedder(model)
	}
	endpoint, name, found := strings.Cut(model, ":")
	switch {
	case !found || endpoint == "":
		known := strings.Join(providers(service), ", ")
		return nil, fault.Input("the model %q needs its provider: write PROVIDER:NAME, with one of %s", model, known)
	case name == "" || strings.TrimSpace(name) != name || strings.ContainsFunc(name, unicode.IsControl):
		return nil, fault.Input("the model %q needs its name straight after the colon", model)
	}
	limits, named := service.Endpoints[endpoint]
	r := &Route{Model: model, Endpoint: endpoint, Name: name, Limits: limits, Prefix: prefix}
	r.Flex = limits.Flex() && role == Replies
	if endpoint == builtIn {
		return r, local.Check(name)
	}
	own := protocolNamed(endpoint)
	if !named && own == nil {
		return nil, fault.Input("%s: %w", model, fault.Unknown("provider", endpoint, providers(service)))
	}
	r.Protocol = cmp.Or(own, &openai.Protocol)
	if limits.Protocol != "" {
		r.Protocol = protocolNamed(strings.ToLower(limits.Protocol))
	}
	switch {
	case r.Protocol == nil:
		return nil, fault.Input("[endpoints.%s]: %w", endpoint, fault.Unknown("protocol", limits.Protocol, protocolNames()))
	case limits.Flex() && !r.Protocol.Flex:
		return nil, fault.Input("[endpoints.%s]: %s has no flex tier: take tier out", endpoint, r.Protocol.Name)
	case role == Vectors && r.Protocol.Embedder == nil:
		return nil, fault.Input("%s cannot be an embedder, for %s has no embeddings: try %s",
			model, r.Protocol.Name, study.DefaultEmbedder)
	case role == Replies && r.Protocol.Generator == nil:
		return nil, fault.Input("%s cannot be asked, for %s has only embeddings", model, r.Protocol.Name)
	}
	return r, r.locate(r.Protocol == own)
}

func providers(service study.Service) []string {
	names := append([]string{builtIn}, protocolNames()...)
	for _, name := range slices.Sorted(maps.Keys(service.Endpoints)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// locate gives a provider's key only to the provider's own address, or the one in its variable.
// An address in a study file, which may have come from anyone, gets just the key that the file names.
func (r *Route) locate(isProvider bool) error {
	addresses := r.Limits.Addresses()
	r.AddressSource = "[endpoints." + r.Endpoint + "]"
	if len(addresses) == 0 {
		if !isProvider {
			return fault.Input(`[endpoints.%s] has no address: add url = "http://host:8000/v1"`, r.Endpoint)
		}
		r.AddressSource, r.KeyVars = r.Protocol.URLVar, r.Protocol.KeyVars
		addresses = []string{cmp.Or(variable(r.AddressSource), r.Protocol.DefaultURL)}
	}
	if r.Limits.KeyEnv != "" {
		r.KeyVars = []string{r.Limits.KeyEnv}
	}
	server := remote.Server{
		Key:           variable(KeyVar(r.KeyVars)),
		Headers:       map[string]string{},
		FinishReasons: r.Limits.FinishReasons,
		BatchSize:     r.Limits.BatchSize,
		Flex:          r.Flex,
	}
	for header, name := range r.Limits.HeadersEnv {
		server.Headers[header] = variable(name)
	}
	if slices.Contains(r.Protocol.Tasks, r.Prefix) {
		server.Task, r.Prefix = r.Prefix, ""
	}
	for _, address := range addresses {
		var err error
		if server.URL, err = r.Protocol.Locate(address); err != nil {
			return fault.Input("the address in %s cannot be used: %w", r.AddressSource, err)
		}
		r.Servers = append(r.Servers, server)
	}
	return nil
}

// BuiltIn reports whether the model runs in this process.
func (r *Route) BuiltIn() bool { return r.Protocol == nil }

// UseTransport sends the route's requests through a transport, in place of the network. Nil is the network.
func (r *Route) UseTransport(transport http.RoundTripper) {
	for i := range r.Servers {
		r.Servers[i].Transport = transport
	}
}

// ListedPrice is the model's price in the built-in list. That holds only at the provider's own address,
// and only in a tier that the list knows.
func (r *Route) ListedPrice(now time.Time) (prices.Listed, bool) {
	if len(r.Servers) != 1 || r.Servers[0].URL.Scheme != "https" || r.Limits.BodySetsTier() {
		return prices.Listed{}, false
	}
	return prices.Find(strings.ToLower(r.Servers[0].URL.Host), r.Name, now)
}

// Timeout is the time allowed for the first attempt at a request.
func (r *Route) Timeout() time.Duration {
	const usual = 2 * time.Minute
	switch {
	case r.Limits.Timeout > 0:
		return time.Duration(r.Limits.Timeout * float64(time.Second))
	case r.Flex:
		return remote.FlexTimeout
	}
	return usual
}

// CheckKey reports a key that is wanted and missing, or that cannot be sent.
func (r *Route) CheckKey() error {
	for _, name := range append(r.headerVars(), KeyVar(r.KeyVars)) {
		if strings.ContainsFunc(variable(name), func(c rune) bool { return c < ' ' || c > '~' }) {
			return fault.Input("%s holds a character that no key has: copy the key again", name)
		}
		if name != "" && variable(name) == "" {
			return fault.Input("%s needs a header's value: set %s", r.Model, name)
		}
	}
	if len(r.KeyVars) == 0 || r.Servers[0].Key != "" {
		return nil
	}
	message := r.Model + " needs a key: set " + strings.Join(r.KeyVars, " or ")
	if r.Limits.KeyEnv == "" && variable(r.Protocol.URLVar) != "" {
		message += " (to any word, if the server at " + r.Protocol.URLVar + " wants none)"
	}
	return fault.Input("%s", message)
}

func (r *Route) headerVars() []string { return slices.Sorted(maps.Values(r.Limits.HeadersEnv)) }

// KeyVar returns the first of these variables that is set, or "".
func KeyVar(names []string) string {
	for _, name := range names {
		if variable(name) != "" {
			return name
		}
	}
	return ""
}

// variable drops the quotes and line ends that a .env file or a Windows shell leaves on a value.
func variable(name string) string { return strings.Trim(os.Getenv(name), " \t\r\n\"'") }

// KeySuspect is what to check when a server refuses the key.
func (r *Route) KeySuspect() string {
	if name := KeyVar(slices.Concat(r.KeyVars, r.headerVars())); name != "" {
		return "the key in " + name
	}
	return "whether the server wants a key (key_env)"
}

// Destination says where requests go, and which key goes with them.
func (r *Route) Destination(servers ...remote.Server) string {
	var names []string
	for _, server := range servers {
		names = append(names, server.String())
	}
	var sent []string
	if len(r.KeyVars) > 0 {
		sent = append(sent, "the key in "+cmp.Or(KeyVar(r.KeyVars), r.KeyVars[0]))
	}
	if vars := r.headerVars(); len(vars) > 0 {
		sent = append(sent, "headers from "+strings.Join(vars, ", "))
	}
	return strings.Join(names, ", ") + ", with " + cmp.Or(strings.Join(sent, " and "), "no key")
}
