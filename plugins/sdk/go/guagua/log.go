package guagua

import (
	"reflect"
	"strconv"

	"github.com/guagua-go/guagua/plugins/sdk/go/guagua/internal/host"
)

// A Logger writes to the task's log. Each method takes a message, and then keys
// and values by turns: strings, numbers, booleans, errors or Stringers.
type Logger struct{}

func (Logger) Trace(message string, pairs ...any) { log(1, message, pairs) }
func (Logger) Debug(message string, pairs ...any) { log(2, message, pairs) }
func (Logger) Info(message string, pairs ...any)  { log(3, message, pairs) }
func (Logger) Warn(message string, pairs ...any)  { log(4, message, pairs) }
func (Logger) Error(message string, pairs ...any) { log(5, message, pairs) }

func log(level int32, message string, pairs []any) {
	separator := ": "
	for i, value := range pairs {
		message += separator + format(value)
		separator = [...]string{"=", " "}[i%2]
	}
	host.Log(level, message)
}

// format is fmt.Sprint for simple values. Of others it gives the type.
func format(value any) string {
	switch value := value.(type) {
	case nil:
		return "<nil>"
	case error:
		return value.Error()
	case interface{ String() string }:
		return value.String()
	}
	switch v := reflect.ValueOf(value); {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	default:
		return v.String()
	}
}
