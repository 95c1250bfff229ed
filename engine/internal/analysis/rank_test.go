package analysis

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/table"
)

func TestFindingsAreRankedAndOpenQuestionsShareALine(t *testing.T) {
	tested := func(text string, p float64) figure.Finding {
		return figure.Finding{Text: text, P: table.Num(p), Supported: p < Alpha}
	}
	var got []string
	for _, f := range Rank([]audit.Finding{
		{Finding: tested("A detail.", 0.001), Role: audit.Detail},
		{Finding: tested("", 0.5), Open: "whether it rains", Model: "x:a"},
		{Finding: tested("Weaker.", 0.04), Open: "whether it is weak"},
		{Finding: tested("Stronger.", 0.01), Model: "x:b", Unfinished: true},
		{Finding: tested("", 0.7), Open: "whether it snows", Model: "x:a"},
		{Finding: figure.Finding{Text: "Half were unread."}, Role: audit.Caveat},
	}, []string{"x:a", "x:b"}) {
		got = append(got, f.Text)
	}
	want := []string{
		"Half were unread.", "Provisional: b: Stronger.", "Weaker.",
		"a: No evidence either way on whether it rains; whether it snows.", "A detail.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestATestStillToComeCountsInItsFamily(t *testing.T) {
	family := []Estimate{Unmeasured(""), Unmeasured("no samples"), {}}
	family[0].RawP = 0.03
	Correct(len(family), func(i int) *Estimate { return &family[i] })
	if got := family[0].Holm; math.Abs(got-0.06) > 1e-12 || Sign(1, got) != figure.NoEvidence {
		t.Errorf("the corrected p is %v, want .06", got)
	}
}
