package shown

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// Replay shows a stored study as if its replies were coming now.
type Replay struct {
	*views.Replay
	study   *Study
	results Results
	// at counts the samples shown, with a fraction for those on their way.
	at, speed        float64
	playing, ticking bool
}

const (
	// replayLength is how long any study takes at speed 1.
	replayLength     = 40 * time.Second
	slowest, fastest = 0.125, 16
)

// StartReplay plays the study from its first reply.
func (s *Study) StartReplay() {
	s.UI.Tasks.Go(func(ctx context.Context) task.Done {
		r, err := views.NewReplay(ctx, s.Live)
		return func() {
			switch {
			case err != nil:
				s.UI.Fail(err)
			case r.Len() == 0:
				s.UI.Tell("The study has no replies to replay.")
			default:
				s.Replay = &Replay{Replay: r, study: s, speed: 1, results: &fixedScales{Results: s.Store.Results(r.View), whole: s.Store.Results(s.Live)}}
				s.Version++
				s.Replay.play()
			}
		}
	})
}

// EndReplay returns to the study as it is.
func (s *Study) EndReplay() {
	if s.Replay != nil {
		s.Replay, s.Version = nil, s.Version+1
	}
}

func (r *Replay) play() {
	if r.playing = true; r.ticking {
		return
	}
	r.ticking = true
	r.study.UI.Tasks.After(FramePause, func() {
		if r.ticking = false; r.study.Store.Study.Replay == r && r.playing {
			if r.seek(r.at + r.speed*float64(r.Len())*FramePause.Seconds()/replayLength.Seconds()); r.playing {
				r.play()
			}
		}
	})
}

func (r *Replay) seek(to float64) {
	if to = min(max(to, 0), float64(r.Len())); int(to) != int(r.at) {
		r.MoveTo(int(to))
		r.study.Version++
	}
	r.at, r.playing = to, r.playing && int(to) < r.Len()
}

// Actions steer the replay, if there is one.
func (r *Replay) Actions() []ui.Action {
	if r == nil {
		return nil
	}
	return []ui.Action{
		ui.Bind("p space", "pause the replay (or space)", func() { r.playing = false }).Hinted("pause").First().When(r.playing),
		ui.Bind("p space", "play the replay (or space)", func() {
			r.seek(math.Mod(r.at, float64(r.Len())))
			r.play()
		}).Hinted("play").First().When(!r.playing),
		ui.BindSteps(".", ",", ",.", "step one reply back or on", func(by int) {
			r.playing = false
			r.seek(float64(int(r.at) + by))
		}).Hinted("step").First(),
		ui.BindSteps(">", "<", "<>", "halve or double the speed", func(by int) {
			r.speed = min(max(math.Ldexp(r.speed, by), slowest), fastest)
		}).Hinted("speed").First(),
		ui.BindSteps(")", "(", "()", "jump a tenth back or on", func(by int) { r.seek(r.at + float64(by*r.Len())/10) }),
		ui.Bind("R", "end the replay", r.study.EndReplay).Hinted("end").First(),
	}
}

// Ended reports whether every reply has come.
func (r *Replay) Ended() bool { return int(r.at) == r.Len() }

// DrawStatus shows how far the replay has come.
func (r *Replay) DrawStatus(area canvas.Area) {
	words := fmt.Sprintf("%g× speed", r.speed)
	if r.Ended() {
		words = "the end"
	} else if !r.playing {
		words += " · paused"
	}
	widget.Progress(widget.Badge(area, "REPLAY", area.Accent()), int(r.at), r.Len(), area.Muted().Text(words))
}

// fixedScales gives a heatmap the scale that it will end on, so that a colour means the same throughout.
type fixedScales struct {
	Results
	whole  Results
	scales sync.Map
}

func (r *fixedScales) Figure(ctx context.Context, request figure.Request) (*figure.Figure, error) {
	f, err := r.Results.Figure(ctx, request)
	if err != nil || f.Heatmap == nil {
		return f, err
	}
	key := fmt.Sprint(request)
	scale, known := r.scales.Load(key)
	if !known {
		request.Live = false
		last, err := r.whole.Figure(ctx, request)
		if err != nil || last.Heatmap == nil {
			return f, err
		}
		scale, _ = r.scales.LoadOrStore(key, last.Heatmap.Scale)
	}
	fixed, heatmap := *f, *f.Heatmap
	fixed.Heatmap, heatmap.Scale = &heatmap, scale.(figure.Scale)
	return &fixed, nil
}
