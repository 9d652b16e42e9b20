package azure

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

func TestNoOtherServerIsCalled(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("another server got %s, with authorization %q", r.URL, r.Header.Get("Authorization"))
	}))
	defer other.Close()
	client := served(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/things":
			reply(w, http.StatusOK, fmt.Sprintf(`{"value":[1],"nextLink":"%s/more?page=2"}`, other.URL))
		case "/more":
			reply(w, http.StatusOK, fmt.Sprintf(`{"value":[2],"@nextLink":"%s/last"}`, strings.TrimPrefix(other.URL, "http:")))
		case "/last":
			reply(w, http.StatusOK, `{"nextLink":null}`)
		case "/things/a":
			w.Header().Set("Location", other.URL+"/operation")
			reply(w, http.StatusAccepted, "")
		case "/things/b":
			w.Header().Set("Azure-AsyncOperation", other.URL+"/operation")
			reply(w, http.StatusAccepted, "")
		case "/operation":
			reply(w, http.StatusOK, `{"status":"Succeeded"}`)
		default:
			http.Redirect(w, r, other.URL, http.StatusTemporaryRedirect)
		}
	})

	if items, err := List[int](t.Context(), client, getThings); err != nil || !slices.Equal(items, []int{1, 2}) {
		t.Errorf("listed %v, %v; want both pages from the configured host", items, err)
	}
	for header, path := range map[string]string{"Location": "/things/a", "Azure-AsyncOperation": "/things/b"} {
		accepted, err := client.Do(t.Context(), Request{Method: http.MethodPut, Path: path})
		if err == nil {
			err = client.Follow(t.Context(), "the thing", accepted)
		}
		if err != nil {
			t.Errorf("following %s on the configured host: %v", header, err)
		}
	}
	if _, err := client.Do(t.Context(), Request{Method: http.MethodGet, Path: "/moved"}); Status(err) != http.StatusTemporaryRedirect {
		t.Errorf("a redirect gave %v, want it reported", err)
	}
}

// Appended to the configured host, a link with no leading slash could turn that host into a user name.
func TestALinkThatIsNoPathIsRefused(t *testing.T) {
	const link = "@other.example.test/more"
	if address, err := (Request{Link: link}).address(&url.URL{Scheme: "https", Host: "management.example.test"}); err == nil {
		t.Errorf("%q became %s", link, address)
	}
}

func TestAServerWithAnUntrustedCertificateGetsNothing(t *testing.T) {
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("sent %s", r.URL) }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.StartTLS()
	defer server.Close()
	_, err := signedIn(t, server.URL).Do(t.Context(), putThing)
	if !errors.As(err, new(*tls.CertificateVerificationError)) || InDoubt(err) || connections.Load() != 1 {
		t.Errorf("got %v after %d connections, want one refused certificate", err, connections.Load())
	}
}

func TestEndlessPagingIsAnError(t *testing.T) {
	for want, next := range map[string]func(page int) int{
		"the pages form a loop":          func(page int) int { return (page + 1) % 3 },
		"has not ended after 1000 pages": func(page int) int { return page + 1 },
	} {
		client := inMemory(t, func(w http.ResponseWriter, r *http.Request) {
			page, _ := strconv.Atoi(r.URL.Query().Get("page"))
			reply(w, http.StatusOK, fmt.Sprintf(`{"value":[1],"nextLink":"http://127.0.0.1/things?page=%d"}`, next(page)))
		})
		if _, err := List[int](t.Context(), client, getThings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnOversizedReplyIsAnError(t *testing.T) {
	client := served(t, func(w http.ResponseWriter, _ *http.Request) {
		for chunk := bytes.Repeat([]byte(" "), 1<<20); ; {
			if _, err := w.Write(chunk); err != nil {
				return
			}
		}
	})
	if _, err := client.Do(t.Context(), getThings); !errors.Is(err, errReplyTooLarge) {
		t.Errorf("got %v, want %v", err, errReplyTooLarge)
	}
}

func TestNamesStayNames(t *testing.T) {
	for _, name := range []string{"o'brien", "100%", "%2e%2e", "a?b=c", "a#b", "a..b", "a b+c&d"} {
		id, err := resourceid.Build(resourceid.ManagementGroup("g").ID(), "Microsoft.Authorization/policyDefinitions", name)
		if err != nil {
			t.Fatal(err)
		}
		var got *url.URL
		client := served(t, func(_ http.ResponseWriter, r *http.Request) { got = r.URL })
		_, err = client.Do(t.Context(), Request{Method: http.MethodGet, Path: id.EscapedPath(), APIVersion: "1", Query: url.Values{"$filter": {"name eq " + Quote(name)}}})
		if err != nil {
			t.Fatal(err)
		}
		wantFilter := "name eq '" + strings.Replace(name, "o'b", "o''b", 1) + "'"
		if query := got.Query(); got.Path != id.String() || query.Get("$filter") != wantFilter || query.Get("api-version") != "1" || len(query) != 2 {
			t.Errorf("%q arrived as %s", name, got)
		}
	}

	client := served(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("sent %s", r.URL) })
	if _, err := client.Do(t.Context(), Request{Method: http.MethodDelete, Path: "/subscriptions/s/resourceGroups/.."}); err == nil {
		t.Error("a name of two dots was accepted")
	}
}
