package provider

import (
	"os"
	"testing"
)

func TestTheSDKAcceptsEverySchema(t *testing.T) {
	if err := newSDKProvider(resources(), "test", os.Getenv).InternalValidate(); err != nil {
		t.Error(err)
	}
}
