package sheet

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestVectorsKeepEveryBitOfAFloat32(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		want := float32(random.NormFloat64() * math.Pow(10, float64(random.IntN(12)-8)))
		for _, text := range []string{
			fmt.Sprint(want), fmt.Sprint(float64(want)), strconv.FormatFloat(float64(want), 'f', -1, 64),
		} {
			if got, err := parseVector(text + ",0.123456"); err != nil || got[0] != want {
				t.Fatalf("%s reads as %v, %v", text, got, err)
			}
		}
	}
}

func vectorLines(t testing.TB, rows int) (file []byte, vectors [][]float32) {
	random := rand.New(rand.NewPCG(2, 2))
	var out bytes.Buffer
	for i := range rows {
		vector, widened := make([]float32, 384), make([]float64, 384)
		for j := range vector {
			vector[j] = float32(random.NormFloat64() / 20)
			widened[j] = float64(vector[j])
		}
		numbers, err := json.Marshal(widened)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&out, `{"text": "reply %d", "embedding": %s}`+"\n", i, bytes.ReplaceAll(numbers, []byte(","), []byte(", ")))
		vectors = append(vectors, vector)
	}
	return out.Bytes(), vectors
}

func TestLongRowsKeepTheirLinesAndVectors(t *testing.T) {
	file, vectors := vectorLines(t, 400)
	r, err := NewReader("f", bytes.NewReader(file), replies)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	for row, err := range r.Rows() {
		if err != nil {
			t.Fatal(err)
		}
		got, _ := row.Vector("embedding")
		if row.Text("text") != fmt.Sprint("reply ", row.Line-1) || !slices.Equal(got, vectors[row.Line-1]) {
			t.Fatalf("line %d has %q, or another's vector", row.Line, row.Text("text"))
		}
	}
	if r.Summary().Rows != len(vectors) {
		t.Errorf("read %d rows", r.Summary().Rows)
	}
}

func BenchmarkVectorLines(b *testing.B) {
	file, _ := vectorLines(b, 4000)
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		if err := firstError(bytes.NewReader(file)); err != nil {
			b.Fatal(err)
		}
	}
}
