/* Sentences about the thread pool's work on a job. */
#ifndef WORDS_POOL_STORY_H
#define WORDS_POOL_STORY_H

#include "model/pool.h"
#include "words/label.h"

/* `stat (app.js:4)`: a job, by the call that started it. */
struct label pool_story_name(const struct loop *loop, uint32_t id);

/* Appends a sentence that names the jobs which held the threads while this one queued. */
void pool_story_holders(GString *text, const struct loop *loop, const struct pool_job *job);

/* Appends lines on how long the trips that led to this step queued and worked, if there were any.
 */
void pool_story_trips(GString *text, const struct loop *loop, uint32_t id);

#endif
