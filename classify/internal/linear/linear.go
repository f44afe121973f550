// Package linear is multinomial logistic regression on sparse features.
package linear

import (
	"encoding/binary"
	"math"
	"slices"
)

// A Feature is something that a text has, and how much of it.
type Feature struct {
	ID    uint32
	Value float32
}

// weightStep is the log-odds that one unit of a stored weight stands for.
const weightStep = 1.0 / 12

// A row is a feature's ID, then its weight for each of up to 28 classes as a byte, in which zeroByte is zero.
const (
	idBytes  = 4
	rowBytes = 32
	zeroByte = 128
)

// A Model is safe for concurrent use.
type Model struct {
	rows []byte // in order of ID
	// starts has, for each value of an ID's top 16 bits, the first row whose own are no less.
	starts [1<<16 + 1]int32
}

// Load reads what Weights.Encode returned, and keeps it.
func Load(rows []byte) *Model {
	m := &Model{rows: rows}
	for row := range slices.Chunk(rows, rowBytes) {
		m.starts[binary.LittleEndian.Uint32(row)>>16+1]++
	}
	for i := 1; i < len(m.starts); i++ {
		m.starts[i] += m.starts[i-1]
	}
	return m
}

func (m *Model) row(id uint32) *[rowBytes]byte {
	for i := m.starts[id>>16]; i < m.starts[id>>16+1]; i++ {
		if row := (*[rowBytes]byte)(m.rows[i*rowBytes:]); binary.LittleEndian.Uint32(row[:]) == id {
			return row
		}
	}
	return nil
}

// Update adds what the features say to the log-odds of each class. It is fastest where neighbours have the same value.
func (m *Model) Update(odds []float32, features []Feature) {
	var sum rowSum
	for i, f := range features {
		if row := m.row(f.ID); row != nil {
			sum.add(row)
		}
		if i == len(features)-1 || features[i+1].Value != f.Value || sum.rows == mostRows {
			sum.flush(odds, f.Value*weightStep)
		}
	}
}

// A rowSum adds rows eight bytes at a time, with the even and the odd bytes widened to 16 bits each.
type rowSum struct {
	lanes [rowBytes / 8][2]uint64
	rows  int
}

const mostRows = math.MaxUint16 / math.MaxUint8

func (s *rowSum) add(row *[rowBytes]byte) {
	const evenBytes = 0x00ff00ff00ff00ff
	for i := range s.lanes {
		eight := binary.LittleEndian.Uint64(row[i*8:])
		s.lanes[i][0] += eight & evenBytes
		s.lanes[i][1] += eight >> 8 & evenBytes
	}
	s.rows++
}

func (s *rowSum) flush(odds []float32, scale float32) {
	for class := range odds {
		at := uint(idBytes + class)
		total := int(s.lanes[at/8][at%2]>>(at%8/2*16)&math.MaxUint16) - s.rows*zeroByte
		odds[class] += float32(float32(total) * scale) // the conversion forbids a fused multiply-add, which rounds differently
	}
	*s = rowSum{}
}

// Softmax turns log-odds into probabilities, in place.
func Softmax(odds []float32) {
	var total float32
	most := slices.Max(odds)
	for i, score := range odds {
		odds[i] = float32(math.Exp(float64(score - most)))
		total += odds[i]
	}
	for i := range odds {
		odds[i] /= total
	}
}
