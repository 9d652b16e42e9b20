package policy

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// Azure's documented limits.
const (
	maxName                 = 64
	maxNameAtGroup          = 24 // For an assignment only.
	maxDisplayName          = 128
	maxDescription          = 512
	maxMetadataValue        = 1024
	maxDefinitionParameters = 20
	maxSetParameters        = 400
	maxReferences           = 1000
	maxNotScopes            = 400

	bannedInNames = `<>%&:\?/`
	// doubtfulInNames are banned by either Azure's documentation or azurerm, and allowed by the other.
	doubtfulInNames = `*+.#`
)

func (c change) checkName(atGroup bool) {
	name, limit := attribute.StringOf(c.Planned, "name"), maxName
	if atGroup && c.kind == policies.Assignment {
		limit = maxNameAtGroup
	}
	c.checkLength("name", "Its name", name, limit)
	switch {
	case strings.ContainsAny(name, bannedInNames) || strings.ContainsFunc(name, unicode.IsControl):
		c.refuse("name", "A name cannot hold control characters or any of %s", bannedInNames)
	case strings.HasSuffix(name, ".") || strings.HasSuffix(name, " "):
		c.refuse("name", "A name cannot end with a period or a space.")
	case strings.ContainsAny(name, doubtfulInNames):
		c.caution([]string{fmt.Sprintf("Its name holds one of %q, which Azure may not accept.", doubtfulInNames)})
	}
}

func (c change) checkSizes() {
	p := c.body.Properties
	c.checkLength("display_name", "Its display name", p.DisplayName, maxDisplayName)
	c.checkLength("description", "Its description", p.Description, maxDescription)
	for _, field := range p.Metadata.Fields() {
		c.checkLength("metadata", fmt.Sprintf("Its metadata value %q", field.Key), field.Value.Text(), maxMetadataValue)
	}
	if body, err := c.body.Encode(); err == nil {
		c.checkCount("name", "bytes as a request", len(body), policyjson.MaxBytes)
	}
}

func (c change) checkLength(argument, what, value string, limit int) {
	if length := utf8.RuneCountInString(value); length > limit {
		c.refuse(argument, "%s has %d characters, and the limit is %d.", what, length, limit)
	}
}

func (c change) checkCount(argument, what string, count, limit int) {
	if count > limit {
		c.refuse(argument, "It has %d %s, and the limit is %d.", count, what, limit)
	}
}
