package analysis

import (
	"slices"
	"strings"

	"cchost/pdk"
)

var (
	httpClients = set("requests httpx aiohttp urllib3")
	connectors  = set("socket smtplib ftplib telnetlib paramiko http websocket websockets")
	connecting  = set("connect connect_ex create_connection sendto SMTP SMTP_SSL FTP FTP_TLS Telnet HTTPConnection HTTPSConnection")
	querying    = set("execute executemany executescript exec_driver_sql")
)

// findRequests looks for a use of the network.
func (a *analyzer) findRequests(name string, c *call) {
	module, method := ends(name)
	if connectors[module] && connecting[method] {
		c.params = []string{"host"}
		host := a.each(c.first(), func(x atom) value {
			if x.sort == boxSort {
				return a.slot(value{x}, 0)
			}
			return value{x}
		})
		a.request(pdk.Send, texts(extend([]string{"tcp://"}, a.spellings(withoutNone(host)))))
		return
	}
	c.params = []string{"url", "data"}
	verb := "get"
	switch {
	case module == "urllib" && (method == "urlopen" || method == "Request"):
		if c.has("data") {
			verb = "post"
		}
	case module == "urllib" && method == "urlretrieve":
		a.touchAll(writing, c.atOr(1, c.keyword("filename")))
	case !httpClients[module], isOfResponse(name):
		return
	case method == "request", method == "stream":
		c.params = []string{"method", "url"}
	default:
		verb = method
	}
	// A Request has been reported where it was made.
	url := slices.DeleteFunc(slices.Clone(c.arg("url", nil)), func(x atom) bool { return strings.HasSuffix(x.text, ".Request()") })
	for _, verb := range a.spellings(c.arg("method", text(verb))) {
		switch strings.ToLower(verb) {
		case "get", "head", "options":
			a.request(pdk.Fetch, url)
		case "post", "put", "patch", "delete", pdk.Any:
			a.request(pdk.Send, url)
		}
	}
}

// isOfResponse tells requests.get(url).json().get from a request.
func isOfResponse(name string) bool {
	return slices.ContainsFunc(strings.Fields("get head options post put patch delete request"), func(verb string) bool {
		return strings.Contains(name, "."+verb+"()")
	})
}

func (a *analyzer) request(kind pdk.Kind, addresses value) {
	for _, address := range a.spellings(withoutNone(addresses)) {
		if name, isFile := strings.CutPrefix(address, "file://"); isFile {
			a.touch(reading, name)
		} else {
			a.fetches = true
			a.log.Request(unmarked(address), kind == pdk.Send)
		}
	}
}

// inMemory names a database that nobody else has.
const inMemory = ":memory:"

func (a *analyzer) openDatabase(c *call) value {
	if name, _ := c.first().known(textSort); name == inMemory {
		return named(inMemory)
	}
	a.touchAll(reading, c.first())
	return named("sqlite3.connect()")
}

// findStatements looks for SQL that destroys data.
func (a *analyzer) findStatements(method string, c *call) {
	if !querying[method] && method != "text" {
		return
	}
	for _, x := range c.at(0) {
		if x.sort == textSort {
			a.log.Query(unmarked(x.text))
		}
	}
}
