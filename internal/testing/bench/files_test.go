package bench

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

var sources = map[contender]string{
	azscope: "terraform.local/azscope/azscope",
	azurerm: "registry.terraform.io/hashicorp/azurerm",
	floor:   "terraform.io/builtin/terraform",
}

// resource is an existing object. Its state is written directly, because azurerm would take hours to apply it.
type resource struct {
	typeName, id  string
	schemaVersion int
	arguments     object
}

type object map[string]json.RawMessage

// set leaves out an empty value, in nested blocks too, as a person would.
func (o object) set(name string, value json.RawMessage) {
	var blocks []object
	if json.Unmarshal(value, &blocks) == nil {
		for _, block := range blocks {
			for name, value := range maps.Clone(block) {
				delete(block, name)
				block.set(name, value)
			}
		}
		value = encode(blocks)
	}
	if !slices.Contains([]string{"", "null", `""`, "[]", `"{}"`}, string(value)) {
		o[name] = value
	}
}

func encode[T any](value T) json.RawMessage {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}

func configurationOf(who contender, resources []resource) string {
	blocks := make([]string, len(resources))
	for n, r := range resources {
		arguments := maps.Clone(r.arguments)
		arguments["provider"] = encode(who)
		blocks[n] = fmt.Sprintf(`{%q: {"r%d": %s}}`, r.typeName, n, encode(arguments))
	}
	return strings.NewReplacer("${", "$${", "%{", "%%{").Replace(`{"resource": [` + strings.Join(blocks, ",\n") + "]}")
}

func stateOf(who contender, resources []resource) string {
	entries := make([]string, len(resources))
	for n, r := range resources {
		attributes := maps.Clone(r.arguments)
		attributes["id"] = encode(r.id)
		entries[n] = stateEntry(who, r.typeName, fmt.Sprint("r", n), fmt.Sprintf(`{"schema_version":%d,"attributes":%s}`, r.schemaVersion, encode(attributes)))
	}
	return stateFile(entries...)
}

func stateEntry(who contender, typeName, name string, instances ...string) string {
	return fmt.Sprintf(`{"mode":"managed","type":%q,"name":%q,"provider":"provider[\"%s\"]","instances":[%s]}`, typeName, name, sources[who], strings.Join(instances, ","))
}

func stateFile(entries ...string) string {
	return `{"version":4,"serial":1,"lineage":"bench","resources":[` + strings.Join(entries, ",") + "]}"
}
