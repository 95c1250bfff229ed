// Package growth holds one benchmark, which times every command and screen on a small study, and on
// ten times its cultures, concepts, samples, languages and text length.
//
//	go test ./engine/internal/growth -bench . -benchtime 1x -timeout 0
package growth
