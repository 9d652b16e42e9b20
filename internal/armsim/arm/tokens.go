package arm

import (
	"net/http"
	"strings"
	"time"
)

// Token is an access token that sign-in has issued.
type Token struct {
	ObjectID        string
	Tenant          string
	Issued, Expires time.Time
}

func (c *Call) bearer() *Token {
	text, _ := strings.CutPrefix(c.Header.Get("Authorization"), "Bearer ")
	return c.Tokens[text]
}

func (c *Call) authenticate() *Reply {
	presented := c.bearer()
	switch {
	case c.Header.Get("Authorization") == "":
		return Refuse(http.StatusUnauthorized, "AuthenticationFailed", "Authentication failed. The 'Authorization' header is missing.")
	case presented == nil:
		return Refuse(http.StatusUnauthorized, "InvalidAuthenticationToken", "The access token is invalid.")
	case presented.Tenant != TenantID, c.Transferred[ParseScope(c.Path).Subscription]:
		return Refuse(http.StatusUnauthorized, "InvalidAuthenticationTokenTenant", "The access token is from the wrong issuer '%s'.", presented.Tenant)
	case !c.Now.Before(presented.Expires):
		return Refuse(http.StatusUnauthorized, "ExpiredAuthenticationToken",
			"The access token expiry UTC time '%s' is earlier than current UTC time '%s'.", Timestamp(presented.Expires), Timestamp(c.Now))
	}
	c.token, c.Caller = presented, presented.ObjectID
	return nil
}
