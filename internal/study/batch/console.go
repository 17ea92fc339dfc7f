package batch

import (
	"context"
	"fmt"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/clips"
)

// RunOnConsole is [Batch.Run] with a progress bar. It prints warnings and failures as they come, hands each outcome to done, and counts the inputs that failed.
func (b *Batch) RunOnConsole(ctx context.Context, done func(Outcome) error) (failed int, err error) {
	b.Warn = console.Warn
	total, reused := 0, 0
	bar := console.NewBar(len(b.Shard.Pick(b.Files)))
	defer bar.Clear()
	b.Done = func(o Outcome) error {
		if stem := clips.Stem(o.Input); o.Name != stem && b.Dir != "" && o.Err == nil {
			o.Warnings = append(o.Warnings, fmt.Sprintf("%s: another input is also called %s, so this one goes by %s", o.Input, stem, o.Name))
		}
		for _, warning := range o.Warnings {
			console.Warn(warning)
		}
		total++
		if o.Err != nil {
			failed++
			console.Complain(o.Err)
		} else if o.Reused {
			reused++
		}
		defer bar.Step()
		return done(o)
	}
	if err := b.Run(ctx); err != nil {
		return failed, err
	}
	if total > 1 && (reused > 0 || bar.Shown() && b.Dir != "") {
		fmt.Fprintf(console.Stderr, "%d movies: %d done now, %d done before, %d failed\n", total, total-reused-failed, reused, failed)
	}
	return failed, nil
}
