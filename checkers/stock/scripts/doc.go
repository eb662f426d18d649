// Package scripts judges the programs that take a small language: sed, awk, jq, SQL.
package scripts
