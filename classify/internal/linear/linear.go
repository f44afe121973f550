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

// A Model is safe for concurrent use.
type Model struct {
	classes int
	rows    map[uint32]int32 // by feature: where its weights start
	weights []byte
}

// Load reads what Train returned, and keeps it.
// Each row is a feature's ID in four bytes, then its weight for each class as a signed byte.
func Load(weights []byte, classes int) *Model {
	m := &Model{classes: classes, rows: make(map[uint32]int32, len(weights)/(4+classes)), weights: weights}
	for at := 0; at+4+classes <= len(weights); at += 4 + classes {
		m.rows[binary.LittleEndian.Uint32(weights[at:])] = int32(at + 4)
	}
	return m
}

// Update adds what the features say to the log-odds of each class.
func (m *Model) Update(odds []float32, features []Feature) {
	odds = odds[:m.classes]
	for _, f := range features {
		if row, known := m.rows[f.ID]; known {
			scale := f.Value * weightStep
			for class, weight := range m.weights[row:][:len(odds)] {
				odds[class] += float32(float32(int8(weight)) * scale) //nolint:gosec // stored signed; the outer conversion forbids a fused multiply-add, which rounds differently
			}
		}
	}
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
