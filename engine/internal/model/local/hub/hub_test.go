package hub

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine/fault"
)

const (
	commit = "0123456789abcdef0123456789abcdef01234567"
	config = `{"model_type": "llama"}`
)

var (
	weights     = bytes.Repeat([]byte("0123456789"), 10_000)
	weightsHash = fmt.Sprintf("%x", sha256.Sum256(weights))
)

// fakeHub serves acme/tiny as the hub does: config.json itself, and weights.bin from a second server.
type fakeHub struct {
	*httptest.Server
	// serveWeights may be replaced before the first request.
	serveWeights http.HandlerFunc

	mu                    sync.Mutex
	requests              int
	ranges, tokensAtStore []string
	token                 string
}

func serve(content []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	}
}

func startHub(t *testing.T) *fakeHub {
	h := &fakeHub{serveWeights: serve(weights)}
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		h.ranges, h.tokensAtStore = append(h.ranges, r.Header.Get("Range")), append(h.tokensAtStore, r.Header.Get("Authorization"))
		h.mu.Unlock()
		h.serveWeights(w, r)
	}))
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		h.requests++
		h.token = r.Header.Get("Authorization")
		h.mu.Unlock()
		answer(w, r, store.URL)
	}))
	t.Cleanup(store.Close)
	t.Cleanup(h.Close)
	for _, name := range []string{"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"} {
		t.Setenv(name, "")
	}
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_ENDPOINT", h.URL)
	return h
}

func answer(w http.ResponseWriter, r *http.Request, store string) {
	refuse := func(status int, code string) {
		w.Header().Set("X-Error-Code", code)
		w.WriteHeader(status)
	}
	w.Header().Set("X-Repo-Commit", commit)
	switch folder, file := path.Split(r.URL.Path); {
	case strings.HasPrefix(folder, "/acme/gated/"):
		refuse(http.StatusUnauthorized, "GatedRepo")
	case !strings.HasPrefix(folder, "/acme/tiny/"):
		refuse(http.StatusUnauthorized, "")
	case path.Base(folder) != "main" && path.Base(folder) != commit:
		refuse(http.StatusNotFound, "RevisionNotFound")
	case file == "config.json":
		w.Header().Set("ETag", fmt.Sprintf(`W/"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(config), config))))
		serve([]byte(config))(w, r)
	case file == "weights.bin":
		w.Header().Set("X-Linked-Etag", `"`+weightsHash+`"`)
		w.Header().Set("X-Linked-Size", fmt.Sprint(len(weights)))
		http.Redirect(w, r, store+"/blob?signature=private", http.StatusFound)
	default:
		refuse(http.StatusNotFound, "EntryNotFound")
	}
}

func get(ctx context.Context, name, file string, progress func(Download)) ([]byte, error) {
	m, err := Find(name, progress)
	if err != nil {
		return nil, err
	}
	found, err := m.File(ctx, file)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(found)
}

func wantWeights(t *testing.T, progress func(Download)) {
	t.Helper()
	if got, err := get(t.Context(), "acme/tiny", "weights.bin", progress); err != nil || !bytes.Equal(got, weights) {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func wantError(t *testing.T, err, kind error, words string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %q of the kind %v", err, words, kind)
	}
}

func TestADownloadFillsTheStandardCacheAndIsThenFoundOffline(t *testing.T) {
	h := startHub(t)
	var last Download
	wantWeights(t, func(d Download) { last = d })
	if size := int64(len(weights)); last != (Download{"acme/tiny", "weights.bin", size, size}) {
		t.Errorf("progress ended at %+v", last)
	}
	if got, err := get(t.Context(), "acme/tiny", "config.json", nil); string(got) != config {
		t.Errorf("got %q, %v", got, err)
	}
	_, err := get(t.Context(), "acme/tiny", "absent.json", nil)
	wantError(t, err, fs.ErrNotExist, "has no absent.json")

	root := filepath.Join(os.Getenv("HF_HOME"), "hub", "models--acme--tiny")
	for file, want := range map[string]string{
		"refs/main": commit, "snapshots/" + commit + "/config.json": config, ".no_exist/" + commit + "/absent.json": "",
	} {
		if got, err := os.ReadFile(filepath.Join(root, file)); err != nil || string(got) != want {
			t.Errorf("%s holds %q, %v", file, got, err)
		}
	}
	h.Close()
	wantWeights(t, nil)
	_, err = get(t.Context(), "acme/tiny@"+commit, "absent.json", nil)
	wantError(t, err, fs.ErrNotExist, "has no absent.json")
}

func TestABrokenConnectionIsResumed(t *testing.T) {
	h := startHub(t)
	h.serveWeights = func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Range") != "" {
			serve(weights)(w, r)
			return
		}
		w.Header().Set("Content-Length", fmt.Sprint(len(weights)))
		_, _ = w.Write(weights[:30_000])
	}
	wantWeights(t, nil)
	if !slices.Equal(h.ranges, []string{"", "bytes=30000-"}) {
		t.Errorf("asked for %q", h.ranges)
	}
}

func TestTheNextRunTakesUpWhatIsOnDisk(t *testing.T) {
	for name, c := range map[string]struct {
		onDisk       []byte
		ignoresRange bool
		ranges       []string
	}{
		"a part":                  {weights[:777], false, []string{"bytes=777-"}},
		"the whole":               {weights, false, nil},
		"a server without ranges": {weights[:777], true, []string{"bytes=777-"}},
		"a damaged part":          {make([]byte, 777), false, []string{"bytes=777-", ""}},
		"too much":                {slices.Concat(weights, weights), false, []string{""}},
	} {
		t.Run(name, func(t *testing.T) {
			h := startHub(t)
			if c.ignoresRange {
				h.serveWeights = func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(weights) }
			}
			partial := filepath.Join(CacheDir(), "models--acme--tiny", "blobs", weightsHash+".incomplete")
			if err := writeFile(partial, string(c.onDisk)); err != nil {
				t.Fatal(err)
			}
			wantWeights(t, nil)
			if !slices.Equal(h.ranges, c.ranges) {
				t.Errorf("asked for %q, want %q", h.ranges, c.ranges)
			}
		})
	}
}

func TestAFileWithTheWrongHashIsNotKept(t *testing.T) {
	startHub(t).serveWeights = serve(make([]byte, len(weights)))
	_, err := get(t.Context(), "acme/tiny", "weights.bin", nil)
	wantError(t, err, nil, "does not match its hash")
	if left, _ := filepath.Glob(filepath.Join(CacheDir(), "models--acme--tiny", "blobs", "*")); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}

func TestAStalledDownloadCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	startHub(t).serveWeights = func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}
	_, err := get(ctx, "acme/tiny", "weights.bin", nil)
	wantError(t, err, context.Canceled, "")
}

func TestRunsAtOnceDownloadOnce(t *testing.T) {
	h := startHub(t)
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() { wantWeights(t, nil) })
	}
	runs.Wait()
	if len(h.ranges) != 1 {
		t.Errorf("%d downloads", len(h.ranges))
	}
}

func TestTheTokenGoesToTheHubAlone(t *testing.T) {
	h := startHub(t)
	t.Setenv("HF_TOKEN", "hf_example\n")
	wantWeights(t, nil)
	if h.token != "Bearer hf_example" || !slices.Equal(h.tokensAtStore, []string{""}) {
		t.Errorf("the hub got %q and the file store %q", h.token, h.tokensAtStore)
	}
}

func TestAWrongNameIsBadInput(t *testing.T) {
	startHub(t)
	for name, words := range map[string]string{
		"tiny": "neither OWNER/NAME", "acme/tiny/more": "neither", "acme/ti..ny": "neither", "": "neither",
		"./nowhere": "no such folder", "./hub.go": "is a file", "acme/tinny": "check the name",
		"acme/gated": "accept its terms", "acme/tiny@v2": `no revision "v2"`,
	} {
		_, err := get(t.Context(), name, "config.json", nil)
		wantError(t, err, fault.ErrInput, words)
	}
	_, err := get(t.Context(), "acme/tiny", "../config.json", nil)
	wantError(t, err, fault.ErrInput, "outside it")
}

func TestOfflineWithNoModelSaysWhatToDo(t *testing.T) {
	h := startHub(t)
	t.Setenv("HF_HUB_OFFLINE", "1")
	_, err := get(t.Context(), "acme/tiny", "config.json", nil)
	wantError(t, err, ErrOffline, "HF_HUB_OFFLINE is set")
	if h.requests > 0 {
		t.Error("the hub was asked")
	}
	t.Setenv("HF_HUB_OFFLINE", "0")
	h.Close()
	_, err = get(t.Context(), "acme/tiny", "config.json", nil)
	wantError(t, err, ErrOffline, "go online and run again")
}

func TestALoginPageIsNotTakenForAModel(t *testing.T) {
	startHub(t)
	portal := httptest.NewServer(serve([]byte("<html>Welcome to the hotel</html>")))
	defer portal.Close()
	t.Setenv("HF_ENDPOINT", portal.URL)
	_, err := get(t.Context(), "acme/tiny", "config.json", nil)
	wantError(t, err, ErrOffline, "not a model hub")
}

func TestWhereTheCacheIs(t *testing.T) {
	startHub(t)
	t.Setenv("HF_HOME", "")
	for _, c := range [][3]string{
		{"XDG_CACHE_HOME", "x", "x/huggingface/hub"},
		{"HF_HOME", "h", "h/hub"},
		{"HF_HUB_CACHE", "c", "c"},
	} {
		t.Setenv(c[0], c[1])
		if CacheDir() != filepath.FromSlash(c[2]) {
			t.Errorf("with %s it is %s", c[0], CacheDir())
		}
	}
}

func TestOnlyTheHubsOwnWordMarksAFileAbsent(t *testing.T) {
	startHub(t)
	for _, header := range []http.Header{{}, {"X-Error-Code": {"EntryNotFound"}}, {"X-Repo-Commit": {commit}}} {
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			maps.Copy(w.Header(), header)
			w.WriteHeader(http.StatusNotFound)
		}))
		t.Setenv("HF_ENDPOINT", proxy.URL)
		_, err := get(t.Context(), "acme/tiny@"+commit, "config.json", nil)
		proxy.Close()
		wantError(t, err, fs.ErrNotExist, "has no config.json")
		if exists(filepath.Join(CacheDir(), "models--acme--tiny", ".no_exist")) {
			t.Fatalf("a 404 with the headers %v was remembered", header)
		}
	}
}
