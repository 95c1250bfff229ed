package judge

import (
	"regexp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/text/refusal"
	"github.com/troposcope/troposcope/engine/provider"
)

// isFreeForm reports whether a stored question asked for no form, as those of release 596af2c did.
// Its replies were paid for, so they are read as the prose that they are.
func isFreeForm(group *audit.Group) bool { return len(group.Settings.Form) == 0 }

const decoration = " \t\r*_`#>\"'“”‘’{}[].!"

var (
	heading = regexp.MustCompile(`(?i)^(the |final |best )*(label|answer|images?)["*_]*( is| are|:)+`)
	reason  = regexp.MustCompile(`[.:;(–—]| - |,? because `)
	denial  = regexp.MustCompile(`(?i)^\W*(no|not|false|hardly|unlikely|partly|maybe)\b`)
)

// bareLines are a reply's lines without Markdown, quotation marks or a heading such as "Label:".
func bareLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		line = strings.Trim(prose.Tidy(line), decoration)
		line = strings.Trim(heading.ReplaceAllString(line, ""), decoration)
		if line != "" && !strings.EqualFold(line, "json") {
			lines = append(lines, line)
		}
	}
	return lines
}

// labelInProse takes the one label that stands alone on a line. Failing that, it takes one that opens
// a line and is followed by its reason, if the reply neither denies it nor names another.
func labelInProse(labels, lines []string) (string, bool) {
	var alone, opening []string
	for _, line := range lines {
		parts := append(reason.Split(line, 2), "")
		if label, ok := among(labels, line); ok {
			alone = append(alone, label)
		} else if label, ok := among(labels, strings.Trim(parts[0], decoration)); ok && !denial.MatchString(parts[1]) {
			opening = append(opening, label)
		}
	}
	if alone = slices.Compact(alone); len(alone) > 0 {
		return alone[0], len(alone) == 1
	}
	whole, named := strings.ToLower(strings.Join(lines, "\n")), 0
	for _, label := range labels {
		if strings.Contains(whole, strings.ToLower(label)) {
			named++
		}
	}
	if len(opening) == 0 || named > 1 {
		return "", false
	}
	return opening[0], true
}

// imagesInProse reads a line of short names. A sentence is no name.
func imagesInProse(reply provider.Reply, several bool) (images []namedImage, ok bool) {
	lines := bareLines(reply.Text)
	if len(lines) == 0 || reply.Finish != provider.Finished || refusal.Is(reply.Text) {
		return nil, false
	}
	for name := range strings.SplitSeq(lines[0], ",") {
		name, _, _ = strings.Cut(name, " (")
		switch name = strings.Trim(name, decoration); {
		case len(strings.Fields(name)) > mostNameWords || strings.HasSuffix(name, ":"):
			return nil, false
		case !isNone(name) && (several || len(images) == 0):
			images = append(images, namedImage{name: name})
		}
	}
	return images, true
}
