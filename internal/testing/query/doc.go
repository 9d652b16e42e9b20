// Package query tests how existing objects are found and imported, across all resources: identities, list resources,
// generated configuration, and the data sources that list.
package query
