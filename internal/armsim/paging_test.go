package armsim_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestPagesShowTheListingAsItWasAtTheFirst(t *testing.T) {
	c := start(t, armsim.Behaviour{PageSize: 2})
	link := c.get(groupA+"/descendants").has("value.*.name", "A1,A2").at("nextLink")
	c.AddGroup("A3", "A")
	c.get(link).is(200).has("value.*.name", guid).has("nextLink", absent)
}

func TestALinkWorksOnlyUnchangedAndForItsCaller(t *testing.T) {
	c := start(t, armsim.Behaviour{PageSize: 2})
	link := c.get(groupA + "/descendants").at("nextLink")
	unescaped, err := url.QueryUnescape(link)
	must(t, err)
	c.get(unescaped).refused(400, "InvalidSkipToken")
	c.get(strings.ReplaceAll(link, "%3D", "%253D")).refused(400, "InvalidSkipToken")
	c.get(strings.Replace(link, groupA, root, 1)).refused(400, "InvalidSkipToken")
	c.holding("").get(link).refused(400, "InvalidSkipToken")
	c.get(link).is(200)
}

func TestPolicyPagesHold500UnlessTopSaysOtherwise(t *testing.T) {
	c := start(t, armsim.Instant())
	var builtIns strings.Builder
	for n := range 500 {
		fmt.Fprintf(&builtIns, `{"id":"%s/%s","properties":{}}`, definitions, numbered(n))
	}
	must(t, c.AddBuiltIns(builtIns.String()))
	length := func(page answer) int { return strings.Count(page.at("value.*.name"), ",") + 1 }

	first := c.get(definitions)
	equal(t, "the first page", length(first), 500)
	equal(t, "the last page", length(c.get(first.at("nextLink"))), 6)
	equal(t, "a page of up to 1,000", length(c.get(definitions+"?$top=1000")), 506)
	equal(t, "a page of 7", length(c.get(definitions+"?$top=7")), 7)
	c.get(definitions + "?$top=1001").is(400)
	c.get(definitions + "?$top=0").is(400)
}
