package table

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// texFallback is the macro for a character that LaTeX's standard fonts lack.
const texFallback = `\unicodetext`

// pairs reads words that are each one character and then its LaTeX.
func pairs(words string) map[rune]string {
	all := map[rune]string{}
	for word := range strings.FieldsSeq(words) {
		runes := []rune(word)
		all[runes[0]] = string(runes[1:])
	}
	return all
}

var (
	texSigns = pairs(`#\# $\$ %\% &\& _\_ {\{ }\} \\textbackslash{} ^\textasciicircum{} ~\textasciitilde{}
		<\textless{} >\textgreater{} |\textbar{} "\texttt{\char34} ''{} ` + "`\\`{}" + `
		–\textendash{} —\textemdash{} ‐-{} ‑-{} …\ldots{} ‘\textquoteleft{} ’\textquoteright{} “\textquotedblleft{} ”\textquotedblright{}
		©\textcopyright{} §\S{} £\pounds{} €\texteuro{} ‰\textperthousand{} †\dag{}
		ß\ss{} æ\ae{} Æ\AE{} œ\oe{} Œ\OE{} ø\o{} Ø\O{} ł\l{} Ł\L{} ı\i{}`)
	texMathematics = pairs(`α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ϑ\vartheta ι\iota κ\kappa
		λ\lambda μ\mu µ\mu ν\nu ξ\xi οo π\pi ρ\rho σ\sigma ς\varsigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega
		Α\mathrm{A} Β\mathrm{B} Γ\Gamma Δ\Delta ∆\Delta Ε\mathrm{E} Ζ\mathrm{Z} Η\mathrm{H} Θ\Theta Ι\mathrm{I} Κ\mathrm{K} Λ\Lambda
		Μ\mathrm{M} Ν\mathrm{N} Ξ\Xi Ο\mathrm{O} Π\Pi Ρ\mathrm{P} Σ\Sigma Τ\mathrm{T} Υ\Upsilon Φ\Phi Χ\mathrm{X} Ψ\Psi Ω\Omega
		−- ±\pm ∓\mp ×\times ÷\div ·\cdot ⋅\cdot ∙\bullet •\bullet ∗\ast ≤\leq ≥\geq ≠\neq ≈\approx ≡\equiv ∼\sim ∝\propto ≪\ll ≫\gg
		∞\infty ∂\partial ∇\nabla √\surd ∫\int ∑\sum ∏\prod ∈\in ⊂\subset ⊃\supset ⊆\subseteq ⊇\supseteq ∩\cap ∪\cup ℓ\ell
		→\rightarrow ←\leftarrow ↔\leftrightarrow ↑\uparrow ↓\downarrow ⇒\Rightarrow ‖\| ⟨\langle ⟩\rangle
		°^\circ ′^\prime ½\frac12 ¼\frac14 ¾\frac34`)
	// Accents go by the combining character.
	texAccents     = pairs("\u0300\\` \u0301\\' \u0302\\^ \u0303\\~ \u0304\\= \u0306\\u \u0307\\. \u0308\\\" \u030a\\r \u030b\\H \u030c\\v \u0323\\d \u0327\\c")
	texMathAccents = pairs("\u0301\\acute \u0302\\hat \u0303\\tilde \u0304\\bar \u0307\\dot \u0308\\ddot")
)

// texToken matches, in this order: a number with a sign or an exponent, after what may precede one; superscripts;
// subscripts; and any other character, with its accents.
var texToken = regexp.MustCompile(`(^|[ (\[])(?:([-+−]?\d+(?:\.\d+)?)e([-+])0*(\d+)\b|-(\.?\d))` +
	`|([⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱʲᵏᵐᵖˢᵗˣᵀ]+)|([₀-₎ₙₓₜᵢⱼₖᵣ]+)|(?s:.)\pM*`)

// texText returns LaTeX that sets text as it reads.
func texText(text string) string {
	var b strings.Builder
	for _, m := range texToken.FindAllStringSubmatch(text, -1) {
		before, mantissa, sign, exponent, negative, raised, lowered := m[1], m[2], m[3], m[4], m[5], m[6], m[7]
		switch {
		case mantissa != "":
			fmt.Fprintf(&b, `%s$%s\times10^{%s%s}$`, before, strings.ReplaceAll(mantissa, "−", "-"), strings.TrimPrefix(sign, "+"), exponent)
		case negative != "":
			b.WriteString(before + "$-$" + negative)
		case raised != "":
			b.WriteString(`\textsuperscript{` + texText(norm.NFKC.String(raised)) + "}")
		case lowered != "":
			b.WriteString(`\textsubscript{` + texText(norm.NFKC.String(lowered)) + "}")
		case m[0] == "-" && strings.HasSuffix(b.String(), "-"): // Two would make a dash.
			b.WriteString("{}-")
		default:
			b.WriteString(texCharacter(m[0]))
		}
	}
	return b.String()
}

// texCharacter returns the LaTeX for one character with its accents.
func texCharacter(character string) string {
	for _, form := range []norm.Form{norm.NFC, norm.NFD} {
		if tex, ok := texAccented([]rune(form.String(character))); ok {
			return tex
		}
	}
	var b strings.Builder
	for _, r := range character {
		if tex, ok := texPlain(r); ok {
			b.WriteString(tex)
		} else {
			fmt.Fprintf(&b, "%s{%c}{U+%04X}", texFallback, r, r)
		}
	}
	return b.String()
}

func texAccented(runes []rune) (string, bool) {
	tex, ok := texPlain(runes[0])
	accents, fence := texAccents, ""
	if formula, is := texMathematics[runes[0]]; is {
		tex, accents, fence = formula, texMathAccents, "$"
	}
	for _, mark := range runes[1:] {
		accent, known := accents[mark]
		tex, ok = accent+"{"+tex+"}", ok && known && unicode.IsLetter(runes[0])
	}
	return fence + tex + fence, ok
}

func texPlain(r rune) (string, bool) {
	if formula, ok := texMathematics[r]; ok {
		return "$" + formula + "$", true
	}
	if sign, ok := texSigns[r]; ok {
		return sign, true
	}
	if !unicode.IsGraphic(r) {
		return "", true
	}
	return string(r), r <= unicode.MaxASCII
}
