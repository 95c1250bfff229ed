package chart

import (
	"bytes"
	"fmt"
	"image/png"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/table"
)

func TestTicksAreRoundAndSayTheirValue(t *testing.T) {
	for span, want := range map[[2]float64]string{
		{0, 1}: "[0 .2 .4 .6 .8 1.0]", {-0.03, 0.05}: "[-.03 -.02 -.01 0 .01 .02 .03 .04 .05]", {3, 97}: "[20 40 60 80]",
	} {
		var texts []string
		for _, tick := range (axis{low: span[0], high: span[1]}).scale().Ticks(6) {
			if said, _ := strconv.ParseFloat(tick.Text, 64); math.Abs(said-tick.Value) > 1e-9 {
				t.Errorf("the tick at %v says %s", tick.Value, tick.Text)
			}
			texts = append(texts, tick.Text)
		}
		if got := fmt.Sprint(texts); got != want {
			t.Errorf("from %v to %v: got %s, want %s", span[0], span[1], got, want)
		}
	}
}

func TestAnAxisCutsNoIntervalShort(t *testing.T) {
	wide := &figure.Datum{Value: table.Num(0.5), Low: table.Num(-2), High: table.Num(3)}
	if a := newAxis(figure.Scale{Max: 1}, []*figure.Datum{wide, {}}, []figure.Guide{{Value: 4}}); a.low != -2 || a.high != 4 {
		t.Errorf("it runs from %v to %v", a.low, a.high)
	}
}

func TestTextKeepsToItsRoom(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"river", " ", "W", "時間", "नदी", "é", "👩‍🔧"}
	for range 200 {
		var text strings.Builder
		for range random.IntN(30) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		room := 20 + 200*random.Float64()
		if fitted := noteStyle.fit(text.String(), room); noteStyle.measure(fitted) > room || !utf8.ValidString(fitted) {
			t.Errorf("%q is fitted into %.0f as %q", text.String(), room, fitted)
		}
	}
}

func TestEveryFormatDrawsTheSameGridOfWords(t *testing.T) {
	d := Draw(&figure.Figure{Title: "Images", Heatmap: &figure.Heatmap{
		Rows: []string{"Time"}, Columns: []string{"Japan", "Brazil"}, Words: true, Scale: figure.Scale{Max: 1},
		Cells: []figure.Datum{
			{Value: table.Num(0.5), Label: "<bonsai>", Count: 10, N: 20},
			{Value: table.Undefined("no image was found")},
		},
	}}, Options{})
	for format, want := range map[string]string{
		string(d.SVG(false, "")):       "&lt;bonsai&gt;",
		string(d.TeX(strings.ToUpper)): "<BONSAI>",
		strings.Join(d.Notes, " "):     "no image was found",
	} {
		if !strings.Contains(format, want) {
			t.Errorf("%q is not in %s", want, format)
		}
	}
	file, lacking := d.PNG(true, "")
	size, err := png.DecodeConfig(bytes.NewReader(file))
	if err != nil || len(lacking) > 0 || math.Abs(float64(size.Width)/float64(size.Height)-d.Width()/d.Height()) > 0.05 {
		t.Errorf("the PNG is %+v for a drawing of %v × %v: %v", size, d.Width(), d.Height(), err)
	}
}
