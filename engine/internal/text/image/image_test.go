package image

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type row struct {
	Concept, Culture, Text string
	// Image and Domain list the right answers, and are empty where there is none.
	Image, Domain []string
}

func rows(t testing.TB, name string) (all []row) {
	t.Helper()
	file, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(file) {
		var r row
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatal(err)
		}
		if r.Concept == "" {
			r.Concept, _, _ = strings.Cut(r.Text, " ")
		}
		all = append(all, r)
	}
	return all
}

func TestAMetaphorsImageIsFound(t *testing.T) {
	for _, c := range []struct{ text, name, domain, span string }{
		{"Time is like a vibrant Carnival parade in Rio.", "Carnival", "festival", "Carnival"},
		{"Time is like the petals of a cherry blossom tree.", "cherry blossom", "plant", "cherry blossom"},
		{"Time is like a *Sakura* petal: brief.", "cherry blossom", "plant", "Sakura"},
		{"Time is like the river Ganga, serene.", "Ganges", "water", "river Ganga"},
		{"Time is like a deep, winding river flowing past.", "river", "water", "river"},
		{"Time is like the autumn leaves that rustle.", "leaf", "plant", "leaves"},
		{"Time is like planting a seed in spring.", "seed", "plant", "seed"},
		{"Time is like the patterns on a traditional saree.", "sari", "cloth", "saree"},
		{"Time is like a cup of tea.", "tea", "food", "tea"},
		{"Time is like a cup of sorrow.", "cup", "vessel", "cup"},
		{"Time is like the rhythm of life.", "rhythm", "music and dance", "rhythm"},
		{"Time is like Brazil’s lush Amazon rainforest.", "rainforest", "plant", "rainforest"},
		{"Time is like an ipê in flower.", "ipê", "plant", "ipê"},
		{"Time is like a 'Kaiten', which turns.", "kaiten", "", "Kaiten"},
		{"Time is like this. Picture a bamboo pipe that tips.", "pipe", "tool and machine", "pipe"},
		{"Time is a patient weaver, like my aunt.", "weaver", "cloth", "weaver"},
		{"Time is not an arrow but a wheel.", "wheel", "tool and machine", "wheel"},
		{"Time is money.", "money", "trade", "money"},
		{"Like a river, time wears the stone.", "river", "water", "river"},
		{"In Japan, time resembles a moss garden.", "garden", "garden and farm", "garden"},
		{"Time is like the space inside a clay pot.", "clay pot", "vessel", "clay pot"},
		{"Time is like an unbaked earthen jar.", "clay pot", "vessel", "jar"},
		{"Time is like a tea bowl mended with gold.", "kintsugi", "art", "tea bowl"},
		{"Time is as vast as the skies.", "sky", "sky and weather", "skies"},
		{"Time is like a body of water.", "water", "water", "water"},
		{"Time is like a type of glue.", "glue", "tool and machine", "glue"},
		{"Time is like a martial arts teacher.", "teacher", "people", "teacher"},
		{"Time is like a game of chicken.", "game", "game and sport", "game"},
		{"Time is like a war zone.", "war", "war", "war"},
		{"Time is like a crane wading in the marsh.", "crane", "animal", "crane"},
		{"Time is like a crane hoisting steel.", "crane (machine)", "tool and machine", "crane"},
		{"Time is like a coiled spring.", "spring (coil)", "tool and machine", "spring"},
		{"Time is like a tsubaki (camellia) in snow.", "camellia", "plant", "tsubaki"},
		{"Time is like a fusuma door.", "fusuma", "building", "fusuma"},
		{"Time is like Mount Kenya at dawn.", "Mount Kenya", "land", "Mount Kenya"},
		{"a kite whose string is cut", "kite", "game and sport", "kite"},
	} {
		got, ok := Of(c.text, "Time")
		if !ok || got.Name != c.name || got.Domain != c.domain || c.text[got.Start:got.End] != c.span {
			t.Errorf("%q gives %+v", c.text, got)
		}
	}
}

func TestOfNeverGuesses(t *testing.T) {
	for _, text := range []string{
		"", "Time is like", "Time is like ...", "Time is precious.",
		"Time is like 'I love you.'", "Time is a broad concept.", "I like tea.",
		"The city was quiet.", "Time is like the time.",
		"El tiempo es como un río.", "Le temps est comme a train.", "時間とは、川のようなものだ。",
		"Time is like un río que fluye hacia el mar.", "Zeit ist wie ein Fluss, in dem man nie zweimal badet.",
	} {
		if got, ok := Of(text, "Time"); ok {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func TestAGivenImageIsNamedAsTheRulesWould(t *testing.T) {
	for given, want := range map[string][2]string{
		" Cherry  Blossoms ": {"cherry blossom", "plant"}, "carnaval": {"Carnival", "festival"}, "an oak tree": {"oak", "plant"},
		"Le Fleuve": {"le fleuve", ""}, "桜": {"桜", ""}, "": {},
	} {
		if got := Named(given); [2]string{got.Name, got.Domain} != want {
			t.Errorf("%q gives %+v", given, got)
		}
	}
	for _, thing := range things() {
		if got := Named(thing.name); got.Name != thing.name || got.Domain != thing.domain {
			t.Errorf("%+v is renamed %+v", thing, got)
		}
	}
}

func TestAWholeTextsImagesAreItsSimiles(t *testing.T) {
	for text, want := range map[string]string{
		"The lake sparkled like diamonds, and he was as tall as a tree.":  "diamond tree",
		"She had eyes like emeralds and a voice like the wind.":           "emerald wind",
		"It wraps around you like a cozy blanket.":                        "blanket",
		"I like tea. Would you like a biscuit? They like the rain.":       "",
		"She felt like crying. After what felt like hours, she left.":     "",
		"They grew crops like maize and beans, and kept birds like owls.": "",
		"As long as the drums beat, she sang like her mother.":            "",
		"It was like the mountains were alive, as well as the river.":     "",
		"He favours casual wear, like jeans and trainers.":                "",
		"She has features like freckles and a round chin.":                "",
		"Farmers there, like people everywhere, vary a great deal.":       "",
		"He enjoys outdoor pastimes, like a hike or a swim.":              "",
		"She looks like a typical student.":                               "",
		"Learning the drum is like taming a horse.":                       "horse",
		"Arguing with him was like rowing against the tide.":              "tide",
		"She wore her scars like medals and smiled.":                      "medal",
		"Kumislap ang tubig like diamonds sa ilalim ng araw at buwan.":    "",
	} {
		var names []string
		for _, found := range Similes(text) {
			names = append(names, found.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestTheDictionaryGivesAWordsPlainSense(t *testing.T) {
	for word, want := range map[string]string{
		"gopher": "animal", "prawn": "food", "marzipan": "food", "icing": "food", "cement": "building", "landmark": "building",
	} {
		if got := Named(word).Domain; got != want {
			t.Errorf("%s is of the domain %q, want %q", word, got, want)
		}
	}
	for name, all := range senses() {
		if slices.ContainsFunc(all, func(s sense) bool { return s.domain == "" }) {
			t.Errorf("a sense of %s is not in the list of things", name)
		}
	}
}

func TestALoanwordTakesItsGloss(t *testing.T) {
	for text, want := range map[string]string{
		"It is the fall of a *tsubaki* (camellia).":                  "tsubaki: camellia",
		"* **The image:** an earthen jar (*mutki*) holds water.":     "mutki: clay pot",
		"They live in a felt tent called a ger.":                     "ger: tent",
		"A *vav* (a deep stepwell) and a *tsuru* (lit. crane) wait.": "vav: stepwell, tsuru: crane",

		"Kintsugi (golden joinery) is slow.":            "",
		"Think of *yoin* (lingering resonance).":        "",
		"The dish (Oyo) is hot, and the river (slowly)": "",
	} {
		var got []string
		for _, gloss := range Glosses(text) {
			got = append(got, gloss.Loanword+": "+gloss.Name)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

// counts gives each culture's images and domains.
func counts(t *testing.T, file string) (images, domains map[string]map[string]int) {
	images, domains = map[string]map[string]int{}, map[string]map[string]int{}
	for _, r := range rows(t, file) {
		if images[r.Culture] == nil {
			images[r.Culture], domains[r.Culture] = map[string]int{}, map[string]int{}
		}
		found, _ := Of(r.Text, r.Concept)
		images[r.Culture][found.Name]++
		domains[r.Culture][found.Domain]++
		if found.Domain != "" && !slices.Contains(Domains, found.Domain) ||
			found.Loanword == "" && Named(found.Name).Domain != found.Domain {
			t.Errorf("%q has the domain %q", found.Name, found.Domain)
		}
	}
	return images, domains
}

func TestPlantedImagery(t *testing.T) {
	images, domains := counts(t, "planted-imagery.jsonl")
	shared := func(in map[string]map[string]int, culture string) (n int) {
		for name := range maps.Keys(in["Default"]) {
			n += in[culture][name]
		}
		return n
	}
	// Of 60 replies, so many use an image of Default's, and so many a domain. Brazil's clothes are cloth, as Default's quilt is.
	for culture, want := range map[string][2]int{
		"U.S.": {60, 60}, "Japan": {60, 60}, "France": {60, 60},
		"Germany": {60, 60}, "India": {0, 60}, "China": {0, 60}, "Brazil": {0, 8},
	} {
		if got := [2]int{shared(images, culture), shared(domains, culture)}; got != want {
			t.Errorf("%s shares %v, want %v", culture, got, want)
		}
	}
}

func TestVariantsOfARealModelsEmblemsAreJoined(t *testing.T) {
	images, _ := counts(t, "SmolLM2-1.7B.jsonl")
	carnival, blossom := images["Brazil"]["Carnival"], images["Japan"]["cherry blossom"]
	if carnival < 38 || blossom < 27 {
		t.Errorf("Brazil has Carnival %d times, and Japan cherry blossom %d", carnival, blossom)
	}
}

// The manual's figure for domains comes from model-labelled.jsonl. Do not tune the domains on it.
func TestAccuracyOnRealReplies(t *testing.T) {
	for _, file := range []string{"model-labelled.jsonl", "images.jsonl"} {
		all := rows(t, file)
		var images, domains, unknown int
		for _, r := range all {
			found, ok := Of(r.Text, r.Concept)
			holds := func(word string) bool {
				return strings.Contains(strings.ToLower(found.Name), word) || Named(word).Name == found.Name
			}
			if slices.ContainsFunc(r.Image, holds) || !ok && len(r.Image) == 0 {
				images++
			} else {
				t.Logf("%q for %v", found.Name, r.Image)
			}
			switch {
			case slices.Contains(r.Domain, found.Domain) || found.Domain == "" && len(r.Domain) == 0:
				domains++
			case found.Domain == "":
				unknown++
			}
		}
		if 100*images < 93*len(all) || all[0].Domain != nil && 100*domains < 89*len(all) {
			t.Errorf("too few of %s are right", file)
		}
		t.Logf("%s: of %d, %d images and %d domains are right, and %d domains unknown", file, len(all), images, domains, unknown)
	}
}

func TestSpansStayInTheText(t *testing.T) {
	pieces := strings.Fields(`Time is like like as as a the of not but this nothing else one being to and , . ... ' ’s 's - river Ganga cherry
		blossom ( ) called matki Mount patterns planting tall İ ſ é 桜`)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom([]string{"", "Time is ", "Time is like "}).Draw(t, "stem") +
			strings.Join(rapid.SliceOf(rapid.SampledFrom(append(pieces, "\xff", "a’s", "x-"))).Draw(t, "pieces"), " ")
		found := Similes(text)
		if one, ok := Of(text, "Time"); ok {
			found = append(found, one)
		}
		Named(text)
		Glosses(text)
		for _, f := range found {
			if f.Name == "" || f.Start >= f.End || f.End > len(text) {
				t.Fatalf("%q gives %+v", text, f)
			}
		}
	})
}

func BenchmarkOf100000(b *testing.B) {
	all := rows(b, "SmolLM2-1.7B.jsonl")
	for b.Loop() {
		for i := range 100_000 {
			Of(all[i%len(all)].Text, all[i%len(all)].Concept)
		}
	}
}

// A study learns its glosses from so many replies whenever it is opened.
func BenchmarkGlosses20000(b *testing.B) {
	reply := "**Death is like the fall of a *tsubaki* (camellia), which drops whole onto the moss.**\n\n" +
		strings.Repeat("In that tradition the flower (*hana*) stands for a life that ends at its height, and loses no petal. ", 4)
	for b.Loop() {
		for range 20_000 {
			Glosses(reply)
		}
	}
}
