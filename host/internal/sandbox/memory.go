package sandbox

import "cchost/host/internal/platform"

// mappedMemory is a guest's memory outside Go's heap. It grows without copying,
// takes up only the pages that are used, and does not make the collector wait for twice as much.
type mappedMemory struct {
	reserved []byte
	size     uint64
}

func mapMemory(limit uint64) *mappedMemory {
	return &mappedMemory{reserved: platform.ReserveMemory(int(limit))}
}

func (m *mappedMemory) Reallocate(size uint64) []byte {
	if size > uint64(len(m.reserved)) {
		return nil
	}
	m.size = size
	return m.reserved[:size:size]
}

// Free does nothing: wazero calls it when a deadline passes, while the guest may still run.
func (m *mappedMemory) Free() {}

func (m *mappedMemory) unmap() { platform.ReleaseMemory(m.reserved) }
