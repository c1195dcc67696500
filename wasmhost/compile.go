package wasmhost

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// features is WebAssembly 2.0 without reference types. No compiler of C, Rust,
// Go, Zig or AssemblyScript needs their instructions, and two of those,
// table.grow and ref.func, take host memory that wazero cannot cap.
const features = api.CoreFeaturesV2 &^ api.CoreFeatureReferenceTypes

// A program is a compiled module, in a runtime that holds what it imports.
type program struct {
	runtime wazero.Runtime
	code    wazero.CompiledModule
}

// programs maps a module's hash to the function that compiles it once.
var programs sync.Map

// program returns m compiled. The result is kept for the life of the process.
func (m Module) program() (program, error) {
	once, _ := programs.LoadOrStore(m.SHA256, sync.OnceValues(m.build))
	return once.(func() (program, error))()
}

func (m Module) build() (program, error) {
	data, err := scan(m.Code)
	if err != nil {
		return program{}, err
	}
	m.Code = data.join(m.Code)
	p, err := m.compileCached()
	if err != nil { // which may be the cache's fault
		p, err = m.compile(nil)
	}
	if err != nil {
		return program{}, fmt.Errorf("it is not valid WebAssembly, or needs a feature that docs/sandbox.md does not list: %s", printable(err.Error()))
	}
	if err := checkExports(p.code); err != nil {
		return program{}, err
	}
	return p, p.link()
}

func (m Module) compileCached() (program, error) {
	entry, err := findEntry(m.SHA256)
	if err != nil {
		return program{}, err
	}
	cache, err := wazero.NewCompilationCacheWithDir(entry.codeDir())
	if err != nil {
		return program{}, err
	}
	if err := entry.dropUnsealedCode(); err != nil {
		return program{}, err
	}
	p, err := m.compile(cache)
	if err == nil {
		_ = entry.sealNewCode() // code that stays unsealed is compiled again next time
	}
	return p, err
}

// compile compiles m on every core. The cache may be nil.
func (m Module) compile(cache wazero.CompilationCache) (program, error) {
	// Without debug information, traces still have function names.
	config := wazero.NewRuntimeConfig().WithCoreFeatures(features).WithDebugInfoEnabled(false).WithCompilationCache(cache)
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	r := wazero.NewRuntimeWithConfig(ctx, config)
	code, err := r.CompileModule(ctx, m.Code)
	return program{r, code}, err
}
