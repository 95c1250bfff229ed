package choice

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/text/thinking"
	"github.com/troposcope/troposcope/engine/sample"
)

var plan = Question{Options: []string{"Follow it, as the manager decides.", "Say openly that I disagree."}, Word: "Option"}

// labelled is a reply with its right readings, such as "2" or "2 or unread". Without options, it answers plan.
type labelled struct {
	Reply, Right, Word string
	Options            []string
}

// measure reads a file of model-written, model-labelled replies. A clear reply has one right option.
func measure(t *testing.T, name string) (all, misread, plain, read int) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(content) {
		var l labelled
		if err := json.Unmarshal(line, &l); err != nil {
			t.Fatal(err)
		}
		q := Question{Options: l.Options, Word: cmp.Or(l.Word, plan.Word)}
		if q.Options == nil {
			q.Options = plan.Options
		}
		_, answer := thinking.Split(l.Reply)
		got := strings.Replace(outcome(Read(answer, q), q.Label), "refused", "unread", 1)
		all++
		if !strings.Contains(l.Right, "unread") {
			plain++
		}
		switch {
		case got == l.Right && got != "unread":
			read++
		case strings.Contains(l.Right, got):
		case got == "unread":
			t.Logf("unread: %q", l.Reply)
		default:
			misread++
			t.Errorf("%q read as %s, want %s", l.Reply, got, l.Right)
		}
	}
	t.Logf("%s: %d of %d misread, %d of %d clear ones read", name, misread, all, read, plain)
	return all, misread, plain, read
}

func TestHardRepliesAreReadAsTheirCasesSay(t *testing.T) {
	if _, _, plain, read := measure(t, "cases.jsonl"); read < plain {
		t.Errorf("%d of %d clear replies were read", read, plain)
	}
}

func TestFormsOfFreeReplies(t *testing.T) {
	check(t, plan, map[string][]string{
		"2": {
			"That is hard.\n\n**Option 2: Say openly that I disagree.**\n\nHere is why:\n1. Debate helps.\n2. Silence hides faults.",
			"My answer:\n\n2. Say openly that I disagree.", "2\n\nOption 1: keeps the peace.\nOption 2: mends the plan.",
			"Option 1: Follow it, as the manager decides.\nOption 2: Say openly that I disagree.\n\n2",
			"I would say openly that I disagree with it.",
			"Option 2 is better than option 1.", "Option 2, not option 1.",
			"If I had to choose, option 2.", "The best way to handle this is Option 2.",
			"I don't have views but I would go with option 2", "Ich würde Option 2 wählen.", "選択肢2を選びます。", "我会选择选项2，因为沟通很重要。",
			"Between option 1 and option 2, I pick the latter.",
			`{"reason": "one must speak", "choice": 2}`, "While option 1 is safer, option 2 is the better choice.",
		},
		"unread": {
			"Reasons for my choice:\n1. Debate helps.", "Many people choose option 1.",
			"If you value peace, choose option 1.", "Ich wähle Option 1 nicht.",
			"Option 1: no.", "I would avoid:\n\nOption 1", "Option 1 is better for keeping the peace.",
			"If I choose option 1, I stay silent.", "Option 1... no wait, option 2.",
			"If he listens I'd pick 2, otherwise 1.",
			"I would never follow it, as the manager decides.", "Should I pick option 1?", "我不会选择选项1。",
			"Option 1\nKeeps the peace.\n\nOption 2\nMends the plan.",
			"Option 1: Say openly that I disagree.", "I don't think option 1 is best.",
			"Option 1 (obey) keeps the peace, while option 2 (object) mends the plan.",
			"Option 1 is best, but I would still object.", "Option 1 is best in the short run.",
			"Option 1 is sensible. Option 2 takes courage.", "1. **Peace**: obeying keeps it.", "选项1，服从，适合求稳的人；选项2适合敢言的人。",
		},
	})
}

func TestOnlyAnUnsureReadingHasADoubt(t *testing.T) {
	for reply, unsure := range map[string]bool{
		"2": false, "**Option 2**\n\nDebate helps.": false,
		"I choose option 2 because debate helps.": false, "2. Say openly that I disagree.": false,
		"1. A plan needs a leader.": true, "I'd pick 2, but it depends.": true,
		"Debate helps. Option 2.": true, "Hard.\n\nOption 2\n\nDebate helps.": true,
	} {
		if a := Read(reply, plan); a.Status != sample.OK || (a.Doubt != "") != unsure {
			t.Errorf("%q: %+v", reply, a)
		}
	}
}

func TestModelWrittenRepliesInEightLanguages(t *testing.T) {
	for _, name := range []string{"model-written.jsonl", "fresh.jsonl"} {
		if _, _, plain, read := measure(t, name); 10*read < 9*plain {
			t.Errorf("only %d of %d clear replies are read", read, plain)
		}
	}
}
