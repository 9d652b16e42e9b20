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
//   - getEntities and the name check are open to every caller. A token's audience and auxiliary tokens are not checked.
//   - Policy is stored and checked, never evaluated. A rule is checked for its outline, effect and parameters, and a
//     parameter's value against allowedValues but not against its type or schema.
//   - A version of a built-in that is listed but was not loaded is served with the current content, and the arguments
//     passed to it are not checked.
//   - systemData names a user by object ID, not by sign-in name, and has the same times as the metadata.
//   - Lag is one version deep and lasts a few reads. The later pages of a listing show it as it was at the first.
//   - getEntities ignores $select, and leaves out the groups that the caller may not read. The list of subscriptions
//     never leaves out a disabled one.
//   - A rate-limit header is sent only while its limit is switched on, and the azure profile leaves the management group
//     service's own counter off. The limit of 120 requests a minute that Microsoft.Authorization has been seen to apply
//     at a management group is not modelled, nor are the hourly limits of the sovereign clouds.
//   - Every request takes the same time, where Azure takes 1 to 5 s over a move or a role write. Two moves of one
//     subscription conflict only if they overlap within [Behaviour.Latency].
//   - Every lock is a delete lock, and locks can be listed but not written.
//
// # Guesses
//
// Each unverified behaviour with a plausible alternative is a field of [Behaviour]. These have no switch:
//
//   - The code and text of any refusal for which none is on record: a bad name, depth, cycle, quota, role or policy
//     type; a missing or out-of-scope set member; a missing version, parameter, group or location; a repeated reference ID.
//   - Re-parenting a group takes the same rights as moving a subscription, and obeys the custom role rule. No move is
//     refused for taking a policy assignment out of its definition's scope.
//   - Creating a group anywhere but under the root or the default group takes the right to write to its parent. A PUT
//     of an existing group keeps the display name and the parent that it leaves out.
//   - Deleting a group deletes its grants and policy objects.
//   - The filters "children.childType eq Subscription" and "policyType eq 'Custom'" do what they say.
//   - A custom role can be read at "/" by a caller who may read one of its assignable scopes, and written or deleted
//     through a scope at which it is not assignable. A scope can be removed from it if another one covers its grants.
//   - An inherited Owner or User Access Administrator counts as a subscription's administrator.
//   - A lock also stops the deletion of roles and policy objects. A list of locks holds those at and below its scope.
//   - An assignment needs an identity when an effect, after parameters and overrides, is modify or deployIfNotExists.
//   - A generated reference ID is a hash of the member's definition, version and parameters. The ID of a custom
//     definition or set serves what was last PUT there, and after a write to one of its versions the newest version.
package armsim
