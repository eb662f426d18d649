package tune

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/wasm"
)

func start(t *testing.T, module []byte) api.Module {
	ctx := context.Background() // no deadline, as for a bundled module
	runtime := wazero.NewRuntime(ctx)
	t.Cleanup(func() { _ = runtime.Close(ctx) })
	wasi_snapshot_preview1.MustInstantiate(ctx, runtime)
	instance, err := runtime.InstantiateWithConfig(ctx, module, wazero.NewModuleConfig().WithStartFunctions("_initialize"))
	fixture.Must(t, err)
	return instance
}

func TestTunedModule(t *testing.T) {
	name := t.TempDir() + "/module.wasm"
	build := exec.Command("go", "build", "-buildmode=c-shared", "-trimpath", "-ldflags=-s -w", "-o", name, "./testdata/workout")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	plain, err := os.ReadFile(name)
	fixture.Must(t, err)
	tuned, err := Module(plain)
	fixture.Must(t, err)
	before, after := start(t, plain), start(t, tuned)

	t.Run("computes the same", func(t *testing.T) {
		for seed := range uint64(40) {
			want, err := before.ExportedFunction("workout").Call(t.Context(), seed)
			fixture.Must(t, err)
			if got, err := after.ExportedFunction("workout").Call(t.Context(), seed); err != nil || got[0] != want[0] {
				t.Fatalf("seed %d: got %v, want %v: %v", seed, got, want, err)
			}
		}
	})
	// Code in a form that is not known is left as it is, so a change in Go's compiler would go unnoticed.
	t.Run("is nearly all understood", func(t *testing.T) {
		_, err := wasm.Rewrite(plain, func(id byte, section []byte) ([]byte, error) {
			if r := (&wasm.Reader{Rest: section}); id == wasm.CodeSection {
				all, framed := r.Number(), uint64(0)
				for range all {
					if f := parseFunction(readBody(&wasm.Reader{Rest: r.Sized()}).code); f != nil && f.frame() != nil {
						framed++
					}
				}
				if framed < all*95/100 {
					t.Errorf("only %d of %d functions have a fixed frame", framed, all)
				}
			}
			return section, nil
		})
		fixture.Must(t, err)
	})
	t.Run("runs out of fuel", func(t *testing.T) {
		spin := after.ExportedFunction("spin")
		for range 4 { // more than one call's fuel in all
			_, err := spin.Call(t.Context(), fuel/3)
			fixture.Must(t, err)
		}
		if _, err := spin.Call(t.Context(), 0); err == nil || !strings.Contains(err.Error(), "unreachable") {
			t.Errorf("an endless loop ended with %v", err)
		}
		for indirectly := range uint64(2) {
			if _, err := start(t, tuned).ExportedFunction("fork").Call(t.Context(), indirectly); err == nil || !strings.Contains(err.Error(), "unreachable") {
				t.Errorf("endless recursion ended with %v", err)
			}
		}
	})
}
