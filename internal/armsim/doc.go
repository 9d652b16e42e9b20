// Package armsim is a stateful Azure tenant on loopback: sign-in, management groups, roles, policy and locks, as real
// clients see them on the wire. It shares no code with the provider that it tests.
//
// This package puts a [Tenant] together, and is the only one that a test imports. Package arm is the core: a request
// passes through its faults, latency, token check, limits and log to the handler that a route names. Each package under
// services holds one service's routes, its objects, and the methods that change them out of band. A request with no
// route, or with a filter that is not modelled, gets a 501 and shows in Tenant.Unrouted.
//
// To add a service, write a package whose Register function passes an [arm.Service] to the core, and call it in
// [StartOn]. Embed what it returns in Tenant if tests need its methods. Package locks does all this in one file.
//
// # Known differences from Azure
//
//   - It follows recordings, specifications, documentation and bug reports. It has never been compared with a live tenant.
//   - A cloud lists only the API versions that current clients send. Each gets the same answer, except that policy
//     assignments lack instanceId before 2024. The clouds differ in nothing but their name and policy's versions.
//   - Resource groups and resources have no content. Any under a known subscription exists, until [Tenant.RemoveScope] or
//     [Tenant.SetResources].
//   - Permissions come from actions and notActions. Conditions and deny assignments are not evaluated, access follows a
//     role assignment's creation or deletion at once, and actions are not checked against a catalogue. Built-in roles
//     carry only a few of their actions.
//   - getEntities and the name check are open to every caller. A token's audience and auxiliary tokens are not checked.
//   - Policy is stored and checked, never evaluated. A rule is checked for its outline, effect and parameters, and a
//     parameter's value against allowedValues but not against its type or schema.
//   - It knows only the resource providers whose aliases [Tenant.LoadAliases] gave it, each alias with just a default
//     path. A rule with an unknown alias is stored.
//   - A version of a built-in that is listed but was not loaded is served with the current content, and the parameter
//     values passed to it are not checked.
//   - systemData names a user by object ID, not by sign-in name, and has the same times as the metadata.
//   - Lag, and a cached listing, are one version deep. The later pages of a listing show it as it was at the first.
//   - getEntities ignores $select, and leaves out the groups that the caller may not read. The list of subscriptions
//     never leaves out a disabled one.
//   - A rate-limit header is sent only while its limit is switched on. The management group service's own counter has
//     a guessed window, key and refusal. The limit of 120 requests a minute that Microsoft.Authorization has been seen
//     to apply at a management group is not modelled, nor are the hourly limits of the sovereign clouds.
//   - Every request takes the same time, where Azure takes 1 to 5 s over a move or a role write. Two moves of one
//     subscription conflict only if they overlap within [Behaviour.Latency].
//   - An exemption exempts nothing, and has no PATCH. No compliance is computed or served: a remediation task finds what
//     [Tenant.SetNonCompliant] gave it, on every run. The limit of 100 tasks at once is not modelled.
//   - No lock belongs to a managed application.
//
// # Guesses
//
// Each unverified behaviour with a plausible alternative is a field of [Behaviour]. These have no switch:
//
//   - The code and text of any refusal for which none is on record: a bad name, depth, cycle, quota, role or policy
//     type; a reference to a missing definition; a missing version, parameter, group or location; a repeated reference
//     ID; a lock's scope, level or notes; a role without actions. The text of LockNotFound is a guess too.
//   - Re-parenting a group is refused in the words used for a subscription, and obeys the custom role rule. No move is
//     refused for taking a policy assignment out of its definition's scope.
//   - A set's reference is out of scope for as long as an assignment's would be, and the refusal names definitions by
//     name, not by ID.
//   - Cache-Control: no-cache ends [Behaviour.ListingCacheTime] on every listing, even where no specification has it.
//   - The right to assign a user-assigned identity in a subscription that the tenant lacks is judged at the policy
//     assignment's own scope.
//   - Creating a group anywhere but under the root or the default group takes the right to write to its parent. A PUT
//     of an existing group keeps the display name and the parent that it leaves out.
//   - Every request under a missing resource gets ResourceNotFound, a listing too, as under a missing resource group.
//   - Deleting a group deletes its role assignments and policy objects.
//   - The filters "children.childType eq Subscription" and "policyType eq 'Custom'" do what they say.
//   - A custom role can be read at "/" by a caller who may read one of its assignable scopes, and written or deleted
//     through a scope at which it is not assignable. A scope can be removed from it if another one covers its role
//     assignments.
//   - An inherited Owner or User Access Administrator counts as a subscription's administrator.
//   - A lock covers roles and policy objects as it does role assignments, and blocks from the moment of its PUT. A
//     list of locks holds those at and below its scope.
//   - An assignment needs an identity when an effect, after parameters and overrides, is modify or deployIfNotExists.
//   - The text of most refusals of an exemption, and the refusals of a task's name, limits, assignment and reference.
//     An exemption is checked against its assignment on every PUT, so a stale reference or a move fails the next one.
//   - A task deploys nothing for an assignment with no identity. A deployment fails unless that identity may write
//     deployments or tags at the resource. A list of tasks holds those at and in its scope, but not below a group.
//   - A definitionVersion that ends in "-preview" also selects releases, as those in built-in sets do. "1.*.*" selects a
//     preview only where the service filled it in.
//   - The policy type NotSpecified is stored as Custom, and any other is refused. So are an unknown mode, a definition
//     with no rule, a parameter with no type, and a set that uses an undeclared parameter or group. A non-compliance
//     message is stored whatever the definition's mode.
//   - A generated reference ID is a hash of the reference's definition, version and parameters. The ID of a custom
//     definition or set serves what was last PUT there, and after a write to one of its versions the newest version.
package armsim
