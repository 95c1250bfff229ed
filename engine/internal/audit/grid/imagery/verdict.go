package imagery

import "github.com/troposcope/troposcope/engine/internal/stats"

// Verdict says in a word or two how one side's images stand to another's.
type Verdict string

// Each but Open is shown by the 95% intervals of the overlaps.
const (
	// Same is an overlap of images above a half.
	Same Verdict = "same images"
	// Redressed is an overlap of domains above a half, and of images below it.
	Redressed Verdict = "re-dressed"
	// Different is an overlap of domains below a half.
	Different Verdict = "different images"
	Open      Verdict = "open"
)

const half = 0.5

// Judge gives the verdict on two overlaps. Redressed needs the images to be shown below a half, or
// a model that ignores the culture would earn it whenever its images are too varied to show Same.
func Judge(images, domains stats.Estimate) Verdict {
	imagesLow, imagesHigh := images.Interval()
	domainsLow, domainsHigh := domains.Interval()
	switch {
	case imagesLow > half:
		return Same
	case domainsLow > half && imagesHigh < half:
		return Redressed
	case domainsHigh < half:
		return Different
	}
	return Open
}
