package provider

import (
	"os"
	"testing"
	"time"
)

func TestTheSDKAcceptsEverySchema(t *testing.T) {
	if err := newSDKProvider(resources(), "test", os.Getenv).InternalValidate(); err != nil {
		t.Error(err)
	}
}

func TestAWriteMayTake45MinutesAndARead5(t *testing.T) {
	for name, resource := range resources() {
		timeouts := resource.Timeouts
		got := [...]time.Duration{*timeouts.Create, *timeouts.Update, *timeouts.Delete, *timeouts.Read}
		if want := [...]time.Duration{45 * time.Minute, 45 * time.Minute, 45 * time.Minute, 5 * time.Minute}; got != want {
			t.Errorf("%s has the timeouts %v, want %v", name, got, want)
		}
	}
}
