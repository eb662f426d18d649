package history

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"cchost/host/internal/dev/fixture"
)

// describe reads the files, and gives a line for each call and one for what was skipped.
func describe(r *Reader, files ...File) string {
	var out strings.Builder
	r.Dir = "/here"
	r.Read(files, func(c *Call) {
		subject := cmp.Or(c.Input["command"], c.Input["file_path"], "")
		line := fmt.Sprintf("%s %s %s %s %s %.70q", c.Agent, c.Mode, cmp.Or(c.Outcome, "-"), c.Dir, c.Tool, subject)
		if c.Project != "" && c.Project != c.Dir {
			line += " in " + c.Project
		}
		out.WriteString(strings.ReplaceAll(line, "/home/dev/project", "P") + "\n")
	})
	s := r.Stats
	fmt.Fprintf(&out, "damaged %d, unknown %d, oversized %d, repeated %d%s", s.Damaged, s.Unknown, s.Oversized, s.Repeated, strings.Join(s.Unreadable, ""))
	return out.String()
}

func TestRealTranscripts(t *testing.T) {
	dir := t.TempDir()
	fixture.Must(t, os.CopyFS(dir, os.DirFS("testdata")))
	// The fork is first by name, and later by time.
	fixture.Must(t, os.Rename(dir+"/claude/b-fork.jsonl", dir+"/claude/0.jsonl"))
	for i, name := range []string{"claude/a.jsonl", "claude/0.jsonl", "claude/c-terminal.jsonl", "codex/rollout.jsonl", "claude/a/subagents/agent.jsonl"} {
		fixture.Must(t, os.Chtimes(dir+"/"+name, time.Time{}, time.Unix(int64(1000+i), 0)))
	}
	files, err := Find(dir)
	fixture.Must(t, err)
	const want = `claude default unasked P Bash "ls"
claude default approved P Bash "git -C . log --oneline | head -3"
claude default approved P Bash "echo $HOME"
claude default refused P Bash "touch refuse"
claude default unasked P Bash "cd sub"
claude default approved P/sub Bash "cat ../README.md; echo $?" in P
claude default unasked P/sub Bash "cd .." in P
claude default unasked P Read "README.md"
claude default approved P Write "P/new.txt"
claude default - P Edit "P/new.txt"
claude default - P Nope ""
claude default unasked P Agent ""
claude default unasked P EnterPlanMode ""
claude plan approved P Bash "touch planned"
claude plan approved P ExitPlanMode ""
claude default approved P Bash "touch after"
claude default approved P Bash "touch always"
claude default unasked P Bash "touch again"
claude default approved P Bash "git -C sub status"
claude default unasked P Bash "ls"
claude acceptEdits unanswered P Bash "awk 1 README.md"
claude acceptEdits unasked P Bash "touch a"
claude default approved P Bash "touch t1"
claude default approved P Bash "awk 1 README.md"
claude default approved P Bash "awk 2 README.md"
claude default unasked P Bash "ls"
codex bypassPermissions - P Bash "ls"
codex bypassPermissions - P/sub Bash "cat ../README.md"
codex bypassPermissions - P Bash "touch x"
codex bypassPermissions - P apply_patch "*** Begin Patch\n*** Add File: p.txt\n+x\n*** End Patch\n"
codex bypassPermissions - P Bash "echo nested"
codex bypassPermissions - P/sub Bash "pwd"
codex bypassPermissions - P apply_patch "*** Begin Patch\n*** Delete File: P/p.txt\n*** Update Fi"
damaged 0, unknown 0, oversized 0, repeated 18`
	if got := describe(&Reader{}, files...); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func use(id, command, more string) string {
	return fmt.Sprintf(`{"type":"assistant","sessionId":"s","cwd":"/p",%s"message":{"content":[{"type":"tool_use","id":%q,"name":"Bash","input":{"command":%q}}]}}`+"\n", more, id, command)
}

func result(id, content, more string) string {
	return fmt.Sprintf(`{"type":"user","sessionId":"s","message":{"content":[{"type":"tool_result","is_error":true,"content":%q,"tool_use_id":%q}]}%s}`+"\n", content, id, more)
}

func codexUse(name, arguments string) string {
	return fmt.Sprintf(`{"type":"response_item","payload":{"type":"function_call","name":%q,"arguments":%q}}`+"\n", name, arguments)
}

func TestRows(t *testing.T) {
	const clean = "damaged 0, unknown 0, oversized 0, repeated 0"
	const approved = `,"permissionDecision":{"decision":"accept","source":"user_temporary"}`
	long := strings.Repeat("é\t\"", 2*maxRow/5)
	encoder, _ := zstd.NewWriter(nil)
	zstdText := string(encoder.EncodeAll([]byte(use("1", "a", "")), nil))
	var gzipped strings.Builder
	zipper := gzip.NewWriter(&gzipped)
	_, _ = io.WriteString(zipper, "\ufeffls\n")
	fixture.Must(t, zipper.Close())
	for name, c := range map[string]struct {
		reader     *Reader
		text, want string
	}{
		"plain text": {nil, "\ufeffls -l\r\n\r\n# note\r\n{ a; }\nb\x00\nlast", `claude default - /here Bash "ls -l"
claude default - /here Bash "{ a; }"
claude default - /here Bash "last"
damaged 1, unknown 0, oversized 0, repeated 0`},
		"commands in JSON": {nil, `{"command":"a\nb","cwd":"/p","mode":"plan"}` + "\r\n" + `{"command":"c"}`, `claude plan - /p Bash "a\nb"
claude default - /here Bash "c"
` + clean},
		"a list of rows": {nil, "[\n" + use("1", "a", "") + "," + result("1", "", approved) + "]", `claude default approved /p Bash "a"` + "\n" + clean},
		"damage": {
			nil, "torn\n" + use("1", "a", "")[:90] + "\n" + `{"type":"novel"}` + "\n[1]\n" + `{"type":"assistant","message":3}` + "\n" +
				strings.Replace(use("2", "b", ""), `{"command":"b"}`, "7", 1) + strings.Repeat("[", 3<<20) + "\n" + use("3", "c", ""),
			`claude default - /p Bash "c"` + "\ndamaged 5, unknown 2, oversized 0, repeated 0",
		},
		"what follows a long output counts": {nil, use("1", "a", "") + result("1", long, approved), `claude default approved /p Bash "a"` + "\n" + clean},
		"a command is never cut":            {nil, use("1", long, "") + use("2", "b", ""), `claude default - /p Bash "b"` + "\ndamaged 0, unknown 0, oversized 1, repeated 0"},
		"outcomes": {
			nil, use("1", "a", "") + use("2", "b", "") + use("3", "c", "") + use("4", "d", "") + use("5", "e", "") +
				result("2", "Exit code 1", "") + result("1", "The user doesn't want to proceed with this tool use. ", "") +
				result("3", "", `,"toolDenialKind":"user-rejected","toolDenialByPerson":true`) +
				result("4", "", `,"toolDenialKind":"permission-rule","permissionDecision":{"decision":"reject","source":"hook"}`) +
				result("5", "", `,"toolDenialKind":"permission-rule","permissionDecision":{"decision":"reject","source":"config"}`),
			`claude default - /p Bash "b"
claude default refused /p Bash "a"
claude default refused /p Bash "c"
claude default hook-denied /p Bash "d"
claude default blocked /p Bash "e"
` + clean,
		},
		"a subagent has the mode of its time": {nil, `{"type":"user","sessionId":"s","timestamp":"2","permissionMode":"plan","message":{"content":"go"}}
{"type":"user","sessionId":"s","timestamp":"4","permissionMode":"auto","message":{"content":"go"}}
` + use("1", "a", `"isSidechain":true,"timestamp":"3",`), `claude plan - /p Bash "a"` + "\n" + clean},
		"another mode voids the outcome": {&Reader{Mode: "auto"}, use("1", "a", "") + result("1", "", approved), `claude auto - /p Bash "a"` + "\n" + clean},
		"since": {
			&Reader{Since: time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)},
			use("1", "old", `"timestamp":"2026-01-01T00:00:00.000Z",`) + use("2", "new", `"timestamp":"2027-01-01T00:00:00.000Z",`),
			`claude default - /p Bash "new"` + "\n" + clean,
		},
		"older Codex": {
			nil, `{"type":"session_meta","payload":{"cwd":"/p"}}` + "\n" + codexUse("shell", `{"command":["bash","-lc","a | b"],"workdir":"/q"}`) +
				codexUse("shell", `{"command":["echo","a; b"]}`) + codexUse("shell_command", `{"command":"c"}`) + codexUse("shell", `{"command":["apply_patch","x"]}`) +
				codexUse("mcp__db__get", `{}`) + codexUse("shell", `{"comm`) + `{"type":"response_item","payload":{"type":"custom_tool_call","name":"exec"}}`,
			`codex default - /q Bash "a | b"
codex default - /p Bash "echo 'a; b'"
codex default - /p Bash "c"
codex default - /p apply_patch "x"
codex default - /p mcp__db__get ""
damaged 1, unknown 1, oversized 0, repeated 0`,
		},
		"audit log": {
			nil, `{"format":1,"agent":"codex","agent_mode":"plan","cwd":"/p","tool":"Bash","input":{"command":"a"}}` + "\n" + `{"format":2,"cwd":"/p","tool":"Bash","input":{}}`,
			`codex plan - /p Bash "a"` + "\ndamaged 0, unknown 1, oversized 0, repeated 0",
		},
		"zstd":         {nil, zstdText, `claude default - /p Bash "a"` + "\n" + clean},
		"gzip":         {nil, gzipped.String(), `claude default - /here Bash "ls"` + "\n" + clean},
		"half of zstd": {nil, zstdText[:len(zstdText)/2], clean + "file: unexpected EOF"},
		"UTF-16":       {nil, "\xff\xfel\x00s\x00", clean + "file: it is UTF-16; save it as UTF-8"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			fixture.Write(t, "file", c.text)
			if got := describe(cmp.Or(c.reader, &Reader{}), File{Name: "file"}); got != c.want {
				t.Errorf("got:\n%s", got)
			}
		})
	}
}

// However a row is split, cutting leaves valid JSON, the start of each text, and all of a command.
func TestCutter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.StringOfN(rapid.RuneFrom([]rune("a\"\\:\n\x01é<")), 1, 9, -1).Draw(t, "piece")
		long := strings.Repeat(piece, 2*cutText/len(piece))
		row, _ := json.Marshal(map[string]string{"a": long, "command": long, "z": long})
		var c cutter
		var out []byte
		for size := rapid.IntRange(1, 99).Draw(t, "size"); len(row) > 0; row = row[min(size, len(row)):] {
			out = c.append(out, row[:min(size, len(row))])
		}
		var got map[string]string
		if err := json.Unmarshal(out, &got); err != nil || got["command"] != long || got["a"] != got["z"] ||
			len(got["z"]) > cutText+3 || !strings.HasPrefix(long, strings.TrimRight(got["z"], "\ufffd")) {
			t.Fatalf("%v: %s", err, out)
		}
	})
}

type endless struct{}

func (endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'x'
	}
	return len(p), nil
}

func TestLongLineTakesLittleMemory(t *testing.T) {
	r, calls := &Reader{}, 0
	r.Read(nil, func(*Call) { calls++ })
	before, after, _ := strings.Cut(use("1", "ls", `"thinking":"HERE",`), "HERE")
	var start, end runtime.MemStats
	runtime.ReadMemStats(&start)
	fixture.Must(t, r.read(io.MultiReader(strings.NewReader(before), io.LimitReader(endless{}, 64<<20), strings.NewReader(after))))
	r.flush(0)
	if runtime.ReadMemStats(&end); calls != 1 || end.TotalAlloc-start.TotalAlloc > 1<<20 {
		t.Errorf("%d calls, %d bytes allocated", calls, end.TotalAlloc-start.TotalAlloc)
	}
}
