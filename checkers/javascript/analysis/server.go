package analysis

import (
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

const httpClients = "fetch node-fetch axios got ky superagent undici needle http https"

func (in *interpreter) request(function string, c call) {
	sends := is.OneOf(function, "post put patch delete")
	if !sends && !is.OneOf(function, "get head request "+httpClients) {
		return
	}
	for _, method := range in.option(c.from(0).without(isText), "method").without(atom.isNothing).strings() {
		sends = sends || !is.OneOf(strings.ToUpper(method), "GET HEAD")
	}
	if !in.Script { // a script signs in to its own services
		in.show(c.from(0).without(func(a atom) bool { return a.kind == functionKind }))
	}
	for _, address := range c.at(0).strings() {
		in.Request(address, sends)
	}
}

// findQuery goes by a method's name, since every database has a client of its own.
func (in *interpreter) findQuery(method key, c call) {
	switch filter := c.from(0); {
	case method == "dropDatabase", method == "flushall", method == "flushAll", method == "deleteMany" && !filter.may(hasMembers):
		in.inline(pdk.Effect{Kind: pdk.Service, Danger: pdk.High, Phrase: "empties a database or a table"})
	case method == "deleteMany":
		in.inline(pdk.Effect{Kind: pdk.Service, Danger: pdk.Medium, Phrase: "deletes from a database"})
	}
	if is.OneOf(string(method), "query exec execute run prepare raw unsafe $executeRawUnsafe $queryRawUnsafe") {
		for _, statements := range c.at(0).strings() {
			in.Query(statements)
		}
	}
}

func hasMembers(a atom) bool { return !a.isObject() || len(a.object.fields) > 0 }
