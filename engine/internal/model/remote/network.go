package remote

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/url"

	"github.com/troposcope/troposcope/engine/provider"
)

const proxyAdvice = "check the proxy in HTTPS_PROXY or HTTP_PROXY, or list the server in NO_PROXY"

// checkTunnel turns a proxy's refusal into an error that [Client.lost] can tell from the server's.
func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, answer *http.Response) error {
	if answer.StatusCode == http.StatusOK {
		return nil
	}
	return &net.OpError{Op: "proxyconnect", Net: "tcp", Err: errors.New(answer.Status)}
}

// lost explains a request that got no whole answer. Billing holds if the request reached the server.
func (c *Client) lost(ctx context.Context, err error, billing provider.Billing) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // without the full address
	}
	failure := &provider.Error{Detail: c.String() + ": " + c.Excerpt(err.Error())}
	op, _ := errors.AsType[*net.OpError](err)
	_, unknownSigner := errors.AsType[x509.UnknownAuthorityError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case unknownSigner:
		failure.Remedy, failure.Cause = provider.Misconfigured, "unknown certificate authority"
		failure.Advice = "if you trust it, name its certificate's file in SSL_CERT_FILE (on macOS and Windows, add it to the system's)"
	case untrusted, errors.Is(err, http.ErrSchemeMismatch):
		failure.Remedy, failure.Cause = provider.Misconfigured, "no secure connection"
	case op != nil && op.Op == "proxyconnect":
		failure.Cause, failure.Unreachable, failure.Advice = "no way through the proxy", true, proxyAdvice
	case op != nil && op.Op == "dial":
		failure.Cause, failure.Unreachable = "server unreachable", true
	default:
		failure.Cause, failure.Billing = "connection lost", billing
	}
	return failure
}
