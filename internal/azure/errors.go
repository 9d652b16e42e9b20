package azure

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Error is a refusal by Azure, or an operation that it reports as failed.
type Error struct {
	Status        int
	Code, Message string
	// Details is Azure's details member as text. Management groups send a string there, other services an array.
	Details   string
	RequestID string

	retryAfter time.Duration
}

func (e *Error) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("Azure answered %d %s", e.Status, e.Code)) + ": " + e.Message
	if e.Details != "" {
		text += "\nDetails: " + e.Details
	}
	if cause := e.cause(); cause != "" {
		text += "\n" + cause
	}
	if e.RequestID != "" {
		text += "\nRequest ID: " + e.RequestID
	}
	return text
}

// cause explains a 404 that says nothing of the object, or is empty.
func (e *Error) cause() string {
	switch {
	case e.Status != http.StatusNotFound:
		return ""
	case e.Code == "":
		return "This 404 has no Azure error code, so it says nothing of the object. It probably comes from a proxy or gateway: check HTTPS_PROXY and metadata_host."
	case HasCode(e, "InvalidResourceType", "InvalidResourceNamespace", "NoRegisteredProviderFound", "InvalidApiVersionParameter"):
		return "This cloud lacks that resource type or API version, which says nothing of the object. For policy, set policy_api_version in the provider block to a version that it lists."
	}
	return ""
}

// Refusal returns the answer from Azure behind an error, or the zero Error when there is none.
func Refusal(err error) Error {
	if refusal := new(Error); errors.As(err, &refusal) {
		return *refusal
	}
	return Error{}
}

// Status is the HTTP status behind an error, or 0.
func Status(err error) int { return Refusal(err).Status }

// IsNotFound reports a 404 that is about the object or its scope. Only a Store may conclude that an object is gone.
func IsNotFound(err error) bool {
	refusal := Refusal(err)
	return refusal.Status == http.StatusNotFound && refusal.cause() == ""
}

// IsScopeNotFound reports that the subscription, resource group or resource that would hold an object is missing.
func IsScopeNotFound(err error) bool {
	return IsNotFound(err) && HasCode(err, "SubscriptionNotFound", "ResourceGroupNotFound", "ResourceNotFound", "ParentResourceNotFound")
}

// IsForbidden reports a 403, which under a management group may also mean missing or too new.
func IsForbidden(err error) bool { return Status(err) == http.StatusForbidden }

// IsOtherTenant reports a call on a subscription of another tenant, as after a transfer.
func IsOtherTenant(err error) bool { return HasCode(err, "InvalidAuthenticationTokenTenant") }

// IsMissingOrForbidden reports either answer for an object that the caller cannot see.
func IsMissingOrForbidden(err error) bool { return IsNotFound(err) || IsForbidden(err) }

// HasCode reports whether Azure refused with one of the error codes.
func HasCode(err error, codes ...string) bool {
	code := Refusal(err).Code
	return slices.ContainsFunc(codes, func(want string) bool { return strings.EqualFold(code, want) })
}

// InDoubt reports a failed write that Azure may have applied all the same: one attempt at it got no clear answer.
func InDoubt(err error) bool {
	var doubt *inDoubtError
	return errors.As(err, &doubt)
}

// Doubtful marks an error as InDoubt.
func Doubtful(err error) error { return &inDoubtError{err} }

// ErrUnreadable means that Azure completed a write, but its answer could not be read.
var ErrUnreadable = errors.New("Azure's response to the write cannot be read")

type inDoubtError struct{ error }

func (e *inDoubtError) Unwrap() error { return e.error }

type connectionError struct{ error }

func (e *connectionError) Unwrap() error { return e.error }

type errorBody struct {
	Code    string          `json:"code"`
	Message string          `json:"message"`
	Details json.RawMessage `json:"details"`
}

const maxQuotedBody = 500

func newError(response *Response) *Error {
	var body struct {
		Error errorBody `json:"error"`
	}
	if json.Unmarshal(response.Body, &body) != nil || body.Error.Code+body.Error.Message == "" {
		quoted := strings.ToValidUTF8(string(response.Body[:min(len(response.Body), maxQuotedBody)]), "")
		body.Error.Message = cmp.Or(strings.TrimSpace(quoted), http.StatusText(response.Status))
	}
	return &Error{
		Status:     response.Status,
		Code:       body.Error.Code,
		Message:    body.Error.Message,
		Details:    detailsText(body.Error.Details),
		RequestID:  response.Header.Get("X-Ms-Request-Id"),
		retryAfter: retryAfter(response.Header),
	}
}

func detailsText(details json.RawMessage) string {
	var text string
	if json.Unmarshal(details, &text) == nil {
		return text
	}
	var inner []errorBody
	if json.Unmarshal(details, &inner) != nil {
		return string(details)
	}
	var lines []string
	for _, detail := range inner {
		parts := []string{detail.Code, detail.Message, detailsText(detail.Details)}
		lines = append(lines, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": "))
	}
	return strings.Join(lines, "\n")
}

func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	return 0
}

func retryAfterOf(err error) time.Duration { return Refusal(err).retryAfter }
