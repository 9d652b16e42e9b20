package policyrule

import (
	"fmt"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// Reason is a condition that decided a verdict, or something else that did, which has only a Place and a Message.
type Reason struct {
	Place, Field, Operator string
	Found, Expected        policyjson.Value
	Message                string
}

// reason is a Reason whose strings have not been made, since most are dropped.
type reason struct {
	at              *place
	leaf            *condition
	field           string
	found, expected value
	truth           truth
	err             error
	note            string // For a reason that is not a condition.
}

// describeAll stops early where the values would swamp the caller, as when each of many conditions finds one large value.
func describeAll(reasons []reason) []Reason {
	const heaviest = 50_000
	var scale evaluator
	described := make([]Reason, 0, len(reasons))
	for i, r := range reasons {
		if scale.work > heaviest {
			return append(described, Reason{Message: fmt.Sprintf("And %d more.", len(reasons)-i)})
		}
		scale.spend(50)
		_, foundDepth := scale.weigh(r.found)
		if _, expectedDepth := scale.weigh(r.expected); max(foundDepth, expectedDepth) > deepestShown {
			r.found, r.expected = str(abridge(r.found.String())), str(abridge(r.expected.String()))
		}
		described = append(described, r.describe())
	}
	return described
}

// deepestShown is how deep a reason's values may nest before they are given as JSON. Terraform is slow with deeper ones.
const deepestShown = 32

func (r reason) describe() Reason {
	described := Reason{Place: r.at.String(), Field: r.field, Found: r.found, Expected: r.expected, Message: r.note}
	if r.leaf != nil {
		described.Operator = r.leaf.operator.name
		described.Message = "The condition does not hold."
		if r.truth == yes {
			described.Message = "The condition holds."
		}
	}
	if r.err != nil {
		described.Message = r.err.Error()
	}
	if r.truth == failed {
		described.Message = "The evaluation fails: " + described.Message + "."
	}
	return described
}
