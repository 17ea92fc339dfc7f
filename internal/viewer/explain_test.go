package viewer

import (
	"testing"

	"github.com/abigail/abigail/events"
)

func TestAStepShowsWhatWasMeasured(t *testing.T) {
	speed := events.Measurement{Quantity: "speed", Args: []string{"ball"}, Least: 2.5, Most: 3, Unit: "sizes a second"}
	flat := flatten([]events.Step{{Condition: events.Condition{Text: "speed(x) > 2"}, Measured: []events.Measurement{speed}}}, 0)
	if got, want := flat[0].Text, "speed(x) > 2; speed(ball) is 2.5 to 3 sizes a second"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
