package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"cchost/host/internal/agents"
	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/history"
	"cchost/host/internal/policy"
	"cchost/host/internal/replay"
	"cchost/host/internal/text"
)

// historyFlags say which past calls replay and suggest look at.
type historyFlags struct {
	log                bool
	agent, mode, since string
}

func (f *historyFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.log, "log", false, "read cchost's audit log instead of transcripts")
	flags.StringVar(&f.agent, "agent", "", "only the calls of this `agent`, such as claude or codex")
	flags.StringVar(&f.since, "since", "", sinceUsage)
	flags.StringVar(&f.mode, "mode", "", "judge every call in this `mode`, instead of the recorded one")
}

// A past is the calls that the flags and arguments name.
type past struct {
	history.Reader
	files []history.File
	agent string
	// looked lists the places in which files were sought.
	looked []string
}

func (p *place) past(f historyFlags, args []string) (h *past, err error) {
	// Every call would fail, and the figures would only hide why.
	if err := config.Load(disk.ReadSettings, p.dirs, "", p.engine.CheckID).Err; err != nil {
		return nil, err
	}
	h = &past{Reader: history.Reader{Dir: p.dir}, agent: strings.ToLower(f.agent), looked: args}
	if h.agent != "" && h.agent != agents.Cursor { // which has no setup, and yet has calls in the log
		setup, err := agents.SetupOf(f.agent)
		if err != nil {
			return nil, err
		}
		h.agent = setup.Name
	}
	if at := slices.IndexFunc(config.Modes, func(mode string) bool { return strings.EqualFold(mode, f.mode) }); at >= 0 {
		h.Mode = policy.Mode(config.Modes[at])
	} else if f.mode != "" {
		return nil, fmt.Errorf("there is no mode %q; use one of %s", f.mode, strings.Join(config.Modes, ", "))
	}
	if h.Since, err = parseSince(f.since); err != nil {
		return nil, err
	}
	if f.log {
		h.looked = append(h.looked, p.dirs.State)
	} else if folders := history.Folders(p.env); len(args) == 0 {
		if h.looked = folders[h.agent]; h.agent == "" {
			h.looked = slices.Concat(folders[agents.Claude], folders[agents.Codex])
		} else if h.looked == nil {
			return nil, fmt.Errorf("cchost reads no transcripts of %s; use --log for the calls that its hook has seen", h.agent)
		}
	}
	for i, name := range h.looked {
		files, err := history.Find(name)
		if err != nil && (i < len(args) || !errors.Is(err, fs.ErrNotExist)) {
			return nil, err
		}
		if i >= len(args) && f.log {
			files = slices.DeleteFunc(files, func(f history.File) bool { return !strings.HasPrefix(filepath.Base(f.Name), "audit.") })
		}
		h.files = append(h.files, files...)
	}
	return h, nil
}

const sinceUsage = "only calls since this `time`: 12h, 30d or 2027-01-31"

func parseSince(since string) (time.Time, error) {
	if since == "" {
		return time.Time{}, nil
	}
	if day, err := time.ParseInLocation(time.DateOnly, since, time.Local); err == nil {
		return day, nil
	}
	if days, err := strconv.ParseUint(strings.TrimSuffix(since, "d"), 10, 16); err == nil && strings.HasSuffix(since, "d") {
		return time.Now().AddDate(0, 0, -int(days)), nil
	}
	if ago, err := time.ParseDuration(since); err == nil && ago >= 0 {
		return time.Now().Add(-ago), nil
	}
	return time.Time{}, fmt.Errorf("--since takes a time such as 12h, 30d or 2027-01-31, not %q", since)
}

// heapTarget makes the collector work harder rather than let the heap double. It is not a cap.
const heapTarget = 72 << 20

// run judges every call with each judge.
func (h *past) run(judges []*replay.Judge, progress *progress, visit func([]replay.Result)) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(heapTarget)
	}
	var total int64
	for _, f := range h.files {
		total += f.Size
	}
	calls := 0
	show := func() string {
		if read := h.Bytes.Load(); total > 0 && read <= total {
			return fmt.Sprintf("Replaying: %d%% of %s, %s", 100*read/total, count(len(h.files), "file"), count(calls, "call"))
		}
		return "Replaying: " + count(calls, "call")
	}
	progress.show(func() string { return "Loading the checkers…" })
	replay.Run(func(add func(*history.Call)) {
		h.Read(h.files, func(c *history.Call) {
			if h.agent == "" || c.Agent == h.agent {
				add(c)
			}
		})
	}, judges, func(results []replay.Result) {
		calls++
		progress.show(show)
		visit(results)
	})
	progress.clear()
}

// warn says on standard error what was skipped, and returns an error if nothing at all could be read.
func (h *past) warn() error {
	const maxShown = 5
	s := h.Stats
	if s.Rows == 0 && len(s.Unreadable) > 0 {
		return errors.New(strings.Join(s.Unreadable[:min(len(s.Unreadable), maxShown)], "\n"))
	}
	for _, message := range s.Unreadable[:min(len(s.Unreadable), maxShown)] {
		note("Skipped %s", message)
	}
	if more := len(s.Unreadable) - maxShown; more > 0 {
		note("Skipped %s.", count(more, "more file"))
	}
	return nil
}

// skipped words the counts of rows that gave no call.
func (h *past) skipped() string {
	var parts []string
	for _, kind := range []struct {
		n    int
		noun string
	}{{h.Stats.Damaged, "damaged row"}, {h.Stats.Unknown, "unknown row"}, {h.Stats.Oversized, "oversized row"}, {h.Stats.Repeated, "repeated call"}} {
		if kind.n > 0 {
			parts = append(parts, count(kind.n, kind.noun))
		}
	}
	if parts == nil {
		return ""
	}
	return "Skipped " + strings.Join(parts, ", ") + "."
}

func (h *past) sayEmpty() {
	hang("", text.Printable("No tool calls were found in "+strings.Join(h.looked, ", ")+". "+h.skipped()))
	hang("", "Name transcripts, or a file with one command a line, as arguments.")
}

// A progress keeps one line up to date on a terminal, and is silent anywhere else.
type progress struct {
	on   bool
	last time.Time
}

func newProgress() *progress { return &progress{on: term.IsTerminal(os.Stderr.Fd())} }

func (p *progress) show(line func() string) {
	if p.on && time.Since(p.last) > 100*time.Millisecond {
		p.last = time.Now()
		fmt.Fprintf(os.Stderr, "\r%s\x1b[K", fit(line(), lineWidth()-1))
	}
}

func (p *progress) clear() {
	if p.on && !p.last.IsZero() {
		p.last = time.Time{}
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
