package policyrule

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"math/bits"
	"net/url"
	"strings"

	"github.com/google/uuid"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

func encodingFunctions() []*function {
	return []*function{
		conversion("base64", toBase64),
		conversion("uriComponent", func(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") }),
		decoding("base64ToString", fromBase64),
		decoding("uriComponentToString", fromURIComponent),
		decoding("dataUriToString", fromDataURI),
		decoding("json", fromJSON),
		decoding("base64ToJson", func(s string) (value, error) {
			decoded, err := fromBase64(s)
			if err != nil {
				return value{}, err
			}
			return fromJSON(decoded.Text())
		}),
		total("dataUri", toDataURI, anything),
		pure("uri", resolveURI, aString, aString),
		digest("guid", func(data []byte) string { return uuid.NewSHA1(guidNamespace, data).String() }),
		digest("uniqueString", uniqueString),
	}
}

// decoding charges by the byte, since reading JSON is far slower than copying it.
func decoding(name string, decode func(string) (value, error)) *function {
	return &function{name: name, takes: []argument{aString}, call: func(e *evaluator, args []value) (value, error) {
		e.spend(2 * len(args[0].Text()))
		return decode(args[0].Text())
	}}
}

func toBase64(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

func fromBase64(s string) (value, error) {
	data, err := base64.StdEncoding.DecodeString(s)
	if err != nil {
		return value{}, errors.New("the string is not base64")
	}
	return str(strings.ToValidUTF8(string(data), "\uFFFD")), nil
}

func fromURIComponent(s string) (value, error) {
	decoded, err := url.QueryUnescape(s)
	if err != nil {
		return value{}, lacks("What Azure decodes from a malformed percent escape is not known here.")
	}
	return str(strings.ToValidUTF8(decoded, "\uFFFD")), nil
}

func fromJSON(s string) (value, error) {
	v, err := policyjson.Parse(s)
	switch {
	case err != nil && strings.Contains(s, "'"):
		return value{}, lacks("Azure may accept JSON with single quotes, which cannot be read here. Use double quotes.")
	case err != nil || v.IsZero():
		return value{}, errors.New("the string is not JSON")
	}
	return v, nil
}

func toDataURI(args []value) value {
	if aString.accepts(args[0]) {
		return str("data:text/plain;charset=utf8;base64," + toBase64(args[0].Text()))
	}
	return str("data:application/json;charset=utf8;base64," + toBase64(args[0].String()))
}

func fromDataURI(s string) (value, error) {
	header, data, found := strings.Cut(s, ",")
	switch {
	case !found || !hasPrefixFold(header, "data:"):
		return value{}, errors.New("the string is not a data URI")
	case strings.HasSuffix(fold(header), ";BASE64"):
		return fromBase64(data)
	}
	return fromURIComponent(data)
}

func resolveURI(args []value) (value, error) {
	if base, err := url.Parse(args[0].Text()); err == nil && base.IsAbs() {
		if resolved, err := base.Parse(args[1].Text()); err == nil {
			return str(resolved.String()), nil
		}
	}
	return value{}, errors.New("it takes an absolute URI and a relative one")
}

var guidNamespace = uuid.MustParse("11fb06fb-712d-4ddd-98c7-e71bbd588830")

func digest(name string, hash func([]byte) string) *function {
	return pure(name, func(args []value) (value, error) {
		joined, err := join([]value{policyjson.NewArray(args...), str("-")})
		return str(hash([]byte(joined.Text()))), err
	}, aString).repeating()
}

func uniqueString(data []byte) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyz234567"
	hash, out := murmur64(data), make([]byte, 13)
	for i := range out {
		out[i] = alphabet[hash<<(5*i)>>59]
	}
	return string(out)
}

// murmur64 is Resource Manager's hash: MurmurHash3's x86 128-bit variant, cut down to two lanes.
func murmur64(data []byte) uint64 {
	const c1, c2 = 0x239b961b, 0xab0e9789
	var low, high uint32
	for rest := data; len(rest) > 0; {
		var block [8]byte
		n := copy(block[:], rest)
		rest = rest[n:]
		low ^= bits.RotateLeft32(binary.LittleEndian.Uint32(block[:])*c1, 15) * c2
		if n == len(block) {
			low = (bits.RotateLeft32(low, 19)+high)*5 + 0x561ccd1b
		}
		high ^= bits.RotateLeft32(binary.LittleEndian.Uint32(block[4:])*c2, 17) * c1
		if n == len(block) {
			high = (bits.RotateLeft32(high, 13)+low)*5 + 0x0bcaa747
		}
	}
	avalanche := func(h uint32) uint32 {
		h = (h ^ h>>16) * 0x85ebca6b
		h = (h ^ h>>13) * 0xc2b2ae35
		return h ^ h>>16
	}
	low, high = low^uint32(len(data)), high^uint32(len(data))
	low, high = avalanche(low+high), avalanche(low+2*high)
	return uint64(low+2*high)<<32 | uint64(low+high)
}
