package pdk_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	extism "github.com/extism/go-sdk"

	"cchost/pdk"
	"cchost/pdk/pack"
)

// A resident server keeps one instance for days. This one makes far more garbage than it has memory.
func TestGuestCollectsGarbage(t *testing.T) {
	out := t.TempDir()
	if err := pack.Build("testdata/sample", out); err != nil {
		t.Fatal(err)
	}
	wasm, err := os.ReadFile(filepath.Join(out, pack.ModuleFile))
	if err != nil {
		t.Fatal(err)
	}
	const pages = 64 << 20 >> 16
	manifest := extism.Manifest{
		Wasm:   []extism.Wasm{extism.WasmData{Data: wasm}},
		Memory: &extism.ManifestMemory{MaxPages: pages},
		Config: map[string]string{pdk.ConfigKey(""): string(pdk.Marshal(specs(t).Specs["filter"][""]))},
	}
	guest, err := extism.NewPlugin(context.Background(), manifest, extism.PluginConfig{EnableWasi: true}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = guest.Close(context.Background()) }()
	req := request("filter")
	req.ABI = pdk.ABI
	for i := range 2000 {
		if _, _, err := guest.Call("check", pdk.Marshal(req)); err != nil {
			t.Fatalf("call %d: %.100v", i, err)
		}
	}
}
