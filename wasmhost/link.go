package wasmhost

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/guagua-go/guagua/plugins/suggest"
)

// The names that the ABI fixes.
const (
	hostModule = "guagua"
	wasiModule = wasi_snapshot_preview1.ModuleName

	versionPrefix    = "guagua_abi_"
	exportVersion    = versionPrefix + "1"
	exportMemory     = "memory"
	exportInitialise = "_initialize"
	exportDescribe   = "guagua_describe"
	exportStart      = "guagua_start"
	exportCall       = "guagua_call"
	exportAlloc      = "guagua_alloc"
)

const i32, i64, f64 = api.ValueTypeI32, api.ValueTypeI64, api.ValueTypeF64

// A signature is the type of a function.
type signature struct{ params, results []api.ValueType }

// takes returns the signature with n parameters of type i32, and then more.
func takes(n int, more ...api.ValueType) signature {
	return signature{params: append(slices.Repeat([]api.ValueType{i32}, n), more...)}
}

func (s signature) gives(result api.ValueType) signature {
	return signature{s.params, []api.ValueType{result}}
}

func signatureOf(f api.FunctionDefinition) signature {
	return signature{f.ParamTypes(), f.ResultTypes()}
}

func (s signature) equal(other signature) bool {
	return slices.Equal(s.params, other.params) && slices.Equal(s.results, other.results)
}

func (s signature) String() string {
	list := func(types []api.ValueType) string {
		var names []string
		for _, t := range types {
			names = append(names, api.ValueTypeName(t))
		}
		return "(" + strings.Join(names, ", ") + ")"
	}
	return list(s.params) + " -> " + list(s.results)
}

func checkExports(code wazero.CompiledModule) error {
	exports := code.ExportedFunctions()
	if exports["_start"] != nil {
		return errors.New("it is a command, which runs once from _start: build a reactor, " +
			"with -buildmode=c-shared in Go, -mexec-model=reactor in C, or as a cdylib in Rust")
	}
	if exports[exportVersion] == nil {
		return wrongVersion(exports)
	}
	if code.ExportedMemories()[exportMemory] == nil {
		return fmt.Errorf("it must export its memory as %q", exportMemory)
	}
	for _, want := range []struct {
		name      string
		signature signature
		optional  bool
	}{
		{exportInitialise, takes(0), true},
		{exportDescribe, takes(0), false},
		{exportStart, takes(2).gives(i32), false},
		{exportCall, takes(3).gives(i32), false},
		{exportAlloc, takes(1).gives(i32), true},
	} {
		switch got := exports[want.name]; {
		case got == nil && !want.optional:
			return fmt.Errorf("it must export the function %s %v: see docs/abi.md", want.name, want.signature)
		case got != nil && !signatureOf(got).equal(want.signature):
			return fmt.Errorf("it exports %s as %v: make that %v", want.name, signatureOf(got), want.signature)
		}
	}
	return nil
}

func wrongVersion(exports map[string]api.FunctionDefinition) error {
	for _, name := range slices.Sorted(maps.Keys(exports)) {
		if version, ok := strings.CutPrefix(name, versionPrefix); ok {
			return fmt.Errorf("it is built for version %s of the ABI, and this Guagua runs version 1: "+
				"upgrade Guagua, or build the module with this release's SDK", printable(version))
		}
	}
	return fmt.Errorf("it is not a Guagua plugin, as it does not export %s: start from `guagua new`, or see docs/abi.md", exportVersion)
}

// link gives the runtime the functions that the code imports. Each costs time
// to build, so those that it does not import are left out.
func (p program) link() error {
	ctx := context.Background()
	known := hostFunctions()
	host := p.runtime.NewHostModuleBuilder(hostModule)
	for _, wanted := range p.code.ImportedFunctions() {
		var err error
		switch module, name, _ := wanted.Import(); {
		case module == wasiModule:
			err = p.linkWASI(ctx, wanted)
		case module == hostModule && known[name].call != nil:
			known[name].export(host, name)
			err = checkImport(wanted, known[name].signature)
		default:
			err = unknownImport(module, name, slices.Sorted(maps.Keys(known)))
		}
		if err != nil {
			return err
		}
	}
	_, err := host.Instantiate(ctx)
	return err
}

func (p program) linkWASI(ctx context.Context, wanted api.FunctionDefinition) error {
	if p.runtime.Module(wasiModule) == nil {
		if err := instantiateWASI(ctx, p.runtime); err != nil {
			return err
		}
	}
	module, name, _ := wanted.Import()
	offered := p.runtime.Module(wasiModule).ExportedFunctionDefinitions()[name]
	if offered == nil {
		return unknownImport(module, name, nil)
	}
	return checkImport(wanted, signatureOf(offered))
}

func checkImport(wanted api.FunctionDefinition, offered signature) error {
	if signatureOf(wanted).equal(offered) {
		return nil
	}
	module, name, _ := wanted.Import()
	return fmt.Errorf("it imports %s.%s as %v: make that %v", module, name, signatureOf(wanted), offered)
}

func unknownImport(module, name string, known []string) error {
	advice := "a guest may import only what docs/abi.md lists, from the module guagua, and WASI preview 1"
	switch {
	case module == hostModule:
		advice = suggest.Hint(name, known, advice)
	case module == "env" && name == "abort":
		advice = "build AssemblyScript with --use abort="
	case module == "gojs":
		advice = "build Go with GOOS=wasip1"
	}
	return fmt.Errorf("it imports %s, which Guagua does not offer: %s", printable(module+"."+name), advice)
}
