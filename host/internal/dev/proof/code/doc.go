// Package code tests the checkers of languages against the real interpreters. It generates programs, runs
// those that a checker proves harmless under bubblewrap, and requires that all they touch was predicted.
//
// CCHOST_PROOF_PROGRAM_COUNT and CCHOST_PROOF_SEED choose the programs.
package code
