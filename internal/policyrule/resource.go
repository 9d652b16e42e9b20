package policyrule

import (
	"cmp"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	subscriptionType  = "Microsoft.Resources/subscriptions"
	resourceGroupType = "Microsoft.Resources/subscriptions/resourceGroups"
)

// resource is the one that is evaluated, or one that an existence check found.
type resource struct {
	body     value
	typeName string
	aliases  map[string]resolution // By name as the rule spells it.
}

type resolution struct {
	path path
	err  error
}

func newResource(body value, assumedType string) *resource {
	r := &resource{body: body, typeName: body.Get(typeField).Text()}
	if r.typeName == "" && r.id().Kind() == resourceid.KindSubscription { // ARM writes a subscription with no type.
		r.typeName = subscriptionType
	}
	// ARM and Azure Policy name a resource group's type differently.
	if r.typeName = cmp.Or(r.typeName, assumedType); strings.EqualFold(r.typeName, "Microsoft.Resources/resourceGroups") {
		r.typeName = resourceGroupType
	}
	return r
}

// id is the tenant root's for a resource that has none.
func (r *resource) id() resourceid.ID {
	id, _ := resourceid.Parse(r.body.Get("id").Text())
	return id
}

func (r *resource) is(resourceType string) bool { return strings.EqualFold(r.typeName, resourceType) }

func (r *resource) isChild() bool {
	return strings.Count(r.typeName, "/") > 1 && !r.is(resourceGroupType)
}

// fullName is the name after those of its parents, as in server/database.
func (r *resource) fullName() (value, error) {
	name := r.body.Get(nameField)
	if given := r.body.Get(fullNameField); !isMissing(given) {
		return given, nil
	}
	if !r.isChild() || strings.Contains(name.Text(), "/") {
		return name, nil
	}
	steps := strings.Split(strings.Trim(strings.TrimSpace(r.body.Get("id").Text()), "/"), "/")
	var names []string
	for i := len(steps) - 1; i > 0 && len(names) < strings.Count(r.typeName, "/"); i -= 2 {
		names = append(names, steps[i])
	}
	if len(names) == 0 {
		return value{}, lacks("The fullName of a child resource includes its parents' names. Supply the resource's id.")
	}
	slices.Reverse(names)
	return policyjson.NewString(strings.Join(names, "/")), nil
}

// pathOf returns nil for an alias of another type.
func (e *evaluator) pathOf(f *field, r *resource) (path, error) {
	if !f.isAlias() {
		return f.path, nil
	}
	e.spendOn(f.name)
	found, ok := r.aliases[f.name]
	if !ok {
		if found.path, found.err = e.resolve(f, r); r.aliases == nil {
			r.aliases = map[string]resolution{}
		}
		r.aliases[f.name] = found
	}
	return found.path, found.err
}

// read returns a field's values, and whether it selects members of an array. If not, there is exactly one value.
func (e *evaluator) read(f *field, r *resource) (values []value, many bool, err error) {
	switch {
	case f.common == typeField && r.typeName != "":
		return []value{policyjson.NewString(r.typeName)}, false, nil
	case f.common == fullNameField:
		e.spendOn(e.get(r.body, "id").Text())
		name, err := r.fullName()
		return []value{name}, false, err
	}
	p, err := e.pathOf(f, r)
	switch {
	case err != nil:
		return nil, false, err
	case p == nil && strings.Contains(f.name, everyMember):
		return nil, true, nil
	case p == nil:
		return []value{{}}, false, nil
	}
	from, rest := e.narrow(p, r)
	values = e.follow(nil, from, rest)
	if f.common == locationField {
		values[0] = normalLocation(values[0])
	}
	return values, p.selectsMany(), nil
}

// narrow starts a path at the current member of the innermost count whose array it passes through.
func (e *evaluator) narrow(p path, r *resource) (value, path) {
	for _, i := range slices.Backward(e.iterations) {
		if e.spend(len(i.path)); i.resource == r && p.hasPrefix(i.path) {
			return i.member, p[len(i.path):]
		}
	}
	return r.body, p
}

// follow appends the values at a path. A missing property gives an absent value, and a missing array gives none.
func (e *evaluator) follow(values []value, v value, p path) []value {
	for i, step := range p {
		if step != everyMember {
			v = e.get(v, step)
			continue
		}
		for _, item := range v.Items() {
			if e.spend(4); e.exhausted() {
				break
			}
			values = e.follow(values, item, p[i+1:])
		}
		return values
	}
	return append(values, v)
}

// normalLocation makes eastus2 of East US 2.
func normalLocation(v value) value {
	if v.Kind() != policyjson.String {
		return v
	}
	return policyjson.NewString(strings.ToLower(strings.ReplaceAll(v.Text(), " ", "")))
}
