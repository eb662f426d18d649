package pack

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/mod/semver"

	"cchost/pdk"
)

// MaxSize bounds a package, both zipped and unpacked.
const MaxSize = 32 << 20

const (
	maxPrograms = 1000
	maxSummary  = 200
)

var (
	validCommand = lazyRegexp(`^[\w\[][\w.+-]{0,63}$`)
	validDigest  = lazyRegexp(`^sha256:[0-9a-f]{64}$`)
)

// ValidName reports whether a checker can have the name.
func ValidName(name string) bool {
	const longest = 64 // an expression would take too long to compile at every start
	return name != "" && len(name) <= longest && name[0] != '-' && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

// ValidDigest reports whether [Digest] could have returned it.
func ValidDigest(digest string) bool { return validDigest().MatchString(digest) }

// ValidVersion accepts semantic versions such as 1.2.0 and 2.0.0-rc.1.
func ValidVersion(version string) bool {
	return len(version) <= 64 && semver.Canonical("v"+version) == "v"+version
}

// CompareVersions orders valid versions.
func CompareVersions(a, b string) int { return semver.Compare("v"+a, "v"+b) }

// Validate reports the first thing that a package may not have.
func (p *Package) Validate() error {
	if err := p.Loadable(); err != nil {
		return err
	}
	switch {
	case !ValidVersion(p.Version):
		return fmt.Errorf("the version %.80q must be like 1.0.0", p.Version)
	case len(p.Summary) > maxSummary || strings.ContainsFunc(p.Summary, func(r rune) bool { return !unicode.IsPrint(r) }):
		return fmt.Errorf("the summary must be one line of at most %d bytes", maxSummary)
	case len(p.Programs) == 0 || len(p.Programs) > maxPrograms:
		return fmt.Errorf("it must have from 1 to %d programs, in specs/*.toml", maxPrograms)
	case len(p.Asks) > maxAsks:
		return fmt.Errorf("it may declare at most %d asks", maxAsks)
	case len(p.Asks) > 0 && p.Format == 1:
		return errors.New("asks need format = 2")
	}
	for _, ask := range p.Asks {
		if err := ask.validate(); err != nil {
			return err
		}
	}
	for command := range p.Programs {
		switch language := LanguageOf(command); {
		case language == "" && !validCommand().MatchString(command):
			return fmt.Errorf("%.80q is not a command name", command)
		case language != "" && !ValidName(language):
			return fmt.Errorf("the language %.80q must be lower-case letters, digits and dashes", language)
		case language != "" && p.Format == 1:
			return errors.New("languages need format = 2")
		}
	}
	return nil
}

// Loadable is the part of Validate that the host relies on. It is quick enough for every start.
func (p *Package) Loadable() error {
	if err := p.checkVersion(); err != nil {
		return err
	}
	if !ValidName(p.Name) {
		return fmt.Errorf("the name %.80q must be lower-case letters, digits and dashes", p.Name)
	}
	for command, program := range p.Programs {
		// The main name starts effect ids, which rules match.
		if main, own := p.Programs[program.Name]; !own || main.Name != program.Name {
			return fmt.Errorf("it gives %s the name %.80q, which is not one of its programs", command, program.Name)
		}
	}
	return nil
}

// An Archive is a package as one zip file, which is never unpacked to disk.
type Archive struct {
	Package
	Data  []byte
	Files fs.FS
}

// FileName is the usual name of the zip file.
func (p *Package) FileName() string { return p.Name + "-" + p.Version + ".zip" }

// zipped gives the same bytes for the same files.
func zipped(files map[string][]byte) (*Archive, error) {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		f, err := w.Create(name)
		if err == nil {
			_, err = f.Write(files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	return Open(data.Bytes())
}

// Open checks that data is a well-formed package, with exactly the files that its index names.
func Open(data []byte) (*Archive, error) {
	a, err := open(data)
	if err != nil {
		return nil, fmt.Errorf("the package is refused: %w", err)
	}
	return a, nil
}

func open(data []byte) (*Archive, error) {
	tooLarge := fmt.Errorf("it is larger than %d MiB", MaxSize>>20)
	if len(data) > MaxSize {
		return nil, tooLarge
	}
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	room := uint64(MaxSize)
	for _, f := range r.File {
		if f.UncompressedSize64 > room { // the reader holds a file to its stated size
			return nil, tooLarge
		}
		room -= f.UncompressedSize64
	}
	a := &Archive{Data: data, Files: r}
	index, err := fs.ReadFile(r, IndexFile)
	if err == nil {
		err = json.Unmarshal(index, &a.Package)
	}
	// A newer index may have fields of other types, and then its version is the better reason.
	if err == nil || a.ABI > pdk.ABI {
		err = a.Validate()
	}
	if err != nil {
		return nil, err
	}
	digests := map[string]string{IndexFile: Digest(index)}
	if a.Module != "" {
		digests[ModuleFile] = a.Module
	}
	for command, program := range a.Programs {
		if program.Variant != "" && program.Variant != command {
			return nil, fmt.Errorf("it gives %.80q the spec of another name", command)
		}
		if program.Handler && a.Module == "" {
			return nil, fmt.Errorf("the spec of %.80q declares a handler, and the checker has no code", program.Name)
		}
		if program.Variant == "" && program.Spec != a.Programs[program.Name].Spec || program.Spec == "" && a.Module == "" {
			return nil, errors.New("it has a program without a spec or a module")
		} else if program.Spec != "" {
			digests[program.SpecFile()] = program.Spec
		}
	}
	for _, f := range r.File {
		want, named := digests[f.Name]
		if delete(digests, f.Name); !named || !f.Mode().IsRegular() {
			return nil, fmt.Errorf("it has the stray file %.80q", f.Name)
		}
		if content, err := fs.ReadFile(r, f.Name); err != nil || Digest(content) != want {
			return nil, fmt.Errorf("%s does not match its digest", f.Name)
		}
	}
	for name := range digests {
		return nil, fmt.Errorf("%s is missing", name)
	}
	return a, nil
}
