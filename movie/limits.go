package movie

// Limits on a movie file. [Read] refuses a file as soon as it passes one.
const (
	// MaxBytes bounds a file's size once unzipped.
	MaxBytes int64 = 4 << 30
	// MaxSegments bounds the segments in one frame.
	MaxSegments = 250_000
	// MaxFrames bounds the frames: over five hours at 240 fps.
	MaxFrames = 5_000_000
	// MaxTotalSegments bounds frames times segments. Each takes 32 bytes of memory.
	MaxTotalSegments = 100_000_000
	// MaxCoordinate bounds the size of a coordinate. Beyond it, a float64 no longer resolves a thousandth of a unit.
	MaxCoordinate = 1e12
	// MinFPS and MaxFPS bound the frame rate, from time-lapse to high-speed cameras.
	MinFPS, MaxFPS = 1e-3, 1e5
	// MinMass and MaxMass bound the mass of an object, in any unit.
	MinMass, MaxMass = 1e-12, 1e12
	// MaxMassRatio bounds the heaviest mass over the lightest. Beyond it, the lightest is lost in the rounding of the forces.
	MaxMassRatio = 1e6
	// MaxFriction bounds a coefficient of friction. Rubber has about 1, and 1000 is as good as glue.
	MaxFriction = 1e6
)

// DefaultFPS is the frame rate of a movie that states none.
const DefaultFPS = 30

const (
	// maxRemarks bounds the values under keys that are not ours, which are passed over.
	maxRemarks = 50_000_000
	// maxUnwritten bounds by how many segments the null frames outnumber the rest. They take memory, and no room in the file.
	maxUnwritten = 10_000_000
	// minLength is the length under which a segment counts as a point: its square, times another, would underflow.
	minLength = 1e-60
)
