package provider_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/provider"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// release is a folder that scripts/freeze.sh filled.
type release string

func forEachRelease(t *testing.T, test func(*testing.T, release)) {
	t.Helper()
	const releases = "testdata/releases"
	for _, folder := range must(os.ReadDir(releases)) {
		t.Run(folder.Name(), func(t *testing.T) { test(t, release(filepath.Join(releases, folder.Name()))) })
	}
}

func (r release) read(name string) []byte { return must(os.ReadFile(filepath.Join(string(r), name))) }

func (r release) schema(t *testing.T) *tfjson.ProviderSchema {
	t.Helper()
	return decode[*tfjson.ProviderSchema](t, r.read("schema.json"))
}

func decode[T any](t *testing.T, content []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(content, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// workspace holds the release's configuration and state, with a tenant that has received the release's writes.
func (r release) workspace(t *testing.T) (*acctest.Workspace, *armsim.Tenant) {
	t.Helper()
	tenant := acctest.Simulated(t, armsim.Instant())
	if err := tenant.Seed(r.read("seed.json")); err != nil {
		t.Fatal(err)
	}
	type write struct {
		Method, Path, Body string
		APIVersion         string `json:"api_version"`
	}
	for _, w := range decode[[]write](t, r.read("writes.json")) {
		if _, err := tenant.Do(armsim.CallerID, w.Method, w.Path+"?api-version="+w.APIVersion, w.Body); err != nil {
			t.Fatalf("replaying %s %s: %v", w.Method, w.Path, err)
		}
	}
	tenant.Settle()
	tenant.ResetLog()

	w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
	w.Write(string(r.read("main.tf")))
	w.WriteFile("terraform.tfstate", string(r.read("state.json")))
	return w, tenant
}

func TestReleasedSchemasAreKept(t *testing.T) {
	t.Parallel()
	w := acctest.NewWorkspace(t, nil, acctest.Options{CLI: acctest.CLIWith(t, acctest.Functions)})
	printed := w.Run("providers", "schema", "-json").ExpectSuccess().Output
	current := decode[tfjson.ProviderSchemas](t, []byte(printed)).Schemas[provider.Address]
	forEachRelease(t, func(t *testing.T, r release) {
		for _, change := range breakingChanges(r.schema(t), current) {
			t.Error(change)
		}
	})
}

func TestReleasedStatePlansEmptyAndIsKept(t *testing.T) {
	t.Parallel()
	forEachRelease(t, func(t *testing.T, r release) {
		t.Parallel()
		w, tenant := r.workspace(t)
		released := valuesIn(t, w.State())

		w.Plan("-refresh=false").ExpectEmpty().ExpectNoWarning()
		w.Apply().ExpectEmpty().ExpectNoWarning()
		acctest.ExpectNoWrites(t, tenant)

		current := valuesIn(t, w.State())
		for _, path := range slices.Sorted(maps.Keys(released)) {
			if now, kept := current[path]; !kept {
				t.Errorf("%s was %s, and is lost", path, released[path])
			} else if now != released[path] && !differsOnReplay(path) {
				t.Errorf("%s was %s, and is now %s", path, released[path], now)
			}
		}
	})
}

// An argument that a release's configuration leaves out would go untested.
func TestReleasedStateSetsEveryArgumentOfEveryType(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		w, _ := r.workspace(t)
		set := map[string]bool{}
		for path := range valuesIn(t, w.State()) {
			steps := strings.Split(path, ".") // The type, the block's name, the argument, and so on.
			set[steps[0]+"."+steps[2]] = true
		}
		for path, part := range partsOf(r.schema(t)) {
			argument, ofResource := strings.CutPrefix(path, "resource ")
			if ofResource && part.settable && strings.Count(argument, ".") == 1 && !set[argument] {
				t.Errorf("no instance sets %s", argument)
			}
		}
	})
}

// differsOnReplay is true of the values that the tenant makes up at each write.
func differsOnReplay(path string) bool {
	return strings.HasSuffix(path, ".created_on") || strings.HasSuffix(path, ".updated_on") || strings.HasSuffix(path, ".identity.0.principal_id")
}

// valuesIn gives every string, number and bool by its path. It leaves out null and "", which SDKv2 does not tell apart.
func valuesIn(t *testing.T, state map[string]acctest.Instance) map[string]string {
	t.Helper()
	values := map[string]string{}
	var add func(path string, value json.RawMessage)
	add = func(path string, value json.RawMessage) {
		switch {
		case value[0] == '{':
			for name, field := range decode[map[string]json.RawMessage](t, value) {
				add(path+"."+name, field)
			}
		case value[0] == '[':
			for i, element := range decode[[]json.RawMessage](t, value) {
				add(fmt.Sprintf("%s.%d", path, i), element)
			}
		case string(value) != "null" && string(value) != `""`:
			values[path] = string(value)
		}
	}
	for address, instance := range state {
		for name, value := range instance.Attributes {
			add(address+"."+name, value)
		}
	}
	return values
}
