// Package armsim is a stateful Azure tenant on loopback: sign-in, management groups, subscription placement, roles and
// policy, as real clients see them on the wire. It shares no code with the provider that it tests.
//
// A request passes through serve.go (faults, latency, token, limits, log) to the handler that routes.go names. A handler
// returns a reply, which reply.go alone writes. The *_store.go files hold the objects in tables that also remember each
// one's previous version, for readers who lag, and the *_seed.go files change and inspect them out of band. A request
// with no route, or with a filter that is not modelled, gets a 501 and shows in [Tenant.Unrouted].
//
// # Known differences from Azure
//
//   - It follows recordings, specifications, documentation and bug reports. It has never been compared with a live tenant.
//   - Every api-version gets the same answer, except that assignments lack instanceId before 2024.
//   - Resource groups and resources are not stored. Any under a known subscription exists, until [Tenant.RemoveScope].
//   - Permissions come from actions and notActions. Conditions and deny assignments are not evaluated, a new grant works
//     at once, and actions are not checked against a catalogue. Built-in roles carry only a few of their actions.
//   - Policy is stored and checked, never evaluated. A rule is checked for its outline, effect and parameters, and a
//     parameter's value against allowedValues but not against its type or schema.
//   - A version of a built-in that is listed but was not loaded is served with the current content, and the arguments
//     passed to it are not checked.
//   - Lag is one version deep and lasts a few reads. The later pages of a listing show it as it was at the first.
//   - getEntities ignores $select, and leaves out the groups that the caller may not read.
//   - A grant's createdOn is the same in the answer to its PUT as in later reads.
//
// # Guesses
//
// Each unverified behaviour with a plausible alternative is a field of [Behaviour]. These have no switch:
//
//   - The code and text of any refusal for which none is on record: a bad name, depth, cycle, quota or role; a missing
//     or out-of-scope set member; a missing version, parameter, group or location; a repeated reference ID.
//   - Re-parenting a group takes the same rights as moving a subscription, and obeys the custom role rule.
//   - Deleting a group deletes its grants and policy objects.
//   - A custom role can be read at "/" by a caller who may read one of its assignable scopes.
//   - An assignment needs an identity when an effect, after parameters and overrides, is modify or deployIfNotExists.
//   - A generated reference ID is a hash of the member's definition, version and parameters. The newest version of a
//     custom definition or set is the one that its own ID serves.
package armsim
