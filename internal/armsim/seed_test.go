package armsim_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func guideSeed(t *testing.T) string {
	t.Helper()
	guide, err := os.ReadFile("../../scripts/docs/templates/guides/simulator.md")
	must(t, err)
	return regexp.MustCompile("(?s)```json(.*?)```").FindStringSubmatch(string(guide))[1]
}

func TestTheGuidesSeedFileHoweverItIsSaved(t *testing.T) {
	plain := guideSeed(t)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	must(t, err)
	for name, content := range map[string]string{"plain": plain, "UTF-16": wide, "marked, with CRLF": "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n")} {
		t.Run(name, func(t *testing.T) {
			c := start(t, armsim.Instant())
			must(t, c.Seed([]byte(content)))
			const corp, seeded = groups + "/corp", "/subscriptions/11111111-1111-4111-8111-111111111111"
			c.get(corp).has("properties.details.parent.displayName", "Platform")
			c.get(corp + seeded).is(200)
			c.get(root+"/settings/default").has("properties.defaultManagementGroup", "platform")
			c.get(corp+assignments+"/regions").has("properties.parameters.listOfAllowedLocations.value.0", "westeurope")
			c.put(roleAssignmentAt(corp, 1), roleAssignment(armsim.ReaderRole, "22222222-2222-4222-8222-222222222222")).is(201).has("properties.principalType", "User")
			c.delete(roleAssignmentAt(seeded+"/resourceGroups/production", 2)).refused(409, "ScopeLocked")

			pipeline := c.bearing(c.signIn(armsim.TenantID, "44444444-4444-4444-8444-444444444444", "pipeline").is(200).at("access_token"))
			pipeline.get(seeded).is(200)
			pipeline.put(roleAssignmentAt(seeded, 3), readerRoleAssignment).is(403)
		})
	}
}

func TestABadSeedFileNamesItsMistake(t *testing.T) {
	c := start(t, armsim.Instant())
	unknown := "/subscriptions/" + numbered(1)
	assigning := func(scope, role, more string) string {
		return `{"roleAssignments":[` + joined(`"scope":"`+scope+`","roleId":"`+role+`","principalId":"`+armsim.PrincipalID+`"`, more) + `]}`
	}
	for _, bad := range []struct{ content, want string }{
		{" \n", "the file is empty"},
		{`{"groups": [`, "ends before its closing brace"},
		{"\n{\n\"groups\": [],\n}", "line 4: invalid character '}'"},
		{"\n{\n\"groups\": \"a\"\n}", "line 3: expected a list, found a JSON string"},
		{`[]`, "expected an object, found a JSON array"},
		{`{}}`, "more after its closing brace"},
		{`{"group":[]}`, `reading the seed: unknown field "group"`},
		{`{"groups":[{"name":"a b"}]}`, "invalid characters: ' '"},
		{`{"groups":[{"name":"a"}]}`, `group "a" exists already`},
		{`{"groups":[{"name":"x","parent":"y"}]}`, `its parent "y" is not listed before it`},
		{`{"groups":[{"name":"3","parent":"A1"},{"name":"4","parent":"3"},{"name":"5","parent":"4"},{"name":"6","parent":"5"},{"name":"7","parent":"6"}]}`,
			`group "7": Azure allows only 6 levels`},
		{`{"defaultGroup":"x"}`, `there is no group "x"`},
		{`{"subscriptions":[{"id":"prod"}]}`, "not a GUID"},
		{`{"subscriptions":[{"id":"` + guid + `","group":"x"}]}`, `there is no group "x"`},
		{`{"principals":[{"id":"` + guid + `","type":"Person"}]}`, `its type "Person" is not one of User, Group`},
		{`{"principals":[{"id":"` + guid + `","memberOf":["admins"]}]}`, "memberOf must list GUIDs"},
		{`{"callers":[{"objectId":"` + guid + `","clientId":"` + guid + `"}]}`, "and a secret"},
		{`{"roles":[{}]}`, "needs a name"},
		{`{"roles":[{"name":"reader"}]}`, `role "reader" exists already`},
		{`{"roles":[{"name":"r","assignableScopes":["A"]}]}`, `assignable scope "A": that is not a scope`},
		{assigning("", "Reader", ""), "that is not a scope"},
		{assigning(groups+"/x", "Reader", ""), `there is no group "x"`},
		{assigning(unknown, "Reader", ""), "there is no subscription"},
		{assigning(groupA, "Raeder", ""), `there is no role "Raeder"`},
		{assigning(groupA, "Reader", `"name":"`+armsim.FoundingRoleAssignment+`"`), "that no other role assignment has"},
		{`{"locks":["` + groupA + `"]}`, "not a subscription or something in one"},
		{`{"locks":["` + unknown + `"]}`, "there is no subscription"},
		{`{"policies":[{"id":"` + groupA + `"}]}`, "not that of a policy definition, set or assignment"},
		{`{"policies":[{"id":"` + groups + "/x" + assignments + `/a"}]}`, `there is no group "x"`},
		{`{"policies":[{"id":"` + someAssignment + `",` + assignment(armsim.RequireTagPolicy, "")[1:] + `]}`, "missing the parameter(s) 'tagName'"},
	} {
		failsWith(t, c.Seed([]byte(bad.content)), bad.want)
	}
}

func TestASeedFileMayStillSayGrants(t *testing.T) {
	c := start(t, armsim.Instant())
	entry := func(n int, role string) string {
		return `[{"name":"` + numbered(n) + `","scope":"` + groupA + `","roleId":"` + role + `","principalId":"` + armsim.PrincipalID + `"}]`
	}
	must(t, c.Seed([]byte(`{"grants":`+entry(1, "Reader")+`,"roleAssignments":`+entry(2, "Owner")+`}`)))
	c.get(roleAssignmentAt(groupA, 1)).is(200)
	c.get(roleAssignmentAt(groupA, 2)).is(200)
}

func state(resources ...string) []byte {
	return []byte(`{"version":4,"resources":[` + list(resources...) + `]}`)
}

func managed(resourceType, attributes string) string {
	return `{"mode":"managed","type":"azurerm_` + resourceType + `","instances":[{"attributes":{` + attributes + `}}]}`
}

func TestAStateBringsItsObjectsAndWhatTheyReferTo(t *testing.T) {
	c := start(t, armsim.Instant())
	placed, assigned, governed := "/subscriptions/"+numbered(1), "/subscriptions/"+numbered(2), "/subscriptions/"+numbered(3)
	must(t, c.SeedEstate(state(
		managed("subscription_policy_assignment", `"id":"`+governed+assignments+`/a","name":"a","policy_definition_id":"`+armsim.BaselineSet+
			`","enforce":false,"location":"westeurope","description":"","identity":[{"type":"SystemAssigned","principal_id":"`+numbered(4)+
			`"}],"metadata":"{\"createdOn\":\"2020-01-02T03:04:05Z\"}","non_compliance_message":[{"content":"No."}]`),
		managed("management_group", `"name":"child","display_name":"Child","parent_management_group_id":"`+groups+`/parent"`),
		managed("management_group", `"name":"parent","display_name":"Parent","parent_management_group_id":"`+groups+`/elsewhere"`),
		managed("management_group", `"name":"`+armsim.TenantID+`","display_name":"Top","parent_management_group_id":""`),
		`{"mode":"managed","type":"azurerm_management_group_subscription_association","instances":[
			{"attributes":{"management_group_id":"`+groups+`/child","subscription_id":"`+placed+`"}},
			{"deposed":"1","attributes":{"management_group_id":"`+groups+`/old","subscription_id":"`+placed+`"}}]}`,
		managed("role_definition", `"role_definition_id":"`+numbered(1)+`","name":"r","assignable_scopes":["`+assigned+`"],"permissions":[{"not_actions":["a/b"]}]`),
		managed("role_assignment", `"name":"`+numbered(5)+`","scope":"`+assigned+`","role_definition_id":"`+roleAt(assigned)+`","principal_id":"`+numbered(6)+`"`),
		managed("redis_cache_access_policy_assignment", `"id":"`+resourceGroup+`/providers/Microsoft.Cache/redis/r/accessPolicyAssignments/a"`),
		strings.Replace(managed("management_group", `"name":"read"`), "managed", "data", 1),
	)))
	c.get(groups+"/child?$expand=path").has("properties.details.path.*.displayName", "Top,elsewhere,Parent")
	c.get(groups + "/child" + placed).is(200)
	c.get(groups + "/read").is(403)
	c.get(roleAt(assigned)).is(200).has("properties.permissions.0.notActions.*", "a/b")
	c.get(roleAssignmentAt(assigned, 5)).is(200).has("properties.roleDefinitionId", roleAt(assigned))
	c.get(governed+assignments+"/a").is(200).has("identity.principalId", numbered(4)).has("properties.enforcementMode", "DoNotEnforce").
		has("properties.metadata.createdOn", "2020-01-02T03:04:05Z").has("properties.description", absent).has("properties.nonComplianceMessages", `[{"message":"No."}]`)
}

func TestABadStateNamesItsMistake(t *testing.T) {
	c := start(t, armsim.Instant())
	failsWith(t, c.SeedEstate([]byte(`{"format_version":"1.0","values":{}}`)), "terraform state pull")
	failsWith(t, c.SeedEstate(nil), "the file is empty")
	failsWith(t, c.SeedEstate(state(managed("management_group", `"id":"x"`))), "must have 1 to 90 characters")
	failsWith(t, c.SeedEstate(state(managed("management_group_subscription_association", `"id":"x"`))), "needs a management_group_id")
	failsWith(t, c.SeedEstate(state(managed("subscription_policy_assignment",
		`"id":"`+subscription+assignments+`/a","policy_definition_id":"`+definitions+`/unloaded"`))), definitions+"/unloaded' could not be found")
}

func TestLoadedBuiltInsAreUncheckedAndBringTheirRoles(t *testing.T) {
	c := start(t, armsim.Instant())
	file := func(content string) string {
		path := filepath.Join(t.TempDir(), "built-ins.jsonl")
		must(t, os.WriteFile(path, []byte(content), 0o600))
		return path
	}
	must(t, c.LoadBuiltIns(file("\ufeff"+`{"id":"`+definitions+`/b","properties":{"parameters":{"unused":{"type":"String","defaultValue":""}},
		"policyRule":{"then":{"details":{"roleDefinitionIds":["`+strings.ToLower(roleAt(""))+`"]}}}}}`)))
	c.put(someAssignment, assignment(definitions+"/b", "")).is(201)
	c.put(roleAssignmentAt(groupA, 2), roleAssignment(numbered(1), armsim.PrincipalID)).is(201)
	failsWith(t, c.LoadBuiltIns(file(`{"id":"`+someDefinition+`"}`)), "is not the ID of a built-in")
	failsWith(t, c.LoadBuiltIns(file(`[]`)), "object 1: expected a JSON object")
}
