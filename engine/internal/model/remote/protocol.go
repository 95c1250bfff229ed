// Package remote is the plumbing that the protocols of model servers share: requests, failures,
// keeping keys secret, and embedding in batches. Each protocol is a package below this one.
package remote

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/provider"
)

// Protocol describes a provider and the servers that speak as it does.
type Protocol struct {
	Name string
	// KeyVars are the variables that may hold the provider's key, the preferred first.
	KeyVars []string
	// URLVar is the variable that overrides DefaultURL.
	URLVar, DefaultURL string
	// Locate turns an address as people write it into the base of the protocol's paths.
	Locate func(address string) (*url.URL, error)

	// Generator is nil for a protocol with no replies, and Embedder for one with no vectors.
	Generator func(server Server, model string) provider.Generator
	Embedder  func(server Server, model string) provider.Embedder
	// Tasks are the embedder prefixes that the protocol takes as a field, and not as text.
	Tasks []string
	// Serial is set if its servers answer one request at a time unless they are told otherwise.
	Serial bool
	// Flex is set if the protocol has a cheaper, slower tier.
	Flex bool
	// Models lists what a server offers, at no cost. It may be nil.
	Models func(ctx context.Context, server Server) ([]Listed, error)
}

// Listed is a model in a server's list.
type Listed struct {
	Name string
	// Deprecated is set for a model that is to be retired, and Retires says when, if that is known.
	Deprecated bool
	Retires    time.Time
}

// FlexTimeout is how long a request may wait in the flex tier's queue.
const FlexTimeout = 15 * time.Minute

// Server is one address, with the secrets and settings that belong to it.
type Server struct {
	URL *url.URL
	Key string
	// Headers go with every request, and are as secret as the key.
	Headers map[string]string
	// FinishReasons add to the protocol's words for a reply that ended as it should.
	FinishReasons []string
	// BatchSize lowers the protocol's limit on the texts in a request, and Task is one of its Tasks.
	BatchSize int
	Task      string
	// Flex asks for replies in the cheaper, slower tier.
	Flex bool
	// Transport replaces the network, if it is set.
	Transport http.RoundTripper
}

// Finished reports whether a reason is one of the protocol's or the server's own for a whole reply.
// A server that gives no reason is believed.
func (s Server) Finished(reason string, usual ...string) bool {
	matches := func(known string) bool { return strings.EqualFold(known, reason) }
	return reason == "" || slices.ContainsFunc(usual, matches) || slices.ContainsFunc(s.FinishReasons, matches)
}

// Tier is the value of the protocols' field for the tier, which is left out for the standard one.
func (s Server) Tier() string {
	if s.Flex {
		return "flex"
	}
	return ""
}

// FullPrice reports whether the tier that a server says it used is dearer than the one asked for.
func (s Server) FullPrice(used string) bool {
	return s.Flex && used != "" && !strings.EqualFold(used, s.Tier())
}

// ParseDate reads a date in a list of models, with or without a time. It is zero if there is none.
func ParseDate(text string) time.Time {
	day, _, _ := strings.Cut(text, "T")
	date, _ := time.Parse(time.DateOnly, day)
	return date
}

// String names the server without anything that could be secret.
func (s Server) String() string { return s.URL.Scheme + "://" + s.URL.Host }

// ParseAddress reads an address whose scheme may be left out. Its error does not repeat the address.
func ParseAddress(address string) (*url.URL, error) {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return nil, errors.New("it is not an http or https address")
	}
	u.Path, u.RawPath = strings.TrimRight(u.Path, "/"), ""
	return u, nil
}

// LocateRoot is a [Protocol.Locate] for protocols whose paths begin with a version, which people
// often write as part of the address.
func LocateRoot(version string) func(string) (*url.URL, error) {
	return func(address string) (*url.URL, error) {
		u, err := ParseAddress(address)
		if err == nil {
			u.Path = strings.TrimSuffix(u.Path, version)
		}
		return u, err
	}
}
