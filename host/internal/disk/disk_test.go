package disk

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"cchost/host/internal/fixture"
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
