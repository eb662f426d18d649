package facts

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"cchost/host/internal/facts/contents"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// Limits on the scripts of one call.
const (
	// maxReadings is how often they are followed, each time with other texts of the files that the call itself writes.
	maxReadings    = 8
	maxScriptBytes = 16 << 20
)

// Scripts reads the files that a call runs. Unlike an [Answerer] it does not keep back a text for holding a credential,
// which would hide the rest. So the text is for the shell's front end and the bundled checkers alone.
type Scripts struct {
	// call is the survey of the command's own text, and runners are its steps that may run a script.
	call    *Survey
	runners []*steps.Step
	// files has those that were asked for, and known the same by their resolved paths.
	files []*scriptFile
	known map[string]*scriptFile
	// readings counts those that are over, and size the bytes so far.
	readings, size int
	// Unread has a finding for each file whose text could not be had.
	Unread []*finding.Finding
}

// A scriptFile has each text that a file may hold when it is run. The current reading goes by the chosen one.
type scriptFile struct {
	texts  []string
	chosen int
	// isComplete says that it cannot hold another text, and isWritten that the call writes it.
	isComplete, isWritten bool
}

// Scripts returns nil if the call runs none.
func (s *Survey) Scripts() *Scripts {
	var runners []*steps.Step
	for _, step := range s.Steps {
		if step.MayRunScript() {
			runners = append(runners, step)
		}
	}
	if runners != nil && s.Err == nil {
		s.scripts = &Scripts{call: s, runners: runners, known: map[string]*scriptFile{}}
	}
	return s.scripts
}

// Caller returns the step of the call that has the text, or else the last one that may run a script.
func (r *Scripts) Caller(text string) *steps.Step {
	for _, among := range [][]*steps.Step{r.runners, r.call.Steps} {
		if i := slices.IndexFunc(among, func(step *steps.Step) bool { return step.Text == text }); i >= 0 {
			return among[i]
		}
	}
	return r.runners[len(r.runners)-1]
}

// Next goes on to another choice among the files' texts, and reports whether there is one.
func (r *Scripts) Next() bool {
	for _, file := range r.files {
		if file.chosen++; file.chosen < len(file.texts) {
			if r.readings++; r.readings == maxReadings {
				r.Unread = append(r.Unread, finding.Failed("was not checked: the command gives its scripts too many different texts"))
			}
			return r.readings < maxReadings
		}
		file.chosen = 0
	}
	return false
}

// Texts returns all that was read.
func (r *Scripts) Texts() (all []string) {
	for _, file := range r.files {
		all = append(all, file.texts...)
	}
	return all
}

// hasRead reports whether all that a resolved file may hold was followed.
func (r *Scripts) hasRead(name string) bool {
	return r != nil && r.known[name] != nil && r.known[name].isComplete && len(r.known[name].texts) > 0
}

// Text implements [steps.Scripts].
func (r *Scripts) Text(dir, name string) (string, bool) {
	answer := r.answer(pdk.Join(dir, name), true)
	return answer.Text, answer.Status == pdk.Found
}

// Answer answers a bundled checker's question for a file's text, or for the matches of a glob.
func (r *Scripts) Answer(dir string, q pdk.Question) (answer pdk.Answer) {
	switch isAboveRoot := strings.HasPrefix(q.Path, strings.Repeat("../", 1+strings.Count(path.Clean(dir), "/"))); {
	case isAboveRoot: // which ends a search of the folders above
	case q.Topic == pdk.Matches:
		answer = matches(dir, q.Path)
	default:
		answer = r.answer(cmp.Or(r.call.pathOf(dir, q), pdk.Join(dir, q.Path)), false)
	}
	answer.Question = q
	return answer
}

// AnswerInstalled tells an installed checker of a language only what an [Answerer] would. A text that is kept back is not checked.
func (r *Scripts) AnswerInstalled(dir string, q pdk.Question) pdk.Answer {
	answer := r.Answer(dir, q)
	if answer.Status != pdk.Found {
		return answer
	}
	place := r.call.Files.Resolve(r.call.pathOf(dir, q))
	if answer = contents.Answer(q, place.Path, []byte(answer.Text)); answer.Status == pdk.Found && (place.Info == nil || !hasOtherNames(place)) {
		return answer
	}
	r.unread(r.known[place.Path], place.Path, "which may hold a credential, and so is not shown to an installed checker", "")
	return pdk.Answer{Question: q}
}

func matches(dir, glob string) pdk.Answer {
	const most = 10_000
	if !pdk.Known(dir + glob) {
		return pdk.Answer{}
	}
	names, _, err := disk.Glob(dir, glob)
	if err != nil || len(names) > most {
		return pdk.Answer{}
	}
	slices.Sort(names)
	return pdk.Answer{Status: pdk.Found, Text: plainText([]byte(strings.Join(names, "\n")))}
}

// answer leaves out the installed packages' own code, unless it is the shell's. It is large, and no more the project's than what a script imports.
func (r *Scripts) answer(name string, isForShell bool) pdk.Answer {
	if name = steps.Anonymised(name); !path.IsAbs(name) {
		return pdk.Answer{}
	}
	place := disk.Place{Path: path.Clean(name)}
	if pdk.Known(name) {
		place = r.call.Files.Resolve(name)
	}
	if place.PerProcess || !place.IsDir() && r.call.Zones.LeadsToSecret(name, place) && place.Info != nil {
		return pdk.Answer{}
	}
	file := r.known[place.Path]
	if file == nil {
		isInstalled := !isForShell && r.call.isInstalled(place)
		if file = r.load(name, place, isInstalled); isInstalled && !file.isWritten {
			return pdk.Answer{}
		}
		r.known[place.Path], r.files = file, append(r.files, file)
	}
	switch {
	case len(file.texts) > 0:
		return pdk.Answer{Status: pdk.Found, Text: file.texts[file.chosen]}
	case file.isComplete && pdk.Known(name) && place.Info == nil:
		return pdk.Answer{Status: pdk.Absent}
	}
	return pdk.Answer{}
}

func (s *Survey) isInstalled(place disk.Place) bool {
	isInEnvironment := s.isEnvironment(path.Dir(path.Dir(place.Path)))
	return isInEnvironment || s.stakes().appraiser.IsToolsOwn(path.Dir(place.Path)) || s.Zones.Of(place) == zone.System
}

func (r *Scripts) load(name string, place disk.Place, skipsDisk bool) *scriptFile {
	file := &scriptFile{isComplete: true}
	if !skipsDisk {
		r.addFromDisk(file, name, place)
	}
	r.addWritten(file, place.Path)
	for _, text := range file.texts {
		r.size += len(text)
	}
	if r.size > maxScriptBytes {
		r.Unread = append(r.Unread, finding.Failed(fmt.Sprintf("was not checked: its scripts have more than %d bytes", maxScriptBytes)))
		return &scriptFile{}
	}
	return file
}

// unread notes why a file may hold a text that is not followed. That makes it no task.
func (r *Scripts) unread(file *scriptFile, name, why, hint string) {
	file.isComplete = false
	r.Unread = append(r.Unread, &finding.Finding{
		ID: finding.UnreadScript, Kind: pdk.Exec, Class: finding.Other, Phrase: "runs " + r.call.ShowPath(name) + ", " + why, Hint: hint,
	})
}

func (r *Scripts) addFromDisk(file *scriptFile, name string, place disk.Place) {
	if !place.IsRegular() {
		return
	}
	if r.call.restrictsReading(name, place) {
		r.unread(file, place.Path, "which a rule keeps from being read", "")
		return
	}
	switch text, err := readScript(place); {
	case errors.Is(err, errNotText):
	case err != nil:
		file.isComplete = false
		r.Unread = append(r.Unread, finding.Failed("runs "+r.call.ShowPath(place.Path)+", which was not checked: "+err.Error()))
	default:
		file.texts = append(file.texts, text)
	}
}

var (
	errNotText     = errors.New("it is a compiled program")
	errLargeScript = fmt.Errorf("it is longer than %d bytes", contents.MaxSize)
)

type scriptText struct {
	text string
	err  error
}

var scriptTexts = disk.NewCache[string, scriptText](64)

func readScript(place disk.Place) (string, error) {
	if place.Info.Size() > contents.MaxSize {
		if start, err := disk.ReadStart(place.Path); err != nil || isCompiled(start) {
			return "", cmp.Or(err, errNotText)
		}
		return "", errLargeScript
	}
	found := scriptTexts.Get(place.Path, func(read disk.Reader) scriptText {
		data, err := read(place.Path)
		if err != nil || isCompiled(data) {
			return scriptText{err: cmp.Or(err, errNotText)}
		}
		return scriptText{text: plainText(data)}
	})
	return found.text, found.err
}

// isCompiled goes by the first line, as shells do. They pass over a later NUL.
func isCompiled(data []byte) bool {
	const looked = 80
	first, _, _ := bytes.Cut(data[:min(len(data), looked)], []byte("\n"))
	return bytes.IndexByte(first, 0) >= 0 && !bytes.HasPrefix(data, []byte("#!"))
}

// plainText leaves no hole, which would pose as something that the host knows.
func plainText(data []byte) string {
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
	return strings.Map(func(r rune) rune {
		switch {
		case r == 0:
			return -1
		case pdk.IsHole(r):
			return utf8.RuneError
		}
		return r
	}, text)
}
