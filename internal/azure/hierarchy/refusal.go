package hierarchy

import (
	"net/http"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
)

// Cause is why Azure refused a move.
type Cause int

// The causes that Azure's answers can be told apart by.
const (
	OtherCause Cause = iota
	CustomRoleCutOff
	NoRightsOnSubscription
	NoRightsOnGroup
	UnknownSubscription
	ConcurrentMove
)

// CauseOf has to go by wording in three cases, which all come as 400 BadRequest.
func CauseOf(err error) Cause {
	refusal := azure.Refusal(err)
	switch said := strings.ToLower(refusal.Message + " " + refusal.Details); {
	case strings.Contains(said, "mgcustomrolemove"), strings.Contains(said, "cannot be separated from its custom role"):
		return CustomRoleCutOff
	case strings.Contains(said, "is required on the subscription"):
		return NoRightsOnSubscription
	case strings.Contains(said, "is required on the management group"), refusal.Status == http.StatusForbidden:
		return NoRightsOnGroup
	case azure.HasCode(err, "SubscriptionNotFound"):
		return UnknownSubscription
	case azure.HasCode(err, "Conflict"):
		return ConcurrentMove
	}
	return OtherCause
}

func lacksGroupRights(err error) bool { return CauseOf(err) == NoRightsOnGroup }
