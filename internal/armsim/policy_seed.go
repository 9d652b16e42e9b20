package armsim

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// Policy gives a definition, set or assignment as a GET would, without lag.
func (t *Tenant) Policy(id string) (json.RawMessage, bool) {
	defer t.lock()()
	p := t.store.findPolicy(id)
	if p == nil {
		return nil, false
	}
	return encode(p.body), true
}

// Policies lists the IDs of the custom definitions, then the custom sets, then the assignments.
func (t *Tenant) Policies() []string {
	defer t.lock()()
	var ids []string
	for _, kind := range policyKinds {
		ids = append(ids, mapped(t.store.policies[kind].in(everything), (*policy).id)...)
	}
	return ids
}

// PutPolicy writes a definition, set or assignment out of band as OtherCallerID, under Azure's rules.
func (t *Tenant) PutPolicy(id, body string) error {
	_, err := t.Do(OtherCallerID, http.MethodPut, id, body)
	return err
}

// EditPolicy is PutPolicy with the object's own content, after setting the value at a path of keys to the given JSON.
// Empty JSON removes the key, and no path changes only the stamps.
func (t *Tenant) EditPolicy(id, value string, path ...string) error {
	body, found := t.Policy(id)
	switch {
	case !found:
		return fmt.Errorf("there is no policy object %s", id)
	case value != "" && !json.Valid([]byte(value)):
		return fmt.Errorf("the new value for %s is not JSON: %s", id, value)
	}
	return t.PutPolicy(id, string(encode(edited(decoded[object](body), path, value))))
}

func edited(o object, path []string, value string) object {
	switch {
	case len(path) == 0:
		return o
	case len(path) > 1:
		return o.with(path[0], edited(o.child(path[0]), path[1:], value))
	case value == "":
		return o.without(path[0])
	default:
		return o.with(path[0], json.RawMessage(value))
	}
}

// RemovePolicy deletes a definition, set or assignment, even one that is built in or in use.
func (t *Tenant) RemovePolicy(id string) {
	defer t.lock()()
	if p := t.store.findPolicy(id); p != nil {
		t.store.removePolicy(p, nil)
	}
}
