package cli

import (
	"encoding/json"
	"os"
	"strings"

	"cchost/host/internal/agents"
	"cchost/host/internal/link"
	"cchost/host/internal/policy"
)

// queries are the parts of commands that need the checkers. A running server, which has them loaded, answers sooner.
var queries = map[string]func(p *place, args []string) (any, error){
	"check": func(p *place, args []string) (any, error) {
		call := agents.Call{Mode: policy.Mode(args[0]), Dir: p.dir, Tool: "Bash", Input: map[string]any{"command": args[1]}}
		return p.agents.Decide(p.env, call), nil
	},
	"list": func(p *place, _ []string) (any, error) { return p.localListings() },
}

// query asks the server. If there is none, or the query fails there, it is answered here.
func query[T any](name string, args ...string) (answer T, err error) {
	env := agents.Getenv()
	binDir, _ := link.BinDir()
	dir, _ := os.Getwd()
	request := strings.Join(append([]string{name, dir}, args...), "\x00")
	if reply, err := link.Exchange(link.SocketPath(env, binDir), link.Query, env, []byte(request)); err == nil && reply.Status == 0 {
		err = json.Unmarshal([]byte(reply.Text), &answer)
		return answer, err
	}
	p, err := here(refuse)
	if err != nil {
		return answer, err
	}
	result, err := queries[name](p, args)
	answer, _ = result.(T)
	return answer, err
}

// answerQuery is the server's side of [query].
func answerQuery(p *place, request []byte) link.Reply {
	words := strings.Split(string(request), "\x00")
	if len(words) < 2 || words[1] == "" || queries[words[0]] == nil { // another version may ask, during an upgrade
		return link.Refusal("the query is not known, or has no folder")
	}
	p.dir = words[1]
	p.findProject()
	result, err := queries[words[0]](p, words[2:])
	if err != nil {
		return link.Refusal(err.Error())
	}
	encoded, _ := json.Marshal(result)
	return link.Reply{Text: string(encoded)}
}
