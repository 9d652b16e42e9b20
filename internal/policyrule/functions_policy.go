package policyrule

import (
	"errors"
	"net/netip"
	"strings"
)

func addDays(args []value) (value, error) {
	const lastYear, daysInAllYears = 9999, 9999 * 366
	t, ok := parseTime(args[0].Text())
	if !ok {
		return value{}, errors.New("the string is not a time in ISO 8601 form")
	}
	days := min(max(int64Of(args[1]), -daysInAllYears), daysInAllYears)
	if t = t.AddDate(0, 0, int(days)); t.Year() < 1 || t.Year() > lastYear {
		return value{}, errors.New("the result is outside the years 1 to 9999")
	}
	return str(t.Format(timeFormat)), nil
}

func ipRangeContains(args []value) (value, error) {
	outer, inner := parseIPRange(args[0].Text()), parseIPRange(args[1].Text())
	switch {
	case !outer.isValid() || !inner.isValid():
		return value{}, errors.New("each argument must be an address, a CIDR range, or two addresses in order with a hyphen between")
	case outer.first.Is4() != inner.first.Is4():
		return value{}, errors.New("it cannot mix IPv4 and IPv6")
	}
	return boolean(!inner.first.Less(outer.first) && !outer.last.Less(inner.last)), nil
}

type ipRange struct{ first, last netip.Addr }

func (r ipRange) isValid() bool {
	return r.first.IsValid() && r.first.BitLen() == r.last.BitLen() && !r.last.Less(r.first)
}

func parseIPRange(s string) (r ipRange) {
	if prefix, err := netip.ParsePrefix(strings.TrimSpace(s)); err == nil {
		r.first = prefix.Masked().Addr()
		last := r.first.AsSlice()
		for bit := prefix.Bits(); bit < r.first.BitLen(); bit++ {
			last[bit/8] |= 0x80 >> (bit % 8)
		}
		r.last, _ = netip.AddrFromSlice(last)
		return r
	}
	first, last, isRange := strings.Cut(s, "-")
	if !isRange {
		last = first
	}
	r.first, _ = netip.ParseAddr(strings.TrimSpace(first))
	r.last, _ = netip.ParseAddr(strings.TrimSpace(last))
	return r
}
