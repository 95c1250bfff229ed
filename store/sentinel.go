package store

// SentinelText is embedded once by each embedder. If its vector changes, another model has come to
// be served under the embedder's name. Stores depend on its wording.
const SentinelText = "A river carries lanterns past the harvest market, and an old teacher counts them."

// The sentinels' vectors are kept in the series with the zero key, which no prompt has.

// SentinelBlock makes the record of an embedder's vector for [SentinelText].
func SentinelBlock(embedder string, values []float32) Block {
	return Block{Embedder: embedder, Vectors: []Vector{{ID: IDOf([]byte(SentinelText)), Chunks: 1, Values: values}}}
}

// Sentinel returns an embedder's vector for [SentinelText], or nil if none is stored.
func (s *Store) Sentinel(embedder string) ([]float32, error) {
	read, err := s.Vectors(Key{}, embedder)
	return read[IDOf([]byte(SentinelText))].Values, err
}

// SameEmbedder reports whether two unit vectors of one text came from one model. It allows for the
// rounding that differs between machines and batches.
func SameEmbedder(a, b []float32) bool {
	if len(a) != len(b) {
		return false
	}
	var squares float32
	for i := range a {
		squares += (a[i] - b[i]) * (a[i] - b[i])
	}
	const leastCosine = 0.995
	return squares <= 2*(1-leastCosine)
}
