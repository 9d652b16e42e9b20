package evaluation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/dynamic"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

const (
	// maxDocumentBytes is the most that Resource Manager takes in a request.
	maxDocumentBytes = 4 << 20
	// maxAliasesBytes leaves room for every alias in Azure.
	maxAliasesBytes = 16 << 20
)

var errUnknown = errors.New("the value is not known yet")

func toJSON(ctx context.Context, given attr.Value) (policyjson.Value, error) {
	raw, err := given.ToTerraformValue(ctx)
	if err != nil {
		return policyjson.Value{}, err
	}
	if !raw.IsFullyKnown() {
		return policyjson.Value{}, errUnknown
	}
	native, err := dynamic.Native(raw)
	return policyjson.FromNative(native), err
}

// decoded reads a string as JSON, and leaves any other value as it is.
func decoded(v policyjson.Value, maxBytes int) (policyjson.Value, error) {
	if v.Kind() != policyjson.String {
		return v, nil
	}
	if len(v.Text()) > maxBytes {
		return v, fmt.Errorf("the JSON has %d bytes, and at most %d MiB is read", len(v.Text()), maxBytes>>20)
	}
	parsed, err := policyjson.ParseFile(v.Text())
	if err != nil {
		return v, fmt.Errorf("the string is not JSON: %w", err)
	}
	return parsed, nil
}

func readObject(ctx context.Context, given attr.Value, maxBytes int) (policyjson.Value, error) {
	v, err := toJSON(ctx, given)
	if err == nil {
		v, err = decoded(v, maxBytes)
	}
	if err == nil && v.Kind() != policyjson.Object {
		err = fmt.Errorf("expected an object or its JSON, but this is %s", v.Kind())
	}
	return v, err
}

const ruleAttribute = "policy_rule"

// ownAttributes narrows a definition's resource to what says how it behaves, since the rest may be unknown.
func ownAttributes(ctx context.Context, given types.Dynamic) attr.Value {
	object, ok := given.UnderlyingValue().(types.Object)
	if !ok || object.Attributes()[ruleAttribute] == nil {
		return given
	}
	kept, keptTypes := map[string]attr.Value{}, map[string]attr.Type{}
	for name, value := range object.Attributes() {
		if name == ruleAttribute || name == "mode" || name == "parameters" {
			kept[name], keptTypes[name] = value, object.AttributeTypes(ctx)[name]
		}
	}
	return types.ObjectValueMust(keptTypes, kept)
}

func readPolicy(ctx context.Context, given types.Dynamic) (*policyrule.Policy, error) {
	v, err := readObject(ctx, ownAttributes(ctx, given), maxDocumentBytes)
	if err != nil {
		return nil, err
	}
	d := policyrule.DefinitionOf(v)
	switch {
	case v.Has(ruleAttribute):
		d.Rule = v.Get(ruleAttribute)
	case v.Has("if"):
		d.Rule = v
	case d.Rule.IsZero():
		return nil, errors.New("expected a policy definition, with policy_rule or policyRule. For a set, evaluate each of its definitions")
	}
	if d.Rule, err = decoded(d.Rule, maxDocumentBytes); err != nil {
		return nil, fmt.Errorf("its rule: %w", err)
	}
	if d.Parameters, err = decoded(d.Parameters, maxDocumentBytes); err != nil {
		return nil, fmt.Errorf("its parameters: %w", err)
	}
	policy, err := policyrule.Parse(d)
	if err != nil {
		return nil, fmt.Errorf("Azure would refuse its rule:\n%s", strings.TrimSuffix(err.Error(), "."))
	}
	return policy, nil
}

// input gathers a call's resource and options.
type input struct {
	policyrule.Input
	policy  *policyrule.Policy
	aliases *aliasCache
	given   map[string]bool
}

var optionKeys = []string{"parameters", "aliases", "related", "context"}

func (in *input) addOptions(ctx context.Context, given types.Dynamic) error {
	if given.IsNull() || given.IsUnderlyingValueNull() {
		return nil
	}
	options, err := readObject(ctx, given, maxAliasesBytes)
	if err != nil {
		return err
	}
	for _, f := range options.Fields() {
		switch key := strings.ToLower(f.Key); {
		case !slices.Contains(optionKeys, key):
			return fmt.Errorf("%.100q is not an option.%s The options are %s", f.Key, suggest.Hint(key, optionKeys), strings.Join(optionKeys, ", "))
		case f.Value.Kind() == policyjson.Null:
		case in.given[key]:
			return fmt.Errorf("the option %s is given twice", key)
		default:
			in.given[key] = true
			if err := in.setOption(key, f.Value); err != nil {
				return fmt.Errorf("%s: %s", key, strings.TrimSuffix(err.Error(), ".")) // Terraform adds a full stop.
			}
		}
	}
	return nil
}

func (in *input) setOption(key string, v policyjson.Value) (err error) {
	if key == "aliases" {
		in.Aliases, err = in.aliases.read(v)
		return err
	}
	if v, err = decoded(v, maxDocumentBytes); err != nil {
		return err
	}
	switch key {
	case "parameters":
		in.Parameters, err = v, in.policy.CheckParameters(v)
	case "context":
		in.Context, err = policyrule.ParseContext(v)
	default:
		in.Related, err = readRelated(v)
	}
	return err
}

func readRelated(list policyjson.Value) (policyjson.Value, error) {
	if list.Kind() != policyjson.Array {
		return list, fmt.Errorf("expected a list of resources, but this is %s", list.Kind())
	}
	resources := make([]policyjson.Value, len(list.Items()))
	for i, item := range list.Items() {
		var err error
		if resources[i], err = decoded(item, maxDocumentBytes); err == nil && resources[i].Kind() != policyjson.Object {
			err = fmt.Errorf("expected a resource, but this is %s", resources[i].Kind())
		}
		if err != nil {
			return list, fmt.Errorf("item %d: %w", i, err)
		}
	}
	return policyjson.NewArray(resources...), nil
}

// aliasCache keeps the aliases last read from a string. Most calls of a run pass the same, which may be megabytes.
type aliasCache struct {
	mu      sync.Mutex
	json    string
	aliases policyrule.Aliases
}

func (c *aliasCache) read(v policyjson.Value) (policyrule.Aliases, error) {
	if v.Kind() != policyjson.String {
		return policyrule.ParseAliases(v)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.json == v.Text() {
		return c.aliases, nil
	}
	parsed, err := decoded(v, maxAliasesBytes)
	if err != nil {
		return policyrule.Aliases{}, err
	}
	aliases, err := policyrule.ParseAliases(parsed)
	if err == nil {
		c.json, c.aliases = v.Text(), aliases
	}
	return aliases, err
}
