package armsim

// LockName is the name of every lock that Lock puts on a scope.
const LockName = "do-not-delete"

type lockProperties struct {
	Level string `json:"level"`
}

// listLocks serves the locks at and below a subscription.
func (c *call) listLocks() *reply {
	const lockType = "Microsoft.Authorization/locks"
	if refusal := c.require(lockType+"/read", c.scope); refusal != nil {
		return refusal
	}
	return paged(c, filter(sortedValues(c.locks), c.scope.contains), func(at scope) resourceBody[lockProperties] {
		return resourceBody[lockProperties]{at.child(authorizationPath + "/locks/" + LockName), lockType, LockName, lockProperties{"CanNotDelete"}}
	})
}
