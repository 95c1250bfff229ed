package sheet

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// IsMissing reports whether a text is one of the usual ways to write that there is no number.
func IsMissing(text string) bool {
	const longest = len("#VALUE!")
	if len(text) > longest {
		return false
	}
	switch strings.ToLower(text) {
	case "", "na", "n/a", "n.a.", "<na>", "nan", "null", "none", "nil", ".", "..", "-", "--", "–", "—",
		"#n/a", "#null!", "#div/0!", "#value!", "#ref!", "#num!", "#name?":
		return true
	}
	return false
}

// decimalMark is a set of the marks that are known to stand before decimals.
type decimalMark uint8

const (
	decimalPoint decimalMark = 1 << iota
	decimalComma
	// likelyPoint reads 1.234 as a little over one, but leaves 1,234 in doubt.
	likelyPoint
)

// decimalMarks is what the first rows of a file show about its numbers.
type decimalMarks struct {
	columns []decimalMark
	file    decimalMark
	// semicolons are what spreadsheets write where the comma is the decimal mark.
	semicolons bool
}

func (m *decimalMarks) learn(cells []cell) {
	const longestNumber = 32
	for i, c := range cells {
		if c.kind != textCell || len(c.text) > longestNumber || !strings.ContainsAny(c.text, ".,") {
			continue
		}
		_, asPoint := readWith(tidyNumber(c.text), '.', ',')
		_, asComma := readWith(tidyNumber(c.text), ',', '.')
		if asPoint == asComma {
			continue
		}
		mark := decimalPoint
		if asComma {
			mark = decimalComma
		}
		for len(m.columns) <= i {
			m.columns = append(m.columns, 0)
		}
		m.columns[i] |= mark
		m.file |= mark
	}
}

func (m *decimalMarks) of(column int) decimalMark {
	switch {
	case column >= 0 && column < len(m.columns) && m.columns[column] != 0:
		return m.columns[column]
	case m.semicolons && m.file == decimalComma:
		return decimalComma
	case m.semicolons && m.file != decimalPoint:
		return 0
	}
	return likelyPoint
}

func parseNumber(text string, mark decimalMark) (float64, error) {
	tidy := tidyNumber(text)
	point, asPoint := readWith(tidy, '.', ',')
	comma, asComma := readWith(tidy, ',', '.')
	switch {
	case !asPoint && !asComma:
		return 0, fmt.Errorf("%s is not a number", quote(text))
	case !asPoint:
		return comma, nil
	case !asComma, point == comma, mark == decimalPoint, mark == likelyPoint && !strings.Contains(tidy, ","):
		return point, nil
	case mark == decimalComma && strings.Contains(tidy, ","):
		return comma, nil
	}
	small, large := min(math.Abs(point), math.Abs(comma)), max(math.Abs(point), math.Abs(comma))
	return 0, fmt.Errorf("%s could have decimals or thousands: write it as %.4f or as %.0f",
		quote(text), math.Copysign(small, point), math.Copysign(large, point))
}

func tidyNumber(text string) string {
	if strings.ContainsAny(text, "²³¹") {
		return text // Compatibility forms would turn 10² into 102.
	}
	return strings.Map(func(r rune) rune {
		switch r {
		case '−', '–':
			return '-'
		case '\'', '’':
			return ' '
		}
		return r
	}, norm.NFKC.String(text))
}

// readWith reads a finite number with the given marks. Thousands may also be parted by spaces.
func readWith(text string, decimal, thousands byte) (float64, bool) {
	if strings.Trim(text, "0123456789+-eE., ") != "" {
		return 0, false
	}
	whole, fraction, _ := strings.Cut(text, string(decimal))
	if strings.Contains(whole, " ") {
		thousands = ' '
	}
	if groups := strings.Split(whole, string(thousands)); len(groups) > 1 {
		first := strings.TrimLeft(groups[0], "+-")
		if len(first) == 0 || len(first) > 3 || first[0] == '0' {
			return 0, false
		}
		for _, group := range groups[1:] {
			if len(group) != 3 || strings.Trim(group, "0123456789") != "" {
				return 0, false
			}
		}
		whole = strings.Join(groups, "")
	}
	if strings.Contains(whole, ".") {
		return 0, false
	}
	if fraction != "" {
		whole += "." + fraction
	}
	value, err := strconv.ParseFloat(whole, 64)
	return value, err == nil
}

var (
	// numpyScalar is how NumPy 2 prints each number of a list, and arrayCall how it and PyTorch print an array.
	numpyScalar = regexp.MustCompile(`(?:np|numpy)\.\w+\(([^()]*)\)`)
	arrayCall   = regexp.MustCompile(`(?s)^(?:np\.|torch\.)?(?:array|tensor)\((\[.*\])[^\[\]]*\)$`)
)

// parseVector reads a list of numbers as JSON, Python, NumPy, PyTorch or R write one.
func parseVector(text string) ([]float32, error) {
	if IsMissing(text) {
		return nil, nil
	}
	if strings.Contains(text, "(") {
		text = numpyScalar.ReplaceAllString(arrayCall.ReplaceAllString(text, "$1"), "$1")
	}
	text = strings.TrimPrefix(text, "c")
	inner := strings.TrimLeft(text, "[({")
	if len(inner) < len(text) && strings.TrimRight(inner, "])}") == inner {
		return nil, errors.New("the vector has no closing bracket: it may have been cut short")
	}
	inner = strings.TrimRight(inner, "])}")
	items := strings.FieldsSeq(inner)
	if strings.Contains(inner, ";") {
		items = strings.SplitSeq(strings.ReplaceAll(inner, ",", "."), ";")
	} else if strings.Contains(inner, ",") {
		items = strings.SplitSeq(inner, ",")
	}
	vector := make([]float32, 0, strings.Count(inner, ",")+1)
	for item := range items {
		item = strings.Trim(strings.TrimSpace(item), `"`)
		value, err := strconv.ParseFloat(item, 64)
		switch {
		case err == nil && math.Abs(value) <= math.MaxFloat32:
			vector = append(vector, float32(value))
		case item == "...":
			return nil, errors.New(`the vector was shortened with "..." when it was printed: save all its numbers`)
		default:
			return nil, fmt.Errorf("item %d of the vector, %s, is not a finite number", len(vector)+1, quote(item))
		}
	}
	return vector, nil
}
