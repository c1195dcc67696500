package wasmhost

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"path"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental/sysfs"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

// grants are what a guest may read of the system that it runs on.
type grants struct {
	dirs      []string
	variables []string
}

func instantiateWASI(ctx context.Context, r wazero.Runtime) error {
	wasi := r.NewHostModuleBuilder(wasiModule)
	wasi_snapshot_preview1.NewFunctionExporter().ExportFunctions(wasi)

	// wazero's fd_renumber allocates a table as long as the number asked for.
	const errnoNotSupported = 58
	refuse := func(_ context.Context, stack []uint64) { stack[0] = errnoNotSupported }
	renumber := takes(2).gives(i32)
	wasi.NewFunctionBuilder().WithGoFunction(api.GoFunc(refuse), renumber.params, renumber.results).Export("fd_renumber")

	_, err := wasi.Instantiate(ctx)
	return err
}

// systemConfig returns all that the guest can reach through WASI.
func (in *instance) systemConfig(granted grants) (wazero.ModuleConfig, error) {
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions().WithArgs("plugin").
		WithStdout(&in.console.stdout).WithStderr(&in.console.stderr).
		WithSysWalltime().WithSysNanotime().WithNanosleep(in.sleep).
		WithRandSource(randomBytes{in})
	for _, name := range granted.variables {
		if value, ok := os.LookupEnv(name); ok {
			config = config.WithEnv(name, value)
		}
	}
	if len(granted.dirs) == 0 {
		return config, nil
	}

	mounts := wazero.NewFSConfig()
	for _, dir := range granted.dirs {
		root, err := os.OpenRoot(dir)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", grantedDirs.Key, err)
		}
		in.env.Cleanup(func() { root.Close() })
		readOnly := &sysfs.ReadFS{FS: &sysfs.AdaptFS{FS: root.FS()}}
		mounts = mounts.(sysfs.FSConfig).WithSysFSMount(readOnly, path.Join("/", dir))
	}
	// Working in / makes a relative folder appear under the name that the user wrote.
	return config.WithFSConfig(mounts).WithEnv("PWD", "/"), nil
}

// sleep ends the guest if its task is told to stop meanwhile.
func (in *instance) sleep(nanoseconds int64) {
	select {
	case <-time.After(time.Duration(nanoseconds)):
	case <-in.env.Context.Done():
		panic(abort{context.Cause(in.env.Context)})
	}
}

// randomBytes serves random_get from the same sequence as the import random.
type randomBytes struct{ in *instance }

func (r randomBytes) Read(p []byte) (int, error) {
	var word [8]byte
	for rest := p; len(rest) > 0; rest = rest[copy(rest, word[:]):] {
		binary.LittleEndian.PutUint64(word[:], r.in.generator().Uint64())
	}
	return len(p), nil
}
