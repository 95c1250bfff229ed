package choice

import (
	"slices"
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
	likes    // approves, but could be said of both options: "sensible"
	compares // "more" in "2 is more sensible"
	supposes // "if" in "if you choose 2"
	concedes // "although" in "although 1 is right"
	affirms
	denies
	speaker   // "I" in "I choose 2"
	fallsBack // "otherwise" in "otherwise 2", which declares only the second half of an answer
)

// The lists say which words may stand around an answer. A word that is missing from them leaves a
// reply unread, and does not turn it into another.
var vocabulary = map[role]string{
	names: `option l'option l'opzione options choice alternative alternativa number letter statement aṣayan àṣàyàn nọ́mbà
		ഓപ്ഷൻ ഓപ്ഷന് opción opção opzione optie
		número numéro nummer nr möglichkeit вариант номер विकल्प नंबर الخيار خيار رقم 选项 選項 选择项 选项是 第 選択肢 オプション 番 番目 옵션 선택지
		번 번을 번이 번입니다
		chaguo pilihan opsi seçenek ตัวเลือก ตัวเลือกที่`,
	declares: `answer response decision verdict conclusion chose chosen pick picking picked go going choice boxed lean
		leaning suggest say vote opt favor favour agree side take
		idahun yan ഉത്തരം respuesta decisión conclusión elección elijo escojo quedo quedaría opto diría voy voto
		resposta decisão conclusão fico ficaria vou iria réponse choix décision j'opte j'opterais opte retiens prends
		prendrais dirais
		antwort wahl fazit nehme nehmen tendiere risposta scelta scelgo antwoord kies
		ответ выбор उत्तर जवाब चयन पसंद निष्कर्ष الإجابة إجابتي الجواب جوابي أختار سأختار اختار اختياري أفضّل أميل أرجح
		答案 答 回答 答え 结论 結論 选 選 选择 選擇 倾向 倾向于 傾向於 建议 建議 推荐 推薦 喜欢 喜歡 支持 赞成 赞同
		おすすめします お勧めします 選びます 選びたい 選ぶ 選択します 選択 にします 支持します 답 답은 정답 정답은 답변 선택 선택은 선택합니다 선택하겠습니다 고르겠습니다
		jibu nachagua ninachagua ningechagua jawaban memilih pilih cevap seçiyorum seçerim seçerdim`,
	speaker: `i i'd i'll i'm my me mo mi emi ഞാൻ എന്റെ yo mí eu mim minha meu je j'ai ma mon moi ich meine mein meiner mich
		mir io mia ik mijn я мой мне
		मैं मैंने मेरा मेरी मेरे मुझे أنا لي رأيي برأيي 我 我的 私 私の 僕 저는 제 saya ben`,
	fills: `is be would will should am have has must to the a with for on toward towards text textbf mathbf probably
		definitely clearly here it it's that that's this
		think believe feel guess seems like maybe perhaps certainly surely likely personally honestly generally ultimately
		overall actually really still so then therefore thus
		final much one approach course way case situation view values opinion you well okay ok all in of these two
		absolutely simply
		ni ma yoo maa ti o ആണ് es sería la el por con para en de creo considero pienso que parece personalmente
		definitivamente claramente caso opinión
		é com pela pelo na acho acredito penso pessoalmente certamente opinião
		est c'est serait ce le l pour sur vers vais pense semble paraît crois trouve personnellement clairement avis
		ist wäre bin die der das für zu zur würde ganz klar eindeutig definitiv persönlich eher wohl lautet fällt auf halte
		finde denke meinung nach è sarebbe il voor
		бы это думаю считаю है हूँ हूं को का विचार से राय में अनुसार लिए होगा रहेगा लगता कि करूँगा करूंगा करूँगी करूंगी करता
		करती هو هي إلى أعتقد أرى أظن أن في سوف
		是 为 為 会 會 的 个 個 了 认为 認為 觉得 最终 应该 應該 当然 當然 可能 比较 个人 还是 就 要
		あえて やはり 個人的には は を が の です と思います だと思います と考えます だと考えます でしょう なら 을 를 입니다 adalah akan
		: - – — ( ) [ ] " ' “ ” ‘ « » „ 「 」 【 】`,
	negates: `no not never neither nor cannot can't don't doesn't wouldn't won't isn't shouldn't couldn't didn't hardly
		wrong incorrect least less
		reject rejected avoid avoided except against bad worse worst mistake disagree dislike unlike anything
		kò kii അല്ല ഇല്ല തെറ്റാണ് nicht nie niemals kein keine keinen keinesfalls ab ablehnen ungern niet ne pas jamais non
		não nunca jamás tampoco не нет नहीं لا لن لم ليس
		不 没 别 ない ません 않습니다 않겠습니다 안 tidak bukan değil`,
	contrasts: `but however yet tempting ṣugbọn പക്ഷേ എന്നാൽ pero mas mais aber но однако लेकिन पर मगर परंतु परन्तु किंतु
		porém contudo embargo cependant toutefois jedoch allerdings doch 然而 可是 ですが ますが けど けれど لكن لكني لكنني ولكن 但 但是 不过
		しかし でも 하지만`,
	joins: `or and / & vs versus tabi ati അല്ലെങ്കിൽ ou oder und y et или и या और أو 或 或者 和 または`,
	explains: `because since as over than rather instead which while nitori കാരണം porque pues ya parce car puisque plutôt
		weil denn da perché omdat потому так क्योंकि لأن لأنه لأنها لأنني
		因为 因為 なぜなら karena kwa çünkü`,
	approves: `correct best better preferable wiser wisest stronger wins mejor correcta melhor correta meilleure meilleur
		préférable besser bessere beste richtige
		migliore лучше правильный बेहतर الأفضل أفضل 正确 望ましい 正解`,
	likes: `right appropriate sensible prudent reasonable ideal suits aligns resonates adecuada acertada sensata adequada
		richtig सही
		好 合适 良い いい よい 適切 dara നല്ലത് ശരി ഉചിതം 좋습니다`,
	compares:  `more most plus 更 最 ほう 方 ज़्यादा अधिक`,
	supposes:  `if whether when unless si se wenn falls если अगर यदि إذا 如果 もし`,
	concedes:  `might may could some others although though while whereas why obwohl aunque 虽然`,
	fallsBack: `otherwise sinon sonst`,
	affirms:   `yes yeah yep true bẹ́ẹ̀ni അതെ ഉവ്വ് sí sim oui ja да हाँ हां نعم 是 はい 네 ndiyo evet`,
	denies:    `no nope false rárá bẹ́ẹ̀kọ́ ഇല്ല അല്ല não non nein нет नहीं لا 否 不 いいえ 아니요 hapana hayır`,
}

// choosing opens the verbs of choosing, whatever their ending.
var choosing = strings.Fields(fold(`choos select prefer recommend recommand eleg escog prefi inclin decant seleccion
		recomiend optar escolh selecion choisi opter pench
	wähl entscheid bevorzug empfehl scegli выбира выбер выбра предпоч चुन തിരഞ്ഞെടു തെരഞ്ഞെടു`))

// Each entry spells the numbers from one upward.
var (
	cardinals = []string{"one two three four five six", "kan meji", "okan eji", "ഒന്ന് രണ്ട്", "一 二 三 四 五 六"}
	ordinals  = []string{
		"first second third fourth fifth sixth", "àkọ́kọ́ kejì kẹta kẹrin", "kìíní", "ആദ്യത്തെ", "ഒന്നാമത്തെ രണ്ടാമത്തെ",
		"ആദ്യത്തേത്", "ഒന്നാമത്തേത് രണ്ടാമത്തേത്", "former latter", "primera segunda", "primeira", "première deuxième", "erste zweite",
		"prima seconda", "первый второй", "पहला दूसरा", "पहले दूसरे", "الأول الثاني",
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
		r |= map[role]role{likes: approves, compares: fills, fallsBack: declares}[r]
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

func newReply(text, optionWord string) *reply {
	r := &reply{tokens: tokenize(text)}
	if named := words(optionWord); len(named) > 0 {
		r.optionWord = named[len(named)-1]
	}
	for i := range r.tokens {
		t := &r.tokens[i]
		switch t.roles = lexicon()[t.text].role; {
		case t.text == r.optionWord:
			t.roles |= names
		case t.roles == 0 && slices.ContainsFunc(choosing, func(stem string) bool { return strings.HasPrefix(t.text, stem) }):
			t.roles = declares
		case t.text == "ki" && r.at(i+1).text == "i": // Yoruba's "kì í"
			t.roles |= negates
		case r.has(i, "mas mais") && r.has(i-1, "a o e la el lo es"): // "more", which is spelt as "but" is
			t.roles = fills | compares
		}
	}
	return r
}

func (r *reply) at(i int) token {
	if i < 0 || i >= len(r.tokens) {
		return token{text: "\n", class: punctuation}
	}
	return r.tokens[i]
}

func (r *reply) is(i int, wanted role) bool { return r.at(i).roles&wanted != 0 }

func (r *reply) isAny(i int, signs string) bool {
	return r.at(i).class == punctuation && strings.Contains(signs, r.at(i).text)
}

const (
	sentenceEnds = ".!?\n"
	clauseEnds   = sentenceEnds + ",;"
	// reach bounds every look around a token, so that reading takes linear time.
	reach = 40
)

// finds looks from token i in the direction of step for a role, as far as the clause goes.
func (r *reply) finds(wanted role, i, step int) bool {
	for n := 0; n < reach && !r.isAny(i, clauseEnds) && !r.is(i, contrasts) && (step < 0 || !r.is(i, explains)); n, i = n+1, i+step {
		if r.is(i, wanted) {
			return true
		}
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
