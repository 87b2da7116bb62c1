package server

import "time"

// clock keeps the database's virtual time up with real time.
type clock struct {
	started time.Time
	alarm   *time.Timer
	alarmAt time.Duration // in virtual time; 0 when it is not set
}

// enter takes the database, and lets the time that has really passed pass in it.
func (s *Server) enter() {
	s.mutex.Lock()
	if s.life.Err() == nil {
		s.deliver(s.db.Advance(time.Since(s.started) - s.db.Engine().Now()))
	}
}

// leave lets go of the database, and has it entered again by the time that a wait or a sleep ends.
func (s *Server) leave() {
	defer s.mutex.Unlock()
	engine := s.db.Engine()
	switch wait, ok := engine.NextDeadline(); {
	case s.life.Err() != nil:
		s.stopAlarm()
	case ok && (s.alarmAt == 0 || engine.Now()+wait < s.alarmAt):
		s.stopAlarm()
		s.alarm, s.alarmAt = time.AfterFunc(wait, s.ring), engine.Now()+wait
	}
}

func (s *Server) ring() {
	s.enter()
	defer s.leave()
	s.stopAlarm()
}

func (c *clock) stopAlarm() {
	if c.alarmAt = 0; c.alarm != nil {
		c.alarm.Stop()
	}
}
