package policyrule_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
)

// secret stands for a parameter's value, which no message may repeat.
const secret = "hunter2"

func lookupIn(t failer) policyrule.Lookup {
	values := parse(t, `{"region":"westeurope","list":["a","B"],"codes":{"WestEurope":"we"},"secret":"`+secret+`"}`)
	return func(name string) (policyjson.Value, error) {
		if !values.Has(name) {
			return policyjson.Value{}, fmt.Errorf("no parameter %q", name)
		}
		return values.Get(name), nil
	}
}

// expressions maps each to its result as JSON, or to part of its error.
var expressions = map[string]string{
	"'it''s, (fine)'":                           `"it's, (fine)"`,
	" Parameters(\r\n'region' ) ":               `"westeurope"`,
	"parameters('codes').westeurope":            `"we"`,
	"parameters('codes')[parameters('region')]": `"we"`,
	"split('a/b', '/')[1]":                      `"b"`,
	"if(true, 'yes', parameters('absent'))":     `"yes"`,
	"parameters('absent')":                      `error: no parameter "absent"`,
	"parameters('list')[2]":                     `error: there is no property or item "2"`,
	"parameters('codes')[parameters('secret')]": "error: there is no property or item with the computed key",
	"subscription().id":                         "error: subscription() cannot be evaluated offline",
	"concat('a' 'b')":                           `error: expected "," or ")" at character 13`,
	`concat("a")`:                               "error: strings take single quotes",
	"concat('a)":                                "error: expected a closing quote",

	"equals('a', 'A')":                "false",
	"equals('1', 1)":                  "false",
	"equals(1, float(1))":             "true",
	"equals(1000000, float(1000000))": "true",
	"createArray(startsWith('Ab', 'a'), endsWith('aB', 'b'), indexOf('aB', 'b'))": "[true,true,1]",
	"intersection(createArray(1, 1, 2), createArray(1, 3))":                       "[1]",
	`equals(json('{"a":1,"b":2}'), createObject('b', 2, 'a', 1))`:                 "true",
	"less('a', 'B')":       "true",
	"less('a', 'A')":       "true",
	"less(1, '2')":         "error: cannot compare a number with a string",
	"contains('ABC', 'b')": "true",
	"contains(parameters('codes'), 'WESTEUROPE')": "true",
	"contains(parameters('list'), 'b')":           "false",
	"contains(null(), 'b')":                       "error: argument 1 of contains()",
	"replace('aıXxb', 'x', '-')":                  `"aı--b"`,
	"replace('a', '', 'b')":                       "error: is empty",
	"lastIndexOf(createArray(1, 2, 1), 1)":        "2",
	"length('😀')":                                 "2",
	"length(null())":                              "0",
	"empty(0)":                                    "error: argument 1 of empty()",
	"createArray(first(null()), last(createArray()), take(null(), 1), skip('ab', -1))": `[null,null,null,"ab"]`,
	"int(parameters('secret'))":                           "error: not an integer",
	"add(1, float(1))":                                    "error: must be an integer",
	"bool('1')":                                           "error: bool()",
	"add(9223372036854775807, 1)":                         "error: 64 bits",
	"div(-9223372036854775808, -1)":                       "error: 64 bits",
	"mod(1, 0)":                                           "error: divide by zero",
	"mul(sub(1, 3), 4)":                                   "-8",
	"concat(true(), null(), 1)":                           `"True1"`,
	"concat(parameters('list'), array(1))":                `["a","B",1]`,
	"concat(parameters('list'), 'x')":                     "error: cannot make a string of an array",
	"string(float('1.5'))":                                "error: not an integer",
	"string(parameters('codes'))":                         `"{\"WestEurope\":\"we\"}"`,
	"and(true(), 'true')":                                 "error: argument 2 of and() must be a boolean",
	"or(false(), not(false()))":                           "true",
	"if('x', 1, 2)":                                       "error: argument 1 of if() must be a boolean",
	"toLower('a', 'b')":                                   "error: must be 1, but is 2",
	"substring('abc', 1)":                                 `"bc"`,
	"substring('abc', 1, 3)":                              "error: within the string",
	"padLeft(7, 16, '0')":                                 `"0000000000000007"`,
	"padLeft('a', 17)":                                    "error: from 1 to 16",
	"length(range(1, 10000))":                             "10000",
	"range(1, 10001)":                                     "error: 0 to 10000",
	"union(createArray(1, 1), array(2))":                  "[1,2]",
	"union(array(1), createObject())":                     "error: not both",
	"format('{1,3}|{0:N1}', -1234, 'a')":                  `"  a|-1,234.0"`,
	"format('{1}', 'a')":                                  "error: more arguments",
	"addDays('2024-02-28T00:00:00Z', 1)":                  `"2024-02-29T00:00:00.0000000Z"`,
	"ipRangeContains('10.0.0.1-10.0.0.9', '10.0.0.4/30')": "true",
	"ipRangeContains('10.0.0.0/8', '::1')":                "error: IPv4 and IPv6",
	"ipRangeContains('10.0.0.9-10.0.0.1', '10.0.0.2')":    "error: in order",
	"ipRangeContains('', parameters('secret'))":           "error: must be an address",
	// Python's uuid5 gives this for "a-b" in Resource Manager's namespace.
	"guid('a', 'b')": `"2d796349-8c7e-55ec-9624-54ece82ed031"`,
	// Another project's public test records this as the output of a real deployment.
	"uniqueString('/subscriptions/31e9f9a0-9fd2-4294-a0a3-0101246d9700/resourceGroups/rg-modm201-20230913120256/providers/Microsoft.Compute/virtualMachines/bobjacmodm201')": `"yvjxno3je5on2"`,
}

func TestExpressions(t *testing.T) {
	t.Parallel()
	for expression, want := range expressions {
		got, err := policyrule.Expand(policyjson.NewString("["+expression+"]"), lookupIn(t))
		if part, fails := strings.CutPrefix(want, "error: "); fails {
			if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), secret) {
				t.Errorf("%s: got %s, %v, want an error with %q", expression, got, err, part)
			}
		} else if err != nil || got.String() != want {
			t.Errorf("%s: got %s, %v, want %s", expression, got, err, want)
		}
	}
}

func TestExpandReachesEveryStringAndKey(t *testing.T) {
	t.Parallel()
	got, err := policyrule.Expand(parse(t, `{"[parameters('region')]":[1,"[add(1,1)]","[[x]","[]","[x"]}`), lookupIn(t))
	if want := `{"westeurope":[1,2,"[x]","[]","[x"]}`; err != nil || got.String() != want {
		t.Errorf("got %s, %v, want %s", got, err, want)
	}
}
