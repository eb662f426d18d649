// Package groundtruth holds a proof, as tests: every command that cchost allows
// is really run, with the real programs, and must change nothing and show no secret.
//
// The commands are the cases of the repository and seeded mutations of their
// flags. They run under bubblewrap, with no network, a read-only system and a
// throwaway home folder full of canaries. cchost judges them in a sandbox with
// the same mounts, so that a path means the same to both.
//
// CCHOST_PROOF_MUTANTS sets how many mutants run, and CCHOST_PROOF_SEED which.
// CCHOST_PROOF_SWEEP is a pattern for the programs whose every flag is tried.
package groundtruth
