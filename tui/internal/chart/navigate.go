package chart

const deepestZoom = 4096

func (s *Scatter) inSight() box {
	if s.view == (box{}) {
		return s.panel().bounds
	}
	return s.view
}

func (s *Scatter) projection() projection { return projection{s.inSight(), s.plot.W, s.plot.H} }

// settle redoes the raster after a move, so that Pick is right before the next frame.
func (s *Scatter) settle() {
	if s.plot.W > 0 {
		s.panel().rasterise(s.projection())
	}
}

// goHome puts the cursor on the selected series.
func (s *Scatter) goHome() {
	if p := s.panel(); len(p.Points) > 0 {
		home := p.Points[p.homes[s.series]]
		s.x, s.y, s.placed = home.X, home.Y, true
	}
}

// Move implements [Chart]. It steps among panels that are side by side, or else moves the cursor,
// which pans a zoomed map when it meets the edge.
func (s *Scatter) Move(dx, dy int) {
	if s.Tiled() {
		s.show(min(max(s.current+dx+dy*s.columns, 0), len(s.panels)-1))
		return
	}
	if s.plot.W == 0 {
		return
	}
	s.steered = true
	to := s.projection()
	x, y := to.cell(s.x, s.y)
	s.x, s.y = to.place(float64(x+2*dx)+0.5, float64(y+dy)+0.5)
	v := to.view
	if !v.contains(s.x, s.y) {
		s.shift(float64(2*dx)/float64(to.w), float64(dy)/float64(to.h))
	}
}

// Pan slides a zoomed map, and the cursor with it.
func (s *Scatter) Pan(dx, dy int) {
	const step = 0.2
	v := s.inSight()
	s.x, s.y = s.x+float64(dx)*step*(v.x1-v.x0), s.y-float64(dy)*step*(v.y1-v.y0)
	s.shift(float64(dx)*step, float64(dy)*step)
}

// shift moves the view by shares of its own size.
func (s *Scatter) shift(across, down float64) {
	v := s.inSight()
	dx, dy := across*(v.x1-v.x0), -down*(v.y1-v.y0)
	s.look(box{v.x0 + dx, v.y0 + dy, v.x1 + dx, v.y1 + dy})
}

// look shows a box, kept within the panel, and keeps the cursor within that.
func (s *Scatter) look(v box) {
	s.steered = true
	whole := s.panel().bounds
	dx := max(whole.x0-v.x0, 0) + min(whole.x1-v.x1, 0)
	dy := max(whole.y0-v.y0, 0) + min(whole.y1-v.y1, 0)
	s.view = box{v.x0 + dx, v.y0 + dy, v.x1 + dx, v.y1 + dy}
	if v.span() > whole.span()*0.99 {
		s.view = box{}
	}
	v = s.inSight()
	s.x, s.y = min(max(s.x, v.x0), v.x1), min(max(s.y, v.y0), v.y1)
	s.settle()
}

// Zoom magnifies about the cursor, or shrinks for a factor under 1. The first step in opens the
// current panel, and the last step out returns to them all.
func (s *Scatter) Zoom(factor float64) {
	v := s.inSight()
	switch {
	case s.Tiled():
		s.opened = factor > 1
	case factor < 1 && s.view == box{}:
		s.opened, s.boxing = false, false
	case s.panel().bounds.span()/v.span()*factor <= deepestZoom:
		s.look(box{s.x - (s.x-v.x0)/factor, s.y - (s.y-v.y0)/factor, s.x + (v.x1-s.x)/factor, s.y + (v.y1-s.y)/factor})
	}
}

// Centre slides a zoomed map to put the cursor in its middle.
func (s *Scatter) Centre() {
	v := s.inSight()
	w, h := (v.x1-v.x0)/2, (v.y1-v.y0)/2
	if s.view != (box{}) {
		s.look(box{s.x - w, s.y - h, s.x + w, s.y + h})
	}
}

// Back returns what undoes the box, the zoom or the opening of a panel, or nil if there is none.
func (s *Scatter) Back() func() {
	switch {
	case s.boxing:
		return func() { s.boxing = false }
	case s.view != box{}:
		return func() { s.look(s.panel().bounds) }
	case s.opened && s.columns > 0:
		return func() { s.opened = false }
	}
	return nil
}

// Hop moves the cursor to the next labelled cluster.
func (s *Scatter) Hop() {
	labels := s.panel().labels
	if len(labels) == 0 {
		return
	}
	label := labels[s.hop%len(labels)]
	s.hop++
	s.x, s.y = label.X, label.Y
	s.placed, s.steered, s.opened = true, true, true
	s.Centre()
}

// Box starts a box at the cursor, or drops the one that there is.
func (s *Scatter) Box() {
	if !s.placed {
		s.goHome()
	}
	s.opened, s.steered = true, true
	s.boxing = !s.boxing
	s.anchorX, s.anchorY = s.x, s.y
}

// Click implements [Chart].
func (s *Scatter) Click(x, y int) bool {
	for i, tile := range s.tiles {
		if tile.Contains(x, y) {
			s.show(i)
			return true
		}
	}
	if !s.plot.Contains(x, y) {
		return false
	}
	s.boxing = false
	s.point(x, y)
	return true
}

// Drag stretches a box from the last click to a screen position.
func (s *Scatter) Drag(x, y int) {
	if !s.plot.Contains(x, y) {
		return
	}
	if !s.boxing {
		s.Box()
	}
	s.point(x, y)
}

func (s *Scatter) point(x, y int) {
	s.steered = true
	s.x, s.y = s.projection().place(float64(x-s.plot.X)+0.5, float64(y-s.plot.Y)+0.5)
}
