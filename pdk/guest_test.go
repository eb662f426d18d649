package pdk_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	extism "github.com/extism/go-sdk"

	"cchost/pdk"
	"cchost/pdk/pack"
)

// sampleGuest starts the sample checker with little memory, for a program with that one verb.
func sampleGuest(t *testing.T, verb *pdk.VerbSpec) *extism.Plugin {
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
		Config: map[string]string{pdk.ConfigKey(""): string(pdk.Marshal(verb))},
	}
	guest, err := extism.NewPlugin(context.Background(), manifest, extism.PluginConfig{EnableWasi: true}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = guest.Close(context.Background()) })
	return guest
}

// A resident server keeps one instance for days. This one makes far more garbage than it has memory.
func TestGuestCollectsGarbage(t *testing.T) {
	guest := sampleGuest(t, specs(t).Specs["filter"][""])
	req := request("filter")
	req.ABI = pdk.ABI
	for i := range 2000 {
		if _, _, err := guest.Call("check", pdk.Marshal(req)); err != nil {
			t.Fatalf("call %d: %.100v", i, err)
		}
	}
}

func TestGuestFailsWithoutADeclaredHandler(t *testing.T) {
	guest := sampleGuest(t, &pdk.VerbSpec{Handler: true, Does: &pdk.Effect{Kind: pdk.Compute, ID: "other"}})
	_, _, err := guest.Call("check", pdk.Marshal(pdk.Request{ABI: pdk.ABI, Program: "other"}))
	if err == nil || !strings.Contains(err.Error(), "declares a handler") {
		t.Errorf("got %v", err)
	}
}
