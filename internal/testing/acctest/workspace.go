package acctest

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/testing/needs"
)

// RequiredProviders is the wiring that every module needs. A workspace's root module already has it.
const RequiredProviders = `
terraform {
  required_providers {
    azscope = { source = "terraform.local/azscope/azscope" }
  }
}
`

// Options choose how a Workspace runs. The zero value is `terraform` from PATH with the provider in process.
// Where that Terraform lacks a feature that the configuration uses, the newest pinned one takes over.
type Options struct {
	CLI CLI
	// Installed builds the provider and installs it from a mirror. Benchmarks, kills and several provider blocks need
	// that, since Terraform then starts a process for each configuration.
	Installed bool
	// Azurerm makes real azurerm 4.74.0 available, which Terraform needs as soon as state or configuration names it.
	// To let it reach a simulator, give the workspace the tenant's TLSEnv.
	Azurerm bool
	// RemoteState uses a backend that, like those of real estates, is written every 20 seconds. Terraform rewrites a
	// local state after every resource, which for a large one is most of an apply's time.
	RemoteState bool
}

// Workspace is a directory in which a test runs the CLI.
type Workspace struct {
	Dir string
	// Env is passed to the CLI and the provider, and may be changed between commands.
	Env Env

	t           testing.TB
	cli         CLI
	installed   bool
	initialised bool
	warnings    *warningLog
	// edition counts the edits of the configuration.
	edition int
}

// NewWorkspace prepares an empty root module.
func NewWorkspace(t testing.TB, env Env, options Options) *Workspace {
	t.Helper()
	prepare(t)
	w := &Workspace{Dir: t.TempDir(), Env: Env{}, t: t, cli: options.CLI, installed: options.Installed, warnings: newWarningLog(t)}
	maps.Copy(w.Env, env)

	var mirrors strings.Builder
	if options.Installed {
		mirror, err := installedMirror()
		w.check(err)
		fmt.Fprintf(&mirrors, "  filesystem_mirror {\n    path = %q\n  }\n", mirror)
	}
	if options.Azurerm {
		fmt.Fprintf(&mirrors, "  filesystem_mirror {\n    path = %q\n  }\n", w.azurermMirror())
	}
	if mirrors.Len() > 0 {
		w.WriteFile("mirrors.tfrc", "provider_installation {\n"+mirrors.String()+"}\n")
		w.Env["TF_CLI_CONFIG_FILE"] = filepath.Join(w.Dir, "mirrors.tfrc")
	}
	if options.RemoteState {
		w.useRemoteState()
	}
	w.WriteFile("terraform.tf", RequiredProviders)
	return w
}

// azurermMirror offers the one package under both CLIs' default registries.
func (w *Workspace) azurermMirror() string {
	release := filepath.Join("hashicorp", "azurerm", "4.74.0", platform)
	unpacked := needs.Tool(w.t, "terraform-provider-azurerm-4.74.0", "plugins", "registry.terraform.io", release)
	mirror := filepath.Join(w.Dir, ".azurerm")
	for _, registry := range []string{"registry.terraform.io", "registry.opentofu.org"} {
		link := filepath.Join(mirror, registry, release)
		w.check(os.MkdirAll(filepath.Dir(link), 0o750))
		w.check(os.Symlink(unpacked, link))
	}
	return mirror
}

func (w *Workspace) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// Write replaces main.tf. Arguments, if any, fill the configuration's verbs.
func (w *Workspace) Write(config string, arguments ...any) {
	w.t.Helper()
	if len(arguments) > 0 {
		config = fmt.Sprintf(config, arguments...)
	}
	w.WriteFile("main.tf", config)
}

// WriteFile writes a file in the workspace, such as terraform.tfstate or a child module's.
func (w *Workspace) WriteFile(name, content string) {
	w.t.Helper()
	if filepath.Ext(name) == ".tf" {
		w.edition++
	}
	path := filepath.Join(w.Dir, name)
	w.check(os.MkdirAll(filepath.Dir(path), 0o750))
	w.check(os.WriteFile(path, []byte(content), 0o600))
}

// ReadFile reads a file in the workspace.
func (w *Workspace) ReadFile(name string) string {
	w.t.Helper()
	content, err := os.ReadFile(filepath.Join(w.Dir, name))
	w.check(err)
	return string(content)
}

// Init runs by itself before the first command. Call it again after adding a module or a provider.
func (w *Workspace) Init() {
	w.t.Helper()
	w.upgradeIfNeeded()
	w.initialised = true
	w.Run("init").ExpectSuccess()
}

// Plan runs a plan that must succeed.
func (w *Workspace) Plan(flags ...string) Result {
	w.t.Helper()
	return w.TryPlan(flags...).ExpectSuccess()
}

// TryPlan runs a plan that may fail.
func (w *Workspace) TryPlan(flags ...string) Result {
	w.t.Helper()
	return w.Run(append([]string{"plan", "-json"}, flags...)...)
}

// Apply plans and applies, and must succeed. Pass -destroy to destroy.
func (w *Workspace) Apply(flags ...string) Result {
	w.t.Helper()
	return w.TryApply(flags...).ExpectSuccess()
}

// TryApply plans and applies, and may fail.
func (w *Workspace) TryApply(flags ...string) Result {
	w.t.Helper()
	return w.Run(append([]string{"apply", "-json", "-auto-approve"}, flags...)...)
}

// Run runs any command to its end.
func (w *Workspace) Run(arguments ...string) Result {
	w.t.Helper()
	return w.Start(arguments...).Wait()
}

// Running is a command that has been started.
type Running struct {
	Process *os.Process

	workspace    *Workspace
	command      *exec.Cmd
	output       bytes.Buffer
	stopProvider func()
}

// Start starts a command, so that the test can signal it.
func (w *Workspace) Start(arguments ...string) *Running {
	w.t.Helper()
	w.upgradeIfNeeded()
	if !w.initialised {
		w.Init()
	}
	running := &Running{workspace: w, command: exec.Command(w.cli.path(w.t), arguments...), stopProvider: func() {}}
	command := running.command
	command.Dir, command.Stdout, command.Stderr = w.Dir, &running.output, &running.output
	for _, entry := range os.Environ() {
		// The developer's own credentials must not reach a provider that is meant for the simulator.
		if !strings.HasPrefix(entry, "ARM_") && !strings.HasPrefix(entry, "TF_LOG") && !strings.HasPrefix(entry, "TF_CLI_ARGS") {
			command.Env = append(command.Env, entry)
		}
	}
	command.Env = append(command.Env, "TF_INPUT=0", "TF_IN_AUTOMATION=1", "TF_CLI_ARGS=-no-color")
	for name, value := range w.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	if !w.installed {
		var reattach string
		reattach, running.stopProvider = serveInProcess(w.t, maps.Clone(w.Env))
		command.Env = append(command.Env, "TF_REATTACH_PROVIDERS="+reattach)
	}
	w.check(command.Start())
	running.Process = command.Process
	return running
}

// Wait returns when the command has ended.
func (r *Running) Wait() Result {
	r.workspace.t.Helper()
	err := r.command.Wait()
	r.stopProvider()
	if exit := new(exec.ExitError); !errors.As(err, &exit) {
		r.workspace.check(err)
	}
	return r.workspace.newResult(r.command, r.output.String())
}
