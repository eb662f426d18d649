package analysis

import (
	"strings"

	"cchost/checkers/internal/is"
)

// streams names standard input, and any other source of chunks or lines that the program has opened.
const (
	streams      = "process.stdin " + openedStream
	openedStream = "stream:opened"
)

func isStream(a atom) bool { return a.isNative() && is.OneOf(a.text, streams) }

// streamMethod returns the method of a name such as process.stdin.on, if it is a listed one.
func streamMethod(name string) string {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 || !is.OneOf(name[:dot], streams) || !is.OneOf(name[dot+1:], "on once resume pause close setEncoding") {
		return ""
	}
	return name[dot+1:]
}

func (in *interpreter) callStream(method string, c call) value {
	if method != "on" && method != "once" {
		in.acceptOptions(c.from(0), "")
		return native(openedStream)
	}
	// Other events would hand the listener a function or a descriptor.
	if event, _ := c.at(0).only(textKind); !is.OneOf(event, "data line end close error") {
		in.doubt("this event of a stream")
	}
	in.invoke(c.at(1), call{c.node, given(data)})
	return native(openedStream)
}

func (in *interpreter) createInterface(c call) value {
	if in.acceptOptions(c.from(0), "input crlfDelay"); !in.option(c.at(0), "input").isAmong(streams) {
		in.doubt("lines of what is no stream")
	}
	return native(openedStream)
}
