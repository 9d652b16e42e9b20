package arm

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

// Reply is what a handler returns. Checks return one too, or nil to let the request go on. The body is encoded after
// the tenant is unlocked, so it must not point at anything that changes.
type Reply struct {
	Status int
	header map[string]string
	Body   any // nil for none, plainText, or a value to encode as JSON
}

type plainText string

// cutConnection stands for no answer at all.
func cutConnection() *Reply { return &Reply{} }

func Respond(status int, body any) *Reply { return &Reply{Status: status, Body: body} }

func OK(body any) *Reply { return Respond(http.StatusOK, body) }

// With sets a header.
func (r *Reply) With(name, value string) *Reply {
	if r.header == nil {
		r.header = map[string]string{}
	}
	r.header[name] = value
	return r
}

// Refusal is an error that Resource Manager answers with.
type Refusal struct {
	Status  int    `json:"-"`
	Code    string `json:"code"`
	Message string `json:"message"`
	// Details is a string, as the management group service sends it, although the specification has a list.
	Details string `json:"details,omitempty"`
}

func (r *Refusal) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%d %s: %s %s", r.Status, r.Code, r.Message, r.Details))
}

type errorBody struct {
	Error *Refusal `json:"error"`
}

// Refuse answers with Resource Manager's error body.
func Refuse(status int, code, format string, args ...any) *Reply {
	return Respond(status, errorBody{&Refusal{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}})
}

// Invalid is Refuse with status 400.
func Invalid(code, format string, args ...any) *Reply {
	return Refuse(http.StatusBadRequest, code, format, args...)
}

// NotModelled answers 501, which puts the request among the unrouted.
func NotModelled(format string, args ...any) *Reply {
	return Refuse(http.StatusNotImplemented, "NotImplemented", "The simulator does not model "+format+".", args...)
}

// Detailed adds the details to a refusal.
func (r *Reply) Detailed(format string, args ...any) *Reply {
	r.Refusal().Details = fmt.Sprintf(format, args...)
	return r
}

// Refusal is nil unless the body is an error.
func (r *Reply) Refusal() *Refusal {
	body, _ := r.Body.(errorBody)
	return body.Error
}

// write is the one place that knows the wire format.
func (r *Reply) write(w http.ResponseWriter) {
	if r.Status == 0 {
		panic(http.ErrAbortHandler) // net/http's way to drop a connection.
	}
	for name, value := range r.header {
		w.Header().Set(name, value)
	}
	w.Header().Set("x-ms-request-id", uuid.NewString())
	w.Header().Set("x-ms-correlation-request-id", uuid.NewString())
	var content []byte
	switch body := r.Body.(type) {
	case nil:
	case plainText:
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		content = []byte(body)
	default:
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		content = rawjson.Encode(body)
	}
	w.WriteHeader(r.Status)
	_, _ = w.Write(content) // A client that hung up is its own concern.
}

// Nullable is a string that is null on the wire when empty.
type Nullable string

func (n Nullable) MarshalJSON() ([]byte, error) {
	if n == "" {
		return []byte("null"), nil
	}
	return rawjson.Encode(string(n)), nil
}

// Timestamp has up to seven decimals, with trailing zeros cut.
func Timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.9999999Z") }

func TextOrJSON(body string) any {
	if json.Valid([]byte(body)) {
		return json.RawMessage(body)
	}
	return plainText(body)
}
