package remote

import (
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/provider"
)

func TestNamesAPrivateAuthorityAndAProxy(t *testing.T) {
	private := httptest.NewUnstartedServer(http.NotFoundHandler())
	private.Config.ErrorLog = log.New(io.Discard, "", 0)
	private.StartTLS()
	defer private.Close()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusProxyAuthRequired)
	}))
	defer proxy.Close()

	address, _ := url.Parse(private.URL)
	wantAdvice := func(variable string) {
		t.Helper()
		err := (&Client{Server: Server{URL: address}}).Get(t.Context(), "/", nil)
		failure, ok := errors.AsType[*provider.Error](err)
		if !ok || !strings.Contains(failure.Advice, variable) || failure.Billing != provider.NotBilled {
			t.Errorf("got %#v, want advice on %s", err, variable)
		}
	}
	wantAdvice("SSL_CERT_FILE")

	// The environment's proxy is never used for loopback, so the test sets its own.
	transport := sharedClient().Transport.(*http.Transport)
	defer func() { transport.Proxy = http.ProxyFromEnvironment }()
	transport.Proxy = func(*http.Request) (*url.URL, error) { return url.Parse(proxy.URL) }
	wantAdvice("HTTPS_PROXY")
	proxy.Close()
	wantAdvice("HTTPS_PROXY")
}
