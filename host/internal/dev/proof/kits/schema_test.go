package kits

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
	"cchost/host/internal/sandbox"
	"cchost/pdk"
)

func source(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(fixture.Root(), name))
	fixture.Must(t, err)
	return string(data)
}

// sources returns the text of all the files that match a pattern.
func sources(t *testing.T, pattern string) (all string) {
	t.Helper()
	names, err := fs.Glob(os.DirFS(fixture.Root()), pattern)
	fixture.Must(t, err)
	for _, name := range names {
		all += source(t, name)
	}
	return all
}

func schema(t *testing.T, name string) *jsonschema.Schema {
	t.Helper()
	s, err := jsonschema.NewCompiler().Compile(filepath.Join(fixture.Root(), "pdk/schema", name+".schema.json"))
	fixture.Must(t, err)
	return s
}

func validate(s *jsonschema.Schema, data []byte) error {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return err
	}
	return s.Validate(value)
}

func cacheDir(t *testing.T) string { return filepath.Join(fixture.Home(t), ".cache/cchost") }

func bundledSet(t *testing.T) *sandbox.Set {
	t.Helper()
	set, err := sandbox.Open(cacheDir(t), embedded.Checkers())
	fixture.Must(t, err)
	t.Cleanup(set.Close)
	return set
}

// A walk compares a schema with a Go type, and collects the names of fields and values.
type walk struct {
	*testing.T
	names []string
}

func walkWire(t *testing.T) []string {
	w := walk{T: t}
	w.compare("request", reflect.TypeFor[pdk.Request](), schema(t, "request"))
	w.compare("reply", reflect.TypeFor[pdk.Reply](), schema(t, "reply"))
	return slices.Compact(slices.Sorted(slices.Values(w.names)))
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

func (w *walk) compare(where string, typ reflect.Type, s *jsonschema.Schema) {
	if s.Ref != nil {
		s = s.Ref
	}
	if typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	want := map[reflect.Kind]string{
		reflect.Struct: "object", reflect.Slice: "array", reflect.String: "string", reflect.Int: "integer", reflect.Bool: "boolean",
	}[typ.Kind()]
	switch {
	case strings.HasSuffix(where, ".abi"):
		w.compareVersions(where, s)
	case typ.Kind() == reflect.String && (s.Enum != nil || typ.PkgPath() != ""):
		w.compareValues(where, typ, s)
	case s.Types == nil || !slices.Equal(s.Types.ToStrings(), []string{want}):
		w.Errorf("%s has the type %v, want %s", where, s.Types, want)
	case typ.Kind() == reflect.Slice:
		w.compare(where, typ.Elem(), s.Items2020)
	case typ.Kind() == reflect.Struct:
		var fields []string
		for field := range typ.Fields() {
			name := strings.ToLower(wordStart.ReplaceAllString(field.Name, "${1}_$2"))
			if fields = append(fields, name); s.Properties[name] != nil {
				w.compare(where+"."+name, field.Type, s.Properties[name])
			}
		}
		w.same(where, slices.Collect(maps.Keys(s.Properties)), fields)
		if s.AdditionalProperties != false {
			w.Errorf("%s takes fields that it does not know", where)
		}
	}
}

func (w *walk) compareVersions(where string, s *jsonschema.Schema) {
	var want []int
	for version := pdk.OldestABI; version <= pdk.ABI; version++ {
		want = append(want, version)
	}
	if s.Enum == nil || fmt.Sprint(s.Enum.Values) != fmt.Sprint(want) {
		w.Errorf("%s is not one of %v", where, want)
	}
}

func (w *walk) compareValues(where string, typ reflect.Type, s *jsonschema.Schema) {
	var got, want []string
	if s.Enum != nil {
		for _, value := range s.Enum.Values {
			got = append(got, value.(string))
		}
	}
	for _, constant := range regexp.MustCompile(` `+typ.Name()+` = "(.+?)"`).FindAllStringSubmatch(sources(w.T, "pdk/*.go"), -1) {
		want = append(want, constant[1])
	}
	if strings.HasSuffix(where, ".shell") { // a plain string in Go
		want = []string{"sh", "bash", "zsh"}
	}
	w.same(where, got, want)
}

func (w *walk) same(where string, got, want []string) {
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		w.Errorf("%s has %v, and the Go type %v", where, got, want)
	}
	w.names = append(w.names, want...)
}

// A field or value that is added to the wire types must reach the schemas, the reference and the kits.
func TestWireIsSpelledOutEverywhere(t *testing.T) {
	reference := source(t, "docs/abi.md")
	assemblyScript := sources(t, "pdk/assemblyscript/assembly/*.ts")
	rust := sources(t, "pdk/rust/src/*.rs")
	for _, name := range walkWire(t) {
		if !strings.Contains(reference, "`"+name+"`") {
			t.Errorf("docs/abi.md lacks %s", name)
		}
		if name == "readings" { // only the spec engine has any
			continue
		}
		if !strings.Contains(assemblyScript, `"`+name+`"`) {
			t.Errorf("the AssemblyScript kit lacks %s", name)
		}
		// A field, a renamed variant, or a variant.
		if !regexp.MustCompile(`pub (r#)?` + name + `:|rename = "` + name + `"|(?im)^ +` + strings.ReplaceAll(name, "-", "") + `,$`).MatchString(rust) {
			t.Errorf("the Rust kit lacks %s", name)
		}
	}
}

func TestSchemaRefusesWhatTheHostDoes(t *testing.T) {
	replies := schema(t, "reply")
	with := func(fields string) string { return `{"abi":1,"effects":[{"id":"x",` + fields + `}]}` }
	asking := func(fields string) string { return `{"abi":2,"questions":[{` + fields + `}]}` }
	for reply, valid := range map[string]bool{
		with(`"kind":"compute"`):                                           true,
		with(`"kind":"run","command":{"shell":"sh"}`):                      true,
		with(`"kind":"run","command":{"args":["ls"]}`):                     true,
		with(`"kind":"run","command":{"args":[]}`):                         false,
		with(`"kind":"run","command":{"shell":"fish"}`):                    false,
		with(`"kind":"run","command":{"args":["ls"],"items":{}}`):          false,
		with(`"kind":"run"`):                                               false,
		with(`"kind":"read","command":{"args":["ls"]}`):                    false,
		with(`"kind":"allow"`):                                             false,
		with(`"danger":"low"`):                                             false,
		with(`"kind":"read","path":"a"`):                                   false,
		with(`"kind":"read","paths":"a"`):                                  false,
		with(`"kind":"read","when":{"arg":"a"}`):                           false,
		`{"abi":1,"effects":[]}`:                                           false,
		`{"abi":1}`:                                                        false,
		strings.Replace(with(`"kind":"compute"`), `"abi":1`, `"abi":2`, 1): true,
		strings.Replace(with(`"kind":"compute"`), `"abi":1`, `"abi":3`, 1): false,

		with(`"kind":"unknown","cause":"flag","blame":["-x"],"replay":"safe"`):       true,
		with(`"kind":"unknown","cause":"weather"`):                                   false,
		with(`"kind":"repo","replay":"maybe"`):                                       false,
		with(`"kind":"query","targets":[{"kind":"host","name":"a"}]`):                true,
		with(`"kind":"query","targets":[{"name":"a"}]`):                              false,
		with(`"kind":"exec","code":{"language":"sql","from_stdin":true}`):            true,
		with(`"kind":"exec","code":{"text":"a"}`):                                    false,
		with(`"kind":"exec","code":{"language":"sql","file":"a","from_stdin":true}`): false,
		with(`"kind":"run","command":{"shell":"sh"},"code":{"language":"sql"}`):      false,

		asking(`"topic":"branch"`):                                         true,
		asking(`"topic":"file","path":"a"`):                                true,
		asking(`"topic":"setting","path":"a","format":"json","key":["k"]`): true,
		asking(`"topic":"setting","path":"a","format":"json"`):             false,
		asking(`"topic":"setting","path":"a","key":["k"]`):                 false,
		asking(`"topic":"file"`):                                           false,
		asking(`"path":"a"`):                                               false,
		`{"abi":2,"questions":[]}`:                                         false,
	} {
		var decoded pdk.Reply
		host := pdk.Unmarshal([]byte(reply), &decoded) == nil && decoded.Validate() == nil
		if err := validate(replies, []byte(reply)); host != valid || (err == nil) != valid {
			t.Errorf("%s: valid is %v, but the host says %v and the schema %v", reply, valid, host, err)
		}
	}
}

func TestBundledCheckersFitTheSchemas(t *testing.T) {
	requests, replies, set := schema(t, "request"), schema(t, "reply"), bundledSet(t)
	kinds := map[pdk.Kind]bool{}
	for _, file := range fixture.CaseFiles(t) {
		for _, c := range fixture.Cases(t, file) {
			words := strings.Fields(c.Command) // any words will do
			request := pdk.Request{ABI: pdk.ABI, Program: words[0], Args: words[1:]}
			checker, reply, err := set.Check(request)
			if fixture.Must(t, err); checker == nil {
				continue
			}
			readings, err := set.Parse(request.Program, request.Args)
			fixture.Must(t, err)
			request.Parsed = &readings[0]
			if err := validate(requests, pdk.Marshal(request)); err != nil {
				t.Fatalf("%s: %v", c.Command, err)
			}
			if err := validate(replies, pdk.Marshal(reply)); err != nil {
				t.Fatalf("%s: %v", c.Command, err)
			}
			for _, effect := range reply.Effects {
				kinds[effect.Kind] = true
			}
		}
	}
	if want := len(replies.Properties["effects"].Items2020.Ref.Properties["kind"].Enum.Values); len(kinds) != want {
		t.Errorf("the replies have only the kinds %v", kinds)
	}
}
