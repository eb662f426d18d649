// Package pdk is the kit for writing a cchost checker in Go.
//
// A checker gets one invocation of a program, a [Request], and says what it
// would do, as the effects of a [Reply]. It never says "allow", never sees the
// file system and does not know the permission mode.
//
// Most programs need only a spec: a TOML table of verbs, flags and operand
// roles (see docs/checkers.md), which the engine in this package runs. Where a
// table cannot say it, add a [Handler]:
//
//	func init() {
//		pdk.Handle("deploy", func(c *pdk.Call) {
//			if c.Value("--env") == "production" {
//				c.Add(pdk.Effect{Kind: pdk.Service, ID: "deploy.production",
//					Danger: pdk.High, Phrase: "deploys to production"})
//			}
//		})
//	}
//
//	func main() {}
//
// and build with
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared
//
// Arguments are strings, but parts of them may be unknown: see [Hole].
package pdk

// Generated codecs keep a guest call 2.5 times cheaper than encoding/json.
// Their unused import of easyjson's root would link net/http into every guest.
//go:generate go tool easyjson -no_std_marshalers -omit_empty -snake_case -disallow_unknown_fields -output_filename wire_json.go wire.go
//go:generate go tool easyjson -no_std_marshalers -omit_empty -snake_case -disallow_unknown_fields -output_filename spec_json.go spec.go
//go:generate sed -i.bak -e /easyjson.\"github/d -e /_.easyjson.Marshaler/d wire_json.go spec_json.go
//go:generate rm wire_json.go.bak spec_json.go.bak
