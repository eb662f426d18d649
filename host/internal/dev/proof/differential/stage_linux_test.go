package differential

import (
	"bytes"
	"context"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"cchost/host/internal/dev/fixture"
)

// inherited is the value of the variable USERS.
const inherited = "theirs"

// A stand-in appends its folder and arguments to the record, and fails for an odd number of them.
const standIn = `#!/bin/dash -p
printf '%s\0' "$(($# + 1))" "$PWD" "${0##*/}" "$@" >> RECORD
`

var realPrograms = strings.Fields("bash zsh cat ls find xargs env timeout sort head tail grep uniq tr wc dirname basename seq")

var stageFiles = map[string]string{
	"a.txt": "", "b.txt": "b\n", "lines.txt": "one two\n  sub\\\na.txt,*\nlast", ".hidden": "",
	"sub/c.txt": "", "sub/deep/d.txt": "", "../other/-n": "", "../other/with space.txt": "", "../other/in/e.txt": "",
}

// A stage is where scripts run.
type stage struct {
	t                     *testing.T
	root, home, work, bin string
	record                string
	watcher               int
	watched               map[int32]string
	dirty                 bool
}

func newStage(t *testing.T) *stage {
	root := t.TempDir()
	s := &stage{t: t, root: root, home: root + "/top/home", work: root + "/top/home/work", bin: root + "/bin", record: root + "/record", dirty: true}
	script := strings.Replace(standIn, "RECORD", s.record, 1)
	fixture.Must(t, os.Mkdir(s.bin, 0o755))
	fixture.Must(t, os.WriteFile(s.bin+"/p", []byte(script+"exit $(($# % 2))\n"), 0o755))
	fixture.Must(t, os.WriteFile(s.bin+"/q", []byte(script+"echo 'x  y'; echo '*.txt' >&2; echo '-n *.txt'\n"), 0o755))
	fixture.Must(t, os.Symlink(fixture.Need(t, "dash"), s.bin+"/sh"))
	for _, program := range realPrograms {
		fixture.Must(t, os.Symlink(fixture.Need(t, program), s.bin+"/"+program))
	}
	var err error
	s.watcher, err = unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	fixture.Must(t, err)
	return s
}

// reset puts the files back, if a script has changed any.
func (s *stage) reset() {
	if !s.dirty {
		return
	}
	fixture.Must(s.t, os.RemoveAll(s.root+"/top"))
	for name, text := range stageFiles {
		fixture.Write(s.t, filepath.Join(s.work, name), text)
	}
	fixture.Must(s.t, os.Symlink("../other/in", s.work+"/link"))
	s.watched, s.dirty = map[int32]string{}, false
	fixture.Must(s.t, filepath.WalkDir(s.root+"/top", func(name string, e os.DirEntry, err error) error {
		if err == nil && e.IsDir() {
			var id int
			id, err = unix.InotifyAddWatch(s.watcher, name, unix.IN_CLOSE|unix.IN_CREATE)
			s.watched[int32(id)] = name
		}
		return err
	}))
	s.events()
}

// An event is an invocation, or a file that was opened.
type event struct {
	dir     string
	args    []string
	file    string
	written bool
}

// run reports what a script did, and whether it created a file.
func (s *stage) run(shell, script string, evaluated bool) (events []event, created bool) {
	fixture.Must(s.t, os.WriteFile(s.record, nil, 0o644))
	// Agents hand the command to eval. A command that is not found is recorded too.
	handler := map[string]string{"bash": "command_not_found_handle", "zsh": "command_not_found_handler"}[shell]
	text := handler + `() { builtin printf '%s\0' "$#" "$PWD" "$@" >> ` + s.record + "; return 127; }\n"
	if evaluated {
		script = "eval '" + strings.ReplaceAll(script, "'", `'\''`) + "'"
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	cmd := exec.Command(s.bin+"/"+shell, map[string]string{"bash": "--norc", "zsh": "-f"}[shell], "-c", text+script)
	cmd.Dir, cmd.Env = s.work, []string{"HOME=" + s.home, "PATH=" + s.bin, "USERS=" + inherited, "LC_ALL=C.UTF-8", "TMPPREFIX=" + s.root + "/zsh"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// Every child inherits this pipe, so its end means that they have all ended.
	ended, alive, err := os.Pipe()
	fixture.Must(s.t, err)
	defer ended.Close()
	cmd.ExtraFiles = append(make([]*os.File, 40), alive)
	fixture.Must(s.t, cmd.Start())
	fixture.Must(s.t, alive.Close())
	stop := context.AfterFunc(ctx, func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })
	_, _ = ended.Read(make([]byte, 1))
	stop()
	_ = cmd.Wait()                                                     // scripts may fail
	for ctx.Err() == nil && syscall.Kill(-cmd.Process.Pid, 0) == nil { // a dying child may still be closing files
		time.Sleep(100 * time.Microsecond)
	}
	events, created = s.events()
	record, err := os.ReadFile(s.record)
	fixture.Must(s.t, err)
	for fields := strings.Split(string(record), "\x00"); len(fields) > 2; {
		n, _ := strconv.Atoi(fields[0])
		if n <= 0 || n+2 > len(fields) { // an argument held a NUL, or the script was cut off
			break
		}
		events, fields = append(events, event{dir: fields[1], args: fields[2 : n+2]}), fields[n+2:]
	}
	return events, created
}

func (s *stage) events() (events []event, created bool) {
	buffer := make([]byte, 1<<16)
	for {
		n, _ := unix.Read(s.watcher, buffer)
		if n <= 0 {
			return events, created
		}
		for rest := bytes.NewReader(buffer[:n]); rest.Len() > 0; {
			var header unix.InotifyEvent
			fixture.Must(s.t, binary.Read(rest, binary.NativeEndian, &header))
			name := make([]byte, header.Len)
			_, _ = rest.Read(name)
			written := header.Mask&(unix.IN_CLOSE_WRITE|unix.IN_CREATE) != 0
			if dir := s.watched[header.Wd]; dir != "" && header.Mask&unix.IN_ISDIR == 0 && header.Mask&(unix.IN_CLOSE|unix.IN_CREATE) != 0 {
				events = append(events, event{file: dir + "/" + string(bytes.TrimRight(name, "\x00")), written: written})
				s.dirty, created = s.dirty || written, created || header.Mask&unix.IN_CREATE != 0
			}
		}
	}
}
