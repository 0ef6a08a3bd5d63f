package equation

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pdekit/lab/pdekit/field"
)

// The limits of [Parse].
const (
	// MaxLength is the most bytes of text.
	MaxLength = 2000
	// MaxDepth is the deepest nesting of brackets, signs and powers.
	MaxDepth = 32
	// MaxOrder is the most derivatives of anything, counting through brackets.
	MaxOrder = 8
)

// Parse reads an equation such as "u_t = -u*u_x + nu*u_xx". Terms may also follow u_t on the left, as in
// "u_t + u*u_x = 0". A mistake in the text is a [*SyntaxError].
func Parse(text string) (Equation, error) {
	if len(text) > MaxLength {
		return Equation{}, fmt.Errorf("the equation is %d bytes long, and the limit is %d: shorten it", len(text), MaxLength)
	}
	e, err := parse(text)
	if err != nil {
		return Equation{}, cmp.Or(outOfScope(text), err)
	}
	return e, nil
}

func parse(text string) (Equation, error) {
	tokens, err := scan(text)
	if err != nil {
		return Equation{}, err
	}
	p := parser{text: text, tokens: tokens}
	rate, err := p.equation()
	return Equation{rate: rate}, err
}

// MustParse is [Parse] for text that is written in a program. It panics on a mistake.
func MustParse(text string) Equation {
	e, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return e
}

// parser descends this grammar, one method a rule:
//
//	equation = "u_t" {("+" | "-") term} "=" sum
//	sum      = term {("+" | "-") term}
//	term     = factor {("*" | "/") factor}
//	factor   = ("+" | "-") factor | operand [("^" | "**") factor]
//	operand  = numeral | word | [word] "(" sum ")" [subscript]
type parser struct {
	text        string
	tokens      []token
	next, depth int
}

var (
	additive       = map[string]kind{"+": sum, "-": difference}
	multiplicative = map[string]kind{"*": product, "/": quotient}
)

func (p *parser) peek() token { return p.tokens[p.next] }

func (p *parser) accept(texts ...string) bool {
	found := slices.Contains(texts, p.peek().text)
	if found {
		p.next++
	}
	return found
}

func (p *parser) fail(at token, problem string, args ...any) error {
	return syntaxError(p.text, at.offset, fmt.Sprintf(problem, args...))
}

func (p *parser) equation() (*node, error) {
	if first := p.peek(); !p.accept("u_t") {
		if _, err := meaning(first.text); err != nil {
			return nil, p.fail(first, "%v", err)
		}
		return nil, p.fail(first, "an equation starts with u_t, as in u_t = -u*u_x + nu*u_xx")
	}
	// A term on the left moves to the right with the other sign.
	var moved []*node
	for sign := p.peek(); p.accept("+", "-"); sign = p.peek() {
		term, err := p.term()
		if err != nil {
			return nil, err
		}
		moved = append(moved, &node{kind: map[string]kind{"+": difference, "-": sum}[sign.text], b: term})
	}
	if !p.accept("=") {
		if len(moved) > 0 && p.peek().kind != end {
			return nil, p.surplus()
		}
		return nil, p.fail(p.peek(), "expected =, as in u_t = nu*u_xx")
	}
	rate, err := p.sum()
	if err != nil {
		return nil, err
	}
	if p.peek().kind != end {
		return nil, p.surplus()
	}
	for _, m := range moved {
		switch {
		case rate.kind != number || rate.value != 0:
			rate = binary(m.kind, rate, m.b)
		case m.kind == sum:
			rate = m.b
		default:
			rate = negate(m.b)
		}
	}
	return rate, nil
}

// surplus explains the next token, which follows a complete expression and does not continue it.
func (p *parser) surplus() error {
	before, at := p.tokens[p.next-1], p.peek()
	switch {
	case at.text == ")":
		return p.fail(at, "this ) closes nothing: remove it, or add its (")
	case at.text == "=":
		return p.fail(at, "unexpected =: an equation has one, outside all brackets")
	case at.kind == subscript:
		return p.fail(at, "%s must be joined to u or follow a bracket, as in u_x and (u^2)_x", at.text)
	}
	return p.fail(at, "an operator is missing: to multiply, write %s*%s", before.text, at.text)
}

func (p *parser) sum() (*node, error)  { return p.chain(additive, p.term) }
func (p *parser) term() (*node, error) { return p.chain(multiplicative, p.factor) }

// chain reads operands that the operators join from left to right.
func (p *parser) chain(operators map[string]kind, operand func() (*node, error)) (*node, error) {
	left, err := operand()
	for err == nil {
		at := p.peek()
		k, ok := operators[at.text]
		if !ok {
			return left, nil
		}
		p.next++
		var right *node
		if right, err = operand(); err == nil {
			left, err = p.checked(at, binary(k, left, right))
		}
	}
	return nil, err
}

func (p *parser) factor() (*node, error) {
	first := p.peek()
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > MaxDepth {
		return nil, p.fail(first, "this is nested more than %d deep: simplify it", MaxDepth)
	}
	if p.accept("+", "-") {
		a, err := p.factor()
		if err != nil || first.text == "+" {
			return a, err
		}
		return negate(a), nil
	}
	base, err := p.operand()
	at := p.peek()
	if err != nil || !p.accept("^", "**") {
		return base, err
	}
	if first.text == "e" {
		return nil, p.fail(first, "e would be a coefficient and not Euler's number: write exp(...)")
	}
	exponent, err := p.factor()
	if err != nil {
		return nil, err
	}
	return p.checked(at, binary(power, base, exponent))
}

func (p *parser) operand() (*node, error) {
	at := p.peek()
	if at.kind == end {
		return nil, p.fail(at, "the equation stops short: a term must follow %s", p.tokens[p.next-1].text)
	}
	if at.text == "(" {
		return p.bracket("")
	}
	p.next++
	switch at.kind {
	case numeral:
		value, err := strconv.ParseFloat(at.text, 64)
		if err != nil {
			return nil, p.fail(at, "%s is too large for float64: rescale the equation", at.text)
		}
		return constant(value), nil
	case word:
		return p.word(at)
	}
	return nil, p.fail(at, "unexpected %s: a number, a name or ( must come here", at.text)
}

func (p *parser) word(at token) (*node, error) {
	called := p.peek().text == "("
	if called && callable(at.text) {
		return p.bracket(at.text)
	}
	n, err := meaning(at.text)
	switch {
	case err != nil:
		return nil, p.fail(at, "%v", err)
	case called && slices.Contains([]string{"grad", "div", "nabla", "diff", "dx", "dy"}, at.text):
		return nil, p.fail(at, "there is no function %s: write derivatives as u_x, (u*u_x)_x + (u*u_y)_y or lap(u)", at.text)
	case called && n.kind == coefficient:
		return nil, p.fail(at, "there is no function %s: to multiply, write %s*(...); the functions are %s and lap",
			at.text, at.text, strings.Join(slices.Sorted(maps.Keys(functions)), ", "))
	}
	return p.checked(at, n)
}

// bracket reads a sum in brackets, applies the function if one is named, and then any derivative.
func (p *parser) bracket(function string) (*node, error) {
	open := p.peek()
	p.next++
	n, err := p.sum()
	switch {
	case err != nil:
		return nil, err
	case p.peek().kind == end:
		return nil, p.fail(open, "this ( is never closed: add its )")
	case !p.accept(")"):
		return nil, p.surplus()
	case slices.Contains(laplacians, function):
		n = differentiate(n, field.Order{Laplacians: 1})
	case function != "":
		n = apply(function, n)
	}
	at := p.peek()
	if n, err = p.checked(open, n); err != nil || at.kind != subscript {
		return n, err
	}
	p.next++
	order, err := derivativeOrder(at.text[1:])
	if err != nil {
		return nil, p.fail(at, "%s: %v", at.text, err)
	}
	return p.checked(at, differentiate(n, order))
}

// checked returns a node that has just been built, unless it is undefined or takes too many derivatives.
func (p *parser) checked(at token, n *node) (*node, error) {
	switch {
	case n.highest > MaxOrder:
		return nil, p.fail(at, "this makes a derivative of order %d, and the limit is %d, since rounding errors swamp higher ones", n.highest, MaxOrder)
	case n.undefined(nil):
		return nil, p.fail(at, "%s has no finite value: check its numbers", format(n, nil, plain))
	}
	return n, nil
}
