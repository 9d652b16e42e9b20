package template

import (
	"errors"
	"fmt"
	"math"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
)

// The limits of one rendering. They count rather than time, so that a template passes or fails alike on every machine.
const (
	maxLoopSteps = 100_000
	// maxValues and maxBytes bound memory: they count what is built.
	maxValues = 1_000_000
	maxBytes  = 64 << 20
	// maxWork bounds time. Its unit is the reading of one value.
	maxWork = 10_000_000
	// maxMixedPairs bounds the memory of one conversion, which keeps a note of each pair of types that differ.
	maxMixedPairs = 128_000_000
)

// What other work counts as.
const (
	operandWork  = 4
	fileWork     = 500
	fractionWork = 300 // cty compares numbers with a fraction by printing them.
	sortWork     = 8   // cty sorts a set each time that it is read. This is for each element and each halving.
	bytesPerWork = 64
	pairsPerWork = 32 // Of types, in a conversion.
)

var (
	errTooManySteps  = fmt.Errorf("its loops take more than %d steps", maxLoopSteps)
	errTooMuchWork   = fmt.Errorf("it does more work than the limit, which is that of reading %d values", maxWork)
	errTooManyValues = fmt.Errorf("it builds more than %d values in all", maxValues)
	errTooManyBytes  = fmt.Errorf("it builds more than %d MiB of strings in all", maxBytes>>20)
	errTooWide       = errors.New("it converts too large a value to one type")
	errTooLarge      = fmt.Errorf("it builds a value past the limit of %d MiB", document.MaxSize>>20)
)

// size is what a value takes when it is written out. A part that it holds twice counts twice.
type size struct {
	values, strings, bytes int
	work                   float64 // Of reading it once.
}

func readingWork(s string) float64 { return float64(len(s)) / bytesPerWork }

// meter adds up what one rendering does. The first limit that it passes ends the rendering: try and can do not help.
type meter struct {
	steps, values, bytes int
	work                 float64
	indexed              cty.Type // Of the collection whose index is evaluated next.
	err                  error
	at                   *hcl.Range // The innermost expression that was running when err was set.
}

func (m *meter) failIf(failed bool, err error) {
	if failed && m.err == nil {
		m.err = err
	}
}

// describe says which limit was passed and where: in the file that was rendered, or in one that it includes.
func (m *meter) describe(path string) error {
	switch {
	case m.at.Start.Line == 0: // The whole file.
		return m.err
	case m.at.Filename != path:
		return fmt.Errorf("%s: line %d: %w", m.at.Filename, m.at.Start.Line, m.err)
	}
	return fmt.Errorf("line %d: %w", m.at.Start.Line, m.err)
}

// build pays for memory.
func (m *meter) build(values, bytes int) {
	m.values += values
	m.bytes += bytes
	m.failIf(m.values > maxValues, errTooManyValues)
	m.failIf(m.bytes > maxBytes, errTooManyBytes)
}

// spend pays for time.
func (m *meter) spend(work float64) {
	m.work += work
	m.failIf(m.work > maxWork, errTooMuchWork)
}

// expect checks the length of a string before it is built. A float cannot overflow, whatever the template multiplies.
func (m *meter) expect(bytes float64) { m.failIf(bytes > document.MaxSize, errTooLarge) }

// spendOnConversion pays for finding one type for a value's parts, which cty does by comparing every pair.
func (m *meter) spendOnConversion(s size) {
	pairs := float64(s.values) * float64(s.values)
	m.failIf(pairs-float64(s.strings)*float64(s.strings) > maxMixedPairs, errTooWide)
	m.spend(pairs / pairsPerWork)
}

// checkAsNumber checks a value that is about to be converted to a number.
func (m *meter) checkAsNumber(v cty.Value) {
	m.failIf(v.Type() == cty.String && isPresent(v) && document.IsLongNumber(v.AsString()), document.ErrNumberTooLong)
}

// measure returns a value's size, and checks it against the limits on one value.
func (m *meter) measure(v cty.Value) size {
	var s size
	m.add(&s, v, 0)
	return s
}

func (m *meter) add(s *size, v cty.Value, depth int) {
	s.values++
	s.work++
	switch typ := v.Type(); {
	case !isPresent(v):
	case typ == cty.String:
		s.strings++
		s.bytes += len(v.AsString())
		s.work += readingWork(v.AsString())
	case typ == cty.Number:
		const digitsPerBit = 0.301
		number := v.AsBigFloat()
		exponent := number.MantExp(nil)
		digits := int(float64(max(exponent, -exponent)) * digitsPerBit)
		m.failIf(digits > document.MaxDigits, document.ErrNumberTooLong)
		s.bytes += digits
		s.work += float64(digits) / bytesPerWork
		if !number.IsInt() {
			s.work += fractionWork
		}
	case v.CanIterateElements():
		m.failIf(depth >= document.MaxDepth, document.ErrTooDeep)
		before := s.work
		for elements := v.ElementIterator(); m.err == nil && elements.Next(); {
			key, element := elements.Element()
			if typ.IsObjectType() || typ.IsMapType() {
				s.bytes += len(key.AsString())
				s.work += readingWork(key.AsString())
			}
			m.add(s, element, depth+1)
		}
		if typ.IsSetType() {
			s.work += (s.work - before) * sortWork * math.Log2(float64(max(1, v.LengthInt())))
		}
	}
	m.failIf(s.values > maxValues, errTooManyValues)
	m.expect(float64(s.bytes))
}

// isPresent reports whether a value can be read. One that failed to evaluate is unknown.
func isPresent(v cty.Value) bool { return v.IsKnown() && !v.IsNull() }
