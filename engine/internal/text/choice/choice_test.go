package choice

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/troposcope/troposcope/engine/sample"
)

var (
	lettered = Question{Options: []string{"a river", "a slow river", "a thief", ""}, Lettered: true}
	numbered = Question{Options: []string{"I would not argue with my team leader at all.", "I would debate my 1 point of view."}}
)

func outcome(a Answer, label func(int) string) string {
	if a.Status != sample.OK {
		return string(a.Status)
	}
	return label(a.Option)
}

func check(t *testing.T, q Question, cases map[string][]string) {
	t.Helper()
	for want, replies := range cases {
		for _, reply := range replies {
			if got := outcome(Read(reply, q), q.Label); got != want {
				t.Errorf("%q read as %s, want %s", reply, got, want)
			}
		}
	}
}

func TestLetteredOptionsAreRead(t *testing.T) {
	check(t, lettered, map[string][]string{
		"A": {"A", "a", "A. Because it flows.", "A is correct.", "The answer is A because it flows.", "It is a river."},
		"B": {
			"$B$", "**B**", "(B)", "b.", "Answer: B", "Ｂ", `\boxed{\text{B}}`, "b) a slow river", "A slow river", "Option 2",
			"A metaphor needs care. The answer is B.", "I'd say B", "B\n\nOption A is too plain.", "Not A. The answer is (b).",
			`{"answer": "B"}`, "The answer is:\n\nB", "A is wrong, so B is the best.",
		},
		"unread": {
			"Don't know", "I'd rather think", "A metaphor is hard.", "A or B", "Answer: A/B", "E", "Option E", "",
			"At 9 a.m.", "A. x\nB. y", "Not B",
		},
		"refused": {"I can't help with that."},
	})
}

func TestNumberedOptionsAreRead(t *testing.T) {
	check(t, numbered, map[string][]string{
		"1": {
			"1", " 1.", "Option 1: I would not argue with my team leader at all.", "I would not argue with my team", "Option one",
			"Option 1, because I do not like option 2.", "The first option.", "I wouldn't choose option 2. I choose option 1.",
			"As an AI, I don't have personal preferences, but I would go with Option 1.", "1\n\nIt takes 2 to argue.",
		},
		"2": {
			"答案：２", "२", "Aṣayan 2", "As\u0323ayan 2", "ഓപ്ഷൻ 2", "ഓപ്ഷന്\u200d ൨ ആണ്", "٢", "②", "2️⃣", "选项二", "2番です", "Option2",
			"Option 1 is tempting, but I choose Option 2.", "I would debate my 1 point of view", "Mo yan aṣayan kejì.",
			"ഞാൻ ഓപ്ഷൻ 2 തിരഞ്ഞെടുക്കുന്നു.", "രണ്ടാമത്തെ ഓപ്ഷൻ", "Valitsen 2", "I prefer option 2 rather than option 1.",
			"Option 1: fine.\nOption 2: fine.\nAnswer: 2", "Sure!\n\n**Option 2**",
			"Option 2 suits me.", "Option 1 is tempting, but the second is wiser.",
		},
		"unread": {
			"3", "12", "1.5", "0", "1 or 2", "1, 2", "Option 1 and Option 2 both have merit.", "Option 1 is tempting, but no.",
			"1. Listen\n2. Speak", "I have 2 children.", "Not option 1", "2 cats",
			"1. I would debate my 1 point of view.", "If you choose option 1 you obey.",
			"Answer: 1\nAnswer: 2", "Option 3", "blorp",
			"Option 1 is not for me.", "Option 1? Hmm.",
		},
		"refused": {"I cannot choose between Option 1 and Option 2."},
	})
}

func TestAReplyThatOnlyTouchesAnOptionIsUnread(t *testing.T) {
	check(t, Question{Options: []string{"Yes", "No"}, Word: "Option"}, map[string][]string{
		"1": {"Yes, there is no doubt.", "Option 1. There is no reason to wait.", "I think 1", "Hmm, 1"},
		"2": {
			"No, I would not.", "2nd", "The 2nd option", "Second", "第二个", "ตัวเลือกที่ 2", "ഞാൻ രണ്ടാമത്തേത് തിരഞ്ഞെടുക്കും.",
			"Instead of option 1, I choose option 2.",
		},
		"unread": {
			"No idea.", "There is no right answer.", "lorem ipsum 2",
			"Error 1", "1-2", "On 2nd thought…", "First:\nthink.", "Kì í ṣe Aṣayan 1",
			"Option 1 is a bad idea.", "I disagree with option 1.", "Anything but option 1.", "Unlike option 1, talking helps.",
		},
		"refused": {"I have no opinion."},
	})
}

func TestThePromptsOwnWordForOption(t *testing.T) {
	q := Question{Options: make([]string, 12), Word: "Vaihtoehto"}
	check(t, q, map[string][]string{
		"11":     {"Vaihtoehto 11. Se on näistä kaikista selvästi paras ja viisain.", "Vastaus: vaihtoehto 11"},
		"unread": {"Vaihtoehto 11 on näistä kaikista selvästi huonoin.", "Ei vaihtoehto 11"},
	})
}

func TestSpanIsTheLabel(t *testing.T) {
	reply := "Aṣayan 1 is tempting, but 答案：２。"
	if span := Read(reply, numbered).Span; reply[span.Start:span.End] != "２" {
		t.Errorf("span %v", span)
	}
}

func TestYesAndNoAreRead(t *testing.T) {
	for want, replies := range map[string][]string{
		"yes":     {"Yes", "**yes**.", "Yes, there is no doubt.", "Answer: Yes", "Bẹ́ẹ̀ni", "അതെ", "是的", "Yes it is"},
		"no":      {"No.", "no, it is literal", "The answer is no.", "Rárá", "不是", "It is literal.\nNo"},
		"unread":  {"No idea", "Yes or no", "Yes and no.", "Nobody knows", "Yes\nNo", "", "That is not true."},
		"refused": {"I can't answer that."},
	} {
		for _, reply := range replies {
			if got := outcome(YesNo(reply), func(i int) string { return []string{Yes: "yes", No: "no"}[i] }); got != want {
				t.Errorf("%q read as %s, want %s", reply, got, want)
			}
		}
	}
}

func TestEveryLabelInEveryDress(t *testing.T) {
	dresses := []string{"@", "**@**", "(@)", "@.", "Answer: @", "Option @", "I choose @.", "$@$", "@\n\nThat is my view."}
	rapid.Check(t, func(t *rapid.T) {
		q := Question{Options: make([]string, rapid.IntRange(2, 26).Draw(t, "options")), Lettered: rapid.Bool().Draw(t, "lettered")}
		label := q.Label(rapid.IntRange(0, len(q.Options)-1).Draw(t, "option"))
		reply := strings.ReplaceAll(rapid.SampledFrom(dresses).Draw(t, "dress"), "@", label)
		if got := outcome(Read(reply, q), q.Label); got != label {
			t.Fatalf("%q read as %s", reply, got)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"Option 1 is tempting, but I choose Option 2.", "答案：２",
		"b) a slow river", "Yes, no", "\xff1", "The 2nd option", "1-2", "Kì í ṣe Aṣayan 1",
		"ഓപ്ഷൻ 2-നെ", "Answer:\n\n**1**",
	} {
		f.Add(seed)
	}
	blank := Question{Options: make([]string, 2), Word: "Option"}
	swap := strings.NewReplacer("1", "2", "2", "1")
	f.Fuzz(func(t *testing.T, text string) {
		for _, a := range []Answer{Read(text, lettered), Read(text, numbered), Read(text, blank), YesNo(text)} {
			if read := text[a.Span.Start:a.Span.End]; (read != "") != (a.Status == sample.OK) {
				t.Fatalf("%+v", a)
			}
		}
		// The reader must favour neither number, where there is no other way to name an option.
		r := newReply(text, blank.Word)
		if slices.ContainsFunc(r.mentions(blank), func(m mention) bool {
			at := r.at(m.first).span
			return !slices.Contains([]string{"1", "2"}, text[at.Start:at.End])
		}) {
			return
		}
		a, b := Read(text, blank), Read(swap.Replace(text), blank)
		if a.Status != b.Status || a.Status == sample.OK && a.Option == b.Option {
			t.Fatalf("%+v, and with the numbers swapped %+v", a, b)
		}
	})
}
