// Package remote is the plumbing that the protocols of model servers share: requests, failures,
// keeping keys secret, and embedding in batches. Each protocol is a package below this one.
package remote

import (
	"context"
	"errors"
	"net/url"
	"strings"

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
	// Models lists what a server offers, at no cost. It may be nil.
	Models func(ctx context.Context, server Server) ([]string, error)
}

// Server is one address, with the key that belongs to it.
type Server struct {
	URL *url.URL
	Key string
}

// String names the server without anything that could be secret.
func (s Server) String() string { return s.URL.Scheme + "://" + s.URL.Host }

// ParseAddress reads an address whose scheme may be left out. Its error does not repeat the address.
func ParseAddress(address string) (*url.URL, error) {
	if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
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
