/* Tells where timing alone, and no rule of the loop, put one step ahead of another. */
#ifndef MODEL_RACE_H
#define MODEL_RACE_H

#include "model/loop.h"

/* The verdict on a step is final once the model reaches this far beyond the step's start. */
enum { RACE_HORIZON_US = 6000 };

struct race {
  uint32_t winner;  /* the step itself, or the hidden I/O completion that led straight to it */
  uint32_t loser;   /* 0 if there was no race */
  int64_t doubt_us; /* not 0 if it was only so close because so much time may have been ours */
};

struct race race_of(const struct loop *loop, uint32_t step);

/* Whether timing alone put `winner` ahead of `loser`, which was waiting or ready as it began. */
bool race_is_between(const struct loop *loop, uint32_t winner, uint32_t loser);

/* Which of the user's timers, counting from 1, this occurrence belongs to; 0 if it is none. */
uint32_t race_timer_number(const struct loop *loop, uint32_t id);

#endif
