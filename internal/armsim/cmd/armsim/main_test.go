package main

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

const asProgram = "ARMSIM_TEST_AS_PROGRAM"

// The test binary stands in for the program, which saves building it.
func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

type program struct {
	*exec.Cmd
	stderr bytes.Buffer
}

// newProgram runs in a folder of its own that holds the files.
func newProgram(t *testing.T, files map[string]string, args ...string) *program {
	t.Helper()
	p := &program{Cmd: exec.CommandContext(t.Context(), must(os.Executable())(t), args...)}
	p.Dir, p.Stderr = t.TempDir(), &p.stderr
	p.Env = append(os.Environ(), asProgram+"=1", "GORACE=atexit_sleep_ms=0")
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(p.Dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return p
}

// start waits for the environment, which the program prints in one write once it listens.
func (p *program) start(t *testing.T) (env map[string]string, printed string) {
	t.Helper()
	stdout := bufio.NewReader(must(p.StdoutPipe())(t))
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	if _, err := stdout.Peek(1); err != nil {
		t.Fatalf("it printed nothing, and ended with %v: %s", p.Wait(), &p.stderr)
	}
	printed, env = string(must(stdout.Peek(stdout.Buffered()))(t)), map[string]string{}
	for line := range strings.Lines(printed) {
		name, value, _ := strings.Cut(strings.TrimPrefix(line, "export "), "=")
		env[name] = strings.Trim(value, "'\n")
	}
	return env, printed
}

func (p *program) stop(t *testing.T, signal os.Signal) {
	t.Helper()
	if err := errors.Join(p.Process.Signal(signal), p.Wait()); err != nil {
		t.Fatalf("stopping it: %v: %s", err, &p.stderr)
	}
}

func needSignals(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send a process an interrupt")
	}
}

func wantGone(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%s is left behind: %v", path, err)
	}
}

func body(t *testing.T, request *http.Request) string {
	t.Helper()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return string(must(io.ReadAll(response.Body))(t))
}

// read signs in with the printed environment.
func read(t *testing.T, env map[string]string, path string) string {
	t.Helper()
	form := url.Values{"grant_type": {"client_credentials"}, "client_id": {env["ARM_CLIENT_ID"]}, "client_secret": {env["ARM_CLIENT_SECRET"]}}
	signedIn := body(t, must(http.NewRequest(http.MethodPost, env["ARMSIM_URL"]+"/"+env["ARM_TENANT_ID"]+"/oauth2/v2.0/token", strings.NewReader(form.Encode())))(t))
	_, token, _ := strings.Cut(strings.TrimSuffix(signedIn, `"}`), `"access_token":"`)
	if !strings.Contains(path, "?") {
		path += "?api-version=2023-04-01"
	}
	request := must(http.NewRequest(http.MethodGet, env["ARMSIM_URL"]+path, nil))(t)
	request.Header.Set("Authorization", "Bearer "+token)
	return body(t, request)
}

func TestItServesWhatItWasGivenUntilInterrupted(t *testing.T) {
	needSignals(t)
	t.Parallel()
	const builtIn = "/providers/Microsoft.Authorization/policyDefinitions/loaded"
	p := newProgram(t, map[string]string{
		"seed.json":  `{"groups":[{"name":"seeded","parent":"A2"}],"roleAssignments":[{"scope":"` + armsim.GroupID("A") + `","roleId":"Listed","principalId":"` + armsim.PrincipalID + `"}]}`,
		"state.json": `{"resources":[{"mode":"managed","type":"azurerm_management_group","instances":[{"attributes":{"name":"adopted","parent_management_group_id":"` + armsim.GroupID("seeded") + `"}}]}]}`,
		"roles.json": `[{"name":"` + armsim.ReaderRole + `","roleName":"Listed","roleType":"BuiltInRole"}]`,
		"paths.json": `{"My.Things/a":{"My.Things/a/x":"properties.x"}}`,
		"more.jsonl": `{"id":"` + builtIn + `","properties":{"displayName":"Loaded"}}`,
	}, "-cloud", "usgovernment", "-founding-case", "-seed", "seed.json", "-state", "state.json", "-built-ins", "more.jsonl", "-roles", "roles.json",
		"-aliases", "paths.json", "-env-file", "armsim.env")
	env, printed := p.start(t)

	file := filepath.Join(p.Dir, "armsim.env")
	if written := string(must(os.ReadFile(file))(t)); written != printed || env["ARM_METADATA_HOSTNAME"] != env["ARMSIM_URL"] {
		t.Errorf("it printed\n%s\nand wrote\n%s", printed, written)
	}
	for path, want := range map[string]string{
		armsim.GroupID("A") + "/descendants": `"name":"adopted"`, builtIn: `"Loaded"`, "/metadata/endpoints": `"name":"AzureUSGovernment"`,
		"/providers/My.Things?api-version=2022-09-01": `"resourceType":"a"`,
	} {
		if got := read(t, env, path); !strings.Contains(got, want) {
			t.Errorf("%s lacks %s: %s", path, want, got)
		}
	}
	p.stop(t, os.Interrupt)
	wantGone(t, file)
	if !strings.Contains(p.stderr.String(), "GET "+builtIn+" 200\n") {
		t.Errorf("the log lacks a request: %s", &p.stderr)
	}
}

func TestItServesTLSQuietlyUntilTerminated(t *testing.T) {
	needSignals(t)
	t.Parallel()
	p := newProgram(t, nil, "-tls", "-quiet", "-profile", "Azure")
	env, _ := p.start(t)
	if certificate := must(os.ReadFile(env["SSL_CERT_FILE"]))(t); !bytes.Contains(certificate, []byte("BEGIN CERTIFICATE")) {
		t.Errorf("SSL_CERT_FILE holds %s", certificate)
	}
	if host := env["ARM_METADATA_HOSTNAME"]; !strings.HasPrefix(host, "127.0.0.1:") || strings.HasSuffix(env["ARMSIM_URL"], host) {
		t.Errorf("the secure address is %q and the plain one %q", host, env["ARMSIM_URL"])
	}
	if got := read(t, env, armsim.GroupID(armsim.TenantID)); !strings.Contains(got, "Tenant Root Group") {
		t.Errorf("the root group is %s", got)
	}
	p.stop(t, syscall.SIGTERM)
	wantGone(t, filepath.Dir(env["SSL_CERT_FILE"]))
	if p.stderr.Len() > 0 {
		t.Errorf("it logged %s", &p.stderr)
	}
}

func TestAMistakeEndsItWithOneLine(t *testing.T) {
	t.Parallel()
	taken := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer taken.Close()
	port := strconv.Itoa(taken.Addr().(*net.TCPAddr).Port)
	for args, want := range map[string]string{
		"-profile slow":          `there is no profile "slow"; use instant, azure or hostile`,
		"-cloud germany":         `there is no cloud "germany"; use public, usgovernment or china`,
		"-sead bad.json":         "-sead; -help lists the flags",
		"bad.json":               `unexpected argument "bad.json"`,
		"-port many":             `invalid value "many" for flag -port`,
		"-port 70000":            "invalid port",
		"-port " + port:          "127.0.0.1:" + port,
		"-tls -port " + port:     "127.0.0.1:" + port,
		"-seed missing.json":     "missing.json",
		"-seed bad.json":         "bad.json: reading the seed: line 2: expected a list",
		"-state bad.json":        `bad.json: reading the state: it has no "resources" list`,
		"-built-ins bad.json":    "is not the ID of a built-in",
		"-env-file missing/file": "writing the environment",
	} {
		p := newProgram(t, map[string]string{"bad.json": "{\n\"groups\": 1}"}, strings.Fields("-env-file armsim.env "+args)...)
		stdout, _ := p.Output()
		if got := p.stderr.String(); p.ProcessState.ExitCode() != 1 || len(stdout) > 0 || !strings.Contains(got, want) || strings.Count(got, "\n") != 1 {
			t.Errorf("%s: %v, printing %q and %q; want one line with %q", args, p.ProcessState, stdout, got, want)
		}
		wantGone(t, filepath.Join(p.Dir, "armsim.env"))
	}
}

func TestTheGuideHasEveryFlag(t *testing.T) {
	t.Parallel()
	guide := string(must(os.ReadFile("../../../../scripts/docs/templates/guides/simulator.md"))(t))
	p := newProgram(t, nil, "-help")
	must(p.Output())(t)
	flags := strings.Split(p.stderr.String(), "\n  -")[1:]
	for _, flag := range flags {
		if name := strings.Fields(flag)[0]; !strings.Contains(guide, "\n| `-"+name) {
			t.Errorf("the guide lacks -%s", name)
		}
	}
	if rows := strings.Count(guide, "\n| `-"); rows != len(flags) {
		t.Errorf("the guide has %d flags and the program %d", rows, len(flags))
	}
}
