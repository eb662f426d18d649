// Package files judges the utilities that show, copy, pack and remove files.
package files
