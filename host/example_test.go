package host_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"cchost/host"
	"cchost/host/internal/embedded"
)

// start returns a session in an empty project. A program that serves the
// user who runs it needs only host.New(host.Options{}).
func start(mode host.Mode) (session *host.Session, stop func()) {
	home, err := os.MkdirTemp("", "home")
	if err == nil {
		err = os.Mkdir(home+"/project", 0o700)
	}
	if err != nil {
		log.Fatal(err)
	}
	engine, err := host.New(host.Options{Home: home, ManagedDir: home + "/managed", Checkers: embedded.Checkers()})
	if err != nil {
		log.Fatal(err)
	}
	if session, err = engine.NewSession(host.SessionOptions{Project: home + "/project", Mode: mode}); err != nil {
		log.Fatal(err)
	}
	return session, func() {
		engine.Close()
		_ = os.RemoveAll(home)
	}
}

func ExampleSession_Check() {
	session, stop := start(host.Default)
	defer stop()

	for _, command := range []string{`for f in a b; do echo "$f"; done`, "echo hi > notes.txt", "echo KEY=1 > .env"} {
		decision := session.Check(command)
		fmt.Println(decision.Verdict, decision.Class)
	}
	// Output:
	// allow read
	// pass edit
	// ask danger
}

func ExampleDispatcher() {
	session, stop := start(host.Plan)
	defer stop()

	dispatcher := host.NewDispatcher(func(_ context.Context, _ host.Call, decision *host.Decision) (bool, error) {
		fmt.Println("asking:", decision.Reason)
		return true, nil
	})
	err := dispatcher.Register("save", host.Metadata{Danger: "low", Path: "file"}, func(_ context.Context, call host.Call) (any, error) {
		return fmt.Sprint("saved ", call.Input["file"]), nil
	})
	if err != nil {
		fmt.Println(err)
		return
	}

	input := map[string]any{"file": "notes.txt"}
	if _, err := dispatcher.Dispatch(context.Background(), session, "save", input); errors.Is(err, host.ErrDenied) {
		fmt.Println(err)
	}
	session.SetMode(host.Default)
	fmt.Println(dispatcher.Dispatch(context.Background(), session, "save", input))
	// Output:
	// save did not run: denied by policy. `save` creates notes.txt; plan mode is read-only. Put the change in the plan.
	// asking: `save` creates notes.txt.
	// saved notes.txt <nil>
}
