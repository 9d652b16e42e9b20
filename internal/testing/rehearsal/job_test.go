package rehearsal

import (
	"archive/zip"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
	"github.com/azscope/terraform-provider-azscope/internal/testing/needs"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// release builds one program into a zip, as a release would hold it.
func release(t *testing.T, archive, program, source string) {
	t.Helper()
	dir := t.TempDir()
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", filepath.Join(dir, program), source)
	build.Dir = acctest.Repository()
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", program, err, output)
	}
	content, err := os.ReadFile(filepath.Join(dir, program))
	check(t, err)
	file, err := os.Create(archive)
	check(t, err)
	defer file.Close()
	writer, header := zip.NewWriter(file), &zip.FileHeader{Name: program, Method: zip.Store}
	header.SetMode(0o755)
	entry, err := writer.CreateHeader(header)
	check(t, err)
	_, err = entry.Write(content)
	check(t, err)
	check(t, writer.Close())
}

func TestTheExampleCIJobPasses(t *testing.T) {
	t.Parallel()
	if runtime.GOOS+"_"+runtime.GOARCH != "linux_amd64" {
		t.Skip("the job is for a linux_amd64 runner")
	}
	terraform := needs.Tool(t, acctest.Terraform.Name, "bin", "terraform")
	home, published := t.TempDir(), t.TempDir()
	check(t, os.CopyFS(filepath.Join(home, "examples"), os.DirFS(acctest.Repository("examples"))))
	module := filepath.Join(home, "examples", "modules", "tested-group")

	var workflow struct {
		Jobs map[string]struct {
			Env   map[string]string
			Steps []struct{ Name, Run string }
		}
	}
	content, err := os.ReadFile(filepath.Join(module, "ci.yml"))
	check(t, err)
	check(t, yaml.Unmarshal(content, &workflow))
	job := workflow.Jobs["test"]
	version := job.Env["VERSION"]
	release(t, filepath.Join(published, "terraform-provider-azscope_"+version+"_linux_amd64.zip"), "terraform-provider-azscope_v"+version, ".")
	release(t, filepath.Join(published, "azscope-tools_"+version+"_linux_amd64.zip"), "armsim", "./internal/armsim/cmd/armsim")
	offline := fmt.Sprintf("provider_installation {\n filesystem_mirror { path = %q }\n}\n", filepath.Join(home, ".terraform.d", "plugins"))
	check(t, os.WriteFile(filepath.Join(home, ".terraformrc"), []byte(offline), 0o600))

	env := []string{
		"HOME=" + home, "RUNNER_TEMP=" + t.TempDir(), "VERSION=" + version, "RELEASE=file://" + published,
		"PATH=" + filepath.Dir(terraform) + ":" + os.Getenv("PATH"), "CHECKPOINT_DISABLE=1", "TF_CLI_ARGS=-no-color",
	}
	var output []byte
	for _, step := range job.Steps {
		if step.Run == "" {
			continue
		}
		shell := exec.Command("bash", "-e", "-c", step.Run)
		shell.Dir, shell.Env = module, env
		if output, err = shell.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", step.Name, err, output)
		}
	}
	if !strings.Contains(string(output), "3 passed, 0 failed") {
		t.Errorf("the last step printed:\n%s", output)
	}
}
