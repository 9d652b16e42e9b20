package provider

import (
	"io"
	"log"
	"os"
	"slices"
	"strings"
)

// QuietUnlessLogging turns the plugin libraries' logs off when the user has asked for none. Left alone they write
// dozens of trace lines for each resource, which Terraform parses and then drops.
func QuietUnlessLogging() error {
	if slices.ContainsFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "TF_LOG") && !strings.HasSuffix(entry, "=")
	}) {
		return nil
	}
	log.SetOutput(io.Discard)
	for _, variable := range []string{"TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_MUX", "TF_LOG_SDK_HELPER_SCHEMA", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_PROVIDER_AZSCOPE"} {
		if err := os.Setenv(variable, "off"); err != nil {
			return err
		}
	}
	return nil
}
