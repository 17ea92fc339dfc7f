package atomicfile

import (
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
)

// sampleBytes is how much of each end of a file is searched. It takes in the header of a movie with a thousand named segments.
const sampleBytes = 32 << 10

// signatures tell abigail's outputs from other files. They decide only between refusing a file and setting it aside, so a mistake
// loses nothing. Where people write the same format, the signature is the layout that abigail gives it.
var signatures = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)" + strings.Join([]string{
		// Movies, labels and storyboards.
		`\A\{\n "format": "abigail-movie/1",\n(?: ".*\n)* "frames": \[\n  \[[\[n]`,
		`\A\{"format": "abigail-labels/1",\n(?: ".*\n)* "verbs": \["lift","put-down",`,
		`\A\{\n  "format": "abigail-storyboard/1",\n  "name": "\d{5}-`,
		// Results and records in JSON.
		`\A\{\s*"format": "abigail-(?:agreement|analysis|envisionment|evaluation|imagined|manifest|simulation-log|stability|tables)/`,
		`\A\{\n  "(?:verb": .*\n  "(?:occurrences|roles)|object": .*\n  "frame|hash": .*\n  "verbs)":`,
		`\A\[\n  \{\n    "file": .*\n    "ok":`,
		// Exports.
		`\Aclip_id,(?:fps,n_frames,status|event_id,verb|relation,figure|verb,applies|frame,time_s|setting,factor),`,
		`\AWEBVTT\n\nNOTE Made by abigail$`,
		// Pages and pictures.
		`\A<!doctype html>\n(?:.*\n){1,8}<title>.* · abigail</title>$`,
		`\A<svg xmlns=.* role="img" font-family="Helvetica, Arial, 'Liberation Sans'`,
		`\A(?s:.PNG\r\n.{6}IHDR.{14,21}IDAT)`,
		`\A(?s:GIF89a.*"""333DDDUUU)`,
		`\A(?s:.{4}ftypisom.{16,24}moov.* threads=2 )`,
		`\Adigraph .*\n  node \[shape=box, style=rounded, fontname=Helvetica\];$`,
		// Reports as text.
		`\Atime +frame +(?:verb|change) ?|\Ano (?:events|process applies)$`,
		`^movies: \d+, failed: \d+, disagreements: |^kappa: modified Cohen's kappa, `,
		`^(?:un)?stable: the (?:forces|motion) below |\A\\ The optimum is 0 if the scene is stable`,
		`\A.*: (?:ok|readable): \d+ frames? `,
		`\A.* (?:applies in frames? \d|does not apply (?:in this movie|at frame)|(?:supported|out of view) in frame \d)`,
		`\A.* in frame \d+ of .* \(\d+ agents, cells of |\A.*: \d+ states?, \d+ transitions?$`,
		`\A# Learned from labels\. |\A# The ten core verbs, |\Alift\(agent, patient, source\)  |\A[a-z-]+\(x, y\)\n    x `,
	}, "|"))
})

// looksLikeOutput reports whether a file has one of the signatures, under any compression.
func looksLikeOutput(file *os.File) bool {
	info, err := file.Stat()
	if err != nil {
		return false
	}
	sample := func(r io.Reader) []byte {
		data, _ := io.ReadAll(io.LimitReader(r, sampleBytes)) // what can be read will do
		return data
	}
	from := func(offset int64) io.Reader { return io.NewSectionReader(file, offset, info.Size()) }
	if unzipped, err := gzip.NewReader(from(0)); err == nil {
		return signatures().Match(sample(unzipped))
	}
	const byteOrderMark = "\ufeff"
	ends := slices.Concat(sample(from(0)), sample(from(max(sampleBytes, info.Size()-sampleBytes))))
	return signatures().MatchString(strings.TrimPrefix(string(ends), byteOrderMark))
}
