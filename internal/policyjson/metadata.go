package policyjson

import "slices"

var (
	// serverKeys are written by Azure itself, whatever a request says.
	serverKeys = []string{"createdBy", "createdOn", "updatedBy", "updatedOn", "lastSyncedToArgOn"}
	// clientKeys are added by the portal and other tools, but may also be configured.
	clientKeys = []string{"assignedBy", "parameterScopes"}
)

// Audit is Azure's record of who wrote an object, and when. The last two are "" until the first update.
type Audit struct {
	CreatedBy, CreatedOn, UpdatedBy, UpdatedOn string
}

// AuditOf returns the record that Azure stamped on the metadata.
func AuditOf(metadata Value) Audit {
	return Audit{
		CreatedBy: metadata.Get("createdBy").Text(),
		CreatedOn: metadata.Get("createdOn").Text(),
		UpdatedBy: metadata.Get("updatedBy").Text(),
		UpdatedOn: metadata.Get("updatedOn").Text(),
	}
}

// ServerMetadataKeys returns the keys of the metadata that only Azure may write.
func ServerMetadataKeys(metadata Value) []string {
	return slices.DeleteFunc(metadata.Keys(), func(key string) bool { return !containsFold(serverKeys, key) })
}

// WithoutServerMetadata returns the metadata less the keys that only Azure may write. If nothing is left, it is absent.
func WithoutServerMetadata(metadata Value) Value {
	return absentIfEmpty(metadata.Without(serverKeys...))
}

// ManagedMetadata returns the part of an object's metadata that is compared with the configured metadata: no key of
// Azure's, and other clients' keys only where they are configured too.
func ManagedMetadata(actual, configured Value) Value {
	unconfigured := slices.DeleteFunc(slices.Clone(clientKeys), configured.Has)
	return WithoutServerMetadata(actual.Without(unconfigured...))
}

// WithClientMetadata returns the configured metadata, and the keys that other clients gave the object besides.
func WithClientMetadata(configured, actual Value) Value {
	fields := slices.Clone(configured.Fields())
	for _, field := range actual.Fields() {
		if containsFold(clientKeys, field.Key) && !configured.Has(field.Key) {
			fields = append(fields, field)
		}
	}
	return NewObject(fields...)
}

func absentIfEmpty(value Value) Value {
	if value.IsEmpty() {
		return Value{}
	}
	return value
}
