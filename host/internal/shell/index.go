package shell

import "hash/maphash"

// indexEvery is how many bindings a lookup goes through, at most, before it comes to an index.
const indexEvery = 32

// An index finds the latest binding of each name. It is a hash trie that never
// changes, so one state's index shares most of its nodes with an earlier one's.
type index struct {
	binding  *state
	children [4]*index
}

func (x *index) with(binding *state, hash uint64) *index {
	if x == nil {
		return &index{binding: binding}
	}
	changed := *x
	if x.binding.name == binding.name {
		changed.binding = binding
	} else {
		changed.children[hash%4] = x.children[hash%4].with(binding, hash/4)
	}
	return &changed
}

// indexed returns the index of all that s binds.
func (s *state) indexed() *index {
	if s.index != nil || s == blank {
		return s.index
	}
	x := s.parent.indexed().with(s, maphash.String(seed, s.name))
	if s.depth%indexEvery == 0 {
		s.index = x
	}
	return x
}

// binding returns the state that last bound the name, or nil.
func (s *state) binding(name string) *state {
	for ; s.depth%indexEvery != 0; s = s.parent {
		if s.name == name {
			return s
		}
	}
	if s == blank {
		return nil
	}
	for x, hash := s.indexed(), maphash.String(seed, name); x != nil; x, hash = x.children[hash%4], hash/4 {
		if x.binding.name == name {
			return x.binding
		}
	}
	return nil
}
