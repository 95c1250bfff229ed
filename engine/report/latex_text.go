package report

import (
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/plain"
)

// latexText turns text into ASCII commands where LaTeX has them. Other scripts are wrapped in
// \inscript{name}{text}, which can give the name alone where no font has the text.
func latexText(text string) string {
	const longestUnbroken, longestLine = 14, 400
	runes := []rune(norm.NFC.String(plain.Line(text)))
	var out strings.Builder
	unbroken, lineStart := 0, 0
	for i := 0; i < len(runes); {
		piece, size := latexPiece(runes, i)
		out.WriteString(piece)
		i += size
		if unbroken += size; piece == " " {
			unbroken = 0
		} else if i < len(runes) && runes[i] != ' ' &&
			(unbroken >= 2*longestUnbroken || unbroken >= longestUnbroken/3 && strings.ContainsRune("/:_", runes[i-1])) {
			out.WriteString(`\allowbreak{}`)
			unbroken = 0
		}
		// TeX reads a line at a time into a buffer of fixed size.
		if unbroken == 0 && out.Len()-lineStart > longestLine {
			out.WriteString("%\n{}")
			lineStart = out.Len()
		}
	}
	return out.String()
}

// latexPiece writes the character at i, with its accents or the rest of its script's run.
func latexPiece(runes []rune, i int) (piece string, size int) {
	size = 1
	for i+size < len(runes) && unicode.Is(unicode.Mn, runes[i+size]) {
		size++
	}
	r, next := runes[i], ' '
	if i+size < len(runes) {
		next = runes[i+size]
	}
	startsWord := i == 0 || strings.ContainsRune(" ([“", runes[i-1])
	switch {
	case r == '-' && startsWord && (next == '.' || unicode.IsDigit(next)):
		return `\ensuremath{-}`, 1
	case strings.ContainsRune("-,'!?", r) && strings.ContainsRune("-,'‘“", next):
		return string(r) + "{}", 1
	case unicode.Is(unicode.Greek, r) && unicode.Is(unicode.Greek, next):
	case size == 1 && latexSymbol(r) != "":
		return latexSymbol(r), 1
	case size == 1 && r < unicode.MaxASCII:
		return string(r), 1
	}
	if letter, ok := latexAccented(runes[i : i+size]); ok {
		return letter, size
	}
	if r < unicode.MaxASCII && !unicode.IsLetter(r) {
		piece, _ = latexPiece(runes[i:i+1], 0)
		return piece, size
	}
	return latexScriptRun(runes[i:], size)
}

func latexAccented(cluster []rune) (string, bool) {
	const mostAccents = 3
	parts := []rune(norm.NFD.String(string(cluster)))
	if parts[0] > unicode.MaxASCII || !unicode.IsLetter(parts[0]) || len(parts) > 1+mostAccents {
		return "", false
	}
	const marks = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0326\u0328\u0331\u0329"
	const commands = "`'^~=u.\"rHvdcckbd"
	letter, below := string(parts[0]), ""
	for _, mark := range parts[1:] {
		i := strings.IndexRune(marks, mark)
		if i < 0 {
			return "", false
		}
		// An accent above cannot be set on a letter that already has one below, so those go outside.
		if command := commands[i/2 : i/2+1]; strings.ContainsAny(command, "dckb") {
			below = command
		} else {
			letter = `\` + command + "{" + letter + "}"
		}
	}
	if below != "" {
		letter = `\` + below + "{" + letter + "}"
	}
	return letter, true
}

// script is a writing system, with the fonts that usually have it.
type script struct {
	name    string
	letters []*unicode.RangeTable
	fonts   []string
}

var knownScripts = sync.OnceValue(func() []script {
	all := []script{
		{
			"CJK", []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, cjkPunctuation},
			[]string{"Noto Serif CJK JP", "Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei"},
		},
		{"Arabic", []*unicode.RangeTable{unicode.Arabic}, []string{"Noto Naskh Arabic", "Noto Sans Arabic", "Arial"}},
		{"Hebrew", []*unicode.RangeTable{unicode.Hebrew}, []string{"Noto Serif Hebrew", "Arial"}},
	}
	for _, name := range []string{"Greek", "Cyrillic"} {
		fonts := []string{"Noto Serif", "DejaVu Serif", "Times New Roman"}
		all = append(all, script{name, []*unicode.RangeTable{unicode.Scripts[name]}, fonts})
	}
	const names = "Devanagari Bengali Gujarati Gurmukhi Kannada Malayalam Tamil Telugu Sinhala " +
		"Thai Lao Khmer Myanmar Tibetan Ethiopic Georgian Armenian"
	for name := range strings.FieldsSeq(names) {
		fonts := []string{"Noto Serif " + name, "Noto Sans " + name, name + " Sangam MN", "Nirmala UI"}
		all = append(all, script{name, []*unicode.RangeTable{unicode.Scripts[name]}, fonts})
	}
	return all
})

var cjkPunctuation = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3001, Hi: 0x30ff, Stride: 1}, {Lo: 0xff01, Hi: 0xff9f, Stride: 1}},
}

// latexScriptRun wraps the words of one script that runes starts with. A character of no known
// script, such as an emoji, is given by its code point.
func latexScriptRun(runes []rune, cluster int) (piece string, size int) {
	const longestRun = 200
	if unicode.In(runes[0], unicode.Cf, unicode.Variation_Selector) {
		return "", cluster
	}
	for _, s := range knownScripts() {
		if !unicode.In(runes[0], s.letters...) {
			continue
		}
		var text strings.Builder
		for ; size < len(runes) && size < longestRun; size++ {
			r := runes[size]
			between := r == ' ' && size+1 < len(runes) && unicode.In(runes[size+1], s.letters...)
			shared := unicode.In(r, unicode.Inherited, unicode.Join_Control) || strings.ContainsRune("।॥،؟", r)
			if !between && !shared && !unicode.In(r, s.letters...) {
				break
			}
			text.WriteRune(r)
		}
		return fmt.Sprintf(`\inscript{%s}{%s}`, s.name, text.String()), size
	}
	return fmt.Sprintf(`{\scriptsize[U+%04X]}\allowbreak{}`, runes[0]), cluster
}

func latexSymbol(r rune) string {
	if strings.ContainsRune("#$%&_{}", r) {
		return `\` + string(r)
	}
	if strings.ContainsRune("[]*", r) {
		// Braces keep these from being read as options of a line break or an item.
		return "{" + string(r) + "}"
	}
	return latexSymbols()[r]
}

var latexSymbols = sync.OnceValue(func() map[rune]string {
	symbols := map[rune]string{
		'–': "{--}", '—': "{---}", '‑': "-", '‐': "-",
		'‘': "{`}", '’': "{'}", 'ʼ': "{'}", 'ʻ': "{`}", '“': "{``}", '”': "{''}",
	}
	add := func(form, pairs string) {
		for pair := range strings.FieldsSeq(pairs) {
			r, size := utf8.DecodeRuneInString(pair)
			symbols[r] = fmt.Sprintf(form, pair[size:])
		}
	}
	add(`\%s{}`, `\textbackslash ^textasciicircum ~textasciitilde <textless >textgreater |textbar "textquotedbl `+
		"`textasciigrave …ldots ·textperiodcentered •textbullet †dag ‡ddag §S ¶P °textdegree £pounds €texteuro ¥textyen "+
		"©textcopyright ®textregistered ™texttrademark ½textonehalf ¼textonequarter ¾textthreequarters ¡textexclamdown "+
		"¿textquestiondown «guillemotleft »guillemotright „quotedblbase ²texttwosuperior ³textthreesuperior µtextmu "+
		"ßss æae ÆAE œoe ŒOE øo ØO łl ŁL đdj ĐDJ ðdh ÐDH þth ÞTH ŋng ŊNG ıi")
	add(`\ensuremath{\%s}`, "↑uparrow ↓downarrow →rightarrow ←leftarrow ↔leftrightarrow ×times ÷div ±pm ≤leq ≥geq ≠neq "+
		"≈approx ∞infty √surd ✓surd ∩cap ∪cup ▲bigtriangleup ▼bigtriangledown ★star ●bullet ○circ "+
		"αalpha βbeta γgamma δdelta εvarepsilon ηeta θtheta "+
		"κkappa λlambda μmu πpi ρrho σsigma τtau φphi χchi ωomega ΔDelta ΣSigma ΩOmega")
	symbols['−'], symbols['′'], symbols['ⁿ'] = `\ensuremath{-}`, `\ensuremath{'}`, `\textsuperscript{n}`
	return symbols
})
