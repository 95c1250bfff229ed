package choice

import (
	"strings"
	"sync"
)

// role is a set of the parts that a word can play around an option's label.
type role uint16

const (
	names    role = 1 << iota // "option" in "option 2"
	declares                  // "choose" in "I choose 2"
	fills                     // may stand between those and the label
	negates
	contrasts
	joins    // "or" in "1 or 2"
	explains // opens the reason for an answer
	approves // "correct" in "2 is correct"
	supposes // "if" in "if you choose 2"
	affirms
	denies
)

// Ideographs are listed one by one, as they are tokenized.
var vocabulary = map[role]string{
	names: `option l'option l'opzione options choice alternative number letter aṣayan àṣàyàn nọ́mbà ഓപ്ഷൻ ഓപ്ഷന് opción opção opzione optie
		вариант विकल्प الخيار خيار 项 項 肢 第 옵션 chaguo pilihan seçenek`,
	declares: `answer choose chose chosen pick select selected prefer go choice boxed lean recommend say vote
		idahun yan ഉത്തരം respuesta elijo elegiría resposta escolho réponse choisis antwort wähle risposta scelgo
		ответ выбираю उत्तर जवाब الإجابة الجواب أختار 案 答 选 選 择 擇 답 정답 jibu jawaban cevap`,
	fills: `is be would will the with for to toward towards text textbf mathbf probably definitely clearly here
		think guess it's maybe perhaps certainly surely
		ni mi es la el é a est ist die è 是 为 は : - – — ( [ " ' “ ‘ « 「 【`,
	negates: `not never neither nor cannot can't don't doesn't wouldn't won't isn't shouldn't couldn't wrong incorrect
		reject avoid except than against bad worse mistake disagree dislike instead unlike anything
		kò kii അല്ല ഇല്ല തെറ്റാണ് nicht pas não не नहीं 不 ليس`,
	contrasts: `but however although though yet while whereas tempting ṣugbọn പക്ഷേ എന്നാൽ pero mais aber लेकिन 但`,
	joins:     `or and / & , tabi ati അല്ലെങ്കിൽ ou oder und y et или и या और 或 和`,
	explains:  `because since as nitori കാരണം porque parce weil क्योंकि`,
	approves:  `correct best better right answer choice preferable`,
	supposes:  `if whether might may could some others`,
	affirms:   `yes yeah yep true bẹ́ẹ̀ni അതെ ഉവ്വ് sí sim oui ja да हाँ हां نعم 是 네 ndiyo evet`,
	denies:    `no nope false rárá bẹ́ẹ̀kọ́ ഇല്ല അല്ല não non nein нет नहीं لا 否 不 아니요 hapana hayır`,
}

// Each entry spells the numbers from one upward.
var (
	cardinals = []string{"one two three four five six", "kan meji", "okan eji", "ഒന്ന് രണ്ട്", "一 二 三 四 五 六"}
	ordinals  = []string{
		"first second third fourth fifth sixth", "àkọ́kọ́ kejì kẹta kẹrin", "kìíní", "ആദ്യത്തെ", "ഒന്നാമത്തെ രണ്ടാമത്തെ",
		"ആദ്യത്തേത്", "ഒന്നാമത്തേത് രണ്ടാമത്തേത്",
	}
)

type entry struct {
	role              role
	cardinal, ordinal int
}

var lexicon = sync.OnceValue(func() map[string]entry {
	all := map[string]entry{}
	each := func(list string, change func(e *entry, place int)) {
		for i, spelling := range strings.Fields(list) {
			e := all[fold(spelling)]
			change(&e, i+1)
			all[fold(spelling)] = e
		}
	}
	for r, list := range vocabulary {
		each(list, func(e *entry, _ int) { e.role |= r })
	}
	for _, list := range cardinals {
		each(list, func(e *entry, place int) { e.cardinal = place })
	}
	for _, list := range ordinals {
		each(list, func(e *entry, place int) { e.ordinal = place })
	}
	return all
})

// reply is a tokenized reply. Its methods take any index, in range or not.
type reply struct {
	tokens []token
	// optionWord is the prompt's own word for "option", folded.
	optionWord string
}

func (r *reply) at(i int) token {
	if i < 0 || i >= len(r.tokens) {
		return token{text: "\n", class: punctuation}
	}
	return r.tokens[i]
}

func (r *reply) is(i int, wanted role) bool {
	text := r.at(i).text
	if text == "ki" && r.at(i+1).text == "i" { // Yoruba's "kì í"
		text = "kii"
	}
	return lexicon()[text].role&wanted != 0 || wanted&names != 0 && text == r.optionWord
}

func (r *reply) isAny(i int, signs string) bool {
	return r.at(i).class == punctuation && strings.Contains(signs, r.at(i).text)
}

const (
	sentenceEnds = ".!?\n"
	clauseEnds   = sentenceEnds + ",;"
	// reach bounds every look around a token, so that reading takes linear time.
	reach = 40
)

// finds looks from token i in the direction of step for a role, as far as one of the signs.
func (r *reply) finds(wanted role, i, step int, signs string) bool {
	for range reach {
		if r.isAny(i, signs) {
			break
		}
		if r.is(i, wanted) {
			return true
		}
		i += step
	}
	return false
}

// opensLine reports whether only signs and words for "option" stand before token i on its line.
func (r *reply) opensLine(i int) bool {
	for back := 1; back <= reach; back++ {
		if before := r.at(i - back); before.text == "\n" {
			return true
		} else if before.class != punctuation && !r.is(i-back, names) {
			break
		}
	}
	return false
}
