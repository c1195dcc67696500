package job

import (
	"slices"

	"github.com/guagua-go/guagua/plugins"
)

// hadoopFamilies hold the keys that Java's command lines pass on to Hadoop.
var hadoopFamilies = []string{"mapred.", "mapreduce.", "yarn.", "hadoop.", "dfs.", "fs.", "io.", "ipc."}

// warnOfUnread names each -D that no plugin of the job has declared. Files are
// left alone, since one may serve many kinds of job.
func (s *Setup) warnOfUnread() {
	declared := s.Catalog.Options()
	for _, key := range s.request.Settings.Defines(declared) {
		is := func(option plugins.Spec) bool { return option.Key == key }
		if slices.ContainsFunc(s.used, is) || among(hadoopFamilies, key) {
			continue
		}
		if !slices.ContainsFunc(declared, is) {
			s.Log.Warn(key + " has no effect, unless a native plugin reads it undeclared: `guagua plugins NAME` lists a plugin's options")
		} else if owner, ok := s.owner(key); ok {
			s.Log.Warn(key + " has no effect: it is an option of " + owner + ", which this job does not use")
		}
	}
}

// owner returns the algorithm or interceptor that declares a key. Other kinds
// are chosen later, by what the job meets.
func (s *Setup) owner(key string) (name string, ok bool) {
	for _, p := range s.Catalog.Named() {
		if (p.Worker != nil || p.Master != nil || p.Interceptor != nil) &&
			slices.ContainsFunc(p.Options, func(o plugins.Option) bool { return o.Declared().Key == key }) {
			return p.Name, true
		}
	}
	return "", false
}
