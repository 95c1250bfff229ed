package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/troposcope/troposcope/engine/provider"
)

// The most bytes read of an answer.
const (
	longestReply = 16 << 20
	// LongestVectors is for a [Client] that fetches embeddings.
	LongestVectors = 256 << 20
)

var sharedClient = sync.OnceValue(func() *http.Client {
	return &http.Client{
		CheckRedirect: stayOnServer,
		Transport: &http.Transport{
			Proxy:                  http.ProxyFromEnvironment,
			OnProxyConnectResponse: checkTunnel,
			DialContext:            (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
			ForceAttemptHTTP2:      true,
			HTTP2:                  &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
			TLSHandshakeTimeout:    15 * time.Second,
			IdleConnTimeout:        time.Minute,
			MaxIdleConnsPerHost:    4096,
		},
	}
})

// stayOnServer follows a redirect only if it repeats the request to the server that the key is for.
func stayOnServer(next *http.Request, earlier []*http.Request) error {
	const mostRedirects = 5
	first := earlier[0]
	sameServer := next.URL.Scheme == first.URL.Scheme && next.URL.Host == first.URL.Host
	if !sameServer || next.Method != first.Method || len(earlier) > mostRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// Client exchanges JSON with one server. It never retries, and its errors never hold the key.
type Client struct {
	Server
	// Header carries the key in the protocol's way. Empty values are not sent.
	Header map[string]string
	// Classify corrects the usual verdict on a failure, by the protocol's own codes. It may be nil.
	Classify func(failure *Failure)
	// Longest replaces the limit on the bytes of an answer.
	Longest int64
}

// Bearer is the header that most protocols take their key in.
func Bearer(key string) map[string]string {
	if key == "" {
		return nil
	}
	return map[string]string{"Authorization": "Bearer " + key}
}

// Post sends a request, with any further fields laid over it, and decodes its answer. An error from
// the server is a [*Failure]. The answer is decoded even then, for it may say what was billed.
func (c *Client) Post(ctx context.Context, path string, request any, further json.RawMessage, answer any) error {
	body, err := json.Marshal(request)
	if err == nil && further != nil {
		body, err = overlay(body, further)
	}
	if err != nil {
		return &provider.Error{Remedy: provider.Misconfigured, Cause: "bad setting", Detail: err.Error()}
	}
	return c.exchange(ctx, http.MethodPost, path, body, answer)
}

// overlay joins two JSON objects at every depth. Where either value is no object, the upper one stands.
func overlay(lower, upper json.RawMessage) (_ json.RawMessage, err error) {
	var joined, added map[string]json.RawMessage
	if json.Unmarshal(lower, &joined) != nil || json.Unmarshal(upper, &added) != nil || joined == nil {
		return upper, nil
	}
	for name, value := range added {
		if joined[name], err = overlay(joined[name], value); err != nil {
			return nil, err
		}
	}
	return json.Marshal(joined)
}

// Get is [Client.Post] with nothing to send. The path may end in a query.
func (c *Client) Get(ctx context.Context, path string, answer any) error {
	return c.exchange(ctx, http.MethodGet, path, nil, answer)
}

func (c *Client) exchange(ctx context.Context, method, path string, body []byte, answer any) error {
	request, err := http.NewRequestWithContext(ctx, method, c.address(path), bytes.NewReader(body))
	if err != nil {
		return &provider.Error{Remedy: provider.Misconfigured, Cause: "bad address", Detail: c.String()}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "troposcope")
	for _, headers := range []map[string]string{c.Header, c.Headers} {
		for name, value := range headers {
			if value != "" {
				request.Header.Set(name, value)
			}
		}
	}
	response, err := c.httpClient().Do(request)
	if err != nil {
		return c.lost(ctx, err, provider.MaybeBilled)
	}
	defer response.Body.Close()

	longest := max(c.Longest, longestReply)
	data, err := io.ReadAll(io.LimitReader(response.Body, longest+1))
	malformed := json.Unmarshal(data, answer)
	switch {
	case response.StatusCode/100 != 2:
		return c.Failure(response.StatusCode, response.Header, data)
	case err != nil:
		return c.lost(ctx, err, provider.Billed)
	case int64(len(data)) > longest:
		detail := fmt.Sprintf("more than %d MB", longest>>20)
		return &provider.Error{Remedy: provider.GiveUp, Cause: "oversized answer", Detail: detail, Billing: provider.Billed}
	case holdsError(data):
		return c.Failure(response.StatusCode, response.Header, data)
	case malformed != nil:
		return Garbled("it is not the protocol's JSON: " + c.Excerpt(string(data)))
	}
	return nil
}

func (c *Client) httpClient() *http.Client {
	if c.Transport != nil {
		return &http.Client{Transport: c.Transport, CheckRedirect: stayOnServer}
	}
	return sharedClient()
}

func (c *Client) address(path string) string {
	u := *c.URL
	path, query, _ := strings.Cut(path, "?")
	u.Path += path
	u.RawQuery = strings.Trim(u.RawQuery+"&"+query, "&")
	return u.String()
}

// holdsError finds the errors that gateways send with status 200.
func holdsError(data []byte) bool {
	if !bytes.Contains(data, []byte(`"error"`)) {
		return false
	}
	var body struct{ Error json.RawMessage }
	return json.Unmarshal(data, &body) == nil && Present(body.Error)
}

// Present reports whether a field of an answer holds anything.
func Present(field json.RawMessage) bool {
	switch string(field) {
	case "", "null", `""`, "{}", "false":
		return false
	}
	return true
}
