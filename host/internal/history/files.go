package history

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"

	"cchost/host/internal/agents"
	"cchost/host/internal/agents/claude"
	"cchost/host/internal/agents/codex"
	"cchost/host/internal/link"
)

// Stdin is the name of standard input.
const Stdin = "-"

// A File is a source of calls.
type File struct {
	Name string
	// Size is 0 where it cannot be known.
	Size int64
	err  error
}

func (f File) open() (io.ReadCloser, error) {
	switch {
	case f.err != nil:
		return nil, f.err
	case f.Name == Stdin:
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(f.Name)
}

// unpacked undoes zstd, with which Codex compresses old transcripts, and gzip.
func unpacked(in io.Reader) (io.ReadCloser, error) {
	const zstdMark, gzipMark = "\x28\xb5\x2f\xfd", "\x1f\x8b"
	const maxWindow = 128 << 20 // as the program zstd has it
	marked := bufio.NewReader(in)
	switch start, err := marked.Peek(len(zstdMark)); {
	case err != nil && err != io.EOF:
		return nil, err
	case string(start) == zstdMark:
		decoder, err := zstd.NewReader(marked, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	case strings.HasPrefix(string(start), gzipMark):
		return gzip.NewReader(marked)
	}
	return io.NopCloser(marked), nil
}

// Folders returns where each agent keeps its transcripts.
func Folders(env link.Env) map[string][]string {
	codexHome := codex.Setup.Dir(env)
	return map[string][]string{
		agents.Claude: {path.Join(claude.ConfigDir(env), "projects")},
		agents.Codex:  {path.Join(codexHome, "sessions"), path.Join(codexHome, "archived_sessions")},
	}
}

// isTranscript also takes the log's older files, and those that Codex has compressed.
func isTranscript(name string) bool {
	return strings.Contains(strings.ToLower(path.Base(name)), ".jsonl")
}

// Find returns the file of that name, or the transcripts beneath that folder.
func Find(name string) ([]File, error) {
	if name == Stdin {
		return []File{{Name: name}}, nil
	}
	if info, err := os.Stat(name); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return []File{{Name: name, Size: info.Size()}}, nil
	}
	var files []File
	changed := map[string]time.Time{}
	// The slash follows a folder that is a link.
	err := filepath.WalkDir(name+"/", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			files = append(files, File{Name: name, err: err})
		} else if !entry.IsDir() && isTranscript(name) {
			if info, err := os.Stat(name); err != nil {
				files = append(files, File{Name: name, err: err})
			} else if info.Mode().IsRegular() { // opening a pipe could wait for ever
				files, changed[name] = append(files, File{Name: name, Size: info.Size()}), info.ModTime()
			}
		}
		return nil
	})
	// The oldest come first, since a fork's copies of calls have lost their folders.
	// Subagents follow their session, from which they take their mode.
	age := func(f File) time.Time {
		if session, _, ok := strings.Cut(f.Name, "/subagents/"); ok {
			return changed[session+".jsonl"]
		}
		return changed[f.Name]
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Or(age(a).Compare(age(b)), strings.Compare(a.Name, b.Name)) })
	return files, err
}
