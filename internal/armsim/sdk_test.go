package armsim_test

import (
	"context"
	"io"
	"log"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/hashicorp/go-azure-sdk/sdk/auth"
	sdk "github.com/hashicorp/go-azure-sdk/sdk/client"
	"github.com/hashicorp/go-azure-sdk/sdk/client/resourcemanager"
	"github.com/hashicorp/go-azure-sdk/sdk/environments"
	"github.com/hashicorp/go-azure-sdk/sdk/odata"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestMain(m *testing.M) {
	log.SetOutput(io.Discard) // The SDK logs every request.
	os.Exit(m.Run())
}

// sdkClient is the Resource Manager client that each of go-azure-sdk's typed clients wraps. It finds the cloud and signs
// in from the tenant's environment alone.
type sdkClient struct {
	*resourcemanager.Client
	t   *testing.T
	ctx context.Context
}

func (c client) sdk() sdkClient {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), 5*time.Minute)
	c.t.Cleanup(cancel)
	env := c.Env()
	cloud, err := environments.FromEndpoint(ctx, env["ARM_METADATA_HOSTNAME"])
	must(c.t, err)
	if cloud.IsAzureStack() || cloud.Authorization.LoginEndpoint != c.URL() {
		c.t.Fatalf("the SDK reads the metadata as Azure Stack, or would sign in elsewhere: %+v", cloud.Authorization)
	}
	manager, err := resourcemanager.NewClient(cloud.ResourceManager, "armsim", "2023-04-01")
	must(c.t, err)
	manager.Authorizer, err = auth.NewClientSecretAuthorizer(ctx, auth.ClientSecretAuthorizerOptions{
		Environment: *cloud, Api: cloud.ResourceManager,
		TenantId: env["ARM_TENANT_ID"], ClientId: env["ARM_CLIENT_ID"], ClientSecret: env["ARM_CLIENT_SECRET"],
	})
	must(c.t, err)
	return sdkClient{manager, c.t, ctx}
}

func (s sdkClient) request(method, path string, accepted int) *sdk.Request {
	s.t.Helper()
	request, err := s.NewRequest(s.ctx, sdk.RequestOptions{
		ContentType: "application/json; charset=utf-8", ExpectedStatusCodes: []int{accepted}, HttpMethod: method, Path: path,
	})
	must(s.t, err)
	return request
}

func (s sdkClient) createGroup(name string) error {
	request := s.request(http.MethodPut, groups+"/"+name, http.StatusAccepted)
	must(s.t, request.Marshal(struct{}{}))
	response, err := request.Execute(s.ctx)
	must(s.t, err)
	poller, err := resourcemanager.PollerFromResponse(response, s.Client)
	must(s.t, err)
	return poller.PollUntilDone(s.ctx)
}

func TestSDKMovesDirectlyButCannotDetachInTheFoundingCase(t *testing.T) {
	c := start(t, armsim.Instant())
	s := c.sdk()

	response, err := s.request(http.MethodDelete, groupA1+subscription, http.StatusOK).Execute(s.ctx)
	failsWith(t, err, "Role assignment cannot be separated from its custom role's definition")
	if response.OData != nil {
		t.Error("the SDK parsed the refusal, which it cannot do with Azure's string details")
	}

	_, err = s.request(http.MethodPut, groupA2+subscription, http.StatusOK).Execute(s.ctx)
	must(t, err)
	sequence(t, "groups entered", c.Visited(guid), "A2")
}

func TestSDKParsesAnOrdinaryRefusal(t *testing.T) {
	s := start(t, armsim.Instant()).sdk()
	response, err := s.request(http.MethodGet, groups+"/missing", http.StatusOK).Execute(s.ctx)
	failsWith(t, err, "403")
	equal(t, "code", *response.OData.Error.Code, "AuthorizationFailed")
}

func TestSDKPollsACreateToItsEnd(t *testing.T) {
	c := start(t, armsim.Behaviour{OperationTime: time.Hour, HierarchyGuesses: armsim.HierarchyGuesses{OpaqueOperationURLs: true}})
	c.Inject(armsim.Fault{Path: "/operationResults/", Skip: 2, Before: func(armsim.Request) { c.Settle() }})
	s := c.sdk()

	must(t, s.createGroup("new"))
	equal(t, "polls", len(c.Reads()), 3)
	equal(t, "parent", c.ParentOf("new"), armsim.TenantID)

	c.FailNextOperation("InternalError", "It broke.")
	failsWith(t, s.createGroup("doomed"), "It broke.")
	equal(t, "parent of the failed group", c.ParentOf("doomed"), "")
}

// These pagers each read one key, as those of the typed clients do.
type nextLinkPager struct {
	Link *odata.Link `json:"nextLink"`
}

type atNextLinkPager struct {
	Link *odata.Link `json:"@nextLink"`
}

func (p *nextLinkPager) NextPageLink() *odata.Link   { return taken(&p.Link) }
func (p *atNextLinkPager) NextPageLink() *odata.Link { return taken(&p.Link) }

func taken(link **odata.Link) *odata.Link {
	defer func() { *link = nil }()
	return *link
}

func TestSDKPagesOnlyWithTheRightLinkKey(t *testing.T) {
	s := start(t, armsim.Behaviour{PageSize: 2}).sdk()
	count := func(method, path string, pager odata.CustomPager) int {
		request := s.request(method, path, http.StatusOK)
		request.Pager = pager
		response, err := request.ExecutePaged(s.ctx)
		must(t, err)
		var all struct{ Value []struct{ Name string } }
		must(t, response.Unmarshal(&all))
		return len(all.Value)
	}
	equal(t, "groups", count(http.MethodGet, groups, &atNextLinkPager{}), 4)
	equal(t, "groups by the wrong key", count(http.MethodGet, groups, &nextLinkPager{}), 2)
	equal(t, "descendants", count(http.MethodGet, root+"/descendants", &nextLinkPager{}), 5)
	equal(t, "entities", count(http.MethodPost, management+"/getEntities", &nextLinkPager{}), 6)
}

func TestSDKRetriesThroughRandomFaults(t *testing.T) {
	for name, faults := range map[string]armsim.RandomFaults{"429": {Throttle: 1}, "5xx": {ServerError: 1}, "500 after commit": {ErrorAfterCommit: 1}} {
		t.Run(name, func(t *testing.T) {
			c := start(t, armsim.Behaviour{RandomFaults: faults, PlainTextThrottling: true})
			s := c.sdk()
			_, err := s.request(http.MethodPut, groupA2+subscription, http.StatusOK).Execute(s.ctx)
			must(t, err)
			equal(t, "attempts", len(c.Writes()), 3)
			sequence(t, "groups entered", c.Visited(guid), "A2")
		})
	}
}
