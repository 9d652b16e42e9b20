package policyrule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Context holds what the functions that look beyond the resource return, by function. A part may lack properties.
type Context map[string]policyjson.Value

// contextPart is a key of the context, and the function that reads it.
type contextPart struct{ key, function string }

var (
	resourceGroupPart = &contextPart{"resource_group", "resourceGroup"}
	subscriptionPart  = &contextPart{"subscription", "subscription"}
	requestPart       = &contextPart{"request", "requestContext"}
	timePart          = &contextPart{"time", "utcNow"}
	contextParts      = []*contextPart{resourceGroupPart, subscriptionPart, requestPart, timePart, {"policy", "policy"}, {"claims", "claims"}}
)

// ParseContext reads an object whose keys are resource_group, subscription, request, time, policy and claims, or the
// names of the functions that return them.
func ParseContext(v policyjson.Value) (Context, error) {
	if !isMissing(v) && v.Kind() != policyjson.Object {
		return nil, fmt.Errorf("expected an object, but this is %s", v.Kind())
	}
	context := Context{}
	for _, f := range v.Fields() {
		i := slices.IndexFunc(contextParts, func(p *contextPart) bool {
			return strings.EqualFold(f.Key, p.key) || strings.EqualFold(strings.ReplaceAll(f.Key, "_", ""), p.function)
		})
		if i < 0 {
			var keys []string
			for _, part := range contextParts {
				keys = append(keys, part.key)
			}
			return nil, fmt.Errorf("%s is not one of its keys.%s", quote(f.Key), nearest(f.Key, keys))
		}
		switch part := contextParts[i]; {
		case isMissing(f.Value):
		case !context[part.function].IsZero():
			return nil, fmt.Errorf("%s is given twice", part.key)
		case part == timePart:
			t, ok := parseTime(strings.TrimSpace(f.Value.Text()))
			if !ok {
				return nil, fmt.Errorf("%s must be a time such as 2026-01-31T12:00:00Z", f.Key)
			}
			context[part.function] = policyjson.NewString(t.Format(timeFormat))
		case f.Value.Kind() != policyjson.Object:
			return nil, fmt.Errorf("%s must be an object, as %s() returns, but is %s", f.Key, part.function, f.Value.Kind())
		default:
			context[part.function] = f.Value
		}
	}
	return context, nil
}

// contextPartOf returns the object that an expression such as resourceGroup() asks for, or nil.
func contextPartOf(x *expression) *contextPart {
	for _, part := range contextParts {
		if x.calls(part.function) && len(x.args) == 0 && part != timePart {
			return part
		}
	}
	return nil
}

func contextFunctions() []*function {
	var all []*function
	for _, part := range contextParts {
		all = append(all, &function{name: part.function, needsResource: true, call: func(e *evaluator, _ []value) (value, error) {
			if v := e.context[part.function]; !v.IsZero() {
				return v, nil
			}
			return value{}, lacks("The rule calls %s(). Supply options.context.%s.", part.function, part.key)
		}})
	}
	return all
}

// contextProperty does not take a property that was left out for one that Azure lacks.
func (e *evaluator) contextProperty(part *contextPart, name string) (value, error) {
	v := e.get(e.context[part.function], name)
	if v.IsZero() {
		v = e.get(e.implied(part), name)
	}
	if v.IsZero() {
		return v, lacks("The rule reads %s().%s. Supply options.context.%s.%[2]s.", part.function, abridge(name), part.key)
	}
	return v, nil
}

// implied is what the resource itself shows of its resource group or subscription.
func (e *evaluator) implied(part *contextPart) value {
	r := e.evaluated
	var fields []policyjson.Field
	add := func(key, s string) {
		fields = append(fields, policyjson.Field{Key: key, Value: policyjson.NewString(s)})
	}
	if part == resourceGroupPart && r.is(resourceGroupType) || part == subscriptionPart && r.is(subscriptionType) {
		fields = slices.Clone(r.body.Fields())
	}
	e.spend(20 + len(r.body.Fields()) + len(r.body.Get("id").Text()))
	id := r.id()
	if group, ok := id.Ancestor(resourceid.KindResourceGroup); ok && part == resourceGroupPart {
		add(nameField, group.Name())
		add("id", group.String())
	}
	if subscription, ok := id.Ancestor(resourceid.KindSubscription); ok && part == subscriptionPart {
		add("subscriptionId", subscription.Name())
		add("id", subscription.String())
	}
	return policyjson.NewObject(fields...)
}
