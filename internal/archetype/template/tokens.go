package template

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
)

const (
	maxTokens = 500_000
	// maxLiteralTokens bounds the pieces of literal content, which HCL joins in quadratic time. A piece ends at
	// each line break, $ and %.
	maxLiteralTokens = 3 * maxWholeTemplateLines
)

var (
	errTooManyTokens   = fmt.Errorf("it has more than %d names, values and symbols", maxTokens)
	errTooManyLiterals = fmt.Errorf("line breaks, $ and %% cut it into more than %d pieces", maxLiteralTokens)
	errTooDeep         = fmt.Errorf("brackets, directives and operators nest more than %d deep", document.MaxDepth)
)

// limitError is a limit that a template's source is past.
type limitError struct{ error }

// tokenCounter checks a template's source before HCL parses it, since the parser has no limit on memory or recursion.
type tokenCounter struct{ total int }

func (c *tokenCounter) check(source []byte, start hcl.Pos) error {
	// A token takes a hundred bytes and may be one byte long, so a long source is tried a part at a time.
	const part = 512 << 10
	var tokens hclsyntax.Tokens
	for end := 0; end < len(source) && c.total+len(tokens) <= maxTokens; {
		end = min(end+part, len(source))
		tokens, _ = hclsyntax.LexTemplate(source[:end], "", start) // The parser reports what is not valid.
	}
	open, literals := nesting{levels: []level{{}}}, 0
	for _, token := range tokens {
		var err error
		if token.Type == hclsyntax.TokenStringLit || token.Type == hclsyntax.TokenQuotedLit {
			literals++
		}
		open.follow(token)
		switch c.total++; {
		case open.depth > document.MaxDepth:
			err = errTooDeep
		case c.total > maxTokens:
			err = errTooManyTokens
		case literals > maxLiteralTokens:
			err = errTooManyLiterals
		case token.Type == hclsyntax.TokenNumberLit && document.IsLongNumber(string(token.Bytes)):
			err = document.ErrNumberTooLong
		}
		if err != nil {
			return limitError{fmt.Errorf("line %d: %w", token.Range.Start.Line, err)}
		}
	}
	return nil
}

var closers = map[hclsyntax.TokenType]hclsyntax.TokenType{
	hclsyntax.TokenOParen: hclsyntax.TokenCParen, hclsyntax.TokenOBrack: hclsyntax.TokenCBrack, hclsyntax.TokenOBrace: hclsyntax.TokenCBrace,
	hclsyntax.TokenOQuote: hclsyntax.TokenCQuote, hclsyntax.TokenOHeredoc: hclsyntax.TokenCHeredoc,
	hclsyntax.TokenTemplateInterp: hclsyntax.TokenTemplateSeqEnd, hclsyntax.TokenTemplateControl: hclsyntax.TokenTemplateSeqEnd,
}

// nesting follows how deep the syntax tree can be. In a chain such as 1 + 2 + 3, each operator adds a level.
type nesting struct {
	levels []level
	depth  int
}

type level struct {
	closer        hclsyntax.TokenType
	operators     int  // Since the last comma.
	awaitsKeyword bool // It is a directive, and its first word has yet to come.
}

func (n *nesting) follow(token hclsyntax.Token) {
	top := &n.levels[len(n.levels)-1]
	switch token.Type {
	case top.closer:
		n.depth -= 1 + top.operators
		n.levels = n.levels[:len(n.levels)-1]
	case hclsyntax.TokenComma, hclsyntax.TokenEqual:
		n.depth -= top.operators
		top.operators = 0
	case hclsyntax.TokenIdent:
		// A directive's body comes after its braces, so the level around them holds it.
		if top.awaitsKeyword {
			top.awaitsKeyword = false
			around := &n.levels[len(n.levels)-2]
			change := max(directives[string(token.Bytes)], -around.operators)
			around.operators += change
			n.depth += change
		}
	case hclsyntax.TokenOBrack, hclsyntax.TokenQuestion, hclsyntax.TokenBang, hclsyntax.TokenAnd, hclsyntax.TokenOr,
		hclsyntax.TokenPlus, hclsyntax.TokenMinus, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent,
		hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq,
		hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
		top.operators++
		n.depth++
	}
	if closer, ok := closers[token.Type]; ok {
		n.levels = append(n.levels, level{closer: closer, awaitsKeyword: token.Type == hclsyntax.TokenTemplateControl})
		n.depth++
	}
}

var directives = map[string]int{"if": 1, "for": 1, "endif": -1, "endfor": -1}
