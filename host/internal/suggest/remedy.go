package suggest

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/audit"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/finding"
	"cchost/host/internal/policy"
	"cchost/host/internal/replay"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// A rule is proposed only for what these lists name, since one for anything else may let any code run.
var (
	readingVerbs = strings.Fields(`status list ls show get describe view info version logs diff search find
		read lookup inspect history stats whoami help validate`)
	// mildVerbs change a service in a way that runs no code and destroys nothing.
	mildVerbs = strings.Fields("comment note review ready close reopen rerun stop restart pause unpause")
	// forgeVerbs are mild for forgeNouns, and not for a container or a cluster's resource.
	forgeNouns, forgeVerbs = strings.Fields("pr mr issue"), strings.Fields("create edit update")
	// unfitWords, anywhere in a name, outweigh a verb that reads.
	unfitWords = strings.Fields(`run exec execute eval evaluate x shell script code command cmd call invoke do sql query
		install add create set update write put edit apply deploy send delete destroy remove rm drop purge reset kill
		secret secrets token tokens password passwords credential credentials key keys keyring vault pass env auth config`)

	plainWord   = text.Regexp(`^[a-zA-Z][\w.-]{0,63}$`)
	wordsInName = text.Regexp(`[A-Z]?[a-z]+|[A-Z]+`)
)

// remedies returns the changes that may lift one blocker, the best first. Only a replay tells whether they do.
func (s *Session) remedies(r replay.Result, part *policy.Part, f *policy.Ruling) (changes []Change) {
	isFit := func(word string) bool {
		return word != "" && audit.NewMasker(r.Decision, r.Input).Mask(word) == word && text.Printable(word) == word
	}
	propose := func(kind Kind, subject string) {
		if isFit(subject) {
			changes = append(changes, Change{Kind: kind, Subject: strings.Clone(subject)})
		}
	}
	proposeNarrow := func(kind Kind, subject string) {
		if target := patternFor(f.Targets); isFit(target) && (kind == AllowFetch || isFit(subject)) {
			changes = append(changes, Change{kind, strings.Clone(subject), strings.Clone(target)})
		}
		if len(f.Targets) > 0 {
			s.targeted[Change{Kind: kind, Subject: strings.Clone(subject)}] = true
		}
	}
	isTool := part.Text == r.Tool && strings.HasPrefix(f.ID, "tool.")
	switch {
	case f.Verdict != policy.Pass:
	case f.Class == finding.Edit, f.Class == finding.Task:
		// A rule for a build or a test would hold in a scratch folder too, where the agent can write what it runs.
		if f.Kind == pdk.Repository && isRepositoryVerb(f.ID) && !f.LosesNothing {
			propose(AllowEffect, f.ID)
		}
		propose(TrustProject, s.projectOf(r))
	case f.Class == finding.WideRead && f.Kind == pdk.Read:
		propose(AllowPath, s.folderOf(f.Outside))
	case isTool && (f.Class == finding.WideRead || r.Decision.Metadata == nil && toolReads(r.Tool)):
		proposeNarrow(AllowTool, r.Tool)
		propose(AllowTool, r.Tool)
	case f.Kind == pdk.Fetch && f.Class == finding.WideRead && fetchesFromDomain(f):
		proposeNarrow(AllowFetch, "")
	case f.Kind == pdk.Service && isMild(f.ID):
		proposeNarrow(AllowEffect, f.ID)
		propose(AllowEffect, f.ID)
	case f.Kind == pdk.Unknown && part.Checker == "" && s.isUnknownProgram(f):
		if checker := s.checkerFor(f.ID); checker != "" {
			propose(Install, checker)
		} else {
			propose(AllowCommand, s.readingCommand(f.ID, part.Text))
			propose(WriteChecker, f.ID)
		}
	}
	return changes
}

// isRepositoryVerb reports whether an id names one verb of a version control system.
func isRepositoryVerb(id string) bool {
	words := strings.Split(id, ".")
	return len(words) > 1 && !slices.ContainsFunc(words[1:], func(word string) bool {
		// These say what later commands run, or where they send the code.
		return slices.Contains([]string{"config", "remote", "submodule", "hook", "lfs", "init", "clone"}, word)
	})
}

func isMild(id string) bool {
	words := strings.Split(id, ".")
	verb := words[len(words)-1]
	transfers := len(words) == 2 && (verb == "push" || verb == "pull") // but `db push` changes a schema
	isForgeVerb := len(words) == 3 && slices.Contains(forgeNouns, words[1]) && slices.Contains(forgeVerbs, verb)
	hasMildVerb := len(words) > 1 && slices.Contains(mildVerbs, verb)
	return transfers || hasMildVerb || isForgeVerb
}

func hasWord(name string, list []string) bool {
	return slices.ContainsFunc(wordsInName().FindAllString(name, -1), func(word string) bool { return slices.Contains(list, strings.ToLower(word)) })
}

func toolReads(tool string) bool {
	own := tool[strings.LastIndex(tool, "__")+1:] // of mcp__SERVER__TOOL
	return !strings.ContainsAny(tool, `*?[{\/`) && hasWord(own, readingVerbs) && !hasWord(tool, unfitWords)
}

func (s *Session) isUnknownProgram(f *policy.Ruling) bool {
	return f.Cause == pdk.UnknownProgram && plainWord().MatchString(f.ID) && s.Engine.Checkers.CheckerOf(f.ID) == nil
}

// readingCommand returns a command's words up to a verb that reads, or "". The program alone
// is never enough: it may be an interpreter, or a wrapper that runs its arguments.
func (s *Session) readingCommand(program, command string) string {
	const maxWords = 4
	words := strings.Fields(command)
	for i := 1; i < min(len(words), maxWords) && words[0] == program && !hasWord(program, unfitWords); i++ {
		switch word := words[i]; {
		case !plainWord().MatchString(word), hasWord(word, unfitWords):
			return ""
		case word == "find": // which a wrapper would run with its -exec
			return ""
		case slices.Contains(readingVerbs, word):
			return strings.Join(words[:i+1], " ")
		case s.Engine.Checkers.CheckerOf(word) != nil:
			return ""
		}
	}
	return ""
}

// checkerFor returns the name of a checker that can be installed for the program, or "".
func (s *Session) checkerFor(program string) string {
	name, asked := s.checkers[program]
	if !asked && s.Find != nil {
		if a := s.Find(program); a != nil {
			name = a.Name + "@" + a.Version
			s.packages[Change{Kind: Install, Subject: name}] = a
		}
		s.checkers[strings.Clone(program)] = name
	}
	return name
}

// projectOf returns "" for a call that has no project, or one that is gone.
func (s *Session) projectOf(r replay.Result) string {
	if project := s.Engine.Project(r.Project, r.Dir); project != "" && disk.StampOf(project).Exists() {
		return project
	}
	return ""
}

// folderOf returns the checkout, or else the folder, of a file that is read outside the project.
// It returns "" for a folder that holds much else, or that holds programs' settings and so their logins.
func (s *Session) folderOf(file string) string {
	if file == "" || !pdk.Known(file) || strings.ContainsAny(file, `*?[]{}\$<`) {
		return ""
	}
	var files disk.Resolver
	home, place := files.Resolve(s.Engine.Home).Path, files.Resolve(file)
	folder := place.Path
	if root := files.WorkTree(folder); root != "" && !disk.Within(home, root) {
		folder = root
	} else if !place.IsDir() {
		folder = path.Dir(folder)
	}
	holdsMuchElse := disk.Within(home, folder) || strings.Count(folder, "/") < 2 || path.Dir(folder) == path.Dir(home)
	holdsSettings := strings.Contains(strings.TrimPrefix(folder, home), "/.") || disk.Within(folder, home+"/Library")
	if holdsMuchElse || holdsSettings || !disk.StampOf(folder).Exists() {
		return ""
	}
	return folder
}
