package policy

import "cchost/host/internal/shell"

// equivalents returns the other command lines that a step amounts to, for ask and deny rules.
func (j *judge) equivalents(step *shell.Step) [][]string { return step.Equivalents }
