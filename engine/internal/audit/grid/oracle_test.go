package grid

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/troposcope/troposcope/engine/study"
)

func TestTablesMatchNumPyAndSciPy(t *testing.T) {
	content, err := os.ReadFile("../../../../testdata/oracles/grid.expected.json")
	if err != nil {
		t.Fatal(err)
	}
	var expected map[string][]map[string]any
	if err := json.Unmarshal(content, &expected); err != nil {
		t.Fatal(err)
	}
	f := parts.Imported(t, study.Study{Shuffles: 9999}, readReplies(t, oracleGrid))
	for name, rows := range expected {
		got := f.Table(name)
		if len(got.Rows) != len(rows) {
			t.Errorf("%s has %d rows, want %d", name, len(got.Rows), len(rows))
		}
		for _, row := range rows {
			concept, _ := row["concept"].(string)
			culture, _ := row["culture"].(string)
			value := f.Row(got, "concept", concept, "culture", culture)
			for column, cell := range row {
				want, isNumber := cell.(float64)
				tolerance := 1e-5
				if column == "p_up" || column == "p_down" {
					tolerance = 4*math.Sqrt(want*(1-want)/9999) + 2e-4
				}
				if isNumber && !(math.Abs(value(column).Or(math.NaN())-want) <= tolerance) {
					t.Errorf("%s %s × %s: %s is %v, want %v", name, concept, culture, column, value(column).Value, want)
				}
			}
		}
	}
}
