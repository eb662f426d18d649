package databases

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// These lists hold commands, and subcommands after a "|".
const (
	redisQueries = "ping echo info dbsize time lastsave role select keys scan randomkey type ttl pttl expiretime exists strlen get mget " +
		"getrange getbit bitcount bitpos hget hmget hgetall hkeys hvals hlen hstrlen hexists hscan llen lrange lindex lpos " +
		"scard smembers sismember smismember srandmember sscan sinter sunion sdiff zcard zcount zrange zrevrange zrangebyscore " +
		"zrevrangebyscore zrangebylex zscore zmscore zrank zrevrank zscan xlen xrange xrevrange xread xinfo xpending " +
		"geopos geodist geosearch object command pubsub json.get json.mget json.type json.objkeys ft.search ft.info ft._list " +
		"client|list client|info memory|usage memory|stats memory|doctor slowlog|len slowlog|get latency|latest latency|doctor " +
		"cluster|info cluster|nodes cluster|slots cluster|shards cluster|keyslot acl|whoami acl|users module|list"
	redisLosses  = "flushall flushdb del unlink shutdown replicaof slaveof cluster|reset function|flush ft.dropindex"
	redisSecrets = "acl|list acl|getuser"
)

// redis is code because its commands may be in either letter case.
func redis(c *pdk.Call) {
	hosts := c.Values("-h")
	for _, uri := range c.Values("-u") {
		hosts = append(hosts, uriHost(c, uri))
	}
	switch {
	case len(c.Operands) > 0:
		redisCommand(c, c.Operands)
		connect(c, hosts, c.Operands)
	case c.Has("--scan", "--bigkeys", "--memkeys", "--hotkeys", "--keystats", "--stat", "--latency"):
		connect(c, hosts, c.Values("--pattern"))
	default:
		script := inputScript(c)
		for line := range strings.Lines(strings.Join(script, "")) {
			// The client takes quotes and escapes out of a line's words.
			if words := strings.Fields(strings.ReplaceAll(line, `"`, "")); len(words) > 0 {
				redisCommand(c, words)
			}
			if !pdk.Within(line, pdk.PlainWord) || strings.Contains(strings.ToLower(line), "config") && strings.ContainsAny(line, `'\`) {
				c.NotUnderstood("the Redis command " + line)
			}
		}
		connect(c, hosts, script)
	}
}

func redisCommand(c *pdk.Call, words []string) {
	command := strings.ToLower(words[0])
	full := command
	if len(words) > 1 {
		full += "|" + strings.ToLower(words[1])
	}
	names := func(list string) bool {
		return !strings.Contains(command, "|") && (is.OneOf(command, list) || is.OneOf(full, list))
	}
	switch {
	case names(redisLosses):
		c.Add(pdk.Effect{
			Kind: pdk.Service, ID: c.ID("destroy"), Danger: pdk.High,
			Phrase: "destroys data with " + strings.ToUpper(command), Hint: "Look first with SCAN, and let the user run the change.",
		})
	case names(redisSecrets), names("config|get") && slices.ContainsFunc(words[2:], mayNamePassword):
		c.Add(pdk.Effect{Kind: pdk.Secret, ID: c.ID("password"), Danger: pdk.High, Phrase: "prints the server's password"})
	case names("module|load module|loadex"):
		c.Add(pdk.Effect{Kind: pdk.Service, ID: c.ID("module"), Danger: pdk.High, Phrase: "makes the server run a library"})
	case names("monitor"):
		c.Add(pdk.Effect{Kind: pdk.Inspect, Danger: pdk.Low, Phrase: "prints every other client's commands"})
	case !names(redisQueries) && !names("config|get"):
		c.NotUnderstood("the Redis command " + words[0])
	}
}

// mayNamePassword takes a pattern for harmless only if its fixed start rules the passwords out.
func mayNamePassword(pattern string) bool {
	pattern = strings.ToLower(pattern)
	wild := strings.IndexFunc(pattern, func(r rune) bool { return pdk.IsHole(r) || strings.ContainsRune(`*?[\`, r) })
	return slices.ContainsFunc([]string{"requirepass", "masterauth", "primaryauth", "tls-key-file-pass", "tls-client-key-file-pass"}, func(name string) bool {
		return name == pattern || wild >= 0 && strings.HasPrefix(name, pattern[:wild])
	})
}
