package movie_test

import (
	"fmt"
	"strings"

	"github.com/abigail/abigail/movie"
)

func ExampleRead() {
	const file = `{"y_axis": "down", "gruond": 300, "frames": [[[100, 300, 100, 220], null]]}`
	m, warnings, err := movie.Read(strings.NewReader(file), "post.json", movie.Overrides{FPS: 25})
	if err != nil {
		fmt.Println(err)
		return
	}
	post := m.Frames[0][0]
	fmt.Println(m.Name, m.FPS, post.Len(), post.B, m.FilePoint(post.B), m.Frames[0][1].Seen())
	fmt.Println(warnings[0])
	// Output:
	// post 25 80 {100 -220} {100 220} false
	// post.json: line 1: the key "gruond" is not known and is ignored; did you mean "ground"?
}
