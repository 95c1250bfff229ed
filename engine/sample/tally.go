package sample

import "github.com/troposcope/troposcope/engine/plain"

// Tally counts samples by what became of them.
type Tally struct {
	Planned                                int
	OK, Refused, Truncated, Unread, Failed int
	// Excluded counts the OK samples that a reviewer has set aside.
	Excluded int
}

// Replied is the number of samples that have a reply.
func (t Tally) Replied() int { return t.OK + t.Refused + t.Truncated + t.Unread }

// LeftOut is the number of samples that have come to an end and enter no statistic.
func (t Tally) LeftOut() int { return t.Refused + t.Truncated + t.Unread + t.Failed + t.Excluded }

// WhyLeftOut counts those samples by their cause, as in "3 refused" and "1 excluded".
func (t Tally) WhyLeftOut() (causes []string) {
	for _, cause := range []struct {
		n    int
		name Status
	}{{t.Refused, Refused}, {t.Truncated, Truncated}, {t.Unread, Unread}, {t.Failed, Failed}, {t.Excluded, excluded}} {
		if cause.n > 0 {
			causes = append(causes, plain.Integer(cause.n)+" "+string(cause.name))
		}
	}
	return causes
}

// Count adds one sample.
func (t *Tally) Count(s *Sample) {
	switch s.Status {
	case OK:
		t.OK++
		if s.Excluded {
			t.Excluded++
		}
	case Refused:
		t.Refused++
	case Truncated:
		t.Truncated++
	case Unread:
		t.Unread++
	case Failed:
		t.Failed++
	}
}

// Add adds another tally.
func (t *Tally) Add(other Tally) {
	t.Planned += other.Planned
	t.OK += other.OK
	t.Refused += other.Refused
	t.Truncated += other.Truncated
	t.Unread += other.Unread
	t.Failed += other.Failed
	t.Excluded += other.Excluded
}
