package acctest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
)

// useRemoteState serves Terraform's http backend on loopback. It keeps the state where the local backend would.
func (w *Workspace) useRemoteState() {
	path := filepath.Join(w.Dir, "terraform.tfstate")
	routes := http.NewServeMux()
	routes.HandleFunc("GET /state", func(response http.ResponseWriter, request *http.Request) { http.ServeFile(response, request, path) })
	routes.HandleFunc("POST /state", func(response http.ResponseWriter, request *http.Request) {
		state, err := io.ReadAll(request.Body)
		if err == nil {
			err = os.WriteFile(path, state, 0o600)
		}
		if err != nil {
			http.Error(response, err.Error(), http.StatusInternalServerError)
		}
	})
	server := httptest.NewServer(routes)
	w.t.Cleanup(server.Close)
	w.WriteFile("backend.tf", fmt.Sprintf("terraform {\n  backend \"http\" {\n    address = %q\n  }\n}\n", server.URL+"/state"))
}
