package armsim

import "net/http"

// controlPath is where a client outside the process reads the request log with GET and empties it with DELETE. It
// needs no token, and the log leaves out headers and the bodies of sign-in requests, which hold credentials.
const controlPath = "/armsim/requests"

var controlRoutes = []route{
	on(http.MethodGet, controlPath, (*call).getLog),
	on(http.MethodDelete, controlPath, (*call).deleteLog),
}

func (c *call) getLog() *reply {
	var requests []Request
	switch only := c.Query.Get("only"); only {
	case "":
		requests = c.tenant.Requests()
	case "writes":
		requests = c.tenant.Writes()
	case "reads":
		requests = c.tenant.Reads()
	case "unrouted":
		requests = c.tenant.Unrouted()
	default:
		return invalid("BadRequest", "only=%s is not one of writes, reads and unrouted.", only)
	}
	return ok(mapped(requests, func(r Request) Request {
		if r.Kind == SignIn {
			r.Body = ""
		}
		return r
	}))
}

func (c *call) deleteLog() *reply {
	c.tenant.ResetLog()
	return respond(http.StatusNoContent, nil)
}
