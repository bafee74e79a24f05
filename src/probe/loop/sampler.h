/* A thread that notices a long step, and has the runtime interrupted for a look at its stack. */
#ifndef PROBE_LOOP_SAMPLER_H
#define PROBE_LOOP_SAMPLER_H

/* `interrupt` is called on that thread. It is not called again before sampler_answer. */
void sampler_start(void (*interrupt)(void *data), void *data);
void sampler_stop(void);

void sampler_note_begin(void);
void sampler_note_end(void);

enum answer {
  ANSWER_PROMPT,
  ANSWER_LATE,  /* as after a native call */
  ANSWER_STALE, /* the step is over */
};

/* The interruption has come. */
enum answer sampler_answer(void);

#endif
