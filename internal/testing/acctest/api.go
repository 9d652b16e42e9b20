package acctest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/provider"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	// Authorization joins a scope to the type of a policy, a role or a lock.
	Authorization = "/providers/Microsoft.Authorization/"
	management    = "/providers/Microsoft.Management/"
	remediations  = "/providers/Microsoft.PolicyInsights/remediations"
	groupType     = "Microsoft.Management/managementGroups"

	// azureLag is how long a real tenant is given to agree with a write.
	azureLag = 15 * time.Minute
)

// api calls Resource Manager by raw path. It uses none of the provider's service clients, whose work it checks.
type api struct {
	getenv func(string) string
	client *azure.Client
	// lag bounds each wait.
	lag time.Duration
}

func newAPI(getenv func(string) string, lag time.Duration) (*api, error) {
	client, err := provider.NewClient(getenv)
	return &api{getenv: getenv, client: client, lag: lag}, err
}

func (a *api) close() { a.client.Close() }

// request addresses an object or a list, in an API version that every cloud has.
func request(method, path string) azure.Request {
	version := "2023-04-01" // Management groups and policy.
	has := func(part string) bool { return strings.Contains(strings.ToLower(path), strings.ToLower(part)) }
	switch {
	case has(Authorization + "role"):
		version = "2022-04-01"
	case has(Authorization + "policyExemptions"):
		version = "2022-07-01-preview"
	case has(remediations):
		version = "2021-10-01"
	case has(Authorization + "locks"):
		version = "2020-05-01"
	}
	return azure.Request{Method: method, Path: (&url.URL{Path: path}).EscapedPath(), APIVersion: version, Fresh: true}
}

// wait is azure.Wait, and also waits out a 403. A token can miss a group that is newer than it, so it signs in again.
func (a *api) wait(ctx context.Context, what string, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, a.lag)
	defer cancel()
	return azure.Wait(ctx, what, func(ctx context.Context) error {
		refusal := check(ctx)
		if !azure.IsForbidden(refusal) && !strings.Contains(azure.Refusal(refusal).Message, "is required on the") {
			return refusal
		}
		client, err := provider.NewClient(a.getenv)
		if err != nil {
			return err
		}
		a.client.Close()
		a.client = client
		return azure.NotYet(refusal)
	})
}

// write sends a request and follows its operation. A conflict is waited out: a deleted lock or role assignment
// lingers, and a cancelled task takes time to stop.
func (a *api) write(ctx context.Context, method, id string, body json.RawMessage) error {
	write := request(method, id)
	write.Body = body
	return a.wait(ctx, method+" "+id, func(ctx context.Context) error {
		response, err := a.client.Do(ctx, write)
		if err == nil {
			err = a.client.Follow(ctx, method+" "+id, response)
		}
		switch {
		case method == http.MethodDelete && a.showsGone(ctx, id, err):
			return nil
		case azure.Status(err) == http.StatusConflict, azure.HasCode(err, "RoleDefinitionHasAssignments", "InvalidDeleteRemediationRequest"):
			return azure.NotYet(err)
		}
		return err
	})
}

// showsGone reports whether the error of a call to an object means that there is none.
func (a *api) showsGone(ctx context.Context, id string, err error) bool {
	parsed, _ := resourceid.Parse(id) // Anything else goes by the 404.
	switch {
	case parsed.HasType(groupType + "/subscriptions"):
		// Azure has given either status for a subscription that is in another group.
		return azure.IsNotFound(err) || azure.Status(err) == http.StatusBadRequest
	case parsed.HasType(groupType):
		return azure.IsMissingOrForbidden(err) && a.groupNameIsFree(ctx, parsed.Name())
	}
	return azure.IsNotFound(err)
}

func (a *api) groupNameIsFree(ctx context.Context, name string) bool {
	question := request(http.MethodPost, management+"checkNameAvailability")
	question.Body = fmt.Appendf(nil, `{"name":%q,"type":%q}`, name, groupType)
	answer, err := azure.Call[struct{ NameAvailable bool }](ctx, a.client, question)
	return err == nil && answer.NameAvailable
}

// parentOf finds the group that holds a subscription.
func (a *api) parentOf(ctx context.Context, subscription resourceid.Subscription) (resourceid.ManagementGroup, error) {
	search := request(http.MethodPost, management+"getEntities")
	search.Query = url.Values{"$filter": {"name eq '" + string(subscription) + "'"}}
	entities, err := azure.List[object](ctx, a.client, search)
	if err != nil {
		return "", err
	}
	for _, entity := range entities {
		if strings.EqualFold(entity.Name, string(subscription)) {
			return resourceid.ParseManagementGroup(entity.Properties.Parent.ID)
		}
	}
	return "", fmt.Errorf("the signed-in identity cannot see subscription %s", subscription)
}

// AssociationID is where Azure shows a subscription while it is in a group.
func AssociationID(group resourceid.ManagementGroup, subscription resourceid.Subscription) string {
	return group.ID().String() + subscription.ID().String()
}

// object holds the little that the harness reads of any kind of object.
type object struct {
	ID, Name   string
	Properties struct {
		Description, RoleName, RoleDefinitionID string
		AssignableScopes                        []string
		Parent                                  struct{ ID string }
		Children                                []object
	}
}
