package armsim_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestBuiltInsLoadFromAFolderLaidOutAsAzurePolicyIs(t *testing.T) {
	clone := t.TempDir()
	builtIn := func(name, origin string) string {
		return `{"id":"` + definitions + `/` + name + `","properties":{"displayName":"` + origin + `"}}`
	}
	for name, content := range map[string]string{
		"built-in-policies/policyDefinitions/Tags/a.JSON":                  builtIn("a", "public"),
		"built-in-policies/policyDefinitions/Azure Government/Tags/a.json": builtIn("a", "government"),
		"built-in-policies/policyDefinitions/Tags/._a.json":                "What macOS adds",
		"built-in-policies/README.md":                                      "Words",
		"samples/a.json":                                                   builtIn("a", "sample"),
		"package.json":                                                     "{}",
		"docs/README.md":                                                   "Words",
		"other/deep/bad.json":                                              "{}",
	} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(clone, name)), 0o750))
		must(t, os.WriteFile(filepath.Join(clone, name), []byte(content), 0o600))
	}
	for cloud, want := range map[armsim.Cloud]string{armsim.Public: "public", armsim.USGovernment: "government"} {
		t.Run(want, func(t *testing.T) {
			behaviour := armsim.Instant()
			behaviour.Cloud = cloud
			c := start(t, behaviour)
			must(t, c.LoadBuiltIns(clone+"/"))
			if got, err := c.Do(armsim.CallerID, "GET", definitions+"/a", ""); !strings.Contains(string(got), `"displayName":"`+want+`"`) {
				t.Errorf("it has %s, %v", got, err)
			}
		})
	}
	c := start(t, armsim.Instant())
	failsWith(t, c.LoadBuiltIns(filepath.Join(clone, "docs")), "holds no .json or .jsonl file")
	failsWith(t, c.LoadBuiltIns(filepath.Join(clone, "other")), "bad.json: object 1")
}

func TestRolesLoadFromTheAzureCLIsList(t *testing.T) {
	c := start(t, armsim.Instant())
	must(t, c.SeedRoleList([]byte("\ufeff"+`[
	  {"id": "`+subscription+`/providers/Microsoft.Authorization/roleDefinitions/`+numbered(1)+`", "name": "`+numbered(1)+`",
	   "roleName": "Listed", "roleType": "BuiltInRole", "assignableScopes": ["/"], "createdBy": null, "description": null,
	   "permissions": [{"actions": ["*/read"], "condition": null, "dataActions": [], "notActions": ["a/read"]}]},
	  {"name": "`+numbered(2)+`", "roleName": "Ours", "roleType": "CustomRole", "assignableScopes": ["`+subscription+`"]}]`)))
	c.put(roleAssignmentAt(groupA, 3), roleAssignment(numbered(1), armsim.PrincipalID)).is(201)
	if role, _ := c.Role("Listed"); !role.BuiltIn || !slices.Equal(role.Permissions[0].NotActions, []string{"a/read"}) {
		t.Errorf("the built-in role is %+v", role)
	}
	if role, _ := c.Role("Ours"); role.BuiltIn || !slices.Equal(role.AssignableScopes, []string{subscription}) {
		t.Errorf("the custom role is %+v", role)
	}

	failsWith(t, c.SeedRoleList([]byte("Name    Type\n----    ----")), "--output json: line 1")
	failsWith(t, c.SeedRoleList([]byte(`{"value": []}`)), "expected a list")
	failsWith(t, c.SeedRoleList([]byte(`[]`)), "it lists no role")
	failsWith(t, c.SeedRoleList([]byte(`[{"name": "Reader"}]`)), "role 1: it needs a GUID")
}
