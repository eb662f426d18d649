//go:build prebuilt

package embedded

// Prebuilt says that make has brought the embedded checkers up to date, so cchost needs neither their sources nor Go.
const Prebuilt = true
