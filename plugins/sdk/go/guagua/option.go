package guagua

// An Option is a [Key] of any type.
type Option interface{ option() }

// A Key is a setting whose values are of type T. List it in a plugin's Options,
// and the host checks it before the job starts.
type Key[T any] struct{ spec }

// A spec is an option's part of the manifest.
type spec struct {
	Key     string   `msgpack:"key"`
	Type    string   `msgpack:"type"`
	Default string   `msgpack:"default"`
	Summary string   `msgpack:"summary"`
	Min     string   `msgpack:"min,omitempty"`
	Max     string   `msgpack:"max,omitempty"`
	Choices []string `msgpack:"choices,omitempty"`
}

func (spec) option() {}

// Milliseconds are a length of time.
type Milliseconds int

func declare[T any](key, kind string, value any, summary string, choices ...string) Key[T] {
	return Key[T]{spec{Key: key, Type: kind, Default: format(value), Summary: summary, Choices: choices}}
}

// Int declares a whole number.
func Int(key string, value int, summary string) Key[int] {
	return declare[int](key, "int", value, summary)
}

// Float declares a finite number.
func Float(key string, value float64, summary string) Key[float64] {
	return declare[float64](key, "float", value, summary)
}

// Bool declares true or false.
func Bool(key string, value bool, summary string) Key[bool] {
	return declare[bool](key, "bool", value, summary)
}

// Text declares a string. With choices it must be one of them, in any case.
func Text(key, value, summary string, choices ...string) Key[string] {
	return declare[string](key, "text", value, summary, choices...)
}

// List declares strings separated by commas.
func List(key, value, summary string) Key[[]string] {
	return declare[[]string](key, "list", value, summary)
}

// Duration declares a time, written as milliseconds or with a unit: 40s.
func Duration(key, value, summary string) Key[Milliseconds] {
	return declare[Milliseconds](key, "duration", value, summary)
}

// Size declares a number of bytes, written as MiB or with a unit: 2GiB.
func Size(key, value, summary string) Key[int] { return declare[int](key, "size", value, summary) }

// AtLeast returns k with a lower bound, written as a value is.
func (k Key[T]) AtLeast(bound string) Key[T] { k.Min = bound; return k }

// AtMost returns k with an upper bound, written as a value is.
func (k Key[T]) AtMost(bound string) Key[T] { k.Max = bound; return k }

// Get returns the option's value, or its default. It panics if the plugin does
// not list the option.
func (k Key[T]) Get(env *Env) T {
	untyped, listed := env.options[k.Key]
	if !listed {
		panic("the option " + k.Key + " is missing from the plugin's Options: list it there")
	}
	data, _ := Marshal(untyped) // it was decoded, so it can be encoded
	value, err := Unmarshal[T](data)
	if err != nil {
		panic(during("the option "+k.Key, err))
	}
	return value
}
