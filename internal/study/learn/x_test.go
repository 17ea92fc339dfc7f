package learn

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/study/naming"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

func cpu() float64 {
	var r syscall.Rusage
	syscall.Getrusage(0, &r)
	return float64(r.Utime.Nano()) / 1e9
}
func xload(dir string) (out []*Clip) {
	cs, err := corpus.Find("/work/shared/" + dir)
	if err != nil {
		panic(err)
	}
	for _, c := range cs {
		m, _, err := movie.ReadFile(c.Movie, movie.Overrides{})
		if err != nil {
			panic(err)
		}
		o, _ := observation.Observe(context.Background(), m, observation.Options{})
		k := Task{Predicates: predicates.Signatures()}.record(c.Name, predicates.New(o), o.Objects())
		k.labels, _ = timeline.ReadLabels(c.Labels)
		out = append(out, k)
	}
	return
}
func xholds(c *Clip, w string) bool {
	return slices.ContainsFunc(strings.Split(w, "_"), func(v string) bool { return len(eventsOf(c.labels, v)) > 0 })
}
func xname(c *Clip, words []string) string {
	for _, w := range words {
		if xholds(c, w) {
			return w
		}
	}
	return "other"
}
func TestX(t *testing.T) {
	train := xload(os.Getenv("TRAIN"))
	var tests [][]*Clip
	for _, d := range strings.Fields(os.Getenv("TESTS")) {
		tests = append(tests, xload(d))
	}
	for _, set := range strings.Fields(os.Getenv("WORDS")) {
		words := strings.Split(set, ",")
		for _, w := range words {
			last := ""
			for _, seed := range os.Getenv("SEEDS") {
				r := rand.New(rand.NewPCG(uint64(seed), 0))
				var tab naming.Table
				for _, c := range train {
					for s := range 12 {
						a := xname(c, words)
						if r.Float64() < 0.1 {
							a = append(slices.Clone(words), "other")[r.IntN(len(words)+1)]
						}
						tab.Responses = append(tab.Responses, naming.Response{Clip: c.name, Speaker: fmt.Sprint(s), Words: []string{a}})
					}
				}
				task := Task{Verb: w, Predicates: predicates.Signatures()}
				if os.Getenv("CV") != "" {
					task.Folds = 5
				}
				a, _ := task.Answers(tab)
				t0 := cpu()
				res, err := task.LearnNamed(t.Context(), train, a)
				if err != nil {
					fmt.Println(w, err)
					continue
				}
				lex, err := events.Parse(task.Predicates, events.File{Name: "x", Text: res.Definition})
				if err != nil {
					t.Fatal(err, res.Definition)
				}
				line := fmt.Sprintf("== %s [%s] %c %.1fs", w, set, seed, cpu()-t0)
				for _, cs := range tests {
					var n corpus.Counts
					for _, c := range cs {
						f, _ := lex.Match(c, nil)
						y := xname(c, words) == w
						if y && len(f) > 0 {
							n.Hit++
						} else if y {
							n.Missed++
						} else if len(f) > 0 {
							n.False++
						}
					}
					line += fmt.Sprintf("  %.2f(%d,%d,%d)", n.F1(), n.Hit, n.Missed, n.False)
				}
				fmt.Println(line)
				if res.Definition != last && os.Getenv("Q") == "" {
					fmt.Print(res.Definition)
				}
				last = res.Definition
			}
		}
	}
}
func TestTune(t *testing.T) {
	names := []string{"clean","pixel","rough"}
	var sets [][]*Clip
	for _, n := range names { sets = append(sets, xload("movies/"+n)) }
	var ls []*bagLearner
	for _, cs := range sets[:2] { var bags []bag
		for _, c := range cs { bags = append(bags, bag{c,c.whole(),1}) }
		ls = append(ls, Task{Verb:"w",Predicates: predicates.Signatures()}.overBags(t.Context(), bags)) }
	for _, cfg := range strings.Split(os.Getenv("CFG"),";") {
		fmt.Sscan(cfg,&forcePrice,&motionPrice,&detailPrice,&indirectionPrice,&denialPrice,&agentlessPrice,&statePrice,&strainShare)
		line, sum, cnt := "", 0.0, 0.0
		for li, l := range ls {
			for _, s := range l.surveys { for i := range s.prices { s.prices[i] = s.price(s.conditionAt(i)) } }
			for _, set := range strings.Fields(os.Getenv("WORDS")) {
				words := strings.Split(set,","); w := words[len(words)-1]
				ws := make([]float64,len(l.bags))
				for i,b := range l.bags { ws[i]=-1; if xname(b.clip,words)==w {ws[i]=1} }
				d := l.induce(ws); m := l.matcher(d)
				line += " "+w[:min(4,len(w))]
				for si, cs := range sets { if si==li {continue}
					var n corpus.Counts
					for _, c := range cs { f := m(c); y := xname(c,words)==w
					if y && len(f)>0 {n.Hit++} else if y {n.Missed++} else if len(f)>0 {n.False++} }
					line += fmt.Sprintf(" %3.0f",100*n.F1()); sum+=n.F1(); cnt++
				}
				if os.Getenv("Q")=="" { fmt.Print(d.source(w)) }
			}
			line += "\n"
		}
		fmt.Printf("%s => %.3f\n%s", cfg, sum/cnt, line)
	}
}
