// Package version knows which build this is.
package version

import (
	"runtime/debug"
	"sync"
)

// version is set by the linker in a release.
var version string

// String is this build's version.
func String() string { return buildVersion() }

var buildVersion = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	if version == "" {
		return "development"
	}
	return version
})
