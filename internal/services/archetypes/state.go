package archetypes

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"reflect"
	"runtime/debug"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/azscope/terraform-provider-azscope/internal/archetype"
)

// The result for a thousand groups holds millions of values, which the framework would copy and check several times
// over. So it handles the arguments and diagnostics, and the result goes straight into Terraform's wire format.

type resultKey struct{}

// recordResult passes the result of a read to ReadDataSource.
func recordResult(ctx context.Context, result *archetype.Result) {
	if recorded, ok := ctx.Value(resultKey{}).(*archetype.Result); ok && result != nil {
		*recorded = *result
	}
}

// ReadDataSource reads one of FrameworkDataSources through the framework's server.
func ReadDataSource(ctx context.Context, framework tfprotov5.DataSourceServer, req *tfprotov5.ReadDataSourceRequest) (*tfprotov5.ReadDataSourceResponse, error) {
	var result archetype.Result
	response, err := framework.ReadDataSource(context.WithValue(ctx, resultKey{}, &result), req)
	if err != nil || result.ManagementGroups == nil {
		return response, err
	}
	response.State.MsgPack, err = withResult(response.State.MsgPack, reflect.ValueOf(result))
	if err != nil {
		return nil, fmt.Errorf("recording the resolved archetypes: %w", err)
	}
	result = archetype.Result{}
	makeRoomFor(len(response.State.MsgPack)) // gRPC copies it.
	return response, nil
}

// makeRoomFor returns garbage to the system before a large buffer is made, which could not use that scattered memory.
func makeRoomFor(size int) {
	if size > 16<<20 {
		debug.FreeOSMemory()
	}
}

// withResult fills in the computed attributes of an encoded state.
func withResult(encoded []byte, result reflect.Value) ([]byte, error) {
	var state map[string]msgpack.RawMessage
	if err := msgpack.Unmarshal(encoded, &state); err != nil {
		return nil, err
	}
	write := func(to io.Writer) error {
		w, computed := wire{Encoder: msgpack.NewEncoder(to), fields: map[reflect.Type][]field{}}, fieldsOf(result.Type())
		w.check(w.EncodeMapLen(len(state)))
		for name, given := range state {
			w.check(w.EncodeString(name))
			switch field, isComputed := computed[name]; {
			case isComputed:
				w.value(result.FieldByIndex(field.Index))
			case len(given) == 0:
				w.check(w.EncodeNil())
			default:
				w.check(w.Encode(given))
			}
		}
		return w.err
	}
	// A buffer that grew by doubling would take three times the memory.
	var size byteCounter
	if err := write(&size); err != nil {
		return nil, err
	}
	makeRoomFor(int(size))
	buffer := bytes.NewBuffer(make([]byte, 0, size))
	err := write(buffer)
	return buffer.Bytes(), err
}

type byteCounter int

func (c *byteCounter) Write(p []byte) (int, error) {
	*c += byteCounter(len(p))
	return len(p), nil
}

func (c *byteCounter) WriteByte(byte) error {
	*c++
	return nil
}

// wire writes a Go value with the type that terraformType gives it. msgpack's own encoding of a struct omits an empty
// field, where Terraform needs a null.
type wire struct {
	*msgpack.Encoder
	fields map[reflect.Type][]field
	err    error
}

func (w *wire) check(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *wire) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		fields := w.fields[v.Type()]
		if fields == nil {
			fields = slices.Collect(maps.Values(fieldsOf(v.Type())))
			w.fields[v.Type()] = fields
		}
		w.check(w.EncodeMapLen(len(fields)))
		for i := range fields {
			field := &fields[i]
			w.check(w.EncodeString(field.attribute))
			if inner := v.FieldByIndex(field.Index); field.nullIfEmpty && isEmpty(inner) {
				w.check(w.EncodeNil())
			} else {
				w.value(inner)
			}
		}
	case kind == reflect.Map && !v.IsNil():
		w.check(w.EncodeMapLen(v.Len()))
		// Copying each entry into the same two values leaves no garbage.
		key, inner := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		for entries := v.MapRange(); entries.Next(); {
			key.SetIterKey(entries)
			inner.SetIterValue(entries)
			w.check(w.EncodeString(key.String()))
			w.value(inner)
		}
	case kind == reflect.Slice && !v.IsNil():
		w.check(w.EncodeArrayLen(v.Len()))
		for i := range v.Len() {
			w.value(v.Index(i))
		}
	case kind == reflect.String:
		w.check(w.EncodeString(v.String()))
	default:
		w.check(w.EncodeValue(v))
	}
}

// isEmpty reports whether omitempty leaves a value out of JSON.
func isEmpty(v reflect.Value) bool {
	return v.IsZero() || (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0
}
