package trope

// A rule groups texts that have no named image. No cosine means "the same image" for every embedder,
// so their words give the scale: the share of words in common is fitted as a rising function of the
// cosine, and blended with the actual share. Groups then merge by average linkage.
type rule struct {
	// wording is the weight of the actual share of words, against the one fitted from the cosine.
	wording float64
	// least is the mean likeness at which two groups are one.
	least float64
	// opening is how many words into a text a word's weight has fallen to half.
	opening float32
}

// standard is among the best on half of NoveltyBench's prompts (see TestNoveltyBench).
var standard = rule{wording: 0.5, least: 0.2, opening: 2}

func (r rule) singles(texts []string, vectors [][]float32, given string) []Trope {
	singles := make([]Trope, len(texts))
	for i, words := range r.imageWords(texts, given) {
		singles[i] = Trope{Example: texts[i], example: words, profile: profileOf(words, vectors[i])}
	}
	return singles
}

func (r rule) group(parts []Trope) (tropes []Trope) {
	if len(parts) < 2 {
		return nil
	}
	profiles := profilesOf(parts)
	everything := pooled(profiles)
	groups, likeness := r.link(profiles)
	for _, members := range groups {
		whole := pooled(pick(profiles, members))
		central := members[mostAlike(whole, pick(profiles, members), likeness)]
		t := Trope{Members: members, Central: central, Example: parts[central].Example, example: parts[central].example, profile: whole}
		t.Words = t.tell(everything)
		t.Name = t.Words
		tropes = append(tropes, t)
	}
	return tropes
}

func mostAlike(to profile, candidates []profile, likeness func(a, b profile) float64) (best int) {
	var most float64
	for i, candidate := range candidates {
		if alike := likeness(to, candidate); alike > most {
			best, most = i, alike
		}
	}
	return best
}
