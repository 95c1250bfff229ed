package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/fault"
)

// patience is how long the hub may stay silent. A mirror may first have to fetch the file itself.
func patience() time.Duration {
	if seconds, err := strconv.Atoi(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT")); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 3600)) * time.Second
	}
	return 30 * time.Second
}

func token() string {
	if token := os.Getenv("HF_TOKEN"); token != "" {
		return strings.TrimSpace(token)
	}
	saved, _ := os.ReadFile(filepath.Join(homeDir(), "token"))
	return strings.TrimSpace(string(saved))
}

// send asks for a file from the given byte on. A HEAD stops at a redirect to another server,
// because the hub's own reply is the one that describes the file.
func (m *Model) send(ctx context.Context, method, file string, from int64) (*http.Response, error) {
	endpoint := cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co")
	address, err := url.JoinPath(endpoint, m.Name, "resolve", cmp.Or(m.commit, m.revision), file)
	if err != nil {
		return nil, errors.New("HF_ENDPOINT is not an address")
	}
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "troposcope")
	request.Header.Set("Accept-Encoding", "identity")
	if token := token(); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	client := http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		elsewhere := next.URL.Host != request.URL.Host || next.URL.Scheme != request.URL.Scheme
		switch {
		case len(via) > 10:
			return errors.New("too many redirects")
		case method == http.MethodHead && next.Response.Header.Get("X-Linked-Etag") != "":
			return http.ErrUseLastResponse
		case elsewhere:
			next.Header.Del("Authorization")
		}
		return nil
	}}
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		// The address of a redirect carries a signature, which is no business of an error message.
		err = failed.Err
	}
	return response, err
}

// blob is what the hub says of a file.
type blob struct {
	// hash is the SHA-256 of a large file, or Git's SHA-1 of a small one.
	hash string
	// size is -1 if the hub did not say.
	size int64
}

// describe asks about a file, and settles the commit if it was still open.
func (m *Model) describe(ctx context.Context, file string) (blob, error) {
	bounded, cancel := context.WithTimeout(ctx, patience())
	defer cancel()
	response, err := m.send(bounded, http.MethodHead, file, 0)
	if err != nil {
		m.unreachable = err
		return blob{}, cmp.Or(ctx.Err(), m.offline(file))
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return blob{}, m.refusal(response, file)
	}
	header := response.Header
	b := blob{size: response.ContentLength}
	b.hash = strings.Trim(strings.TrimPrefix(cmp.Or(header.Get("X-Linked-Etag"), header.Get("ETag")), "W/"), `"`)
	if size, err := strconv.ParseInt(header.Get("X-Linked-Size"), 10, 64); err == nil {
		b.size = size
	} else if response.StatusCode != http.StatusOK {
		b.size = -1
	}
	commit := cmp.Or(m.commit, header.Get("X-Repo-Commit"))
	if !isHex(commit, 40) || !isHex(b.hash, 40) && !isHex(b.hash, 64) {
		m.unreachable = errors.New("the server gave no commit and hash, so it is not a model hub")
		return blob{}, m.offline(file)
	}
	if m.commit == "" {
		m.commit = commit
		return b, writeFile(m.cached("refs", m.revision), commit)
	}
	return b, nil
}

func (m *Model) refusal(response *http.Response, file string) error {
	status, code := response.StatusCode, response.Header.Get("X-Error-Code")
	switch {
	case code == "GatedRepo":
		return fault.Input("model %s is gated: accept its terms on the Hugging Face hub and set HF_TOKEN", m.Name)
	case code == "RevisionNotFound":
		return fault.Input("model %s has no revision %q", m.Name, cmp.Or(m.commit, m.revision))
	case code == "EntryNotFound":
		// The note saves asking again. Other programs trust it for good, so only the hub's own word makes one.
		if commit := response.Header.Get("X-Repo-Commit"); isHex(commit, 40) {
			_ = writeFile(m.cached(".no_exist", commit, file), "")
		}
		return m.lacks(file)
	case status == http.StatusNotFound && code != "RepoNotFound" && m.commit != "":
		return m.lacks(file)
	case status == http.StatusNotFound || status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fault.Input("the Hugging Face hub does not offer a model %s (%d): "+
			"check the name, or set HF_TOKEN if it is private", m.Name, status)
	}
	return fmt.Errorf("the hub answered %s for %s of %s: try again later", response.Status, file, m.Name)
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return fmt.Errorf("cannot write to the model cache (HF_HUB_CACHE moves it): %w", err)
	}
	return os.WriteFile(path, []byte(text), 0o644)
}
