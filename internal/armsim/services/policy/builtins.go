package policy

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

// The built-in policies of a fresh tenant. They have Azure's names and parameters where a real one is meant, but their
// own content.
const (
	// AllowedLocationsPolicy denies, and requires listOfAllowedLocations.
	AllowedLocationsPolicy = arm.AuthorizationPath + "/policyDefinitions/e56962a6-4747-49cd-b67b-bf8b01975c4c"
	// RequireTagPolicy denies, and requires tagName.
	RequireTagPolicy = arm.AuthorizationPath + "/policyDefinitions/871b6d14-10aa-478d-b590-94f262ecfa99"
	// InheritTagPolicy modifies as Contributor, and requires tagName.
	InheritTagPolicy = arm.AuthorizationPath + "/policyDefinitions/ea3f2387-9b95-492a-a190-fcdc54f7b070"
	// DeployLogsPolicy deploys by default, and requires logAnalytics, which is marked assignPermissions.
	DeployLogsPolicy = arm.AuthorizationPath + "/policyDefinitions/2465583e-4e78-4c15-b6be-a36cbc7c8b0f"
	// VersionedPolicy is at 2.0.1, with effect and minimumVersion. Its version 1.0.0 has effect and legacyProtocol.
	VersionedPolicy = arm.AuthorizationPath + "/policyDefinitions/b111d000-0000-4000-8000-000000000001"
	// PreviewPolicy is at 1.0.0-preview, and its display name is "[Preview]: Audit resources without zones".
	PreviewPolicy = arm.AuthorizationPath + "/policyDefinitions/b111d000-0000-4000-8000-000000000002"
	// BaselineSet holds AllowedLocationsPolicy as "locations" and VersionedPolicy as "tls", and requires nothing.
	BaselineSet = arm.AuthorizationPath + "/policySetDefinitions/b111d000-0000-4000-8000-000000000003"
)

//go:embed builtins.jsonl
var ownBuiltIns []byte

var (
	defaultCatalogue = sync.OnceValue(func() catalogue {
		parsed, err := parseCatalogue(ownBuiltIns)
		if err != nil {
			panic("armsim: reading the embedded built-in policies: " + err.Error())
		}
		return parsed
	})
	// Catalogues never change, so the tenants of one process share the work of reading a file.
	catalogueFiles sync.Map // path to func() (catalogue, error)

	builtInRoleID = regexp.MustCompile(`(?i)^/providers/Microsoft\.Authorization/roleDefinitions/[0-9a-f-]{36}$`)
)

const builtInRoleIDLength = len(arm.AuthorizationPath + "/roleDefinitions/00000000-0000-0000-0000-000000000000")

// catalogue is built-in definitions and sets, with the roles that they name.
type catalogue struct {
	policies []*policy
	roles    []string
}

func parseCatalogue(content []byte) (catalogue, error) {
	var parsed catalogue
	for decoder := json.NewDecoder(bytes.NewReader(content)); decoder.More(); {
		var document rawjson.Object
		if err := decoder.Decode(&document); err != nil {
			return catalogue{}, fmt.Errorf("object %d: %w", len(parsed.policies)+1, err)
		}
		kind, at, name := parsePolicyID(document.Text("id"))
		if at.Key != "/" || kind == assignmentKind {
			return catalogue{}, fmt.Errorf("object %d: %q is not the ID of a built-in policy definition or set", len(parsed.policies)+1, document.Text("id"))
		}
		body, _ := document.With("type", kind.resourceType()).With("name", name).MarshalJSON()
		parsed.policies = append(parsed.policies, newPolicy(kind, at, name, body))
	}
	parsed.roles = rolesNamedIn(content)
	return parsed, nil
}

func rolesNamedIn(content []byte) []string {
	var guids []string
	// Looking at one string at a time is many times faster than searching the whole text without case.
	for text := range bytes.SplitSeq(content, []byte(`"`)) {
		if len(text) == builtInRoleIDLength && builtInRoleID.Match(text) {
			guids = append(guids, arm.LastSegment(string(text)))
		}
	}
	return guids
}

func (s *Store) addCatalogue(c catalogue) {
	s.addBuiltInRoles(c.roles...)
	defer s.tenant.Lock()()
	for _, p := range c.policies {
		stored := s.policies[p.kind]
		if old := stored.Get(p.Key()); old != nil {
			history := old.history()
			for version, content := range p.history() {
				if content != nil || history[version] == nil {
					history[version] = content
				}
			}
			p = p.withHistory(history)
		}
		stored.Put(p, nil)
	}
}

// LoadBuiltIns adds built-in definitions and sets, unchecked, from files that hold one JSON object after another, as
// Azure serves them, or from folders of such files. The built-in roles that they name become assignable. A process reads
// each file once.
func (s *Store) LoadBuiltIns(paths ...string) error {
	var files []string
	for _, path := range paths {
		found, err := builtInFiles(path, s.tenant.Cloud())
		if err != nil {
			return fmt.Errorf("loading built-in policies from %s: %w", path, err)
		}
		files = append(files, found...)
	}
	for _, file := range files {
		file, err := filepath.Abs(file)
		if err != nil {
			return fmt.Errorf("loading built-in policies: %w", err)
		}
		cached, _ := catalogueFiles.LoadOrStore(file, sync.OnceValues(func() (catalogue, error) {
			content, err := os.ReadFile(file)
			if err == nil {
				content, err = rawjson.AsUTF8(content)
			}
			if err != nil {
				return catalogue{}, err
			}
			return parseCatalogue(content)
		}))
		loaded, err := cached.(func() (catalogue, error))()
		if err != nil {
			return fmt.Errorf("loading built-in policies from %s: %w", file, err)
		}
		s.addCatalogue(loaded)
	}
	return nil
}

// AddBuiltIns is LoadBuiltIns for JSON text. An object replaces the one with its ID, which stays as an older version
// if its version differs.
func (s *Store) AddBuiltIns(text string) error {
	parsed, err := parseCatalogue([]byte(text))
	if err != nil {
		return fmt.Errorf("adding built-in policies: %w", err)
	}
	s.addCatalogue(parsed)
	return nil
}
