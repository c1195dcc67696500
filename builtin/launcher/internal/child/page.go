package child

import (
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/guagua-go/guagua/plugins"
)

const pageSize = unsafe.Sizeof(plugins.Page{})

// newPage returns a page, and the nameless file through which a child shares it.
func newPage() (*os.File, *plugins.Page, error) {
	file, err := namelessFile()
	if err != nil {
		return nil, nil, fmt.Errorf("making a task's status page: %w", err)
	}
	var page *plugins.Page
	if err = file.Truncate(int64(pageSize)); err == nil {
		page, err = mapPage(file)
	}
	if err != nil {
		_ = file.Close()
		return nil, nil, err
	}
	return file, page, nil
}

func mapPage(file *os.File) (*plugins.Page, error) {
	memory, err := unix.MmapPtr(int(file.Fd()), 0, nil, pageSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, fmt.Errorf("mapping a task's status page: %w", err)
	}
	return (*plugins.Page)(memory), nil
}

func unmapPage(page *plugins.Page) { _ = unix.MunmapPtr(unsafe.Pointer(page), pageSize) }
