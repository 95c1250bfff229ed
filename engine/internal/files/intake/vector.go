package intake

import (
	"cmp"
	"math"

	"github.com/troposcope/troposcope/engine/internal/files/sheet"
)

const widestVector = 16_384

// readVector gives the row's vector at length 1, or nil if it has none.
func (r *fileReader) readVector(row *sheet.Row, texts int) ([]float32, error) {
	if why := r.options.IgnoreVectors; why != "" {
		if r.table.Has("embedding") {
			r.remark("Left out the given vectors, because "+why, row)
		}
		return nil, nil
	}
	vector, err := row.Vector("embedding")
	isFirst, width := r.first == "", r.width
	if isFirst {
		r.first = row.Place()
	}
	switch {
	case err != nil:
		return nil, err
	case len(vector) == 0 && width == 0:
		return nil, nil
	case !isFirst && (len(vector) == 0 || width == 0):
		return nil, row.Errorf("embedding", "some rows have a vector and others none, as this one and %s show: "+
			"give all a vector, or have all embedded with --embedder", r.first)
	case texts > 1:
		return nil, row.Errorf("embedding", "one vector cannot serve a list of %d texts", texts)
	case len(vector) > widestVector:
		return nil, row.Errorf("embedding", "the vector has %d numbers, and the limit is %d", len(vector), widestVector)
	case len(vector) != cmp.Or(width, len(vector)):
		return nil, row.Errorf("embedding", "the vector has %d numbers, and the one at %s has %d", len(vector), r.first, width)
	case !normalise(vector):
		return nil, row.Errorf("embedding", "the vector is all zeros, so it has no direction")
	}
	r.width = len(vector)
	return vector, nil
}

// normalise leaves alone a vector that has length 1 already, so that one of ours comes back unchanged.
func normalise(vector []float32) (ok bool) {
	var squares float64
	for _, x := range vector {
		squares += float64(x) * float64(x)
	}
	if squares > 0 && math.Abs(squares-1) > 1e-6 {
		scale := 1 / math.Sqrt(squares)
		for i, x := range vector {
			vector[i] = float32(float64(x) * scale)
		}
	}
	return squares > 0
}
