package disk

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"cchost/host/internal/dev/fixture"
	"cchost/pdk"
)

// settle waits until what is read of a file may be cached.
func settle(name string) {
	for !StampOf(name).Settled() {
		time.Sleep(10 * time.Millisecond)
	}
}

func TestCacheNoticesAnEditThatKeepsSizeAndTime(t *testing.T) {
	name := t.TempDir() + "/file"
	cache, loads := NewCache[int, string](1), 0
	get := func() string {
		return cache.Get(0, func(read Reader) string {
			data, _ := read(name)
			loads++
			return string(data)
		})
	}
	get()
	for _, text := range []string{"one", "two"} {
		fixture.Write(t, name, text)
		fixture.Must(t, os.Chtimes(name, time.Unix(1, 0), time.Unix(1, 0)))
		settle(name)
		loads = 0
		if first, again := get(), get(); first != text || again != text || loads != 1 {
			t.Errorf("got %q and %q after %d loads, want %q after one", first, again, loads, text)
		}
	}
}

func TestCacheNoticesAFileInANewFolder(t *testing.T) {
	root := t.TempDir()
	fixture.Must(t, os.Symlink("elsewhere/deep", root+"/link"))
	for name, written := range map[string]string{"/a/b/file": "/a/b/file", "/link/file": "/elsewhere/deep/file"} {
		cache := NewCache[int, string](1)
		load := func(read Reader) string {
			data, _ := read(root + name)
			return string(data)
		}
		cache.Get(0, load)
		fixture.Write(t, root+written, "new")
		if got := cache.Get(0, load); got != "new" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestCacheDoesNotKeepAPassingError(t *testing.T) {
	name := t.TempDir() + "/file"
	fixture.Write(t, name, "text")
	settle(name)
	cache := NewCache[int, error](1)
	load := func(read Reader) error {
		_, err := read(name)
		return err
	}
	var limit syscall.Rlimit
	fixture.Must(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	fixture.Must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max}))
	first := cache.Get(0, load)
	fixture.Must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit))
	if again := cache.Get(0, load); first == nil || again != nil {
		t.Errorf("got %v without file descriptors, and then %v", first, again)
	}
}

func TestWalkNoticesANewFile(t *testing.T) {
	root := t.TempDir()
	index := NewIndex(func(name string) bool { return strings.HasSuffix(name, ".key") })
	for _, c := range []struct {
		file string
		want []string
	}{{"plain", []string{"a"}}, {"x.key", []string{"a", "x.key"}}} {
		fixture.Write(t, root+"/a/"+c.file, "")
		settle(root + "/a")
		var got []string
		fixture.Must(t, index.Walk(root, &pdk.Filter{}, func(e Entry) bool {
			got = append(got, e.Name)
			return true
		}))
		if !slices.Equal(got, c.want) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
}
