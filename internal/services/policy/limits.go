package policy

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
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
	maxMembers              = 1000
	maxNotScopes            = 400

	bannedInNames = `<>%&:\?/`
	// doubtfulInNames are banned by either Azure's documentation or azurerm, and allowed by the other.
	doubtfulInNames = `*+.#`
)

func (w write) checkName(atGroup bool) {
	name, limit := attribute.TextOf(w.Planned, "name"), maxName
	if atGroup && w.kind == policies.Assignment {
		limit = maxNameAtGroup
	}
	w.checkLength("name", "Its name", name, limit)
	switch {
	case strings.ContainsAny(name, bannedInNames) || strings.ContainsFunc(name, unicode.IsControl):
		w.refuse("name", "A name cannot hold control characters or any of %s", bannedInNames)
	case strings.HasSuffix(name, ".") || strings.HasSuffix(name, " "):
		w.refuse("name", "A name cannot end with a period or a space.")
	case strings.ContainsAny(name, doubtfulInNames):
		w.caution([]string{fmt.Sprintf("Its name holds one of %q, which Azure may not accept.", doubtfulInNames)})
	}
}

func (w write) checkSizes() {
	p := w.body.Properties
	w.checkLength("display_name", "Its display name", p.DisplayName, maxDisplayName)
	w.checkLength("description", "Its description", p.Description, maxDescription)
	for _, field := range p.Metadata.Fields() {
		w.checkLength("metadata", fmt.Sprintf("Its metadata value %q", field.Key), field.Value.Text(), maxMetadataValue)
	}
	if body, err := w.body.Encode(); err == nil {
		w.checkCount("name", "bytes as a request", len(body), policyjson.MaxBytes)
	}
}

func (w write) checkLength(attribute, what, text string, limit int) {
	if length := utf8.RuneCountInString(text); length > limit {
		w.refuse(attribute, "%s has %d characters, and the limit is %d.", what, length, limit)
	}
}

func (w write) checkCount(attribute, what string, count, limit int) {
	if count > limit {
		w.refuse(attribute, "It has %d %s, and the limit is %d.", count, what, limit)
	}
}
