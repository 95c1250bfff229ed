package chart

import (
	"slices"

	"github.com/troposcope/troposcope/themes"
)

// areDomains reports whether some classes are all domains of images.
func areDomains(classes []string) bool {
	return !slices.ContainsFunc(classes, func(class string) bool { return themes.DomainColor(class) == 0 })
}

// domainInk is a domain's colour, which is the same in every figure.
func domainInk(domain string) ink {
	return themed(func(t *themes.Theme) themes.Color { return t.Domain(domain) })
}
