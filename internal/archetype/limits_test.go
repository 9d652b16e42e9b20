package archetype_test

import (
	"fmt"
	"strings"
	"testing"
)

const (
	tooLarge   = "builds a value past the limit of 4 MiB"
	tooMuch    = "more work than the limit"
	tooMany    = "builds more than 1000000 values"
	tooWide    = "too large a value to one type"
	tooDeep    = "nest more than 512 deep"
	longNumber = "more than 400 digits"
)

// letters is an expression for a string of n times the letter.
func letters(letter string, n int) string {
	return fmt.Sprintf(`replace(format("%%%ds", ""), " ", %q)`, n, letter)
}

// repeatedly is an expression that applies step, in which x is the value so far, n times.
func repeatedly(n int, start, step string) string {
	return strings.Repeat("[for x in ", n) + "[" + start + "]" + strings.Repeat(" : "+step+"]", n) + "[0]"
}

func TestAnExpressionPastALimitIsAnError(t *testing.T) {
	t.Parallel()
	wide := "flatten([for i in range(20) : [for j in range(1000) : [tostring(j), j][j % 2]]])"
	scenarios := map[string]scenario{}
	for name, test := range map[string]struct{ expression, problem string }{
		"indent":                      {`indent(2000000000, "a\nb")`, tooLarge},
		"indent of one line":          {`indent(2000000000, "a")`, tooLarge},
		"indent of many lines":        {`indent(100000, ` + letters("\n", 100_000) + `)`, tooLarge},
		"negative indent":             {`indent(-1, "a\nb")`, "an argument is out of range"},
		"format width":                {`format("%2000000000s", "a")`, tooLarge},
		"format width past any int":   {`format("%-99999999999999999999999d", 1)`, tooLarge},
		"format precision":            {`format("%.2000000000f", 1)`, tooLarge},
		"format of one value, often":  {`format(` + letters("%[1]s", 10_000) + `, ` + letters("a", 1e6) + `)`, tooMuch},
		"formatlist width":            {`formatlist("%3000000s", range(1000))`, tooLarge},
		"formatlist of a long string": {`formatlist("%s%s", range(1000), ` + letters("a", 3e6) + `)`, tooMuch},
		"join":                        {`join(` + letters("a", 3e6) + `, range(1000))`, tooLarge},
		"replace":                     {repeatedly(1, letters("a", 1e5), `replace(x, "a", x)`), tooLarge},
		"replace by pattern":          {repeatedly(1, letters("a", 1e5), `replace(x, "/a/", x)`), tooLarge},
		"replace with groups":         {`replace(` + letters("a", 1e5) + `, "/(a+)/", ` + letters("$1", 1e5) + `)`, tooLarge},
		"a search that rereads":       {`regexall("` + strings.Repeat("a*", 20) + `b|a", ` + letters("a", 3e6) + `)`, tooMuch},
		"a long pattern":              {`regex(` + letters("a{1000}", 3000) + `, "a")`, "regular expression has more than 4096 bytes"},
		"trim":                        {`trim(` + letters("é", 1e6) + `, "${` + letters("ü", 1e6) + `}é")`, tooMuch},
		"split":                       {`split("", ` + letters("a", 3e6) + `)`, tooMany},
		"csvdecode":                   {`csvdecode(` + letters("a\n", 2e6) + `)`, tooMany},
		"a long header":               {`csvdecode("${` + letters("h", 1e6) + `}\n${` + letters("a\n", 1e5) + `}")`, tooLarge},
		"a pattern of many groups":    {`regex("` + strings.Repeat("(a*)", 1000) + `b", ` + letters("a", 3e4) + `)`, tooMuch},
		"sets in sets":                {repeatedly(12, `["a"]`, `toset([[x, 1], [x, 2]])`), tooMuch},
		"range":                       {`range(2000000000)`, "more than 1024 values"},
		"setproduct":                  {`setproduct(range(1000), range(1000), range(1000))`, `no function named "setproduct"`},
		"yamldecode":                  {`yamldecode("1e99999999")`, `no function named "yamldecode"`},
		"a string that doubles":       {repeatedly(40, `"a"`, `"${x}${x}"`), tooLarge},
		"escapes that double":         {repeatedly(40, `"a"`, `jsonencode(x)`), tooLarge},
		"a list that doubles":         {repeatedly(40, `[true]`, `concat(x, x)`), tooMany},
		"a tree that doubles":         {repeatedly(60, `true`, `[x, x]`), tooMany},
		"many large strings":          {`[for i in range(1000) : format("%4000000s", i)]`, "more than 64 MiB of strings"},
		"many objects":                {`[for i in range(1000) : [for j in range(90) : [` + strings.Repeat("{a = {}},", 100) + `]]]`, tooMany},
		"try in try":                  {strings.Repeat("try(", 60) + "1" + strings.Repeat(")", 60), tooMuch},
		"try around a limit":          {`try(indent(2000000000, "a\nb"), "")`, tooLarge},
		"a wide list to convert":      {`tolist(` + wide + `)`, tooWide},
		"a wide argument":             {`distinct(` + wide + `)`, tooWide},
		"a wide branch":               {`true ? ` + wide + ` : []`, tooWide},

		"a huge number":            {`1e99999999`, longNumber},
		"a tiny number":            {`1e-99999999`, longNumber},
		"a number of many digits":  {strings.Repeat("7", 1e6), longNumber},
		"a number that is squared": {repeatedly(30, "10", "x * x"), longNumber},
		"a fraction squared":       {repeatedly(30, "0.1", "x * x"), longNumber},
		"tonumber":                 {`tonumber("1e99999999")`, longNumber},
		"a binary exponent":        {`tonumber("1p-999999999")`, longNumber},
		"a string in a sum":        {`"1e600000000" + 1`, longNumber},
		"a string compared":        {`"1e-99999999" <= "2e-99999999"`, longNumber},
		"a string as an argument":  {`max(["1e99999999", 1]...)`, longNumber},
		"a string formatted":       {`format("%d", "1e99999999")`, longNumber},
		"a list formatted":         {`formatlist("%f", ["1e99999999"])`, longNumber},
		"a string as an index":     {`[1]["1e600000000"]`, longNumber},
		"a computed index":         {`[1][lower("1e600000000")]`, longNumber},
		"a string as a default":    {`lookup(tomap({a = 1}), "b", "1e99999999")`, longNumber},
		"a number in jsondecode":   {`jsondecode("[1e99999999]")`, longNumber},

		"parentheses":           {strings.Repeat("(", 3e6), tooDeep},
		"lists":                 {strings.Repeat("[", 1e4) + strings.Repeat("]", 1e4), tooDeep},
		"objects":               {strings.Repeat("{a = ", 1e4), tooDeep},
		"strings":               {strings.Repeat(`"${`, 1e4), tooDeep},
		"signs":                 {strings.Repeat("-", 1e4) + "1", tooDeep},
		"conditions":            {strings.Repeat("true ? 1 : ", 1e4) + "1", tooDeep},
		"sums":                  {strings.Repeat("1 + ", 1e4) + "1", tooDeep},
		"splats":                {"location" + strings.Repeat("[*]", 1e4), tooDeep},
		"directives":            {`"` + strings.Repeat("%{ if true }", 1e4) + `"`, tooDeep},
		"a value that deepens":  {repeatedly(60, "1", "[[[[[[[[[[x]]]]]]]]]]"), tooDeep},
		"nesting in jsondecode": {`jsondecode("${` + letters("[", 600) + `}${` + letters("]", 600) + `}")`, tooDeep},
		"many tokens":           {"[" + strings.Repeat("1,", 1e6) + "]", "more than 500000 names, values and symbols"},
		"many pieces":           {`"` + strings.Repeat("5% ", 4e4) + `"`, "more than 30000 pieces"},
	} {
		scenarios[name] = scenario{
			custom:   assigning("policy_assignment_new.json", "{\n\"name\": ${jsonencode("+test.expression+")}}"),
			problems: []string{"error: *policy_assignment_new.json: *line 2: *" + test.problem},
		}
	}
	runScenarios(t, scenarios)
}

func TestIncludesCountTowardsTheLimits(t *testing.T) {
	t.Parallel()
	fanOut := files{"7.tftpl": ""}
	for i := range 7 {
		fanOut[fmt.Sprint(i, ".tftpl")] = strings.Repeat(fmt.Sprintf(`${templatefile("${c}/%d.tftpl", {c = c})}`, i+1), 20)
	}
	including := func(others files) files {
		return valued(`"${templatefile("${custom}/0.tftpl", {c = custom})}"`, others)
	}
	runScenarios(t, map[string]scenario{
		"each includes the next twenty times": {custom: including(fanOut), problems: []string{"error: *policy_assignment_new.json.tftpl: *" + tooMuch}},
		"itself under ever new names": {
			custom:   including(files{"0.tftpl": `${templatefile("${c}/0.tftpl", {c = "${c}/."})}`}),
			problems: []string{"error: *policy_assignment_new.json.tftpl: *templates nest more than 8 deep"},
		},
		"the included file is named too": {
			custom:   including(files{"0.tftpl": "\n\n${indent(2000000000, c)}"}),
			problems: []string{"error: *policy_assignment_new.json.tftpl: */0.tftpl: line 3: it " + tooLarge},
		},
	})
}

func TestADocumentPastALimitIsAnError(t *testing.T) {
	t.Parallel()
	scenarios := map[string]scenario{}
	for name, test := range map[string]struct{ value, problem string }{
		"a tiny number": {"-1.5E-99999999", longNumber},
		"many digits":   {"0." + strings.Repeat("7", 1000), longNumber},
		"nesting":       {strings.Repeat("[", 600) + strings.Repeat("]", 600), tooDeep},
	} {
		content := "{\n\"a\": " + test.value + "}"
		for _, file := range []string{"policy_assignment_new.json", "new.alz_policy_assignment.yaml"} {
			scenarios[name+" in "+file] = scenario{custom: assigning(file, content), problems: []string{"error: *" + file + ": *line 2: *" + test.problem}}
		}
		scenarios[name+" in a variable"] = scenario{variables: content, problems: []string{"error: template_variables: *" + test.problem}}
	}
	for _, file := range []string{"policy_assignment_new.json", "new.alz_policy_assignment.yaml"} {
		scenarios["many values in "+file] = scenario{
			custom:   assigning(file, "["+strings.Repeat("0,", 1e6)+"0]"),
			problems: []string{"error: *" + file + ": *more than 1000000 values"},
		}
	}
	scenarios["a huge number in JSON"] = scenario{custom: valued("1e99999999"), problems: []string{"error: *new.json.tftpl: *" + longNumber}}
	runScenarios(t, scenarios)
}

func TestWorkWithinTheLimits(t *testing.T) {
	t.Parallel()
	var zones []string
	for i := range 2000 {
		zones = append(zones, fmt.Sprintf(`"zone-%d": {"id": "/subscriptions/%s/zones/%[1]d"}`, i, subscription))
	}
	scenarios := map[string]scenario{
		"a loop that indexes a large variable": {
			custom:    valued(`${length(distinct([for name in keys(zones) : zones[name].id if name != ""]))}`),
			variables: `{"zones": {` + strings.Join(zones, ",") + `}}`,
			check:     hasParameters("lab/New", `{"p":{"value":2000}}`),
		},
		"a loop that searches a large variable": {
			custom:    valued(`${length([for name in slice(keys(zones), 0, 150) : lookup(zones, name, "")])}`),
			variables: `{"zones": {` + strings.Join(zones, ",") + `}}`,
			check:     hasParameters("lab/New", `{"p":{"value":150}}`),
		},
		"a hash in YAML that looks like a huge number": {
			custom: assigning("policy_assignment_new.yaml", assignmentFile("New", builtIn, `"parameters": {"p": {"value": 12e45678}},`)),
			check:  hasParameters("lab/New", `{"p":{"value":"12e45678"}}`),
		},
		"many directives in a row": {
			custom: valued(strings.Repeat("%{ if true }%{ for i in [1] } %{ endfor }%{ endif }", 600) + "1"),
			check:  hasParameters("lab/New", `{"p":{"value":1}}`),
		},
	}
	for expression, want := range map[string]string{
		`[format("%05.1f|%-3s|%[1]v%%", 2.5, "a"), indent(2, "a\nb")]`:              `["002.5|a  |2.5%","a\n  b"]`,
		`formatlist("%s-%02d", "a", [1, "2"])`:                                      `["a-01","a-02"]`,
		`[format("%.2000000000s", "12e45678"), "12e45678" == "a", upper("1e9999")]`: `["12e45678",false,"1E9999"]`,
		`[for m in [{"12e45678" = 1}] : m["12e45678"] + m[["12e45678"][0 + 0]]]`:    `[2]`,
		`[1e308 > 1, 5e-324 < 1, "2" * 3]`:                                          `[true,true,6]`,
		`[distinct([1, "1", 2]), distinct([]), join("-", toset(["b", "a"]))]`:       `[["1","2"],[],"a-b"]`,
		`jsondecode("{\"a\": 0, \"a\": [1.5, null, true, {}]}")`:                    `{"a":[1.5,null,true,{}]}`,
		`[regexall("(a)(b?)", "ab a"), replace("ab", "/x*/", "-")]`:                 `[[["a","b"],["a",""]],"-a-b-"]`,
		`length(replace(` + letters("word  ", 20_000) + `, "/\\s+/", " "))`:         `100000`,
		`[coalesce(null, "a"), tostring(null), [{a = 1}, {a = 2}][*].a]`:            `["a",null,[1,2]]`,
		`length([` + strings.Repeat("-1 + 1, ", 1000) + `])`:                        `1000`,
	} {
		scenarios[expression[:min(len(expression), 40)]] = scenario{custom: valued("${jsonencode(" + expression + ")}"), check: hasParameters("lab/New", `{"p":{"value":`+want+`}}`)}
	}
	runScenarios(t, scenarios)
}

func TestManyFilesShareTheLimits(t *testing.T) {
	t.Parallel()
	many := func(value string) files {
		library := files{}
		for i := range 40 {
			library[fmt.Sprintf("policy_assignment_%02d.json", i)] = assignmentFile(fmt.Sprint("N", i), builtIn, `"description": "`+value+`",`)
		}
		return library
	}
	runScenarios(t, map[string]scenario{
		"together they grow too much": {
			custom: many(`${trimprefix(indent(4000000, "\n"), "\n")}`), problems: []string{"error: *policy_assignment_33.json: *add more than 128 MiB"},
		},
		"only the first past a limit is named": {
			custom: many(`${indent(2000000000, "")}`), problems: []string{"error: *policy_assignment_00.json: *" + tooLarge},
		},
	})
}

func TestAFloodOfErrorsIsCounted(t *testing.T) {
	t.Parallel()
	const file = "a.alz_archetype_definition.json"
	want := []string{"error: *" + file + ": There are 900 more here"}
	for range 100 {
		want = append(want, "error: *"+file+": policy_assignments[*Expected a string")
	}
	runScenarios(t, map[string]scenario{
		"a thousand": {custom: files{file: `{"name": "a", "policy_assignments": [` + strings.Repeat("1,", 999) + `1]}`}, problems: want},
	})
}
