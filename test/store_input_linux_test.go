package test_test

import (
	"compress/gzip"
	"fmt"
	"strings"

	"github.com/guagua-go/guagua/internal/testenv"
)

// The plain file is longer than an HDFS block.
func (s storeTest) input() {
	var plain, packed strings.Builder
	for n := 1; n <= 1_000_000; n++ {
		fmt.Fprintln(&plain, n)
	}
	packer := gzip.NewWriter(&packed)
	fmt.Fprintln(packer, 7)
	packer.Close()
	file := s.write("in/plain.txt", plain.String())
	s.write("in/packed.txt.gz", packed.String())
	s.write("in/empty", "")
	s.write("in/_SUCCESS", "not a number")
	for input, want := range map[string]int{file: 500000500000, s.path("in"): 500000500007, s.path("i*/*.gz"): 7} {
		if r := testenv.Run(s.T, "sum", "--workers=3", "-i", input); string(r.Result) != fmt.Sprintf(`{"sum":%d}`, want) {
			s.Errorf("%s gave %s, want %d", input, r.Result, want)
		}
	}
	s.refused(s.path("absent"), "sum", "-i", s.path("absent"))
	s.refused("it is the job's input", "sum", "-i", s.path("in"), "-o", file)
}

func (s storeTest) training() {
	local := labelledTable(s.T, 2000, 5)
	want := testenv.Run(s.T, "logistic", "--workers=3", "-i", local)
	got := testenv.Run(s.T, "logistic", "--workers=3", "-i", s.write("table.csv", s.read(local)))
	if string(got.Result) != string(want.Result) {
		s.Errorf("got %s, want %s", got.Result, want.Result)
	}
}

func (s storeTest) changedInput() {
	stopped := stop(s.T, "interrupt", "running-sum", "-i", s.write("zero.txt", "0\n0\n"), "-c2000000000")
	s.write("zero.txt", "0\n0\n1\n")
	wantText(s.T, stopped.resume().Error, `zero.txt" has changed`)
}
