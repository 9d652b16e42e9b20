package policyjson

import (
	"bytes"
	"encoding/json"
	"math/big"
	"slices"
	"strings"
)

// String returns the value as compact JSON, with keys and digits as they were written. It is "" for an absent value.
func (v Value) String() string { return render(v, false) }

// MarshalJSON returns the value as String does, and null for an absent one.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.kind == Absent {
		return []byte("null"), nil
	}
	return []byte(v.String()), nil
}

// canonical returns a text that two values share exactly when they are the same JSON data.
func (v Value) canonical() string { return render(v, true) }

type printer struct {
	out       bytes.Buffer
	strings   *json.Encoder
	canonical bool
}

func render(v Value, canonical bool) string {
	p := &printer{canonical: canonical}
	p.strings = json.NewEncoder(&p.out)
	p.strings.SetEscapeHTML(false)
	p.value(v)
	return p.out.String()
}

func (p *printer) value(v Value) {
	switch {
	case v.kind == Object:
		p.object(v.fields)
	case v.kind == Array:
		p.out.WriteByte('[')
		for i, item := range v.items {
			p.separate(i)
			p.value(item)
		}
		p.out.WriteByte(']')
	case v.kind == String:
		p.quote(v.text)
	case v.kind == Number && p.canonical:
		p.out.WriteString(canonicalNumber(v.text))
	default:
		p.out.WriteString(v.text)
	}
}

func (p *printer) object(fields []Field) {
	if p.canonical {
		fields = slices.Clone(fields)
		slices.SortFunc(fields, func(a, b Field) int { return strings.Compare(a.Key, b.Key) })
	}
	p.out.WriteByte('{')
	for i, field := range fields {
		p.separate(i)
		p.quote(field.Key)
		p.out.WriteByte(':')
		p.value(field.Value)
	}
	p.out.WriteByte('}')
}

func (p *printer) separate(position int) {
	if position > 0 {
		p.out.WriteByte(',')
	}
}

func (p *printer) quote(text string) {
	_ = p.strings.Encode(text) // Writing a string to a buffer cannot fail.
	p.out.Truncate(p.out.Len() - len("\n"))
}

// canonicalNumber spells a number as significant digits and an exponent. It never rounds, and never expands 1e999999.
func canonicalNumber(literal string) string {
	mantissa, power, _ := strings.Cut(strings.ToLower(literal), "e")
	mantissa, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(digits, "0")
	if significant == "" {
		return "0"
	}
	exponent := big.NewInt(int64(len(digits) - len(significant) - len(fraction)))
	if written, ok := new(big.Int).SetString(power, 10); ok {
		exponent.Add(exponent, written)
	}
	if negative {
		significant = "-" + significant
	}
	return significant + "e" + exponent.String()
}
