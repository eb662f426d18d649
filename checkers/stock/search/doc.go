// Package search judges the programs that search trees: grep, rg, find.
package search
