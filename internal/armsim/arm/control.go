package arm

import (
	"net/http"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

// controlPath is where a client outside the process reads the request log with GET and empties it with DELETE. It
// needs no token, and the log leaves out headers and the bodies of sign-in requests, which hold credentials.
const controlPath = "/armsim/requests"

var controlRoutes = []Route{
	on(http.MethodGet, controlPath, (*Call).getLog),
	on(http.MethodDelete, controlPath, (*Call).deleteLog),
}

func (c *Call) getLog() *Reply {
	var requests []Request
	switch only := c.Query.Get("only"); only {
	case "":
		requests = c.server.Requests()
	case "writes":
		requests = c.server.Writes()
	case "reads":
		requests = c.server.Reads()
	case "unrouted":
		requests = c.server.Unrouted()
	default:
		return Invalid("BadRequest", "only=%s is not one of writes, reads and unrouted.", only)
	}
	return OK(lists.Map(requests, func(r Request) Request {
		if r.Kind == SignIn {
			r.Body = ""
		}
		return r
	}))
}

func (c *Call) deleteLog() *Reply {
	c.server.ResetLog()
	return Respond(http.StatusNoContent, nil)
}
