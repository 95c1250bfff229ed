package codebook

import (
	"testing"

	"pgregory.net/rapid"
)

func image(name string) Code { return Code{Reading: "image", Name: name} }

func renamed(from, to string) Entry { return Entry{Code: image(from), Rename: to} }

func TestRenamesAreFollowedToTheirEnd(t *testing.T) {
	var empty *Book
	book := empty.With(renamed("Ghara", "jar"), renamed("jar", "clay pot"), Entry{
		Code: image("clay pot"), Rename: "Clay pot", Domain: "home",
	})
	if got := book.Resolve(image("ghara")); got.Name != "Clay pot" || got.Domain != "home" {
		t.Errorf("ghara is %+v", got)
	}
	if got := book.With(Entry{Code: image("jar")}).Resolve(image("ghara")); got.Name != "jar" {
		t.Errorf("once jar's rename is taken back, ghara is %+v", got)
	}
	if got := empty.Resolve(image("Ghara")); got.Name != "Ghara" {
		t.Errorf("an empty book gives %+v", got)
	}
}

func TestTheLatestRenameStandsInAnyMerge(t *testing.T) {
	name := rapid.SampledFrom([]string{"a", "b", "c", "d"})
	rapid.Check(t, func(t *rapid.T) {
		var book *Book
		for range rapid.IntRange(1, 12).Draw(t, "renames") {
			from, to := name.Draw(t, "from"), name.Draw(t, "to")
			book = book.With(renamed(from, to))
			if one, other := book.Resolve(image(from)), book.Resolve(image(to)); one != other {
				t.Fatalf("%s is %s, but %s is %s", from, one.Name, to, other.Name)
			}
		}
	})
}

func TestTheCommonestGlossStands(t *testing.T) {
	book := Agreed([]Entry{
		renamed("ger", "yurt"), renamed("ger", "tent"), renamed("ger", "yurt"), renamed("vav", "well"), renamed("vav", "stair"),
	})
	if ger, vav := book.Entry(image("ger")), book.Entry(image("vav")); ger.Rename != "yurt" || vav.Rename != "stair" {
		t.Errorf("got %+v and %+v", ger, vav)
	}
}
