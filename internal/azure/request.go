package azure

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// Request is one call to Resource Manager.
type Request struct {
	Method string
	// Path is already escaped: build it from resourceid's EscapedPath.
	Path       string
	APIVersion string
	Query      url.Values
	// Link replaces Path, APIVersion and Query with an address that Azure gave, such as a nextLink or Location.
	Link string
	Body json.RawMessage
	// Fresh asks the service to bypass its caches.
	Fresh bool
	// Once is for a write that does harm if it arrives twice. It is not sent again after an attempt that is in doubt.
	Once bool
}

// Response is a 2xx answer.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Decode reads the answer's JSON body.
func Decode[T any](response *Response) (T, error) {
	var value T
	if err := json.Unmarshal(response.Body, &value); err != nil {
		return value, fmt.Errorf("reading Azure's response: %w", err)
	}
	return value, nil
}

// Call sends a request and decodes the answer.
func Call[T any](ctx context.Context, c *Client, request Request) (T, error) {
	response, err := c.Do(ctx, request)
	if err != nil {
		var none T
		return none, err
	}
	return Decode[T](response)
}

const maxPages = 1000

// List gathers the items of every page, bypassing caches, since a cached listing can hide a delete for minutes.
func List[T any](ctx context.Context, c *Client, request Request) ([]T, error) {
	type page struct {
		Value     []T    `json:"value"`
		Next      string `json:"nextLink"`
		GroupNext string `json:"@nextLink"` // The management group list alone spells it so.
	}
	var items []T
	request.Fresh = true
	followed := map[string]bool{}
	for {
		got, err := Call[page](ctx, c, request)
		if err != nil {
			return nil, err
		}
		items = append(items, got.Value...)
		if request.Link = got.Next; request.Link == "" {
			request.Link = got.GroupNext
		}
		switch {
		case request.Link == "":
			return items, nil
		case followed[request.Link]:
			return nil, fmt.Errorf("listing %s: the pages form a loop, since page %d links to one already read", request.Path, len(followed)+1)
		case len(followed) == maxPages-1:
			return nil, fmt.Errorf("listing %s: it has not ended after %d pages", request.Path, maxPages)
		}
		followed[request.Link] = true
	}
}

// Quote makes its argument a string literal for $filter.
func Quote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// address always lies on the configured Resource Manager host. Azure's links may name a regional host or a port, so
// only their path and query are used, and no other host ever sees the token.
func (r Request) address(resourceManager *url.URL) (string, error) {
	if r.Link != "" {
		link, err := url.Parse(r.Link)
		if err != nil || !strings.HasPrefix(link.Path, "/") {
			return "", fmt.Errorf("cannot follow the link %q in Azure's response", r.Link)
		}
		return resourceManager.Scheme + "://" + resourceManager.Host + link.EscapedPath() + "?" + strings.ReplaceAll(link.RawQuery, " ", "%20"), nil
	}
	for segment := range strings.SplitSeq(r.Path, "/") {
		if segment == "." || segment == ".." {
			return "", fmt.Errorf("%q cannot be a name in %s: a server would read it as a step in the path", segment, r.Path)
		}
	}
	query := "api-version=" + url.QueryEscape(r.APIVersion)
	if len(r.Query) > 0 {
		query += "&" + strings.ReplaceAll(r.Query.Encode(), "+", "%20")
	}
	return resourceManager.String() + r.Path + "?" + query, nil
}

// writes is false for POST, which the governance services use for queries only.
func (r Request) writes() bool {
	return r.Method != http.MethodGet && r.Method != http.MethodPost
}
