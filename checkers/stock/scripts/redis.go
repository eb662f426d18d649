package scripts

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func init() { pdk.Handle("redis-cli", redis) }

const redisQueries = "ping info dbsize time keys scan type ttl pttl exists strlen get mget getrange hget hmget hgetall hkeys hvals " +
	"hlen hexists hscan llen lrange lindex scard smembers sismember sscan zcard zcount zrange zrevrange zrangebyscore zscore zscan " +
	"xlen xrange xrevrange xinfo xpending"

// redis is code because its commands may be in either letter case.
func redis(c *pdk.Call) {
	connect(c, c.Values("-h"), c.Operands)
	if len(c.Operands) == 0 {
		if !c.Has("--scan") {
			runInput(c)
		}
		return
	}
	switch command := strings.ToLower(c.Operands[0]); {
	case oneOf(command, redisQueries):
	case oneOf(command, "flushall flushdb del unlink shutdown"):
		c.Add(pdk.Effect{Kind: pdk.Service, ID: c.ID("destroy"), Danger: pdk.High, Phrase: "destroys data with " + strings.ToUpper(command)})
	case command == "config" && len(c.Operands) > 2 && strings.EqualFold(c.Operands[1], "get") && slices.ContainsFunc(c.Operands[2:], mayNamePassword):
		c.Add(pdk.Effect{Kind: pdk.Secret, ID: c.ID("password"), Danger: pdk.High, Phrase: "prints the server's password"})
	default:
		c.NotUnderstood("the Redis command " + c.Operands[0])
	}
}

func mayNamePassword(setting string) bool {
	return oneOf(strings.ToLower(setting), "* requirepass masterauth")
}
