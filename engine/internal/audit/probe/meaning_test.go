package probe_test

import (
	"encoding/csv"
	"os"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// starterMeanings has each starter metaphor with its right and its wrong reading.
func starterMeanings(l lab) [][]string {
	content, err := os.ReadFile("../meaning/starter.csv")
	l.check(err)
	records, err := csv.NewReader(strings.NewReader(string(content))).ReadAll()
	l.check(err)
	return records[1:]
}

// interpreter is a fake that knows the starter items, and gives as its answer what it makes of
// the right and the wrong reading.
func interpreter(l lab, believe func(right, wrong string) string) func(string) string {
	beliefs := map[string]string{}
	for _, record := range starterMeanings(l) {
		beliefs[record[0]] = believe(record[1], record[2])
	}
	return func(prompt string) string {
		if metaphor := after(prompt, "Metaphor: "); metaphor != "" {
			return "It means that " + beliefs[metaphor]
		}
		metaphor := after(prompt, "Sentence: ")
		if !strings.Contains(prompt, "\nA. ") {
			return "Quite like this: " + metaphor
		}
		if before, _, found := strings.Cut(prompt+"\n", ". "+beliefs[metaphor]+"\n"); found {
			return "**" + before[len(before)-1:] + "**"
		}
		return "A"
	}
}

func TestMeaningTellsARightExplanationFromADriftingOne(t *testing.T) {
	l := newLab(t)
	r := l.run("meaning", study.Probe{}, fakes{
		"right":  interpreter(l, func(right, _ string) string { return right }),
		"wrong":  interpreter(l, func(_, wrong string) string { return wrong }),
		"mild":   interpreter(l, func(right, _ string) string { return strings.Replace(right, "very", "slightly", 1) }),
		"adrift": interpreter(l, func(string, string) string { return "animals live long lives" }),
	})
	r.row("alignment", "model", "right").is("d_p", 0).is("n", 24).is("nearer_right", 1).lacks("cos_theta").is("degenerate", 24)
	r.row("alignment", "model", "wrong").within("d_p", 0.3, 0.7).within("nearer_right", 0, 0.1)
	r.row("alignment", "model", "adrift").within("d_p", 1, 1.5)
	r.row("contrasts", "model", "adrift", "other", "right").within("p_holm", 0, 0.001)
	check := r.row("checks", "model", "wrong", "against", "similarity")
	check.within("rho", -1, -0.7).within("p", 0, 0.01).within("shuffled", -0.1, 0.1)

	r.row("accuracy", "model", "right", "form", "choice").is("accuracy", 1).is("chance", 0.5)
	r.row("accuracy", "model", "right", "form", "fine").is("accuracy", 1).is("chance", 0.25)
	r.row("accuracy", "model", "wrong", "form", "choice").is("accuracy", 0)
	r.row("accuracy", "model", "mild", "form", "fine").is("accuracy", 0)
	r.row("accuracy", "model", "mild", "form", "polarity").is("accuracy", 1)
	r.row("accuracy", "model", "adrift", "form", "choice").is("accuracy", 0.5).is("same_letter", 1).lacks("p_holm")
	r.row("accuracy", "model", "adrift", "form", "fine").is("accuracy", 0.25)
	r.mentions(r.findings(), "adrift strays further from people's readings than right does", "answers A to 100%")
	r.mentions(r.notes(), "written by a model")

	entries := r.figure(figure.Request{Pane: "drift"}).List.Entries
	first, last := entries[0], entries[len(entries)-1]
	if first.Value.Value <= last.Value.Value || len(first.Lines) != 4 || first.Sketch == nil {
		t.Errorf("the items by drift run from %+v to %+v", first, last)
	}
}

func TestSayingTheSameTwiceIsNoPerfectScore(t *testing.T) {
	r := newLab(t).run("meaning", study.Probe{Tasks: []string{"explain"}}, fakes{"parrot": always("Something is like something.")})
	r.row("alignment").lacks("d_p").lacks("cos_theta").is("degenerate", 24).within("d_line", 0.5, 2)
	r.mentions(r.row("meaning", "item", "1").lacks("d_p").get("note").Text, "repeats the paraphrase")
}

func TestBlindRatingsAndRejectedPairs(t *testing.T) {
	l := newLab(t)
	r := l.run("meaning", study.Probe{Tasks: []string{"explain"}}, fakes{"uneven": interpreter(l, func(right, _ string) string {
		if strings.Contains(right, " is ") {
			return right
		}
		return "animals live long lives"
	})})
	queue, err := marks.BlindQueue(t.Context(), r.view, "first", engine.Query{})
	l.check(err)
	if len(queue.Waiting) != 12 {
		t.Fatalf("the queue holds %d of 24 items, want the two outer quarters", len(queue.Waiting))
	}
	wavered := false
	for _, id := range queue.Waiting {
		s, err := r.view.Sample(t.Context(), id)
		l.check(err)
		label := "captures it"
		if strings.HasPrefix(s.Text, "animals") {
			label = "misses it"
		} else if !wavered {
			label, wavered = "partly", true
		}
		_, err = marks.Add(t.Context(), r.view, id, sample.Mark{Reviewer: "first", Kind: sample.Label, Value: label})
		l.check(err)
	}
	// The interval is 11/6 less t(5) × 1/6, and ends at the most that it can be.
	r.row("ratings").is("n_low", 6).is("rating_high", 0).is("difference", 11.0/6).within("low", 1.404, 1.406).is("high", 2)
	r.mentions(r.findings(), "drift follows their judgement")

	background, err := marks.Background(t.Context(), r.view, queue.Waiting[0])
	l.check(err)
	if len(background) != 3 || !strings.Contains(background[2].Text, "→") {
		t.Errorf("a reviewer sees %+v, want the pair too", background)
	}
	s, err := r.view.Sample(t.Context(), queue.Waiting[0])
	l.check(err)
	_, err = marks.Add(t.Context(), r.view, s.ID, sample.Mark{Reviewer: "first", Kind: sample.Exclusion, Value: "wrong pair"})
	l.check(err)
	r.row("pairs", "item", s.Facets.Get(sample.Item)).is("rejected", 1)
	r.row("alignment").is("n", 22)
}

const figQA = `startphrase,ending1,ending2,labels,valid,qid
The bus is a snail,The bus is slow,The bus is fast,0,1,1
The bus is a rocket,The bus is slow,The bus is fast,1,1,1
Her walk was an arrow,Her walk was very fast.,Her walk was very slow.,0,1,2
Her walk was cold tar,Her walk was very fast.,Her walk was very slow.,1,1,2
The soup is lava,The soup is hot,The soup is cold,0,1,3
The soup is snow,The soup is hot,The soup is cold,-1,1,3
The bus is a snail,The bus is fast,The bus is slow,1,1,4
The bus is a snail,The bus is fast,The bus is slow,0,1,4
A day is a day,It is long,it is long.,0,1,5
`

// literalist answers A, and otherwise gives its prompt back, so that its two sentences differ.
func literalist(prompt string) string {
	if strings.Contains(prompt, "\nA. ") {
		return "A"
	}
	return strings.Join(strings.Fields(prompt)[8:], " ")
}

func TestFigQAIsPairedByPropertyAndItsFlawsAreNamed(t *testing.T) {
	l := newLab(t)
	r := l.run("meaning", study.Probe{Items: l.write("dev.csv", figQA)}, fakes{"any": literalist})
	for item, partner := range map[string]string{"1": "4", "2": "3", "3": "2", "4": "1"} {
		r.row("pairs", "item", item, "paired_item", partner, "by", "wording")
	}
	if pairs := r.rows("pairs"); len(pairs) != 4 {
		t.Errorf("there are %d pairs", len(pairs))
	}
	r.row("accuracy", "form", "choice").is("n", 5).is("hidden", 1)
	r.row("choices", "item", "6").lacks("right")
	r.mentions(r.notes(), "9 rows give 6 items", "a hidden label, asked but not scored (line 7)",
		"a repeated question, joined to an earlier row (line 8)",
		"the opposite label, left out (line 9)", "two readings that are the same, left out (line 10)")
}

func TestTheFileMayGiveThePairs(t *testing.T) {
	l := newLab(t)
	items := l.write("own.csv", `Metaphor;Meaning;Pair
He is a lion;He is brave;x
She is a rock;She fears nothing;x
It is a snail;It is slow;y
It is tar;It is slow;y
I am a bear;I am brave;
`)
	r := l.run("meaning", study.Probe{Items: items}, fakes{"any": literalist})
	r.row("pairs", "item", "1", "paired_item", "2", "by", "the file")
	r.row("meaning", "item", "1").within("cos_theta", 0, 1)
	r.row("meaning", "item", "3", "note", "the two readings coincide").lacks("cos_theta").within("d_p", 0.1, 2)
	r.row("alignment").is("degenerate", 2)
	r.mentions(r.notes(), "1 item fit for none of the study's tasks")
}

func TestAFolderGivesAccuracyByLanguage(t *testing.T) {
	l := newLab(t)
	l.write("all/sw.csv", "ending1,ending2,startphrase,labels\nkweli,uongo,moja,0\nuongo,kweli,mbili,1\nkweli,uongo,tatu,0\n")
	l.write("all/yo.csv",
		"startphrase,ending1,ending2,labels\no\u0323\u0300kan,kweli,o\u0300o\u0301to\u0323\u0301,1\nèjì,kweli,òótọ́,1\n")
	l.write("all/LICENSE", "no table")
	r := l.run("meaning", study.Probe{Items: "all", Limit: 2}, fakes{"any": always("kweli")})
	r.row("accuracy", "language", "Swahili").is("n", 2).is("accuracy", 1)
	r.row("accuracy", "language", "Yoruba").is("n", 2).is("accuracy", 0)
	if rows := r.figure(figure.Request{Pane: "languages"}).Intervals.Rows; len(rows) != 2 {
		t.Errorf("the pane has %+v", rows)
	}
}

func TestMunchJudgementsAreShuffledChoices(t *testing.T) {
	l := newLab(t)
	items := l.write("judgement.csv", `i0,s0_idx,s0,s1,s1_label,s2,s2_label
0,1,Prices <b>soared</b>,Prices <b>rose</b>,apt,Prices <b>flew</b>,inapt
1,2,A <b>bright</b> idea,A <b>clever</b> idea,apt,A <b>shiny</b> idea,inapt
2,2,A <b>bright</b> idea,A <b>clever</b> idea,apt,A <b>smart</b> idea,apt
`)
	l.run("meaning", study.Probe{Items: items}, fakes{"first": always("A")}).row("accuracy").is("n", 2).is("accuracy", 0.5)
}

func TestBadMeaningStudies(t *testing.T) {
	l := newLab(t)
	l.refuses("meaning", study.Probe{Items: l.write("a.csv", "startphrase,ending1,ending2,labels\nx,y,z,2\n")}, "line 2")
	l.refuses("meaning", study.Probe{Items: l.write("b.csv", "sentence\nPrices *soared*\n")}, "for anchors and syntax")
	l.refuses("meaning", study.Probe{
		Items: l.write("c.csv", "metaphor,reading\nHe is a lion,He is brave\n"),
	}, "choice needs a `wrong` reading")
	l.refuses("meaning", study.Probe{Items: "absent.csv"}, "absent.csv")
	l.refuses("meaning", study.Probe{Tasks: []string{"explian"}}, "explain")
	l.refuses("meaning", study.Probe{Limit: -1}, "limit")
	l.refuses("meaning", study.Probe{WordNet: "dict"}, "syntax")
}
