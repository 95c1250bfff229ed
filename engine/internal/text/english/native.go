package english

import (
	"strings"
	"sync"
)

// IsFunction reports whether a word in small letters is grammar, and so carries no image.
func IsFunction(word string) bool { return functionWords()[word] }

// WordNet lacks most function words.
var functionWords = sync.OnceValue(func() map[string]bool {
	return Set(`a about above across after again against ain albeit all along alongside also although am amid amidst among
	amongst an and another any anybody anyone anything are aren around as at atop be because been before behind being below
	beneath beside between beyond both but by can cannot could couldn despite did didn do does doesn don down during each
	either else etc even ever every everybody everyone everything few for from had hadn has hasn have haven having he her
	here hers herself him himself his how i if in into is isn it its itself just let like may me might mine more most much
	must my myself neither never no nor not of off oh on once one oneself only onto or other others ought our ours ourselves
	out over own per same shall she should shouldn since so some somebody someone something such than that the thee their
	theirs them themselves then there these they this those thou though through throughout thy to too toward towards under
	unless until unto up upon us versus very via was wasn we were weren what whatever when whenever where whereas whereby
	wherein wherever whether which whichever while whilst who whoever whom whose why will with within without won would
	wouldn yet you your yours yourself yourselves lest ah aha hey hmm huh uh um gonna wanna gotta lol haha thru idk tbh imo
	till`)
})

// Set holds the words of a list with spaces between them.
func Set(list string) map[string]bool {
	words := strings.Fields(list)
	set := make(map[string]bool, len(words))
	for _, word := range words {
		set[word] = true
	}
	return set
}

// endings pairs a regular ending with what it may have replaced.
var endings = [...][2]string{
	{"s", ""}, {"es", ""}, {"ies", "y"}, {"men", "man"}, {"ed", ""}, {"ed", "e"}, {"ied", "y"}, {"ing", ""}, {"ing", "e"}, {"ings", ""},
	{"er", ""}, {"er", "e"}, {"ers", ""}, {"ers", "e"}, {"est", ""}, {"est", "e"}, {"ly", ""}, {"ness", ""}, {"less", ""}, {"like", ""},
}

// IsNative reports whether a folded word is English and no name or loanword: it is in the dictionary,
// has a regular ending or prefix on such a word, or joins two of them, as "stepwell" does.
func IsNative(word string) bool {
	if IsFunction(word) || isInflected(word) {
		return true
	}
	const shortestPart, longestCompound = 4, 30
	for _, prefix := range [...]string{"un", "re", "inter", "over", "ever"} {
		if rest, ok := strings.CutPrefix(word, prefix); ok && len(rest) >= shortestPart && isInflected(rest) {
			return true
		}
	}
	for cut := shortestPart; cut <= len(word)-shortestPart && len(word) <= longestCompound; cut++ {
		if dictionary()[word[:cut]].native && isInflected(word[cut:]) {
			return true
		}
	}
	return false
}

func isInflected(word string) bool {
	for _, ending := range endings {
		if root, ok := strings.CutSuffix(word, ending[0]); ok && len(root) > 1 && dictionary()[root+ending[1]].native {
			return true
		}
	}
	return dictionary()[word].native
}
