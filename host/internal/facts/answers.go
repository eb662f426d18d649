package facts

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"cchost/host/internal/facts/contents"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/gitstate"
	"cchost/host/internal/platform"
	"cchost/host/internal/steps"
	"cchost/pdk"
	"cchost/pdk/pack"
)

// An Answerer answers the checkers' questions about one call.
type Answerer struct {
	Surroundings
	// given keeps the answers the same throughout an analysis. See [Answerer.Revise].
	given     map[questionKey]pdk.Answer
	revisions int
}

type questionKey struct {
	dir, path, key string
	topic          pdk.Topic
	format         pdk.Format
}

func keyOf(dir string, q pdk.Question) questionKey {
	return questionKey{dir, q.Path, strings.Join(q.Key, "\x00"), q.Topic, q.Format}
}

func isAboutFile(q pdk.Question) bool { return q.Topic == pdk.FileText || q.Topic == pdk.Setting }

// pathOf returns the absolute path that a question is about, or "" if that is not known.
func (s Surroundings) pathOf(dir string, q pdk.Question) string {
	name := pdk.Join(dir, q.Path)
	if rest, inHome := strings.CutPrefix(q.Path, "~/"); inHome {
		name = s.Zones.InHome(rest)
	}
	if !pdk.Known(name) || !path.IsAbs(name) {
		return ""
	}
	return name
}

// Permits reports whether a question leads to a place that an installed checker has declared. No secret file is one.
func (a *Answerer) Permits(asks []pack.Ask, dir string, q pdk.Question) bool {
	name := a.pathOf(dir, q)
	if name == "" {
		return false
	}
	place := a.Files.Resolve(name)
	return !a.Zones.LeadsToSecret(name, place) && slices.ContainsFunc(asks, func(ask pack.Ask) bool {
		return ask.Covers(q) && a.liesIn(ask.Paths(), name, place)
	})
}

func (a *Answerer) liesIn(pattern, name string, place disk.Place) bool {
	if rest, inHome := strings.CutPrefix(pattern, "~/"); inHome {
		pattern = disk.Escape(a.Zones.RealHome) + "/" + rest
	}
	if path.IsAbs(pattern) {
		// The user may keep a file of settings behind a link. A wildcard could also cover the links of a stranger's project.
		return doublestar.MatchUnvalidated(pattern, place.Path) || pattern == disk.Escape(name)
	}
	if a.Zones.Project == "" || !disk.Within(place.Path, a.Zones.Project) {
		return false
	}
	return pattern == "" || doublestar.MatchUnvalidated(pattern, strings.TrimPrefix(place.Path, a.Zones.Project+"/"))
}

// Answer goes by the disk as it is now, unless the answer was revised.
func (a *Answerer) Answer(dir string, q pdk.Question) steps.Fact {
	answer, isGiven := a.given[keyOf(dir, q)]
	if !isGiven {
		answer = a.answerNow(dir, q)
		a.give(dir, answer)
	}
	return steps.Fact{Answer: answer, Dir: dir}
}

func (a *Answerer) give(dir string, answer pdk.Answer) {
	if a.given == nil {
		a.given = map[questionKey]pdk.Answer{}
	}
	a.given[keyOf(dir, answer.Question)] = answer
}

func (s Surroundings) answerNow(dir string, q pdk.Question) pdk.Answer {
	name := s.pathOf(dir, q)
	if name == "" {
		return pdk.Answer{Question: q}
	}
	place := s.Files.Resolve(name)
	switch {
	case place.PerProcess, q.Topic == pdk.Matches:
		return pdk.Answer{Question: q}
	case isAboutFile(q):
		return s.fileAnswer(q, name, place)
	}
	return repositoryAnswer(q, s.finder().Find(place.Path))
}

// withholds reports whether a file is closed to a question. Of a secret file, one harmless setting may still be told.
func (s Surroundings) withholds(q pdk.Question, name string, place disk.Place) bool {
	return s.restrictsReading(name, place) || q.Topic == pdk.FileText && s.Zones.LeadsToSecret(name, place)
}

// restrictsReading reports whether an ask or deny rule names a file, as it is spelled or where it leads.
func (s Surroundings) restrictsReading(name string, place disk.Place) bool {
	return s.Watched.Restricts(place.Path, false) || s.Watched.Restricts(path.Clean(name), false)
}

var fileAnswers = disk.NewCache[questionKey, pdk.Answer](64)

func (s Surroundings) fileAnswer(q pdk.Question, name string, place disk.Place) pdk.Answer {
	switch {
	case s.withholds(q, name, place):
		return pdk.Answer{Question: q}
	case place.Info == nil:
		return pdk.Answer{Question: q, Status: pdk.Absent}
	case place.Info.Size() > contents.MaxSize, hasOtherNames(place):
		return pdk.Answer{Question: q}
	}
	return fileAnswers.Get(keyOf(place.Path, q), func(read disk.Reader) pdk.Answer {
		data, err := read(place.Path)
		if err != nil {
			return pdk.Answer{Question: q}
		}
		return contents.Answer(q, place.Path, data)
	})
}

// hasOtherNames reports whether a file is a hard link, of which another name could be a secret's.
func hasOtherNames(place disk.Place) bool {
	return !platform.HasOneName(place.Info)
}

func repositoryAnswer(q pdk.Question, repo *gitstate.Repository) pdk.Answer {
	if repo == nil {
		return pdk.Answer{Question: q}
	}
	text, err := repo.Branch()
	switch {
	case q.Topic == pdk.RemoteNames:
		var names []string
		names, err = repo.RemoteNames()
		text = strings.Join(names, "\n")
	case q.Topic == pdk.Upstream && text != "" && err == nil:
		text, err = repo.Upstream(text)
	}
	switch {
	case gitstate.IsMissing(err) && q.Topic == pdk.Upstream, err == nil && text == "":
		return pdk.Answer{Question: q, Status: pdk.Absent}
	case err != nil || !contents.IsFit(text):
		return pdk.Answer{Question: q}
	}
	return pdk.Answer{Question: q, Status: pdk.Found, Text: text}
}
