package workbench

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/viewer/workbench/folder"
	"github.com/abigail/abigail/movie"
)

const tinyMovie = `{"frames": [[[0, 0, 0, 1]]]}`

func TestItListensOnLoopbackUnderAFreshToken(t *testing.T) {
	first, second := start(t), start(t)
	if ip := first.listener.Addr().(*net.TCPAddr).IP; ip.String() != "127.0.0.1" {
		t.Errorf("it listens on %s", ip)
	}
	if len(first.token) < 26 || first.token == second.token {
		t.Errorf("the tokens are %q and %q", first.token, second.token)
	}
}

func TestEveryRequestNeedsTokenHostAndOrigin(t *testing.T) {
	b := start(t)
	before, port := b.tree(), b.listener.Addr().(*net.TCPAddr).Port
	header := func(name, value string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(name, value) }
	}
	for _, fault := range []struct {
		change func(*http.Request)
		status int
	}{
		{func(r *http.Request) { r.Header.Del("Authorization") }, http.StatusUnauthorized},
		{header("Authorization", "Bearer "+b.token[1:]), http.StatusUnauthorized},
		{func(r *http.Request) { r.Host = fmt.Sprint("site.example:", port) }, http.StatusForbidden},
		{header("Origin", "http://site.example"), http.StatusForbidden},
		{header("Origin", fmt.Sprint("http://127.0.0.1:", port+1)), http.StatusForbidden},
		{header("Origin", "null"), http.StatusForbidden},
	} {
		for _, route := range []string{"GET /", "POST /api/clips", "PUT /api/upload?name=new.json", "GET /api/download?form=csv", "GET /nothing"} {
			method, path, _ := strings.Cut(route, " ")
			b.expecting(fault.status, "")(b.send(method, path, strings.NewReader(tinyMovie), fault.change))
		}
	}
	if b.tree() != before {
		t.Error("a refused request changed the folder")
	}
	b.expecting(http.StatusOK, "<title>study")(b.send("GET", "/?token="+b.token, nil, func(r *http.Request) { clear(r.Header) }))
}

func TestThePageHoldsNoOtherAddressAndMakesNoMarkup(t *testing.T) {
	_, page := start(t).send("GET", "/", nil, nil)
	for _, unwanted := range []string{"http:", "https:", "innerHTML", "insertAdjacentHTML"} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the page holds %q", unwanted)
		}
	}
}

func TestNothingOutsideTheFolderIsReadOrWritten(t *testing.T) {
	b := start(t)
	b.write("../outside/movie.json", tinyMovie)
	b.write("../outside/labels", `{"events": [{"verb": "SECRET", "key": 1}]}`)
	b.write("../outside/corrections", `{"objects": {"SECRET": [0]}}`)
	b.write("../outside/verbs", "# SECRET")
	b.write("own.json", tinyMovie)
	b.write("pictures/1.png", "")
	for link, target := range map[string]string{
		"linked.json": "movie.json", "linked.mp4": "movie.json", "folder": "", "drop.labels.json": "labels", "own.corrections.json": "corrections",
		usualVerbsFile: "verbs", ".abigail-workbench": "", "pictures/2.png": "labels", "dangling.json": "new",
	} {
		if err := os.Symlink(filepath.Join(b.dir, "..", "outside", target), filepath.Join(b.dir, link)); err != nil {
			t.Skip("links cannot be made here:", err)
		}
	}
	b.library.touch()
	before, list := b.tree(), b.settled()
	for _, clip := range []string{"../outside/movie.json", filepath.Join(b.dir, "../outside/movie.json"), "linked.json", "linked.mp4", "folder/movie.json"} {
		b.expecting(http.StatusNotFound, "no such clip")(b.post("clip", fmt.Sprintf(`{"clip": %q}`, clip)))
		b.expecting(http.StatusNotFound, "no such clip")(b.send("GET", "/api/download?form=json&clip="+url.QueryEscape(clip), nil, nil))
	}
	saved := askFor[savedVerbs](b, "verbs", "{}")
	if shown := fmt.Sprint(list, saved, b.look(dropClip), b.look("own.json")); strings.Contains(shown, "SECRET") || !strings.Contains(list.Notices[0], "not followed") {
		t.Errorf("the page is shown %s", shown)
	}
	refused := b.expecting(http.StatusUnprocessableEntity, "")
	refused(b.act(markAThrow))
	refused(b.post("verbs/edit", fmt.Sprintf(`{"text": "# mine", "version": %q}`, saved.Version)))
	refused(b.post("verbs/draft", `{"id": "1", "text": "a"}`))
	refused(b.post("verbs/draft", `{"id": "../../../x", "text": "a"}`))
	for _, name := range []string{"../new.json", "folder/new.json", `..\new.json`, filepath.Join(b.dir, "..", "new.json"), ".new.json", "dangling.json", ""} {
		refused(b.send("PUT", "/api/upload?name="+url.QueryEscape(name), strings.NewReader(tinyMovie), nil))
	}
	if after := b.tree(); after != before {
		t.Errorf("the files were\n%s\nand are\n%s", before, after)
	}
	if _, err := Listen(Options{Folder: b.dir, Lexicon: "../outside/verbs.ev"}); err == nil {
		t.Error("a lexicon outside the folder was taken")
	}
}

func TestALinkSwappedInAfterTheListingIsNotFollowed(t *testing.T) {
	b := start(t)
	var square bytes.Buffer
	picture := image.NewPaletted(image.Rect(0, 0, 80, 80), color.Palette{color.White, color.Black})
	draw.Draw(picture, image.Rect(20, 20, 50, 50), image.Black, image.Point{}, draw.Src)
	b.check(gif.Encode(&square, picture, nil))
	for _, name := range []string{"own.gif", "frames/1.png", "frames/2.png", "day/own.gif"} {
		b.write(name, square.String())
		b.write("../outside/"+name, square.String())
	}
	b.settled()
	scanned := b.folder.Scan()
	for clip, swapped := range map[string]string{"own.gif": "own.gif", "frames": "frames/2.png", "day/own.gif": "day"} {
		film, err := b.library.load(t.Context(), clip, "", movie.Overrides{})
		b.check(err)
		b.check(os.RemoveAll(filepath.Join(b.dir, swapped)))
		if err := os.Symlink(filepath.Join(b.dir, "..", "outside", swapped), filepath.Join(b.dir, swapped)); err != nil {
			t.Skip("links cannot be made here:", err)
		}
		if _, err := b.library.load(t.Context(), clip, "", movie.Overrides{}); err == nil {
			t.Errorf("%s was traced", clip)
		}
		pictures, err := film.footage(t.Context())
		if err == nil {
			_, err = pictures.At(1, 80)
		}
		if pictures.Close(); err == nil {
			t.Errorf("%s was shown", clip)
		}
	}
	// Only a look at its content would take this out of the list.
	b.write("../outside/saved.json", `{"format": "abigail-analysis/1"}`)
	b.check(os.Symlink(filepath.Join(b.dir, "..", "outside", "saved.json"), filepath.Join(b.dir, "saved.json")))
	listed := listClips(b.folder, append(scanned, folder.File{Name: "saved.json", Stamp: "as it was"}))
	if !slices.Contains(clips.Paths(listed), "saved.json") {
		t.Errorf("a file outside was read for the list %v", listed)
	}
}

func TestUploadsAreBoundedCheckedAndReplaceNothing(t *testing.T) {
	b := start(t)
	before, large := b.tree(), tinyMovie+strings.Repeat(" ", 1<<20)
	put := func(name string, body io.Reader) (int, string) {
		return b.send("PUT", "/api/upload?name="+name, body, func(r *http.Request) { r.Header.Set("Expect", "100-continue") })
	}
	stated := strings.NewReader(large)
	if b.expecting(http.StatusRequestEntityTooLarge, "limit of 1 MiB")(put("large.json", stated)); stated.Len() != len(large) {
		t.Error("a file that states too large a size was read")
	}
	b.expecting(http.StatusRequestEntityTooLarge, "limit of 1 MiB")(put("large.json", io.MultiReader(strings.NewReader(large))))
	b.expecting(http.StatusRequestEntityTooLarge, "")(b.post("verbs/check", `{"text": "`+strings.Repeat("a", maxRequest)))
	for name, c := range map[string]struct{ content, reason string }{
		"Drop.json":     {tinyMovie, "drop.json.gz is in the folder already"},
		"drop.gif":      {"GIF89a", "drop.json.gz is in the folder already"},
		"cut.json":      {`{"frames": [[`, "cut.json:1:"},
		"cut.gif":       {"GIF89a", "cut.gif: "},
		"result.json":   {`{"format": "abigail-analysis/1"}`, "result.json: this is not a movie"},
		"a.labels.json": {"{}", `"events" is missing`},
		"run.sh":        {"", "not a video"},
	} {
		b.expecting(http.StatusUnprocessableEntity, c.reason)(put(name, strings.NewReader(c.content)))
	}
	if after := b.tree(); after != before {
		t.Errorf("the folder holds\n%s", after)
	}
	b.expecting(http.StatusOK, "false")(put("drop.labels.json", strings.NewReader(`{"events": []}`)))
	b.expecting(http.StatusUnprocessableEntity, "in the folder already")(put("drop.labels.json", strings.NewReader(`{"events": [ ]}`)))
}
