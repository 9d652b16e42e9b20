package policy

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
)

// The layout of Azure/azure-policy. Its samples folder has outdated copies of some built-ins, under the same IDs.
const (
	builtInsFolder   = "built-in-policies"
	governmentFolder = "Azure Government"
)

// builtInFiles lists the JSON files under a folder, or else the path itself. Those for US Government share their IDs
// with the public cloud's, so they come last in that cloud and are left out in the others.
func builtInFiles(path string, cloud arm.Cloud) ([]string, error) {
	if !isFolder(path) {
		return []string{path}, nil
	}
	if inner := filepath.Join(path, builtInsFolder); isFolder(inner) {
		path = inner
	}
	var files, government []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		extension := strings.ToLower(filepath.Ext(name))
		isHidden := func(part string) bool { return strings.HasPrefix(part, ".") }
		switch parts := strings.Split(name, "/"); {
		case err != nil || entry.IsDir() || slices.ContainsFunc(parts, isHidden) || extension != ".json" && extension != ".jsonl":
		case !slices.Contains(parts, governmentFolder):
			files = append(files, filepath.Join(path, name))
		case cloud == arm.USGovernment:
			government = append(government, filepath.Join(path, name))
		}
		return err
	})
	if err == nil && len(files)+len(government) == 0 {
		err = errors.New("it holds no .json or .jsonl file")
	}
	return append(files, government...), err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
