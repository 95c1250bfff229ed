package image

import "testing"

func TestAPersonsNameKeepsItsWords(t *testing.T) {
	for typed, want := range map[string]Image{
		"Rivers":              {Name: "river", Domain: "water"},
		"a River.":            {Name: "river", Domain: "water"},
		"the Rivers of gold":  {Name: "river of gold", Domain: "water"},
		"frozen rivers":       {Name: "frozen river", Domain: "water"},
		"Clay Pots":           {Name: "clay pot", Domain: "vessel"},
		"carnival":            {Name: "Carnival", Domain: "festival"},
		"sakura":              {Name: "cherry blossom", Domain: "plant"},
		"Bread and circuses":  {Name: "bread and circuses"},
		"Pão de queijo":       {Name: "pão de queijo"},
		"白驹过隙":                {Name: "白驹过隙"},
		"A":                   {Name: "a"},
		"Rock 'n' Roll":       {Name: "rock 'n' roll"},
		"tip of the iceberg":  {Name: "tip of the iceberg", Domain: "water"},
		"grandmother's hands": {Name: "grandmother's hand"},
	} {
		if got := Written(typed); got != want {
			t.Errorf("%q is %+v, want %+v", typed, got, want)
		}
	}
}
