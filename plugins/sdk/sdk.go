// Package sdk holds the SDKs for guests, and the projects that `guagua new`
// makes of them. Each language's folder has:
//
//	guagua/        the SDK, copied into every project
//	project/       the Makefile and the other files that every project gets
//	algorithm/     the source of a new worker and master,
//	interceptor/   or of a new plugin of one of the other kinds
//	serializer/
//	coordinator/
//
// The folder native holds a project for a binary with a native plugin.
package sdk

import "embed"

// Files holds those folders.
//
//go:embed go rust c assemblyscript native
var Files embed.FS
