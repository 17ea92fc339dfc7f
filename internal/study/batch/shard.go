package batch

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/clips"
)

// Shard is part Index of Count, counting from 1. The zero value is the whole. It can serve as a flag.
type Shard struct{ Index, Count int }

// Set reads "I/N".
func (s *Shard) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	index, badIndex := strconv.Atoi(before)
	count, badCount := strconv.Atoi(after)
	if badIndex != nil || badCount != nil || index < 1 || index > count {
		return errors.New("give I/N with I from 1 to N, such as 1/4")
	}
	*s = Shard{index, count}
	return nil
}

// Type names the flag's value in help.
func (s *Shard) Type() string { return "I/N" }

func (s *Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Suffix keeps the files of different shards apart: "-1-of-4", or "" for the whole.
func (s *Shard) Suffix() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("-%d-of-%d", s.Index, s.Count)
}

// Pick gives the files to the shards in turn, and returns this shard's.
func (s *Shard) Pick(files []clips.File) []clips.File {
	if s.Count == 0 {
		return files
	}
	var picked []clips.File
	for i, file := range files {
		if i%s.Count == s.Index-1 {
			picked = append(picked, file)
		}
	}
	return picked
}
