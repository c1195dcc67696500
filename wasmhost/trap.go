package wasmhost

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tetratelabs/wazero/sys"
)

// failCall makes the call fail once the guest returns. Unlike an abort, that
// leaves the instance fit to use, as it must be after a core.Jump.
func (in *instance) failCall(err error) {
	if in.call.err == nil {
		in.call.err = in.atLine(err)
	}
}

// atLine adds the line that the guest is reading, if any, to err.
func (in *instance) atLine(err error) error {
	if !in.call.onLine {
		return err
	}
	return fmt.Errorf("%s: %w", in.lines.Position(), err)
}

// An abort is the panic with which an import ends a call, and so the instance.
type abort struct{ error }

func (a abort) Unwrap() error { return a.error }

// abortf ends the guest, in the name of the import that it is calling.
func (in *instance) abortf(format string, args ...any) {
	panic(abort{fmt.Errorf("import %s: %w", in.call.importing, fmt.Errorf(format, args...))})
}

// must ends the guest if err is not nil.
func (in *instance) must(err error) {
	if err != nil {
		in.abortf("%w", err)
	}
}

// require ends the guest unless the import is open to this call.
func (in *instance) require(open bool, to string) {
	if !open {
		in.abortf("it is open only to %s", to)
	}
}

// explain turns wazero's account of a call that did not return into one for the
// plugin's author.
func (in *instance) explain(trapped error) error {
	headline, trace, _ := strings.Cut(trapped.Error(), "\nwasm stack trace:\n")
	var err error
	if aborted, ok := errors.AsType[abort](trapped); ok {
		err = aborted.error
	} else if exit, ok := errors.AsType[*sys.ExitError](trapped); ok {
		err = fmt.Errorf("the guest exited with status %d", exit.ExitCode())
	} else {
		err = fmt.Errorf("the guest trapped: %s", printable(strings.TrimPrefix(headline, "wasm error: ")))
	}
	if cause := in.console.causeOfDeath(); cause != "" {
		err = fmt.Errorf("%w, after %s", err, cause)
	}
	if in.call.err != nil {
		err = fmt.Errorf("%w; then %w", in.call.err, err)
	} else {
		err = in.atLine(err)
	}
	var frames []string
	for frame := range strings.Lines(trace) {
		frames = append(frames, printable(strings.TrimPrefix(strings.TrimSpace(frame), ".")))
	}
	return fmt.Errorf("%w%s%s%s", err, in.memoryNote(),
		listing("guest stack", frames), listing("guest stderr", in.console.lastWords()))
}

func (in *instance) memoryNote() string {
	if !in.memory.refused {
		return ""
	}
	return fmt.Sprintf(" (it had just been refused more memory: %s is %s)", memoryLimit.Key, sizeText(len(in.memory.reserved)))
}

func listing(title string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "\n" + title + ":\n\t" + strings.Join(lines, "\n\t")
}
