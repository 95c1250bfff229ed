package report

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/table"
)

func drawn(t *testing.T, f *figure.Figure, format Format, options FigureOptions) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := WriteFigure(&out, f, format, options); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// svgTexts parses an SVG strictly, and gives what its text elements say.
func svgTexts(t *testing.T, file []byte) (texts []string) {
	t.Helper()
	allowed := []string{"svg", "title", "desc", "rect", "g", "path", "circle", "text", "tspan"}
	inText := false
	for decoder := xml.NewDecoder(bytes.NewReader(file)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if !slices.Contains(allowed, token.Name.Local) {
				t.Errorf("the SVG holds a %s element", token.Name.Local)
			}
			for _, a := range token.Attr {
				if strings.Contains(a.Value, "NaN") || strings.Contains(a.Value, "Inf") {
					t.Errorf("%s has %s=%q", token.Name.Local, a.Name.Local, a.Value)
				}
			}
			if token.Name.Local == "text" {
				inText, texts = true, append(texts, "")
			}
		case xml.EndElement:
			inText = inText && token.Name.Local != "text"
		case xml.CharData:
			if inText {
				texts[len(texts)-1] += string(token)
			}
		}
	}
}

func TestFiguresShowTheirNumbersAndCaveats(t *testing.T) {
	want := map[string][]string{
		"heatmap":   {"Death", "Brazil", "†", "‡", "12 of 20 were refused", "needs 2 samples", "mean cosine distance"},
		"signs":     {"↑***", "↓*"},
		"map":       {"Default", "Freedom", "concept"},
		"intervals": {"−.050", "−.080 to −.010", "no difference"},
		"bars":      {"Time", "Japan", "chance", "Whiskers", table.Dash, "no answer was read"},
		"spider":    {"Time", "Japan", "chance", "no answer was read"},
		"spiders":   {"China", "India"},
		"list":      {".800", "Time is a river. Default", "other"},
		"empty":     {"No sample has come yet."},
	}
	for _, f := range figuresOf(concepts, cultures) {
		text := strings.Join(svgTexts(t, drawn(t, f, SVG, FigureOptions{})), " ")
		for _, part := range append(want[f.Name], f.Title, f.Caption, f.Notes[0]) {
			if !strings.Contains(text, part) {
				t.Errorf("%s lacks %q in %q", f.Name, part, text)
			}
		}
	}
}

func TestHostileTextStaysTextInSVG(t *testing.T) {
	doc := documentOf(hostile, hostile)
	for _, f := range doc.Figures {
		file := drawn(t, f, SVG, FigureOptions{Provenance: &doc.Provenance})
		if text := strings.Join(svgTexts(t, file), " "); !strings.Contains(text, "<script>") {
			t.Errorf("%s lost its text: %q", f.Name, text)
		}
		if bytes.ContainsAny(file, "\x1b\x00\u202e") {
			t.Errorf("%s holds a control character", f.Name)
		}
	}
}

func TestDegenerateFiguresAreDrawn(t *testing.T) {
	same := scatterOf(cultures[:2], concepts[:1], 3)
	same.Panels[0].Points = []figure.Point{{X: 1, Y: 1}, {X: 1, Y: 1}, {X: math.NaN()}}
	same.Panels[1].Points = nil
	for name, f := range map[string]*figure.Figure{
		"equal points": {Scatter: same},
		"no scale":     {Heatmap: &figure.Heatmap{Rows: []string{""}, Columns: []string{""}, Cells: []figure.Datum{datum(0)}}},
		"no values":    {Intervals: &figure.Intervals{Rows: []figure.Estimate{{}}}},
		"no cells":     {Heatmap: &figure.Heatmap{}},
		"two spokes":   {Bars: barsOf(concepts[:2], cultures[:1], true)},
	} {
		if len(svgTexts(t, drawn(t, f, SVG, FigureOptions{}))) == 0 {
			t.Errorf("%s: nothing is drawn", name)
		}
		if _, err := png.DecodeConfig(bytes.NewReader(drawn(t, f, PNG, FigureOptions{Bare: true}))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAFigureWithNoValueGivesItsReasonInPlaceOfAnEmptyPlot(t *testing.T) {
	f := &figure.Figure{Intervals: &figure.Intervals{
		Rows: []figure.Estimate{{Label: "Japan", Datum: figure.Datum{Value: table.Undefined("not embedded yet")}}},
	}}
	got := svgTexts(t, drawn(t, f, SVG, FigureOptions{}))
	if !slices.Equal(got, []string{"There is no value to draw.", "Why: not embedded yet."}) {
		t.Errorf("got %q", got)
	}
}

func TestANarrowIntervalAboveOneKeepsItsDigits(t *testing.T) {
	row := figure.Estimate{Datum: figure.Datum{Value: table.Num(1.002), Low: table.Num(1.001), High: table.Num(1.003)}}
	got := svgTexts(t, drawn(t, &figure.Figure{Intervals: &figure.Intervals{Rows: []figure.Estimate{row}}}, SVG, FigureOptions{}))
	if !slices.Contains(got, "1.001 to 1.003") {
		t.Errorf("got %q", got)
	}
}

func TestAFigureSaysWhatItLeavesOut(t *testing.T) {
	f := &figure.Figure{Heatmap: heatmapOf(concepts[:1], numbered("Culture", 450))}
	if text := strings.Join(svgTexts(t, drawn(t, f, SVG, FigureOptions{})), " "); !strings.Contains(text, "first 400 of 450") {
		t.Errorf("no note in %q", text)
	}
}

func TestPNGHasItsGroundAndItsProvenance(t *testing.T) {
	doc := documentOf(concepts, cultures)
	for _, dark := range []bool{false, true} {
		file := drawn(t, doc.Figures[0], PNG, FigureOptions{Dark: dark, Bare: true, Provenance: &doc.Provenance})
		picture, err := png.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		if red, _, _, _ := picture.At(0, 0).RGBA(); red < 0x4000 != dark {
			t.Errorf("dark is %v, but the ground's red is %x", dark, red)
		}
		size := picture.Bounds().Size()
		if size.X < 2000 || picture.At(size.X/2, size.Y/2) == picture.At(0, 0) {
			t.Errorf("the picture of %v has no cell at its centre", size)
		}
		for _, part := range []string{"pHYs", "model-2026-01", "4711", "Complete the sentence.", "sampled twenty times"} {
			if !bytes.Contains(file, []byte(part)) {
				t.Errorf("the file lacks %q", part)
			}
		}
	}
}

func TestPNGWarnsOfCharactersThatNoFontHas(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for text, warns := range map[string]bool{"Время, χρόνος, Àkókò ↑": false, "\U000E0FFF\U0003FFF0": true} {
		warned := false
		drawn(t, &figure.Figure{Empty: text}, PNG, FigureOptions{Bare: true, Warn: func(string) { warned = true }})
		if warned != warns {
			t.Errorf("%q: warned is %v", text, warned)
		}
	}
}

func TestAFigureIsNotATable(t *testing.T) {
	if err := WriteFigure(io.Discard, &figure.Figure{}, CSV, FigureOptions{}); !errors.Is(err, fault.ErrInput) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkPNG(b *testing.B) {
	figures := figuresOf(concepts, cultures)
	for b.Loop() {
		for _, f := range figures {
			if err := WriteFigure(io.Discard, f, PNG, FigureOptions{}); err != nil {
				b.Fatal(err)
			}
		}
	}
}
