package timeline

// LabelsFormat is the value of a labels file's "format" field.
const LabelsFormat = "abigail-labels/1"

// Labels are the right answers for one movie, against which an [Analysis] is scored.
type Labels struct {
	Format string `json:"format"`
	Movie  string `json:"movie"`
	// FPS and Frames are 0 where the file leaves them to the movie. See [Labels.For].
	FPS    float64 `json:"fps,omitzero"`
	Frames int     `json:"frames,omitzero"`
	// Tags are words by which scores are broken down.
	Tags []string `json:"tags"`
	// Verbs, unless nil, lists the only verbs that were labelled.
	Verbs []string `json:"verbs,omitzero"`
	// Partial says that only the events that befall the listed Objects were labelled.
	Partial bool             `json:"partial,omitempty"`
	Objects []LabelledObject `json:"objects"`
	Events  []LabelledEvent  `json:"events"`
	// Relations is nil where relations were not labelled, and empty where none holds. A Kind is scored where one is given.
	Relations []Relation `json:"relations,omitzero"`
	Unscored  []Unscored `json:"unscored,omitzero"`
	// Warnings are what the owner of the file should know, such as a key that was ignored.
	Warnings []string `json:"-"`
}

// LabelledObject is a whole thing. Without segments or boxes, it stands for the found object of the same name.
type LabelledObject struct {
	Name     string `json:"name"`
	Segments []int  `json:"segments,omitempty"`
	Agent    bool   `json:"agent"`
	// Movable marks an object whose relations are labelled.
	Movable bool `json:"movable"`
	// Boxes locate an object that has no Segments, as in a video.
	Boxes []Box `json:"boxes,omitempty"`
}

// Box is a frame, and the x0, y0, x1 and y1 of the box around an object then, in the coordinates of the movie's file.
type Box [5]float64

// LabelledEvent is one occurrence of a verb. Roles that it leaves out are not scored.
type LabelledEvent struct {
	Verb  string `json:"verb"`
	Roles Roles  `json:"roles"`
	// Span is nil unless the label gives the event's first and last frame.
	*Span
	Key int `json:"key"`
	// Slack is extra frames of tolerance, where the picture cannot show the exact moment.
	Slack int `json:"slack,omitempty"`
	// Period is set where a coder marked a stretch of time and no key frame.
	// Such an event is matched by overlap, and its Key is merely the middle of the stretch.
	Period *Period `json:"period,omitempty"`
	// undated marks an event whose Key or Period waits for the rate of the movie.
	undated bool
}

// Period is a stretch of time in milliseconds, from Start up to End.
type Period struct {
	Start int64 `json:"start_ms"`
	End   int64 `json:"end_ms"`
}

// Unscored is a stretch in which the picture does not decide a matter:
// either a Relation among Args, or whether a Verb befalls a Patient.
type Unscored struct {
	Relation string   `json:"relation,omitempty"`
	Args     []string `json:"args,omitempty"`
	Verb     string   `json:"verb,omitempty"`
	Patient  string   `json:"patient,omitempty"`
	Span
}
