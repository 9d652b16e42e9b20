package policy

import (
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

// Policy gives a definition, set or assignment as a GET would, without lag.
func (s *Store) Policy(id string) (json.RawMessage, bool) {
	defer s.tenant.Lock()()
	p := s.findPolicy(id)
	if p == nil {
		return nil, false
	}
	return rawjson.Encode(p.body), true
}

// Policies lists the IDs of the custom definitions, then the custom sets, then the assignments.
func (s *Store) Policies() []string {
	defer s.tenant.Lock()()
	var ids []string
	for _, kind := range policyKinds {
		ids = append(ids, lists.Map(s.policies[kind].In(arm.Everything), (*policy).id)...)
	}
	return ids
}

// PutPolicy writes a definition, set or assignment out of band as OtherCallerID, under Azure's rules.
func (s *Store) PutPolicy(id, body string) error {
	_, err := s.tenant.Do(arm.OtherCallerID, http.MethodPut, id, body)
	return err
}

// EditPolicy is PutPolicy with the object's own content, after setting the value at a path of keys to the given JSON.
// Empty JSON removes the key, and no path changes only the stamps.
func (s *Store) EditPolicy(id, value string, path ...string) error {
	body, found := s.Policy(id)
	switch {
	case !found:
		return fmt.Errorf("there is no policy object %s", id)
	case value != "" && !json.Valid([]byte(value)):
		return fmt.Errorf("the new value for %s is not JSON: %s", id, value)
	}
	return s.PutPolicy(id, string(rawjson.Encode(edited(rawjson.Decoded[rawjson.Object](body), path, value))))
}

func edited(o rawjson.Object, path []string, value string) rawjson.Object {
	switch {
	case len(path) == 0:
		return o
	case len(path) > 1:
		return o.With(path[0], edited(o.Child(path[0]), path[1:], value))
	case value == "":
		return o.Without(path[0])
	default:
		return o.With(path[0], json.RawMessage(value))
	}
}

// RemovePolicy deletes a definition, set or assignment, even one that is built in or in use.
func (s *Store) RemovePolicy(id string) {
	defer s.tenant.Lock()()
	if p := s.findPolicy(id); p != nil {
		s.removePolicy(p, nil)
	}
}
