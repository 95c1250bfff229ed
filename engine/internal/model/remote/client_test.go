package remote_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine/internal/model/remote/openai"
	"github.com/troposcope/troposcope/engine/internal/model/remote/remotetest"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

func TestReadsHowLongToWait(t *testing.T) {
	rig := remotetest.New(t, &openai.Protocol)
	for _, c := range []struct {
		header []string
		want   time.Duration
	}{
		{[]string{"Retry-After", "7"}, 7 * time.Second},
		{[]string{"Retry-After", "7", "retry-after-ms", "1500.5"}, 1500500 * time.Microsecond},
		{[]string{"Retry-After", "Mon, 05 Jan 2026 10:00:30 GMT", "Date", "Mon, 05 Jan 2026 10:00:00 GMT"}, 30 * time.Second},
		{[]string{"Retry-After", "Mon, 05 Jan 2015 10:00:30 GMT"}, 0},
		{[]string{"Retry-After", "-3"}, 0},
		{[]string{"Retry-After", "NaN"}, 0},
		{[]string{"Retry-After", "1e99"}, 366 * 24 * time.Hour},
	} {
		rig.Respond(http.StatusTooManyRequests, "", c.header...)
		if _, err := rig.Ask(t, provider.Settings{}); remotetest.Failure(t, err).After != c.want {
			t.Errorf("%q: got %v, want %v", c.header, remotetest.Failure(t, err).After, c.want)
		}
	}
}

func TestKeepsTheKeyFromAnotherServer(t *testing.T) {
	rig := remotetest.New(t, &openai.Protocol)
	other := fakemodel.Serve(t, fakemodel.Metaphor)
	rig.Respond(http.StatusTemporaryRedirect, "", "Location", other.URL+"/chat/completions")
	_, err := rig.Ask(t, provider.Settings{})
	if remotetest.Failure(t, err).Remedy != provider.Misconfigured ||
		other.Requests() != 0 || !strings.Contains(err.Error(), other.URL) {
		t.Errorf("the other server had %d requests: %v", other.Requests(), err)
	}
}

func TestTellsALostConnectionFromNoConnection(t *testing.T) {
	rig := remotetest.New(t, &openai.Protocol)
	rig.Respond(http.StatusOK, `{"choices":[`, "Content-Length", "500")
	_, err := rig.Ask(t, provider.Settings{})
	failure := remotetest.Failure(t, err)
	if failure.Remedy != provider.Retry || failure.Unreachable || failure.Billing != provider.Billed {
		t.Errorf("half an answer: %+v", failure)
	}
	rig.Close()
	_, err = rig.Ask(t, provider.Settings{})
	if failure := remotetest.Failure(t, err); failure.Remedy != provider.Retry || !failure.Unreachable {
		t.Errorf("a dead server: %+v", failure)
	}
}

func TestAServersWordsBecomeOneShortLine(t *testing.T) {
	rig := remotetest.New(t, &openai.Protocol)
	rig.Respond(http.StatusInternalServerError, "key sk-te*******2b1c\n\x1b[2J"+strings.Repeat("again ", 5000))
	_, err := rig.Ask(t, provider.Settings{})
	if line := err.Error(); len(line) > 500 || strings.ContainsAny(line, "\n\x1b") || strings.Contains(line, "2b1c") {
		t.Errorf("got %q", line)
	}
}

func TestAPlainWordForAKeyIsLeftInReplies(t *testing.T) {
	rig := remotetest.New(t, &openai.Protocol)
	rig.At.Key = "river"
	reply := provider.Reply{Text: "Time is like a river.", Served: "river-7b"}
	if got := rig.At.Finish(reply); got.Text != reply.Text || got.Served != reply.Served {
		t.Errorf("got %+v", got)
	}
}
