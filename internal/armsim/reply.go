package armsim

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"
)

// reply is what a handler returns. Checks return one too, or nil to let the request go on. The body is encoded after
// the tenant is unlocked, so it must not point at anything that changes.
type reply struct {
	status int
	header map[string]string
	body   any // nil for none, plainText, or a value to encode as JSON
}

type plainText string

// cutConnection stands for no answer at all.
func cutConnection() *reply { return &reply{} }

func respond(status int, body any) *reply { return &reply{status: status, body: body} }

func ok(body any) *reply { return respond(http.StatusOK, body) }

func (r *reply) with(name, value string) *reply {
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

func refuse(status int, code, format string, args ...any) *reply {
	return respond(status, errorBody{&Refusal{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}})
}

func invalid(code, format string, args ...any) *reply {
	return refuse(http.StatusBadRequest, code, format, args...)
}

func notModelled(format string, args ...any) *reply {
	return refuse(http.StatusNotImplemented, "NotImplemented", "The simulator does not model "+format+".", args...)
}

func (r *reply) detailed(format string, args ...any) *reply {
	r.refusal().Details = fmt.Sprintf(format, args...)
	return r
}

// refusal is nil unless the body is an error.
func (r *reply) refusal() *Refusal {
	body, _ := r.body.(errorBody)
	return body.Error
}

// write is the one place that knows the wire format.
func (r *reply) write(w http.ResponseWriter) {
	if r.status == 0 {
		panic(http.ErrAbortHandler) // net/http's way to drop a connection.
	}
	for name, value := range r.header {
		w.Header().Set(name, value)
	}
	w.Header().Set("x-ms-request-id", uuid.NewString())
	w.Header().Set("x-ms-correlation-request-id", uuid.NewString())
	var content []byte
	switch body := r.body.(type) {
	case nil:
	case plainText:
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		content = []byte(body)
	default:
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		content = encode(body)
	}
	w.WriteHeader(r.status)
	_, _ = w.Write(content) // A client that hung up is its own concern.
}

// encode leaves <, > and & alone, as Azure does.
func encode(value any) json.RawMessage {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(fmt.Sprintf("armsim: encoding %T: %v", value, err))
	}
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}

// nullable is a string that is null on the wire when empty.
type nullable string

func (n nullable) MarshalJSON() ([]byte, error) {
	if n == "" {
		return []byte("null"), nil
	}
	return encode(string(n)), nil
}

// timestamp has up to seven decimals, with trailing zeros cut.
func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.9999999Z") }

func textOrJSON(body string) any {
	if json.Valid([]byte(body)) {
		return json.RawMessage(body)
	}
	return plainText(body)
}
