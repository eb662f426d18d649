package server

import (
	"os"
	"runtime"
	"testing"
	"time"

	"cchost/host/internal/dev/fixture"
)

func TestForeseesTheClient(t *testing.T) {
	if runtime.NumCPU() < 2 {
		t.Skip("it is off with one core")
	}
	client, started := t.TempDir()+"/client", make(chan bool, 100)
	fixture.Write(t, client, "")
	go foresee(client, func() { started <- true })
	for deadline := time.Now().Add(time.Minute); len(started) == 0; time.Sleep(10 * time.Millisecond) {
		if _, _ = os.ReadFile(client); time.Now().After(deadline) {
			t.Fatal("opening the client went unnoticed")
		}
	}
}
