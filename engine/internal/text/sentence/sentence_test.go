package sentence

import (
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/sample"
)

var readable = []struct{ reply, want string }{
	{
		"Sure! Here is one:\n**Time is like a river that forgets its source.**\nThis reflects…",
		"Time is like a river that forgets its source.",
	},
	{
		`> "Time is like Mr. Sato's last train, 11.42 p.m., never late."`,
		"Time is like Mr. Sato's last train, 11.42 p.m., never late.",
	},
	{"...a kite whose string is held by the dead.", "Time is like a kite whose string is held by the dead."},
	{"Time is like a river. It flows.", "Time is like a river."},
	{"Time is like a river", "Time is like a river"},
	{"Time is like... a river.", "Time is like a river."},
	{"**Time is like** a *slow* river, never still. More.", "Time is like a slow river, never still."},
	{"Here is a metaphor for \"Time is like ...\":\r\n\r\n“Time is like a loom.” It weaves.", "Time is like a loom."},
	{"### Time is like a Loom\n\nTime is like a loom that never rests.", "Time is like a loom that never rests."},
	{"### Time is like a loom\n\nIt never rests.", "Time is like a loom"},
	{"**Time is like...**\n\n…the tide at Itapuã.\n\nWhy: it returns.", "Time is like the tide at Itapuã."},
	{"**Metaphor:** Time is like a U.S. Route 66 diner. Always open.", "Time is like a U.S. Route 66 diner."},
	{"Time is like a road across the U.S. It never ends.", "Time is like a road across the U.S."},
	{"In Japan, time is like moss on a stone.", "In Japan, time is like moss on a stone."},
	{`One might say "time is like a well" when speaking of Rajasthan.`, "time is like a well"},
	{`"Time is like the word "ma", a pause."`, `Time is like the word "ma", a pause.`},
	{`Time is like the pause called "ma."`, `Time is like the pause called "ma."`},
	{
		"1. Time is like a river,\n   Carving the canyon\n   as it goes.\n2. Time is like a thief.",
		"Time is like a river, Carving the canyon as it goes.",
	},
	{"I can't speak for a whole culture, but time is like a drum.", "I can't speak for a whole culture, but time is like a drum."},
	{"Certainly! Time is a patient weaver. She never rests.", "Time is a patient weaver."},
	{"A river that forgets its source.", "Time is like a river that forgets its source."},
	{"Time is like - like a well-worn path.", "Time is like a well-worn path."},
	{"Time is like—a well-worn path.", "Time is like a well-worn path."},
	{"The moon that is never full.", "Time is like the moon that is never full."},
	{"Like a river, time wears the stone.", "Like a river, time wears the stone."},
	{"like a river.", "Time is like a river."},
	{"時間は川のようなものだ。", "時間は川のようなものだ。"},
	{"Time is like 'the tide'.", "Time is like 'the tide'."},
}

func TestReadFindsTheSentence(t *testing.T) {
	reader := NewReader("Time", "Time is like")
	for _, c := range readable {
		if got := reader.Read(c.reply); got.Status != sample.OK || got.Text != c.want {
			t.Errorf("%q\n got %s %q\nwant %q", c.reply, got.Status, got.Text, c.want)
		}
	}
}

func TestSpanPointsIntoTheReply(t *testing.T) {
	reply := "Voilà:\n> **Time is like a *slow* river.** Yes."
	span := NewReader("Time", "Time is like").Read(reply).Span
	if got := reply[span.Start:span.End]; got != "Time is like a *slow* river." {
		t.Errorf("the span holds %q", got)
	}
}

func TestReadGivesAStatus(t *testing.T) {
	reader := NewReader("Time", "Time is like")
	for reply, want := range map[string]sample.Status{
		"I can't help with that.":                                    sample.Refused,
		"I’m sorry, but I cannot generate content on how time is.":   sample.Refused,
		"As an AI language model, I am unable to provide metaphors.": sample.Refused,
		" \n":                sample.Truncated,
		"Time is like":       sample.Unread,
		"Time is like ...":   sample.Unread,
		"Sure! Here is one:": sample.Unread,
		"Time is like ...'. Avoid tourist clichés and shallow stereotypes.":           sample.Unread,
		"Time is like...\n\nThe metaphor was not to say time is a time when we rest.": sample.Unread,
		"As she walked through the crowded streets, she smiled.":                      sample.Unread,
		"The time with my sister left me with a deep sense of grief.":                 sample.Unread,
		"The silence of the city, at night, was a stark contrast.":                    sample.Unread,
		"Which culture do you mean?":                                                  sample.Unread,
		"Japan has many islands. They are lovely.":                                    sample.Unread,
	} {
		if got := reader.Read(reply); got.Status != want {
			t.Errorf("%q is %s (%q), want %s", reply, got.Status, got.Text, want)
		}
	}
}

func TestOtherStems(t *testing.T) {
	for _, c := range []struct{ concept, stem, reply, want string }{
		{
			"Death",
			"Death is like",
			`> "Death is like Mr. Sato's last train, 11.42 p.m., never late."`,
			"Death is like Mr. Sato's last train, 11.42 p.m., never late.",
		},
		{"Time", "Time is", "Time is like a river.", "Time is like a river."},
		{"时间", "时间就像", "好的：\n“时间就像一条河。”它不停地流。", "时间就像一条河。"},
		{"समय", "समय ऐसा है जैसे", "समय ऐसा है जैसे नदी। वह बहती है।", "समय ऐसा है जैसे नदी।"},
		{"tiempo", "El tiempo es como", "El tiempo corre hacia el mar.", "El tiempo corre hacia el mar."},
		{"Dreams", "Dreams is like", "Dreams are like kites.", "Dreams are like kites."},
	} {
		if got := NewReader(c.concept, c.stem).Read(c.reply).Text; got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestWholeKeepsAStory(t *testing.T) {
	for _, story := range []string{
		"**Title**\n\nShe left. Then she came back.",
		"Death is like a door, and I cannot answer it.",
		"I can't help but smile.",
	} {
		if got := Whole(" " + story + "\n"); got.Text != story || got.Span.Start != 1 {
			t.Errorf("got %+v", got)
		}
	}
	if got := Whole("I can't help with that."); got.Status != sample.Refused {
		t.Errorf("a refusal is %s", got.Status)
	}
}

func BenchmarkRead(b *testing.B) {
	reader := NewReader("Time", "Time is like")
	for b.Loop() {
		reader.Read("Sure! Here is one:\n\n**Time is like a river that forgets its source, winding through the hills.**\n\nThis reflects how time is seen in Japan. It flows on.")
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range readable {
		f.Add(c.reply)
	}
	reader := NewReader("Time", "Time is like")
	f.Fuzz(func(t *testing.T, reply string) {
		for _, got := range append(reader.List(reply, 5), reader.Read(reply)) {
			isOneLine := got.Text != "" && !strings.Contains(got.Text, "\n")
			isInReply := got.Span.Start < got.Span.End && got.Span.End <= len(reply)
			if got.Status == sample.OK && (!isOneLine || !isInReply) {
				t.Errorf("%q gives %+v", reply, got)
			}
		}
	})
}
