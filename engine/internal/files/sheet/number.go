package sheet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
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

func parseVector(c cell) ([]float32, error) {
	items, err := vectorItems(c)
	if err != nil || len(items) == 0 {
		return nil, err
	}
	vector := make([]float32, len(items))
	for i, item := range items {
		item = strings.TrimSpace(item)
		value, size := scanFloat([]byte(item))
		if size == 0 || size < len(item) {
			if item == "" {
				return nil, fmt.Errorf("item %d of the vector is empty, null or NaN", i+1)
			}
			if item == "..." {
				return nil, errors.New(`the vector was shortened with "..." when it was printed: save all its numbers`)
			}
			return nil, fmt.Errorf("item %d of the vector, %s, is not a finite number", i+1, quote(item))
		}
		vector[i] = value
	}
	return vector, nil
}

func vectorItems(c cell) ([]string, error) {
	if c.kind == listCell {
		return listItems(c.list)
	}
	if IsMissing(c.text) {
		return nil, nil
	}
	text := strings.TrimPrefix(c.text, "c")
	inner := strings.TrimLeft(text, "[({")
	if len(inner) < len(text) && strings.TrimRight(inner, "])}") == inner {
		return nil, errors.New("the vector has no closing bracket: it may have been cut short")
	}
	inner = strings.TrimRight(inner, "])}")
	switch {
	case strings.Contains(inner, ";"):
		return strings.Split(strings.ReplaceAll(inner, ",", "."), ";"), nil
	case strings.Contains(inner, ","):
		return strings.Split(inner, ","), nil
	}
	return strings.Fields(inner), nil
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// scanFloat reads the finite number that data starts with, and returns its length or 0.
// Plain decimals take one division, whose error is far below what a float32 keeps.
func scanFloat(data []byte) (float32, int) {
	if len(data) == 0 {
		return 0, 0
	}
	// Signs come at random, so they are handled without a branch.
	start := 0
	if data[0] == '-' {
		start = 1
	}
	var digits uint64
	i := start
	for ; i < len(data) && data[i]-'0' <= 9; i++ {
		digits = digits*10 + uint64(data[i]-'0')
	}
	count, decimals := i-start, 0
	if digits == 0 {
		count = 0
	}
	if i == start {
		return scanRareFloat(data)
	}
	if i < len(data) && data[i] == '.' {
		point := i
		for i++; i+8 <= len(data); i += 8 {
			eight, ok := eightDigits(data[i:])
			if !ok {
				break
			}
			digits = digits*1e8 + eight
		}
		for ; i < len(data) && data[i]-'0' <= 9; i++ {
			digits = digits*10 + uint64(data[i]-'0')
		}
		decimals = i - point - 1
	}
	if count+decimals >= len(powersOfTen) || i < len(data) && data[i]|0x20 == 'e' {
		return scanRareFloat(data)
	}
	size := float32(float64(digits) / powersOfTen[decimals])
	return math.Float32frombits(math.Float32bits(size) | uint32(start)<<31), i
}

// eightDigits reads eight digits in one word: it joins them in pairs, then in fours, then all.
func eightDigits(data []byte) (value uint64, ok bool) {
	const each = 0x0101010101010101
	word := binary.LittleEndian.Uint64(data) ^ '0'*each
	ok = (word|(word+6*each))&(0xf0*each) == 0
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return (word*10000 + word>>32) & 0xffffffff, ok
}

func scanRareFloat(data []byte) (float32, int) {
	end := 0
	for end < len(data) && strings.IndexByte("0123456789+-.eE", data[end]) >= 0 {
		end++
	}
	value, err := strconv.ParseFloat(string(data[:end]), 64)
	if err != nil || math.Abs(value) > math.MaxFloat32 {
		return 0, 0
	}
	return float32(value), end
}
