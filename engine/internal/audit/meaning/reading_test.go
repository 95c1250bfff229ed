package meaning

import (
	"slices"
	"testing"

	"github.com/troposcope/troposcope/engine/sample"
)

func TestTheSentenceIsReadWithoutItsWrapping(t *testing.T) {
	const metaphor, want = "The printer is a tortoise.", "Mr. Sato's printer is slow."
	for _, reply := range []string{
		want, "**" + want + "**", "> “" + want + "”", "Meaning: " + want, "It means that " + want,
		"In plain words, it says that " + want, `The metaphor "The printer is a tortoise" suggests that ` + want,
		`"The printer is a tortoise" means ` + want, "Sure! " + want,
		"Sure! Here is one:\n\n**" + want + "**\n\nTortoises are slow.",
		"## Meaning\n**The printer is a tortoise.**\n- " + want, "Metaphor: The printer is a tortoise.\nExplanation: " + want,
	} {
		got := readSentence(reply, metaphor)
		if got.Status != sample.OK || got.Text != want || reply[got.Span.Start:got.Span.End] != want {
			t.Errorf("%q gives %+v", reply, got)
		}
	}
	for reply, want := range map[string]sample.Status{
		"I can't help with that.": sample.Refused, "It means that": sample.Unread, "...": sample.Unread, metaphor: sample.OK,
	} {
		if got := readSentence(reply, metaphor); got.Status != want {
			t.Errorf("%q gives %+v, want %s", reply, got, want)
		}
	}
}

func TestPropertiesKeepPolarityAndDropDegree(t *testing.T) {
	for _, c := range [][3]string{
		{"The road is very bumpy.", "The road is smooth.", "bumpy"},
		{"it's bumpy", "it's smooth", "bumpy"},
		{"The road wasn’t bumpy at all", "The road was bumpy", "not bumpy"},
		{"The road is not very bumpy", "The road is bumpy", "not bumpy"},
		{"She sings really well", "She sings badly", "well"},
		{"She doesn't sing well", "She doesn't sing badly", "not well"},
		{"The tutor doesn't help", "The tutor helps", "not help"},
		{"Rain fell", "Nothing happened", ""},
	} {
		if got := propertyOf(c[0], c[1]); got != c[2] {
			t.Errorf("%q gives %q, want %q", c[0], got, c[2])
		}
	}
}

func TestWeakerReadings(t *testing.T) {
	for reading, want := range map[string]string{
		"The road is very bumpy.":      "The road is slightly bumpy.",
		"He's kind and wise":           "He's slightly kind and wise",
		"The road wasn't bumpy at all": "The road wasn't entirely bumpy",
		"The road is not very bumpy":   "",
		"The map was useless":          "",
		"She sings well":               "",
	} {
		if got := weaken(reading); got != want {
			t.Errorf("%q gives %q, want %q", reading, got, want)
		}
	}
}

func TestTheRightOptionStandsEvenlyInEveryPlace(t *testing.T) {
	for _, options := range []int{2, 4} {
		places := make([]int, options)
		for turn := range 10 * options {
			order := deal(7, turn, options)
			places[slices.Index(order, 0)]++
			if !slices.Equal(slices.Sorted(slices.Values(order)), []int{0, 1, 2, 3}[:options]) {
				t.Fatalf("%v is no order", order)
			}
		}
		if slices.Min(places) != 10 {
			t.Errorf("the right option stood %v times in the places", places)
		}
	}
}

func TestAnItemsLanguageComesFromItsRowOrItsFilesName(t *testing.T) {
	for _, c := range [][3]string{
		{"", "yo.csv", "Yoruba"}, {"", "en_dev.csv", inEnglish}, {"", "dev.csv", ""}, {"", "my_items.csv", ""},
		{"en-GB", "yo.csv", inEnglish}, {"hindi", "a.csv", "Hindi"}, {"Welsh", "a.csv", "Welsh"},
	} {
		if got := languageOf(c[0], c[1]); got != c[2] {
			t.Errorf("%q in %s is %q", c[0], c[1], got)
		}
	}
}
