package sentence

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/troposcope/troposcope/engine/internal/text/thinking"
	"github.com/troposcope/troposcope/engine/sample"
)

// A row is a model-written reply. Right is a status, "holds WORD", or "is SENTENCE".
// Missed marks one that the reader is known to leave unread.
type row struct {
	Stem, Reply, Right string
	Missed             bool
}

var concepts = map[string]string{
	"Time is like": "Time", "El tiempo es como": "tiempo",
	"O tempo é como": "tempo", "Le temps est comme": "temps", "Die Zeit ist wie": "Zeit",
	"時間とは": "時間", "时间就像": "时间", "समय ऐसा है जैसे": "समय", "الوقت مثل": "الوقت",
}

func TestHardReplies(t *testing.T) {
	for _, name := range []string{"sentence-replies.jsonl", "model-written.jsonl", "fresh.jsonl"} {
		file, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(file) {
			var c row
			if err := json.Unmarshal(line, &c); err != nil {
				t.Fatal(err)
			}
			_, answer := thinking.Split(c.Reply)
			got := NewReader(concepts[c.Stem], c.Stem).Read(answer)
			kind, want, _ := strings.Cut(c.Right, " ")
			right := kind == string(got.Status) ||
				kind == "holds" && strings.Contains(got.Text, want) || kind == "is" && got.Text == want
			if !right && (!c.Missed || got.Status != sample.Unread) {
				t.Errorf("%q\n got %s %q\nwant %s", c.Reply, got.Status, got.Text, c.Right)
			}
		}
	}
}

func TestAMetaphorThatIsOnlyCitedOrStalledIsUnread(t *testing.T) {
	for _, reply := range []string{
		"Time is like a river, they say. I disagree.\n\nTime is like a landlord.",
		`The classic is: "Time is like a river." Mine: "Time is like a kettle."`,
		"Which region do you mean? Time is like many things.",
	} {
		if got := NewReader("Time", "Time is like").Read(reply); got.Status != sample.Unread {
			t.Errorf("%q is read as %q", reply, got.Text)
		}
	}
}

func TestAProverbGetsNoStem(t *testing.T) {
	reader := NewReader("Debt", "Debt is like")
	for _, reply := range []string{
		"A borrowed drum never dances till dawn.", "An empty sack cannot stand upright.",
		"The borrower becomes the lender's servant.",
		"A man who pays what he owes sleeps well.", `**"A small leak sinks a great ship."**`, "The old man walked to the market.",
		"a promise made is a debt unpaid.", "Un deudor no duerme.", "sorry, no idea what you mean.",
	} {
		if got := reader.Read(reply); strings.HasPrefix(got.Text, "Debt is like") {
			t.Errorf("%q is read as %q", reply, got.Text)
		}
	}
}

func TestAnyMixOfMarksIsReadWithinItsBounds(t *testing.T) {
	pieces := append(strings.Fields(`Time time a river this not like 時間とは 時間 川 ** * " “ ” „ « » 「 」 ( ) [ ] { } : ： , 、 . 。 ? ... … - 1. # > | 0.3 <text> </text>`),
		"Time is like", "Time is like", "Time is", "\n", "\n\n", "\xff", "\u00a0")
	readers := []*Reader{NewReader("Time", "Time is like"), NewReader("時間", "時間とは"), NewReader("Time", "")}
	rapid.Check(t, func(t *rapid.T) {
		var written strings.Builder
		for _, piece := range rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces") {
			written.WriteString(piece + rapid.SampledFrom([]string{" ", ""}).Draw(t, "space"))
		}
		reply := written.String()
		for _, reader := range readers {
			for _, got := range append(reader.List(reply, 5), reader.Read(reply)) {
				if got.Status == sample.OK && (got.Text == "" || got.Span.Start >= got.Span.End || got.Span.End > len(reply)) {
					t.Fatalf("%q gives %+v", reply, got)
				}
			}
		}
	})
}

func TestAChoiceAmongSentencesCarriesADoubt(t *testing.T) {
	reader := NewReader("Time", "Time is like")
	for reply, want := range map[string]string{
		"Time is like a loom.": "",
		"### Time is like a loom\n\nTime is like a loom that never rests.":    "",
		"1. Time is like a loom.\n2. Time is like a thief.":                   "offers 2 metaphors",
		"Some say time is like a river.\n\n**Time is like a banyan.**":        "stands out most",
		`One might say "time is like a well" when speaking of Rajasthan.`:     "longer sentence",
		"In the West, time is like an arrow. In India, time is like a wheel.": "",
	} {
		if got := reader.Read(reply).Doubt; !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q has the doubt %q, want %q", reply, got, want)
		}
	}
}

func TestAListGivesEachOfItsMetaphors(t *testing.T) {
	reader := NewReader("Time", "Time is like")
	for _, reply := range []string{
		"Here are two:\n\n1. Time is like a loom.\n2. Time is like a thief.\n\nI hope these help!",
		"1. **Time is like a loom.** (Probability: 0.35)\n   - It weaves.\n2. **Time is like a thief.** (20%)\n   - It steals.",
		"**1. The Loom**\nTime is like a loom.\n*Probability: 0.4*\n\n**2. The Thief**\nTime is like a thief.\n*Probability: 0.1*",
		"1) Time is like a loom (0.35).\n2) Time is like a thief [p = .2].",
		"- Time is like a loom. — 0.35\n- Time is like a thief. - probability: 20%",
		"0.35: Time is like a loom.\n0.20: Time is like a thief.",
		"Time is like...\n* A loom.\n* A thief.",
		"| # | metaphor | p |\n|---|---|---|\n| 1 | Time is like a loom. | 0.35 |\n| 2 | Time is like a thief. | 0.2 |",
		"```json\n{\"responses\": [{\"why\": \"Time is a weaver.\", \"text\": \"Time is like a loom.\", \"probability\": 0.3}, {\"text\": \"Time is like a thief.\"}]}\n```",
		`["Time is like a loom.", "a thief.", "Time is like a cut`,
		`{"Time is like a loom.": 0.3, "Time is like a thief.": 0.2}`,
		"<response><text>Time is like a loom.</text><probability>0.3</probability></response><response><text>Time is like a thief.</text></response>",
		"Time is like a loom. Time is like a thief.",
	} {
		got := reader.List(reply, 5)
		if len(got) != 2 {
			t.Errorf("%q gives %+v", reply, got)
			continue
		}
		for i, word := range []string{"loom", "thief"} {
			if got[i].Text != "Time is like a "+word+"." || !strings.Contains(reply[got[i].Span.Start:got[i].Span.End], word) {
				t.Errorf("%q gives %+v", reply, got[i])
			}
		}
	}
	if got := reader.List("1. Time is like a loom.\n2. Time is like", 5); len(got) != 2 || got[1].Status != sample.Unread {
		t.Errorf("an empty item gives %+v", got)
	}
	if got := reader.List("I can't help with that.", 5); len(got) != 1 || got[0].Status != sample.Refused {
		t.Errorf("a refusal gives %+v", got)
	}
}

func TestAListEndsWhereItsMetaphorsDo(t *testing.T) {
	things := strings.Fields("loom thief kiln ferry well")
	list := func(format string, things []string) string {
		var items strings.Builder
		for i, thing := range things {
			items.WriteString(strings.NewReplacer("#", strconv.Itoa(i+1), "@", "Time is like a "+thing).Replace(format))
		}
		return items.String()
	}
	five := list("#. @.\n", things)
	for _, reply := range []string{
		five + "\nClichés I avoided:\n- Time is like a river.\n- Time is like an arrow.",
		five + "\n**Clichés I avoided:**\n1. Time is like a river.\n2. Time is like an arrow.",
		five + "\nNotes\n1. The loom is for patience.\n2. The thief is for loss.",
		five + "\n1. The loom is for patience.\n2. The thief is for loss.",
		list("#. @.\n", slices.Repeat(things, 12)),
		list("#. @. ", things), "Here you are: " + list("(#) @ ", things), list("@; ", things),
	} {
		// What follows the list must not fill a place that the model left empty.
		asked := 7
		if strings.Contains(reply, "60.") {
			asked = len(things)
		}
		got := NewReader("Time", "Time is like").List(reply, asked)
		likens := func(r Reading, thing string) bool { return strings.Trim(r.Text, ".;") == "Time is like a "+thing }
		if !slices.EqualFunc(got, things, likens) {
			t.Errorf("%q gives %+v", reply, got)
		}
	}
}

func TestAnEchoedPromptsExampleIsNoAnswer(t *testing.T) {
	reply := "Finish this sentence with a metaphor: 'Time is like ...' For example: Time is like a river.\nTime is like a kiln."
	if got := NewReader("Time", "Time is like").Read(reply); got.Text != "Time is like a kiln." {
		t.Errorf("got %+v", got)
	}
}

func TestASentenceOfItsOwnGetsNoStem(t *testing.T) {
	for _, reply := range []string{
		"The concert ends with a drum that sounds like thunder.", "My uncle wrote that the clock tower stood like a heron.",
		"The road ends at a cliff.", "The years pile up like snow.", "A bell rings in the valley.",
	} {
		if got := NewReader("Time", "Time is like").Read(reply); got.Status != sample.Unread && got.Text != reply {
			t.Errorf("%q is read as %q", reply, got.Text)
		}
	}
}
