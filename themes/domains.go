package themes

// domainColors follow what each domain brings to mind. They are too many to tell apart by colour
// alone, so a figure that uses them names its marks too.
var domainColors = map[string]uint32{
	"water": 0x0072b2, "plant": 0x009e4f, "garden and farm": 0x8fb400, "animal": 0xa6611a,
	"sky and weather": 0x35c4e8, "day and season": 0xf28e5c, "light and fire": 0xf0b400,
	"land": 0x6f6a1f, "stone and metal": 0x4d6675, "cloth": 0x7d4bd1, "food": 0xe8590c,
	"music and dance": 0xf06eaa, "art": 0xb845d6, "story and word": 0x4353d9, "festival": 0xe0115f,
	"myth and faith": 0x52247f, "building": 0xb5483a, "home": 0xd2a679, "town and country": 0x8c5a6e,
	"journey": 0x00a99d, "vessel": 0x17456b, "tool and machine": 0x7f9cc4, "trade": 0xb08d00,
	"game and sport": 0x4fd68a, "war": 0x8b0f1a, "people": 0xff6b6b, "body": 0xdb9fa8,
	"sound": 0x2a6f62, "mind": 0xa99bf0,
}

// Domain returns a domain's colour as it suits the theme's background, or 0 for any other name and without colours.
func (t *Theme) Domain(domain string) Color {
	const towardWhite, dimmest = 0.15, 0.14
	colour := DomainColor(domain)
	switch {
	case t.Colorless(), colour == 0:
		return 0
	case t.Background.Ink() == hex(0x000000):
		return colour
	}
	// On a dark ground, a dot of a dark colour is lost.
	colour = colour.Mix(hex(0xffffff), towardWhite)
	for colour.luminance() < dimmest {
		colour = colour.Mix(hex(0xffffff), towardWhite)
	}
	return colour
}

// DomainColor returns the colour of a domain of images, such as "water", or 0 for any other name.
func DomainColor(domain string) Color {
	if rgb, ok := domainColors[domain]; ok {
		return hex(rgb)
	}
	return 0
}
