package acctest

import (
	"encoding/base64"
	"encoding/json"
	"regexp"
	"time"
)

var privateState = regexp.MustCompile(`("private":\s*")([^"]+)"`)

// LeaveLagWindows dates every write in state a day back, so that the provider believes a read that contradicts it.
func (w *Workspace) LeaveLagWindows() {
	w.t.Helper()
	w.DateWritesBack(24 * time.Hour)
}

// DateWritesBack has state say that every write was made that long ago.
func (w *Workspace) DateWritesBack(age time.Duration) {
	w.t.Helper()
	const writtenAt = "azscope_written_at"
	w.WriteFile("terraform.tfstate", privateState.ReplaceAllStringFunc(w.ReadFile("terraform.tfstate"), func(entry string) string {
		parts := privateState.FindStringSubmatch(entry)
		private, err := base64.StdEncoding.DecodeString(parts[2])
		w.check(err)
		var fields map[string]json.RawMessage
		w.check(json.Unmarshal(private, &fields))
		if fields[writtenAt] == nil {
			return entry
		}
		fields[writtenAt], err = json.Marshal(time.Now().Add(-age))
		w.check(err)
		private, err = json.Marshal(fields)
		w.check(err)
		return parts[1] + base64.StdEncoding.EncodeToString(private) + `"`
	}))
}
