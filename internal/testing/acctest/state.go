package acctest

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Instance is one resource instance in a state file.
type Instance struct {
	Type          string                     `json:"-"`
	Key           json.RawMessage            `json:"index_key"`
	Status        string                     `json:"status"`
	Deposed       string                     `json:"deposed"`
	SchemaVersion int                        `json:"schema_version"`
	Attributes    map[string]json.RawMessage `json:"attributes"`
	Identity      Identity                   `json:"identity"`
}

// Identity is a resource identity. Its ID is empty where there is none.
type Identity struct {
	ID string `json:"id"`
}

// Text returns a string attribute's value, "" for null, and any other attribute as compact JSON.
func (i Instance) Text(name string) string { return plainText(i.Attributes[name]) }

func plainText(value json.RawMessage) string {
	var text string
	if value == nil || json.Unmarshal(value, &text) == nil {
		return text
	}
	compact, _ := json.Marshal(value) // It came from valid JSON.
	return string(compact)
}

type stateFile struct {
	Outputs map[string]struct {
		Value json.RawMessage `json:"value"`
	} `json:"outputs"`
	Resources []struct {
		Module    string     `json:"module"`
		Mode      string     `json:"mode"`
		Type      string     `json:"type"`
		Name      string     `json:"name"`
		Instances []Instance `json:"instances"`
	} `json:"resources"`
}

func (w *Workspace) stateFile() stateFile {
	w.t.Helper()
	var state stateFile
	content, err := os.ReadFile(filepath.Join(w.Dir, "terraform.tfstate"))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(content) == 0 {
		return state
	}
	w.check(err)
	w.check(json.Unmarshal(content, &state))
	return state
}

// State returns the stored instances by address. A deposed one has " deposed" after its address.
func (w *Workspace) State() map[string]Instance {
	w.t.Helper()
	instances := map[string]Instance{}
	for _, resource := range w.stateFile().Resources {
		address := resource.Type + "." + resource.Name
		if resource.Mode == "data" {
			address = "data." + address
		}
		if resource.Module != "" {
			address = resource.Module + "." + address
		}
		for _, instance := range resource.Instances {
			suffix := ""
			if instance.Key != nil {
				suffix = "[" + string(instance.Key) + "]"
			}
			if instance.Deposed != "" {
				suffix += " deposed"
			}
			instance.Type = resource.Type
			instances[address+suffix] = instance
		}
	}
	return instances
}

// Output returns a root output in the form of Instance.Text.
func (w *Workspace) Output(name string) string {
	w.t.Helper()
	return plainText(w.stateFile().Outputs[name].Value)
}

// ExpectAttributes fails the test unless the instance is in state with these values, in the form of Instance.Text.
func (w *Workspace) ExpectAttributes(address string, want map[string]string) {
	w.t.Helper()
	instance, ok := w.State()[address]
	if !ok {
		w.t.Fatalf("%s is not in state", address)
	}
	for name, value := range want {
		if got := instance.Text(name); got != value {
			w.t.Errorf("%s.%s is %q, want %q", address, name, got, value)
		}
	}
}

// AzurermVersions are the releases whose state for testdata/estate.tf is kept.
var AzurermVersions = []string{"3.57.0", "4.74.0"}

// Estate returns the configuration that holds one of each azurerm resource that azscope stands in for.
func Estate(t testing.TB) string {
	t.Helper()
	return readTestdata(t, "estate.tf")
}

// EstateState returns the state that an azurerm release wrote for Estate: all of it, or only the resources of the
// given types.
func EstateState(t testing.TB, azurermVersion string, types ...string) string {
	t.Helper()
	whole := readTestdata(t, "estate-"+azurermVersion+".tfstate.json")
	if len(types) == 0 {
		return whole
	}
	var state map[string]json.RawMessage
	var resources []map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal([]byte(whole), &state), json.Unmarshal(state["resources"], &resources)); err != nil {
		t.Fatal(err)
	}
	resources = slices.DeleteFunc(resources, func(resource map[string]json.RawMessage) bool {
		return !slices.Contains(types, plainText(resource["type"]))
	})
	state["resources"], _ = json.Marshal(resources) // Both came from valid JSON.
	part, _ := json.Marshal(state)
	return string(part)
}

// WithProviderLine adopts every azurerm resource in a configuration by the one line.
func WithProviderLine(config string) string {
	var adopted strings.Builder
	for line := range strings.Lines(config) {
		adopted.WriteString(line)
		if strings.HasPrefix(strings.TrimSpace(line), `resource "azurerm_`) {
			adopted.WriteString("  provider = azscope\n")
		}
	}
	return adopted.String()
}

// AzurermBlock configures real azurerm for a simulator.
const AzurermBlock = `
provider "azurerm" {
  resource_provider_registrations = "none"
  features {}
}
`

func readTestdata(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(Repository("internal", "testing", "acctest", "testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
