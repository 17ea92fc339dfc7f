package sheet

import (
	"regexp"
	"slices"
	"strings"
)

// heading drops what varies between spellings of a column's name: case, separators, a comment sign and a unit in brackets.
func heading(cell string) string {
	if i := strings.IndexAny(cell, "(["); i > 0 {
		cell = cell[:i]
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" _-.#*:\u00a0", r) {
			return -1
		}
		return r
	}, strings.ToLower(cell))
}

// column returns the index of the first of these headings that the header has, or -1.
func column(header []string, headings ...string) int {
	for _, wanted := range headings {
		if i := slices.IndexFunc(header, func(cell string) bool { return heading(cell) == wanted }); i >= 0 {
			return i
		}
	}
	return -1
}

var (
	frameHeadings      = tableColumns[0]
	trackHeadings      = []string{"trackid", "trackerid", "track", "personid", "person", "personidx", "personindex", "individual", "subject", "handedness", "hand", "handid", "handindex"}
	confidenceHeadings = []string{"confidence", "conf", "score", "likelihood"}
	keypointHeadings   = []string{"landmarkname", "keypointname", "jointname", "keypoint", "landmark", "joint", "bodypart", "node", "marker", "point", "name",
		"landmarkid", "landmarkindex", "landmarkidx", "keypointid", "keypointindex", "jointid", "index", "id"}
)

const valueWords = `x|y|visibility|vis|v|confidence|conf|c|score|likelihood`

// wideHeadings match the column of one value of one keypoint, as in nose_x, X_NOSE, noseX, x12 and 12x.
var wideHeadings = []*regexp.Regexp{
	regexp.MustCompile(`(?i)^(?P<keypoint>.+?)[ _.:-]+(?P<value>` + valueWords + `)(?: ?[(\[].*)?$`),
	regexp.MustCompile(`(?i)^(?P<value>` + valueWords + `)[ _.:-]+(?P<keypoint>.+)$`),
	regexp.MustCompile(`(?i)^(?P<value>` + valueWords + `)(?P<keypoint>\d+)$`),
	regexp.MustCompile(`(?i)^(?P<keypoint>.*\d)(?P<value>` + valueWords + `)$`),
	regexp.MustCompile(`^(?P<keypoint>.*[a-z])(?P<value>X|Y|Visibility|Confidence|Score)$`),
}

// splitHeading returns the keypoint of a column in a wide table, and x, y or score.
func splitHeading(cell string) (keypoint, value string, ok bool) {
	for _, pattern := range wideHeadings {
		if m := pattern.FindStringSubmatch(cell); m != nil {
			if value = strings.ToLower(m[pattern.SubexpIndex("value")]); value != "x" && value != "y" {
				value = "score"
			}
			return m[pattern.SubexpIndex("keypoint")], value, true
		}
	}
	return "", "", false
}

// isLong recognises a table with a row for each keypoint.
func isLong(header []string) bool {
	return column(header, "x") >= 0 && column(header, "y") >= 0 && column(header, keypointHeadings...) >= 0 && newClock(header).isGiven()
}

// widePoints counts the keypoints that have a column for x and one for y.
func widePoints(header []string) (n int) {
	has := map[[2]string]bool{}
	for _, cell := range header {
		if keypoint, value, ok := splitHeading(cell); ok && value != "score" && !has[[2]string{keypoint, value}] {
			has[[2]string{keypoint, value}] = true
			if has[[2]string{keypoint, "x"}] && has[[2]string{keypoint, "y"}] {
				n++
			}
		}
	}
	return n
}
