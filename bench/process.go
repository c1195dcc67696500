package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// family lists a process and its descendants, if their arguments hold a word.
func family(pid int, word string) (pids []int) {
	folder := "/proc/" + strconv.Itoa(pid)
	if args, _ := os.ReadFile(folder + "/cmdline"); bytes.Contains(args, []byte(word)) {
		pids = append(pids, pid)
	}
	lists, _ := filepath.Glob(folder + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			pid, _ := strconv.Atoi(child)
			pids = append(pids, family(pid, word)...)
		}
	}
	return pids
}

// resident returns the bytes that processes hold. Pages of files, such as the
// program's own, are the same in each, and count once.
func resident(pids []int) int {
	var private, shared int
	for _, pid := range pids {
		var size, all, ofFiles int
		figures, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/statm")
		_, _ = fmt.Sscan(string(figures), &size, &all, &ofFiles)
		private, shared = private+all-ofFiles, max(shared, ofFiles)
	}
	return (private + shared) * os.Getpagesize()
}
