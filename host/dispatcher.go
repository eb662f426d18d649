package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"cchost/host/internal/finding"
	"cchost/host/internal/policy"
	"cchost/host/internal/text"
)

// Why a call did not run. A [DeniedError] wraps one of these.
var (
	ErrDenied       = errors.New("denied by policy")
	ErrUnregistered = errors.New("the tool is not registered")
	ErrEvaluation   = errors.New("the call could not be judged")
	ErrNoApprover   = errors.New("there is nobody to approve it")
	ErrRejected     = errors.New("the approver refused it")
)

// ErrMetadata is wrapped by the error for a tool whose metadata is missing or wrong.
var ErrMetadata = errors.New("bad tool metadata")

// A DeniedError says that a tool was not run. Its text is fit to hand to the model.
type DeniedError struct {
	Tool     string
	Decision *Decision
	Cause    error
}

func (e *DeniedError) Error() string {
	return fmt.Sprintf("%s did not run: %v. %s", text.Line(e.Tool, 100), e.Cause, e.Decision.Reason)
}

func (e *DeniedError) Unwrap() error { return e.Cause }

// A Call is one use of a tool, as it was judged.
type Call struct {
	Tool  string
	Input map[string]any
	// Dir is the folder in which it must run.
	Dir string
}

// A Handler carries out a call.
type Handler func(ctx context.Context, call Call) (any, error)

// An Approver asks a person about a call whose verdict is [Ask] or [Pass].
type Approver func(ctx context.Context, call Call, decision *Decision) (bool, error)

// A Dispatcher runs tools, each only after its decision. It is safe for concurrent use.
type Dispatcher struct {
	approver Approver
	tools    sync.Map // of *tool, by name
}

type tool struct {
	metadata Metadata
	handler  Handler
}

// NewDispatcher returns a dispatcher with no tools. With a nil approver, only what is allowed runs.
func NewDispatcher(approver Approver) *Dispatcher { return &Dispatcher{approver: approver} }

// Register adds a tool. Its metadata must state a danger level.
func (d *Dispatcher) Register(name string, metadata Metadata, handler Handler) error {
	if name == "" || handler == nil {
		return errors.New("a tool needs a name and a handler")
	}
	if metadata.Danger == "" {
		return fmt.Errorf("%w: %s states no danger level", ErrMetadata, name)
	}
	if err := metadata.Validate(); err != nil {
		return fmt.Errorf("%w: %s: %w", ErrMetadata, name, err)
	}
	if _, twice := d.tools.LoadOrStore(name, &tool{metadata, handler}); twice {
		return fmt.Errorf("%s is registered already", name)
	}
	return nil
}

// Dispatch judges a call and, if it may, runs it. If it may not, the error is a [*DeniedError].
// The handler gets a copy of the input as encoding/json decodes it, so numbers are float64.
func (d *Dispatcher) Dispatch(ctx context.Context, s *Session, name string, input map[string]any) (any, error) {
	refuse := func(cause error, reason string) (any, error) {
		request := s.request(name, nil, nil)
		decision := &policy.Decision{Verdict: policy.Deny, Class: finding.Failure, Mode: request.Mode, Reason: text.Line(reason, 300)}
		s.engine.log(request, decision, time.Now())
		return nil, &DeniedError{name, publicDecision(decision), cause}
	}
	registered, ok := d.tools.Load(name)
	if !ok {
		return refuse(ErrUnregistered, "Only registered tools can run.")
	}
	t := registered.(*tool)
	// Each party gets a copy of its own, so that what runs is what was judged.
	encoded, err := json.Marshal(input)
	if err != nil {
		return refuse(ErrEvaluation, "Its input is not JSON: "+err.Error())
	}
	copied := func() (input map[string]any) {
		_ = json.Unmarshal(encoded, &input)
		return input
	}
	// An approval holds for one reason, in one folder.
	type question struct{ reason, dir string }
	for approved := (question{}); ; {
		request := s.request(name, copied(), &t.metadata)
		decision := s.decide(request)
		asked := question{decision.Reason, request.Dir}
		var cause error
		switch {
		case ctx.Err() != nil:
			cause = errors.Join(ErrEvaluation, ctx.Err())
		case decision.Class == Failure:
			cause = ErrEvaluation
		case decision.Verdict == Deny:
			cause = ErrDenied
		case decision.Verdict == Allow, decision.Verdict == Pass && t.metadata.Leave, asked == approved:
			return t.handler(ctx, Call{name, copied(), request.Dir})
		case d.approver == nil || decision.Mode == DontAsk:
			cause = ErrNoApprover
		default:
			// A person takes time, in which the mode or the files can change. So it is judged again.
			shown := *decision
			yes, err := d.approver(ctx, Call{name, copied(), request.Dir}, &shown)
			if approved = asked; err != nil || !yes {
				cause = errors.Join(ErrRejected, err)
			}
		}
		if cause != nil {
			return nil, &DeniedError{name, decision, cause}
		}
	}
}
